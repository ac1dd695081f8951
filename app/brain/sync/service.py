"""Sync as the owner meets it: run one, keep its outcome, and tell them once what needs them."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from brain import alerts
from brain.errors import BrainError
from brain.home import Home
from brain.store import outbox
from brain.store.outbox import Button
from brain.sync.apply import Conflict
from brain.sync.exchange import MassRemoval, SyncResult, exchange
from brain.text import code
from brain.vault.conflicts import copies_in

# {"at": the time of the last success or None, "error": why the last one failed or None}
FACT = "sync"
QUESTION = "sync:question"
ASKERS = "sync:askers"
BELL = "sync"
# A remote that was reached before is given this long to come back before the owner hears of it.
GRACE_SECONDS = 3600
MAX_LISTED = 10


def sync(home: Home, pulse: Callable[[], None] = lambda: None) -> SyncResult:
    """Sync with the git remote. `pulse` is called while it waits, for a watchdog's sake."""
    store, outcome = home.store, SyncResult()
    try:
        exchange(home.settings, home.vault, store, outcome, pulse)
    except BrainError as error:
        _failed(home, error)
        raise
    else:
        with store.transaction():
            store.remember(FACT, {"at": time.time(), "error": None})
            for passed in (QUESTION, "sync:failing"):
                store.remember(passed, None)
            alerts.clear(home, FACT)
        _report_large_files(home, outcome.too_large)
    finally:
        _report_clashes(home, outcome.clashes)
    return outcome


def catch_up(home: Home) -> None:
    """Take in what other devices wrote, if the remote answers. A failure is sync's to report."""
    if home.settings.vault_git_remote:
        with suppress(BrainError):
            sync(home)


def report_copies(home: Home) -> list[str]:
    """Tell the owner of new conflict copies, whichever program made them; return every one."""
    copies = copies_in(home.vault.root)
    with home.store.transaction():
        if new := _untold(home, "copies", copies):
            text = home.i18n.gettext(
                "A conflict: two devices changed the same file, and both versions are kept. Take "
                "what you need from the copy, then delete it:"
            )
            outbox.send(home.store, home.admin, _listing(text, new))
    return copies


def report_settings(home: Home) -> list[str]:
    """Tell the owner of settings that are being worked around; return a line for each."""
    i18n = home.i18n
    faults = [
        i18n.gettext("I cannot follow {file}, so I use my own defaults.", file=code(file))
        for file in home.vault.settings.unusable
    ]
    if home.vault.settings.unknown_language:
        faults.append(
            i18n.gettext(
                "I cannot name daily notes in the language of yours, so mine go to {folder}. To "
                "share them, choose a date format of numbers alone in Obsidian.",
                folder=code(f"{home.vault.settings.daily_folder}/"),
            )
        )
    if setting := home.vault.obsidian and home.vault.obsidian.wrong_setting():
        faults.append(
            i18n.gettext(
                "Obsidian's REST API cannot be used, so I write to the disk. Check {setting}.",
                setting=code(setting),
            )
        )
    with home.store.transaction():
        for fault in _untold(home, "settings", faults):
            outbox.send(home.store, home.admin, fault)
    return faults


def _failed(home: Home, error: BrainError) -> None:
    store, now = home.store, time.time()
    with store.transaction():
        last = store.recall(FACT, {}).get("at")
        store.remember(FACT, {"at": last, "error": str(error)})
        store.remember("sync:failing", since := store.recall("sync:failing", now))
        if isinstance(error, MassRemoval):
            _ask(home, error)
        elif last is None or now - since > GRACE_SECONDS:
            text = home.i18n.gettext(
                "Sync is not working. Your notes are safe here, and I keep trying.\n{reason}",
                reason=code(str(error)),
            )
            alerts.report(home, FACT, text)


def _ask(home: Home, removal: MassRemoval) -> None:
    if home.store.recall(QUESTION) == removal.name:
        return
    home.store.remember(QUESTION, removal.name)
    i18n = home.i18n
    text = i18n.gettext(
        "Another device removed or emptied {count} of your {total} files. They are still here, "
        "and sync waits for your answer.",
        count=len(removal.paths),
        total=removal.total,
    )
    buttons = [
        Button(i18n.gettext("Keep them"), f"sync keep {removal.name}"),
        Button(i18n.gettext("Remove them"), f"sync remove {removal.name}"),
    ]
    outbox.send(home.store, home.admin, _listing(text, removal.paths), buttons=[buttons])


def _report_clashes(home: Home, clashes: dict[str, Conflict]) -> None:
    if not clashes:
        return
    i18n = home.i18n
    texts = {
        Conflict.KEPT: i18n.gettext("A conflict: one device removed what another changed. I kept:"),
        Conflict.DOUBLED: i18n.gettext("A conflict over the same lines. Both versions stand in:"),
        Conflict.HIDDEN: i18n.gettext("A conflict in a hidden file. The other version is in:"),
        Conflict.MARKED: i18n.gettext("Another device left both sides of a conflict, marked, in:"),
    }
    for kind, text in texts.items():
        if paths := [path for path, clash in clashes.items() if clash is kind]:
            outbox.send(home.store, home.admin, _listing(text, paths))


def _report_large_files(home: Home, paths: list[str]) -> None:
    with home.store.transaction():
        if new := _untold(home, "large", paths):
            text = home.i18n.gettext("Too large for the git remote, so kept only here:")
            outbox.send(home.store, home.admin, _listing(text, new))


def _untold(home: Home, topic: str, present: list[str]) -> list[str]:
    """What has appeared since the last call. What went away is news again if it comes back."""
    told = home.store.recall(f"sync:told:{topic}", [])
    if present != told:
        home.store.remember(f"sync:told:{topic}", present)
    return sorted(set(present) - set(told))


def _listing(text: str, paths: Sequence[str]) -> str:
    more = ["…"] if len(paths) > MAX_LISTED else []
    return "\n".join([text, "", *(f"- {code(path)}" for path in paths[:MAX_LISTED]), *more])
