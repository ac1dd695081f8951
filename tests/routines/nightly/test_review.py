"""What the nightly pass takes up, and in which batches. The job session's part is played here."""

import asyncio
import json
import os
import time
from datetime import timedelta

from brain.channels.terminal.messages import capture
from brain.routines.nightly.pending import Pending
from brain.routines.nightly.review import MAX_STRIKES, Review
from brain.routines.nightly.state import PASS_STATE, PassState
from brain.schedule.job import JobKind
from brain.schedule.runs import Runs
from brain.store.entries import Entries
from brain.store.origin import Trust
from brain.vault.journal import AGENT
from tests.commands.chat import Chat


def review(home, fails_on="\0"):
    """The texts of each batch that succeeded, and the faults."""
    state, batches = PASS_STATE.get(home.store) or PassState(), []

    async def session():
        while True:
            if run := Runs(home.store).first_due(JobKind.PROMPT, time.time()):
                if fails_on in run.job.text:
                    home.outcomes.failed(run, "Rejected.")
                else:
                    lines = run.job.text.partition("\n\n")[2].split("\n")
                    batches.append((run.trust, [json.loads(line)["text"] for line in lines]))
                    home.outcomes.succeeded(run, "Gist.")
            await asyncio.sleep(0.001)

    async def both():
        helper = asyncio.create_task(session())
        await work.run()
        helper.cancel()

    work = Review(home.store, home.vault, home.i18n, 600, state, lambda seconds: None)
    asyncio.run(both())
    PASS_STATE.set(home.store, state)
    return batches, work.faults


def type_in(home, text, days_ago=0):
    day = home.clock.today() - timedelta(days=days_ago)
    file = home.vault.root / home.vault.daily_note(day)
    file.parent.mkdir(exist_ok=True)
    with file.open("ab") as note:
        note.write(text.encode())
    return file


def file_all(home, *texts):
    for text in texts:
        capture(home, text)
    home.store.run("UPDATE entries SET filed = revision, state = 'filed'")


def test_typed_text_is_found_once_wherever_it_stands(home):
    file_all(home, "Sent")
    file = type_in(home, "- [ ] Below it\n> A quotation\n")
    file.write_text(f"\ufeff---\nmood: fine\n---\nAbove it\n{file.read_text()}", newline="\r\n")
    type_in(home, "From before we came\n", days_ago=30)
    type_in(home, "Of a missed night\n", days_ago=2)
    assert review(home)[0] == [
        (1, ["Of a missed night"]),
        (1, ["Sent", "Above it", "- [ ] Below it"]),
        (0, ["> A quotation"]),
    ]
    file.write_bytes(file.read_bytes().replace(b"[ ]", b"[x]") + b"Late that evening\r\n")
    assert review(home)[0] == [(1, ["Late that evening"])]
    assert review(home)[0] == []


def test_what_the_chat_has_yet_to_file_waits_for_the_next_pass(home):
    capture(home, "Remind me tomorrow")
    assert review(home)[0] == []
    file_all(home)
    assert review(home)[0] == [(1, ["Remind me tomorrow"])]


def test_one_bad_entry_is_singled_out_and_holds_up_no_other(home):
    good = [f"Good {number}" for number in range(45)]
    file_all(home, *good[:13], "Poison", *good[13:])
    passes = [review(home, fails_on="Poison") for _ in range(MAX_STRIKES + 1)]
    reviewed = [text for batches, _ in passes for _, texts in batches for text in texts]
    assert sorted(reviewed) == sorted(good)
    assert "fails every time" in passes[-2][1][-1]
    assert passes[-1] == ([], [])


def test_an_entry_that_the_chat_takes_up_meanwhile_is_not_filed_twice(home):
    entries, pending = Entries(home.store), Pending(home.store, home.vault)
    for text in ("being filed", "filed", "still stuck"):
        entry = capture(home, text)
        for _ in range(3):
            entries.mark_failed(entry.id)
    listed = pending.items(home.clock.today())
    entries.start_filing(1)
    entries.mark_filed(2, revision=1)
    taken = [json.loads(item.line) for item in pending.take(listed, until=time.time() + 60)]
    assert [(item["text"], item["filed"]) for item in taken] == [
        ("filed", True),
        ("still stuck", False),
    ]


def test_new_notes_in_the_inbox_are_filed_once_as_outside_text(home):
    write, inbox = Chat(home).write, home.vault.root / "00 Inbox"
    write("00 Inbox/Old.md", "Came with the vault")
    os.utime(inbox / "Old.md", (0, time.time() - 8 * 86400))
    write("00 Inbox/Idea.md", "\ufeff---\r\nsource: phone\r\n---\r\nA boat\r\nof paper\r\n")
    write("00 Inbox/Deep/Call the dentist.md")
    for name in ("Untitled 2.md", "CLAUDE.md", ".hidden.md", "scan.pdf"):
        write(f"00 Inbox/{name}", "" if name[0] == "U" else "Not a note to file")
    home.writer("turn:1", AGENT).create("00 Inbox/Ours.md", "The agent's own\n")
    [(trust, texts)], faults = review(home)
    assert (trust, sorted(texts), faults) == (
        Trust.OUTSIDE,
        ["A boat\nof paper", "Call the dentist"],
        [],
    )
    assert review(home) == ([], [])

    (inbox / "Idea.md").rename(inbox / "Boat.md")
    write("00 Inbox/Old.md", "Came with the vault\nAnd one more line")
    write("00 Inbox/Dragged in.md", "From last year")
    os.utime(inbox / "Dragged in.md", (0, 0))
    assert review(home, fails_on="last year")[1]
    assert [text for _, texts in review(home)[0] for text in texts] == [
        "From last year",
        "And one more line",
    ]

    inbox.rename(away := inbox.with_name("away"))
    assert review(home) == ([], [])
    away.rename(inbox)
    assert review(home) == ([], [])
