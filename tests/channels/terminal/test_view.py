import asyncio
import re
from contextlib import closing

from brain.channels.terminal import screen
from brain.channels.terminal.connection import Connection
from brain.channels.terminal.messages import new_address
from brain.channels.terminal.view import View
from brain.store.origin import ANY_TERMINAL
from brain.store.outbox import Button, Outbox

START, DAY = 1_799_046_000, 86400


def text_of(parts):
    return re.sub(r"\x1b\[[\d;]*m", "", screen.ansi(*parts))


def opened(home):
    """Return the view of a chat that has just been opened, and what it printed."""
    parts = []

    async def show(message):
        parts.extend(await view.message(message))

    with closing(Connection(home, new_address())) as connection:
        channel, delivery = connection.open_channel(show, adopts=True)
        view = View(home, connection, channel.serves)
        asyncio.run(delivery.send_all())
    return view, text_of(parts)


def test_the_briefs_of_earlier_days_are_folded_and_open_with_their_buttons(home, now):
    for day in range(3):
        now.at = START + day * DAY
        brief = f"☀️ **Day {day}**\n\n" + "\n".join(f"☐ Task {day}.{n}" for n in range(3))
        Outbox(home.store).send(
            ANY_TERMINAL, brief, buttons=[[Button(f"Tick {day}", f"task {day}")]]
        )
    now.at += 3600
    view, shown = opened(home)
    assert re.findall(r"Day \d|/show \d|Task \d.0|Tick \d", shown) == [
        *("Day 0", "/show 1", "Day 1", "/show 2"),
        *("Day 2", "Task 2.0", "Tick 2"),
    ]
    view.is_answer_due = True
    assert re.findall(r"Task \d.2|Tick \d", text_of(view.unfold("1"))) == ["Task 0.2", "Tick 0"]
    assert view.buttons[1][1].command == "task 0"


def test_an_old_reminder_is_shown_whole(home, now):
    now.at = START
    reminder = "⏰ Pill\n\nThe blue one\n\nThis is late."
    Outbox(home.store).send(ANY_TERMINAL, reminder, buttons=[[Button("Done", "done 1")]])
    now.at += 5 * DAY
    assert re.findall("blue|late|Done|/show", opened(home)[1]) == ["blue", "late", "Done"]
