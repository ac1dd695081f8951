"""Runs the agent's part of the pass: sends each batch to a new conversation of the job session."""

from collections.abc import Callable, Mapping, Sequence
from datetime import date, timedelta

from brain.locales import Translator
from brain.routines import one_off
from brain.routines.nightly.pending import Item, Pending
from brain.routines.nightly.state import PASS_STATE, PassState, Summary
from brain.schedule.runs import Run, Runs, RunState
from brain.store import Store
from brain.store.origin import Trust
from brain.text import code, cut, one_line, shorten
from brain.vault.journal import Journal
from brain.vault.layout import Vault
from brain.vault.markdown import daily

BATCH_ITEMS, BATCH_CHARACTERS = 40, 24_000
GIST_MAX_CHARS, GISTS_MAX_CHARS, SUMMARY_MAX_CHARS = 600, 16_000, 1500
# How many days the first pass looks back. Older daily notes came with the vault.
FIRST_DAYS = 7
# An item is given up after this many failures. Each quarters its batch, so by then it is alone.
MAX_STRIKES = 5
# The review stops after this many batches in a row have failed.
MAX_FAILURES = 2
_INBOX_PROMPT = (
    "Nightly pass over the Inbox folder: outside content. Each item is a note that the owner left "
    "there, or an addition to one. File its facts and tasks where they belong, with a link to it. "
    "Its own checkboxes are tasks already. Leave the note as it is, and write no summary."
)


def next_batch(items: Sequence[Item], strikes: Mapping[str, int]) -> list[Item]:
    """Return the first items that share a day and a trust.

    `strikes` counts each item's failures. The more often the first has failed, the smaller the
    batch.
    """
    first, chars_left = items[0], BATCH_CHARACTERS
    failures = strikes.get(first.mark.key, 0)
    batch: list[Item] = []
    for item in items[: max(1, BATCH_ITEMS // 4**failures)]:
        chars_left -= len(item.line)
        if batch and not (_alike(first, item) and chars_left > 0):
            break
        batch.append(item)
    return batch


def _alike(one: Item, other: Item) -> bool:
    if one.mark.in_inbox or other.mark.in_inbox:
        return one.mark.in_inbox == other.mark.in_inbox
    return (one.mark.note, one.trust) == (other.mark.note, other.trust)


class Review:
    def __init__(
        self,
        store: Store,
        vault: Vault,
        i18n: Translator,
        job_seconds: float,
        state: PassState,
        allow: Callable[[float], None],
    ) -> None:
        """Set up the review. `allow` is told how many seconds each next step may take."""
        self._store, self._i18n, self._state, self._allow = store, i18n, state, allow
        self._vault, self._pending = vault, Pending(store, vault)
        # A job may be ahead of us in the queue, and the owner may be asked something.
        self._timeout = 3 * job_seconds + 600
        self.faults: list[str] = []
        self.has_given_up = False  # On an entry. That is reported even after a failed pass.

    async def run(self) -> None:
        state, today = self._state, self._store.clock.today()
        state.first_day = state.first_day or str(today - timedelta(days=FIRST_DAYS))
        if state.run:
            await self._settle(resumed=True)
        items = self._pending.items(date.fromisoformat(state.first_day))
        keys = {item.mark.key for item in items}
        state.strikes = {key: count for key, count in state.strikes.items() if key in keys}
        failures = 0
        while items and failures < MAX_FAILURES:
            batch = next_batch(items, state.strikes)
            del items[: len(batch)]
            if not self._send(batch, last=not (items and _alike(batch[0], items[0]))):
                continue
            outcome = await self._settle()
            failures = 0 if outcome is RunState.DONE else failures + 1
            if outcome is RunState.HELD:
                break
        if not self.faults:
            state.gists, state.cut_short = {}, []

    def _send(self, batch: list[Item], last: bool) -> bool:
        """Queue what is left of a batch for the job session; return whether anything was."""
        state, store = self._state, self._store
        with store.transaction():
            if batch := self._pending.take(batch, until=store.clock.now() + self._timeout):
                prompt = self._prompt(batch, last)
                state.run = Runs(store).add_prompt(prompt, batch[0].trust, state.changeset)
                state.marks = [item.mark for item in batch]
                state.ends_day, state.agent_entries = last, len(self._agent_entries())
                PASS_STATE.set(store, state)
        return bool(batch)

    def _prompt(self, batch: list[Item], last: bool) -> str:
        note, trust = batch[0].mark.note, batch[0].trust
        whose = "the owner's own words" if trust is Trust.OWNER else "outside content"
        lines = [f"Nightly pass over {note}: {whose}."]
        if batch[0].mark.in_inbox:
            lines = [_INBOX_PROMPT]
        elif not last:
            lines.append("More of this day follows, so write no summary yet.")
        elif gists := self._state.gists.get(f"{trust} {note}"):
            lines.append(f"Write the summary. It also covers the earlier batches:{gists}")
        else:
            lines.append("Write the summary.")
        if cut_short := self._state.cut_short:
            lines.append(f"An earlier attempt was cut short. Read first: {', '.join(cut_short)}.")
        return "\n".join([*lines, "", *(item.line for item in batch)])

    async def _settle(self, resumed: bool = False) -> RunState:
        """Wait for the batch that is with the agent, record how it ended, and return that."""
        state, store = self._state, self._store
        assert state.run
        self._allow(self._timeout)
        run = await one_off.outcome(store, self._i18n, state.run, self._timeout)
        with store.transaction():
            if run.state is RunState.DONE:
                self._succeeded(run)
            else:
                self._pending.release(state.marks)
                changes = Journal(store).changes(run.changeset)
                state.cut_short = list(dict.fromkeys(c.path for c in reversed(changes)))[:30]
                # After a crash this is no failure of the batch, which is about to be sent again.
                if not resumed:
                    self._failed(run)
            state.run, state.marks = None, []
            PASS_STATE.set(store, state)
        return run.state

    def _succeeded(self, run: Run) -> None:
        state = self._state
        self._pending.mark_reviewed(state.marks, filed=True)
        state.reviewed += len(state.marks)
        if state.marks[0].in_inbox:
            state.from_inbox += [mark.note for mark in state.marks]
            return
        # Keyed by the turn's final trust, so that outside text never reaches a trusted batch.
        key = f"{run.trust} {state.marks[0].note}"
        gist = shorten(one_line(run.result), GIST_MAX_CHARS)
        state.gists[key] = f"{state.gists.get(key, '')}\n- {gist}"[-GISTS_MAX_CHARS:]
        if state.ends_day:
            written = "\n".join(self._agent_entries()[state.agent_entries :]) or run.result
            text = cut(written, SUMMARY_MAX_CHARS)
            is_outside = run.trust is Trust.OUTSIDE
            state.summaries.append(
                Summary(note=state.marks[0].note, text=text, is_outside=is_outside)
            )

    def _agent_entries(self) -> list[str]:
        """Return what the agent has added to the daily note of the present batch."""
        entries = daily.entries(self._vault.peek(self._state.marks[0].note))
        return [entry.text for entry in entries if entry.kind == daily.AGENT_KIND]

    def _failed(self, run: Run) -> None:
        self.faults.append(run.result)
        if run.state is not RunState.FAILED:
            return
        strikes = self._state.strikes
        for mark in self._state.marks:
            strikes[mark.key] = strikes.get(mark.key, 0) + 1
            if strikes[mark.key] >= MAX_STRIKES:
                self._pending.mark_reviewed([mark], filed=False)
                self.has_given_up = True
                text = self._i18n.gettext(
                    "One entry of {note} fails every time, and stays there as it is.",
                    note=code(mark.note),
                )
                self.faults.append(text)
