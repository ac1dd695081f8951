"""Tells the admin what needs them, without saying it over and over.

A *fault* lasts: it is told at once, then ever less often, and once more when it is over.
Anything else is told once, and again only if it goes away and comes back.
"""

from collections.abc import Collection, Mapping

from pydantic import BaseModel

from brain.locales import Translator
from brain.owners import Owners
from brain.store import Store
from brain.store.facts import Fact
from brain.store.origin import Address
from brain.store.outbox import Buttons, Outbox

HOURS_BETWEEN = (1, 2, 4, 8, 12)


class _Told(BaseModel, defer_build=True):
    count: int
    next: float
    text: str
    to: Address

    @property
    def headline(self) -> str:
        return self.text.partition("\n")[0]


_FAULT = Fact[_Told | None]("fault:{}", None)
_TOLD = Fact[list[str]]("told:{}", [])


class Alerts:
    def __init__(self, store: Store, i18n: Translator, owners: Owners) -> None:
        self._store, self._i18n, self.owners = store, i18n, owners

    @property
    def admin(self) -> Address:
        return self.owners.admin

    def tell(self, markdown: str, to: Address | None = None, buttons: Buttons = ()) -> None:
        Outbox(self._store).send(to or self.admin, markdown, buttons=buttons)

    def tell_once(self, topic: str, messages: Mapping[str, str], to: Address | None = None) -> None:
        """Send each message whose key is new under this topic."""
        if sorted(messages) != self.told(topic):
            with self._store.transaction():
                for key in self.take_new(topic, messages):
                    self.tell(messages[key], to)

    def take_new(self, topic: str, present: Collection[str]) -> list[str]:
        """Return what has appeared under this topic since the last call, and count it as told."""
        told = self.told(topic)
        if sorted(present) != told:
            _TOLD.of(topic).set(self._store, sorted(present))
        return sorted(set(present).difference(told))

    def told(self, topic: str) -> list[str]:
        return _TOLD.of(topic).get(self._store)

    def forget(self, topic: str) -> None:
        self.take_new(topic, ())

    def report(self, fault: str, markdown: str, to: Address | None = None) -> None:
        """Tell of a fault if that is due. Call it each time that the fault is met."""
        with self._store.transaction():
            if self.take_due(fault, markdown, to or self.admin):
                self.tell(markdown, to)

    def take_due(self, fault: str, text: str, to: Address) -> bool:
        """Return whether it is time to tell of this fault, and if so count it as told."""
        store, now = self._store, self._store.clock.now()
        with store.transaction():
            told = _FAULT.of(fault).get(store)
            # A time further off than any pause was reckoned by a wrong clock.
            if told and now < told.next <= now + 3600 * max(HOURS_BETWEEN):
                return False
            count = told.count if told else 0
            pause = 3600 * HOURS_BETWEEN[min(count, len(HOURS_BETWEEN) - 1)]
            _FAULT.of(fault).set(store, _Told(count=count + 1, next=now + pause, text=text, to=to))
        return True

    def not_told(self, fault: str) -> None:
        """Take back `take_due`, since the message could not be sent."""
        _FAULT.of(fault).clear(self._store)

    def clear(self, fault: str) -> None:
        """Say that a fault is over, if it was told. Call it each time that the thing works."""
        store, fact = self._store, _FAULT.of(fault)
        if fact.get(store):
            with store.transaction():
                if told := fact.get(store):
                    fact.clear(store)
                    with self.owners.serving(told.to):
                        text = self._i18n.gettext("✅ This is over now:")
                    self.tell(f"{text}\n> {told.headline}", told.to)

    def faults(self, prefix: str = "") -> dict[str, str]:
        """Return each fault that is not over, with the first line of what was said of it."""
        found = _FAULT.members(self._store).items()
        return {name: told.headline for name, told in found if told and name.startswith(prefix)}
