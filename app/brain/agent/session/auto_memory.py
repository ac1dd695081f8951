"""When a conversation ends, the job session keeps what it settled and no turn has filed."""

import time
from sqlite3 import Row

from brain.agent.prompts.conversations import without_headers
from brain.home import Home
from brain.receipts import receipt, send_with_receipt
from brain.schedule.job import Job, JobKind
from brain.schedule.runs import Runs, RunState
from brain.schedule.timing import Timing
from brain.store.changesets import turn_changeset
from brain.store.origin import Address, Channel, Trust
from brain.store.turns import CHAT, TurnState
from brain.text import quoted, shorten
from brain.vault.journal import Journal

PENDING = "auto-memory"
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


def queue_auto_memory(home: Home, to: Address) -> None:
    """Queue the work, if there is any. The receipt goes to `to`, or failing that the admin."""
    store, now = home.store, time.time()
    with store.transaction():
        turns = _unfiled(home, now) if home.settings.auto_memory else []
        if sum(len(without_headers(turn["prompt"]) + turn["reply"]) for turn in turns) < MIN_CHARS:
            return
        text = "\n\n".join([TASK, *map(_exchange, reversed(turns))])
        job = Job(kind=JobKind.PROMPT, text=text, timing=Timing(zone=home.settings.tz, at=now))
        # A reply may repeat what a forward or a page said earlier in its conversation.
        trust = Trust.OUTSIDE if any(turn["after_outside"] for turn in turns) else Trust.OWNER
        run = Runs(store).add(None, job, now, now, trust=trust)
        for turn in turns:
            store.update("turns", turn["id"], gleaned=run)
        store.remember(
            PENDING, [*store.recall(PENDING, []), [run, *(to if to.chat else home.admin)]]
        )


def send_receipts(home: Home) -> None:
    store = home.store
    for pending in store.recall(PENDING, []):
        number, channel, chat = pending
        if (run := Runs(store).find(number)) and run.stage.is_open:
            continue
        with store.transaction():
            store.remember(PENDING, [p for p in store.recall(PENDING) if p != pending] or None)
            if run and run.stage is not RunState.DONE:
                # They get another chance when the next conversation ends.
                store.run("UPDATE turns SET gleaned = 0 WHERE gleaned = ?", number)
            if run and receipt(home, run.changeset):
                text = home.i18n.gettext("Kept from our conversation:")
                to = Address(Channel(channel), chat)
                send_with_receipt(home, to, text, run.changeset, None, None)


def _unfiled(home: Home, now: float) -> list[Row]:
    """The newest first, as many as there is room for."""
    rows = home.store.rows(
        "SELECT *, EXISTS (SELECT 1 FROM turns other WHERE other.conversation = turns.conversation"
        "  AND other.id < turns.id AND other.trust < turns.trust) AS after_outside"
        " FROM turns WHERE session = ? AND state = ? AND trust = ? AND NOT gleaned"
        " AND opened_at > ? ORDER BY id DESC LIMIT ?",
        *(CHAT, TurnState.ANSWERED, Trust.OWNER, now - DAYS * 86400, MAX_TURNS),
    )
    journal, turns, room = Journal(home.store), [], MAX_CHARS
    for row in rows:
        if room > 0 and not journal.changes(turn_changeset(row["id"])):
            turns.append(row)
            room -= len(_exchange(row))
    return turns


def _exchange(turn: Row) -> str:
    said, reply = (
        shorten(t, EXCHANGE_MAX_CHARS) for t in (without_headers(turn["prompt"]), turn["reply"])
    )
    return f"Owner: {said}\nYou:\n{quoted(reply)}"
