"""Telling the admin of a lasting fault: at once, then ever less often, and when it is over."""

import time

from brain.home import Home
from brain.store import Store, outbox
from brain.store.origin import Address

HOURS_BETWEEN = (1, 2, 4, 8, 12)


def take_due(store: Store, fault: str, text: str, to: Address) -> bool:
    """Whether it is time to speak of this fault. If so, it is recorded as spoken of."""
    with store.transaction():
        told = store.recall(f"fault:{fault}", {"count": 0, "next": 0})
        if time.time() < told["next"]:
            return False
        pause = 3600 * HOURS_BETWEEN[min(told["count"], len(HOURS_BETWEEN) - 1)]
        record = {"count": told["count"] + 1, "next": time.time() + pause, "text": text, "to": to}
        store.remember(f"fault:{fault}", record)
    return True


def report(home: Home, fault: str, markdown: str, to: Address | None = None) -> None:
    """Call it each time that the fault is met."""
    to = to or home.admin
    with home.store.transaction():
        if take_due(home.store, fault, markdown, to):
            outbox.send(home.store, to, markdown)


def clear(home: Home, fault: str) -> None:
    """Call it each time that the thing works. It is cheap while there is no fault."""
    store = home.store
    if store.recall(f"fault:{fault}"):
        with store.transaction():
            if told := store.recall(f"fault:{fault}"):
                store.remember(f"fault:{fault}", None)
                text = home.i18n.gettext("✅ This is over now:")
                quote = told["text"].partition("\n")[0]
                outbox.send(store, Address.parse(*told["to"]), f"{text}\n> {quote}")


def faults(store: Store, prefix: str = "") -> list[str]:
    """Those that are not over."""
    names = store.rows("SELECT name FROM facts WHERE name LIKE ?", f"fault:{prefix}%")
    return [name.removeprefix("fault:") for (name,) in names]


def standing(store: Store) -> list[str]:
    """What was said of each fault that is not over."""
    told = (store.recall(f"fault:{fault}") for fault in faults(store))
    return [each["text"].partition("\n")[0] for each in told if each]
