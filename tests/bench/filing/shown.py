"""With no model: how often a message's first request holds the notes that it needs."""

import re
import time
from datetime import datetime
from enum import IntEnum
from statistics import mean, median
from zoneinfo import ZoneInfo

from brain.agent.prompts.directory import directory
from brain.agent.prompts.header import header
from brain.agent.prompts.related_notes import attached
from brain.agent.prompts.seen import Seen
from brain.clock import Clock
from brain.home import Home
from brain.settings import Settings
from brain.vault.names import name_of
from tests.bench.filing import cases, vault
from tests.bench.filing.filed import Trial
from tests.install import Install

NOW = datetime(2027, 3, 11, 9, 30, tzinfo=ZoneInfo("Europe/Berlin"))


class Shown(IntEnum):
    MISSED = 0
    NAMED = 1  # In the directory, in a line of its own or as a suggestion.
    ATTACHED = 2  # Its content, with the words that matter.


def open_home(folder):
    vault.write(folder / "vault", NOW.date())
    values = {"VAULT_PATH": "vault", "RUNTIME_DIR": "state", "TZ": str(NOW.tzinfo)}
    settings = Settings.of(values, folder / ".env")
    home = Home.open(settings, clock=Clock(settings.tz, NOW.timestamp))
    vault.set_reminders(home)
    home.index.watch()
    home.index.refresh()
    return home


def how_shown(need, text, listing):
    if need.path == cases.REMINDER:
        is_listed = re.search(rf"Reminder \d+ .*{re.escape(need.words)}", text)
        return Shown.ATTACHED if is_listed else Shown.MISSED
    path = re.escape(need.path)
    contents = re.findall(rf'(?s:<note path="{path}".*?</note>)|^- {path}#.*', text, re.MULTILINE)
    if any(need.words in content for content in contents):
        return Shown.ATTACHED
    is_listed = re.search(rf"^- {re.escape(name_of(need.path))}(:|$)", listing, re.MULTILINE)
    return Shown.NAMED if is_listed or need.path in text else Shown.MISSED


def measure(folder, halves, misses):
    """Each message is the first of its conversation, and is in the daily note as it would be."""
    home = open_home(folder)
    listing = directory(home.index)
    notes = len(list(home.vault.root.rglob("*.md")))
    print(f"{notes} notes; the directory is {len(listing.encode()):,} bytes")
    largest = (0, None)
    for half in halves:
        results, sizes, seconds = [], [], []
        for case in cases.load(half, NOW.date()):
            kind = "voice" if case.voice else "text"
            today = home.vault.root / home.vault.daily_note(NOW.date())
            today.write_text(f"## {NOW:%H:%M} [{kind}]\n{case.message}\n")
            home.index.refresh()
            start = time.process_time()
            prompt = f"{header(NOW, kind)} {case.message}"
            text = attached(home.index, prompt, seen=Seen(), jobs=home.job_text).text
            seconds.append(time.process_time() - start)
            sizes.append(len(text.encode()))
            size = sizes[-1] + len(prompt.encode())
            largest = max(largest, (size, case), key=lambda pair: pair[0])
            if case.needs:
                results.append((case, min(how_shown(need, text, listing) for need in case.needed)))
                if misses and half == "tuning" and results[-1][1] < Shown.ATTACHED:
                    print(f"\n{results[-1][1].name} {case.needs}: {case.message}\n{text}")
        _report(half, results)
        print(f"  attached: {mean(sizes):,.0f} bytes on average, {max(sizes):,} at most")
        print(f"  CPU time: {median(seconds) * 1000:.1f} ms, median")
    with Install(folder / "install") as install:
        Trial.start(install).send(largest[1])
        print(f"First request, for the largest message: {install.model.asks[0].size:,} bytes")


def _report(half, results):
    print(f"{half}: {len(results)} messages that need a note or a reminder")
    for label, least in (("content attached", Shown.ATTACHED), ("attached or named", Shown.NAMED)):
        by_language = {}
        for case, result in results:
            by_language.setdefault(case.language, []).append(result >= least)
        count = sum(map(sum, by_language.values()))
        each = ", ".join(f"{code} {sum(hits)}/{len(hits)}" for code, hits in by_language.items())
        print(f"  {label}: {count} ({count / len(results):.0%}); {each}")
