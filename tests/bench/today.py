"""From `/today` to its answer, through a running installation.

python -m tests.bench.today [NOTES [EVENTS]]     By default 10000 and 5000.
"""

import json
import statistics
import sys
import time
from datetime import UTC, datetime, timedelta

from tests.bench import kept, turns, vaults
from tests.fakes.calendar import FakeCalendar, calendar, event
from tests.fakes.server import wait_for

RULES = ("WEEKLY", "WEEKLY;INTERVAL=2", "MONTHLY", "YEARLY")


def some_day(draw):
    return datetime.now(UTC).date() + timedelta(draw.randint(-365, 365))


def feed(count, writer):
    """One event in ten repeats, without end."""
    draw, events = writer.random, []
    for number in range(count):
        start = f"{some_day(draw):%Y%m%d}T{draw.randint(7, 19):02}0000"
        lines = [f"DTSTART;TZID=America/New_York:{start}", "DURATION:PT45M"]
        lines += [f"LOCATION:{writer.name()}", f"DESCRIPTION:{writer.words(30)}"]
        lines += [f"ATTENDEE;CN={writer.name()}:mailto:p{n}@example.test" for n in range(2)]
        lines += [f"RRULE:FREQ={draw.choice(RULES)}"] if number % 10 == 0 else []
        events.append(event(writer.words(4), *lines, uid=f"event-{number}"))
    return calendar(*events)


def has_events(brain):
    items = json.loads(brain.cli("today", "--json", "--days", "7").stdout)
    return any(item["kind"] == "event" for item in items)


def time_presses(brain):
    phone, times = brain.telegram, []
    for _ in range(turns.SOME):
        shown = brain.say("/today overdue")
        time.sleep(0.1)
        start = time.perf_counter()
        phone.press(shown, "✓")
        phone.wait_edited(shown, "✅")
        times.append((phone.calls["editMessageText"][-1]["at"] - start) * 1000)
    print(f"  {'a tick, redrawn':25} {statistics.median(times):5.0f} ms")


def time_shell(brain):
    times = []
    for _ in range(5):
        start = time.perf_counter()
        assert brain.cli("today", "--all").returncode == 0
        times.append((time.perf_counter() - start) * 1000)
    print(f"  {'brain today --all':25} {statistics.median(times):5.0f} ms")


def main(notes=10_000, events=5000):
    writer = vaults.Writer(seed=2)
    with kept.install(notes) as brain, FakeCalendar() as site:
        brain.env["CALENDAR_URLS"] = site.publish(feed(events, writer))
        brain.start().say("warm up")
        wait_for(lambda: has_events(brain) or time.sleep(1), 180)
        print(f"{notes} notes, {events} events; median / p95")
        for command in ("/status", "/today", "/today 7", "/today overdue"):
            turns.timed(brain, command, lambda _, command=command: brain.telegram.say(command))
        time_presses(brain)
        time_shell(brain)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
