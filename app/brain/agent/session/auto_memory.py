"""When a conversation ends, has the job session keep what it settled and no turn has filed."""

from brain.agent.prompts.header import without_headers
from brain.locales import Translator
from brain.owners import Owners
from brain.receipts import Receipts
from brain.schedule.runs import Runs, RunState
from brain.store import Store
from brain.store.facts import Fact
from brain.store.origin import ANY_TERMINAL, Address, Trust
from brain.store.turns import Turn, Turns
from brain.text import quoted, shorten
from brain.vault.journal import Journal

# Each run that has been queued, and who gets its receipt.
_PENDING = Fact[list[tuple[int, Address]]]("auto-memory", [])
# In characters. Less than the first is small talk, and not worth a request.
MIN_CHARS, EXCHANGE_MAX_CHARS, MAX_CHARS = 300, 3000, 24_000
DAYS, MAX_TURNS = 2, 200
TASK = (
    "A conversation with the owner has ended, and these exchanges of it changed no note. File "
    "only what will matter later and the vault lacks: decisions, conclusions that the owner "
    "accepted, and their lasting preferences. Do not carry out the requests again. Your own "
    "replies are quoted, and are not facts about the owner. Usually there is nothing to keep: "
    "then call no tool."
)


class AutoMemory:
    def __init__(
        self, store: Store, i18n: Translator, owners: Owners, receipts: Receipts, *, is_on: bool
    ) -> None:
        self._store, self._i18n, self._owners, self._receipts = store, i18n, owners, receipts
        self._turns, self._is_on = Turns(store), is_on

    @property
    def is_pending(self) -> bool:
        return bool(_PENDING.get(self._store))

    def queue(self, to: Address) -> None:
        """Queue the work, if there is any. The receipt goes to `to`, or failing that the admin."""
        store = self._store
        with store.transaction():
            turns = self._unfiled() if self._is_on else []
            if sum(len(without_headers(t.prompt) + (t.reply or "")) for t in turns) < MIN_CHARS:
                return
            prompt = "\n\n".join([TASK, *map(_exchange, reversed(turns))])
            # A reply may repeat what a forward or a page said earlier in its conversation.
            is_mixed = any(turn.outside for turn in turns)
            trust = Trust.OUTSIDE if is_mixed else Trust.OWNER
            run = Runs(store).add_prompt(prompt, trust, asked_by=to)
            for turn in turns:
                self._turns.give_to_auto_memory(turn, run)
            reader = self._owners.admin if to == ANY_TERMINAL else to
            _PENDING.set(store, [*_PENDING.get(store), (run, reader)])

    def send_receipts(self) -> None:
        """Tell the owner what each run that has ended has kept."""
        store = self._store
        for number, reader in _PENDING.get(store):
            if (run := Runs(store).find(number)) and run.state.is_open:
                continue
            with store.transaction(), self._owners.serving(reader):
                _PENDING.set(store, [each for each in _PENDING.get(store) if each[0] != number])
                if run and run.state is not RunState.DONE:
                    # They get another chance when the next conversation ends.
                    self._turns.take_from_auto_memory(number)
                if run and self._receipts.lines(run.changeset):
                    text = self._i18n.gettext("Kept from our conversation:")
                    self._receipts.send(reader, text, run.changeset)

    def _unfiled(self) -> list[Turn]:
        """Return the turns that changed no note, newest first, as many as there is room for."""
        journal, turns, room = Journal(self._store), [], MAX_CHARS
        for turn in self._turns.for_auto_memory(self._store.clock.now() - DAYS * 86400, MAX_TURNS):
            if room > 0 and not journal.changes(turn.changeset):
                turns.append(turn)
                room -= len(_exchange(turn))
        return turns


def _exchange(turn: Turn) -> str:
    said = shorten(without_headers(turn.prompt), EXCHANGE_MAX_CHARS)
    return f"Owner: {said}\nYou:\n{quoted(shorten(turn.reply or '', EXCHANGE_MAX_CHARS))}"
