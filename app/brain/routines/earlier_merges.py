"""Tells an owner who upgrades which notes version 0.1.0 merged unasked, under looser rules."""

from collections import defaultdict

from brain.alerts import Alerts
from brain.locales import Translator
from brain.memory.upkeep.decisions import Decisions
from brain.store import Store
from brain.store.facts import Fact
from brain.store.outbox import Button
from brain.text import code
from brain.vault.journal import Journal, Role
from brain.vault.layout import MAPS, Vault
from brain.vault.presence import is_away

_TOLD = Fact[bool]("upkeep:earlier merges told", False)


def tell_of_earlier_merges(store: Store, vault: Vault, i18n: Translator, alerts: Alerts) -> None:
    """Send, once, a message with an Undo button for each pass whose merges can be undone."""
    if _TOLD.get(store) or is_away(vault.root, store):
        return
    passes, recorded = defaultdict(list), Decisions(store).changesets()
    for trashed in Journal(store).trashed_by(Role.UPKEEP):
        was_asked = trashed.changeset.startswith("merge:") or trashed.changeset in recorded
        is_map = trashed.path.startswith(f"{MAPS}/{MAPS}-")
        if not (was_asked or is_map or trashed.undone) and (vault.root / trashed.target).is_file():
            passes[trashed.changeset].append(trashed)
    with store.transaction():
        for changeset, notes in passes.items():
            text = i18n.gettext(
                "On {day} I merged these notes into others without asking, by rules that could "
                "mistake two things for one. Now I ask first. Undo brings them back, and reverses "
                "the rest of that pass too. They are also in the vault's `.trash` folder.",
                day=store.clock.local(notes[0].at).date(),
            )
            lines = [f"- {code(note.path)}" for note in notes]
            undo = Button(i18n.gettext("Undo"), f"undo {changeset}")
            alerts.tell("\n".join([text, "", *lines]), buttons=[[undo]])
        _TOLD.set(store, True)
