"""Ticks and undoes every task of the Obsidian Tasks plugin's sample vault, or times the buttons.

python -m tests.bench.tasks plugin FOLDER
python -m tests.bench.tasks speed NOTES

FOLDER holds `Tasks-Demo/` and `Task.test.ts`, from github.com/obsidian-tasks-group/obsidian-tasks
(MIT). It may also be a tar archive of such a folder.
"""

import re
import shutil
import sys
import tempfile
import time
from collections import Counter, defaultdict
from datetime import date, timedelta
from pathlib import Path
from statistics import median

from brain.agent.tools.tasks import ManageTask
from brain.commands.undoing import undo
from brain.home import Home
from brain.settings import Settings
from brain.vault.journal import AGENT
from brain.vault.obsidian.tasks_plugin import Symbol, TaskSettings
from brain.vault.tasks import Status, lines
from brain.vault.tasks.editor import TaskEditor
from brain.vault.tasks.read import DEFAULTS, checkboxes_in, task_in
from tests.bench import kept, vaults
from tests.commands.chat import Chat

# Any line that looks like a checkbox, wherever it stands.
BOX = re.compile(r"[\s>]*([-*+]|\d+[.)]) +\[.\] +\S")
TODAY, PRESSES = date(2027, 1, 4), 21


def open_home(folder):
    values = {"VAULT_PATH": "vault", "RUNTIME_DIR": "state"}
    return Home.open(Settings.of(values, folder / ".env"))


def plugin(source, folder):
    if source.is_file():
        shutil.unpack_archive(source, source := folder / "data")
    shutil.copytree(next(source.rglob("Tasks-Demo")), folder / "vault")
    home, counts = open_home(folder), Counter()
    for file in sorted(home.vault.root.rglob("*.md")):
        path, before = str(file.relative_to(home.vault.root)), file.read_bytes()
        boxes = [line for line in before.decode().splitlines() if BOX.match(line)]
        counts["lines with a checkbox"] += len(boxes)
        counts["of them parse"] += sum(task_in(line) is not None for line in boxes)
        tasks = checkboxes_in(before.decode(), home.vault.settings.tasks, path)
        counts["are in code or comments, or of a NON_TASK status"] += len(boxes) - len(tasks)
        for task in tasks:
            counts.update(toggle(home, file, path, task))
            if file.read_bytes() != before:
                counts["WRONG: not undone byte for byte"] += 1
                file.write_bytes(before)
    counts.update(recurrences(next(source.rglob("Task.test.ts")).read_text()))
    for what, count in counts.items():
        print(f"{count:5} {what}")
    is_wrong = any(what.startswith("WRONG") for what in counts)
    return is_wrong or counts["lines with a checkbox"] != counts["of them parse"]


def toggle(home, file, path, task):
    """Tick a task, or untick one that is done, and undo that. Yield what is to be counted."""
    changeset, old = f"bench:{path}:{task.line}", file.read_bytes().split(b"\n")
    editor = TaskEditor(home.writer(changeset, AGENT), TODAY)
    if task.status is Status.DONE:
        editor.untick(path, task.key)
        yield "unticked"
    else:
        ticked = editor.tick(path, task.key)
        yield "ticked"
        yield from ["ticks made a next task"] * bool(ticked.following)
        yield from ["ticks met a rule that cannot be read"] * ticked.has_unknown_rule
    new, above, below = file.read_bytes().split(b"\n"), task.line - 1, len(old) - task.line
    same = new[:above] == old[:above] and new[len(new) - below :] == old[task.line :]
    if not same or len(new) > len(old) + 1:
        yield "WRONG: other lines changed"
    now = checkboxes_in(file.read_bytes().decode(), home.vault.settings.tasks, path)
    own = [each for each in now if above < each.line <= len(new) - below]
    is_done = task.status is not Status.DONE
    if "delete" not in task.source and not any((t.status is Status.DONE) == is_done for t in own):
        yield "WRONG: its status is as it was"
    if new != old:
        undo(home, changeset)
    elif task.repeat and "delete" in task.source and not task.day:
        yield "ticks rightly gave the same line: it repeats, has no date and is deleted"
    else:
        yield "WRONG: nothing changed"


def recurrences(source):
    """Run the cases of the plugin's own test, with its custom statuses."""
    listed = re.findall(
        r"\['(.)', '[^']*', '(.)', '(\w+)'\]", _block(source, "sampleStatusesForToggling")
    )
    own = [Symbol(character, kind, following) for character, following, kind in listed]
    settings = TaskSettings(symbols=(*own, *DEFAULTS.symbols))
    for text in re.findall(r"\{([^{}]*)\}", _block(source, "recurrenceCases")):
        case = dict(re.findall(r"^ *(\w+): '([^']*)'", text, re.MULTILINE))
        marks = {"scheduled": "⏳", "due": "📅", "start": "🛫"}
        dates = "".join(f" {mark} {case[name]}" for name, mark in marks.items() if name in case)
        task = task_in(f"- [{case.get('symbol', ' ')}] A 🔁 {case['interval']}{dates}", settings)
        today = date.fromisoformat(case.get("today", str(TODAY)))
        done = lines.ticked(task, settings, today)
        new = task_in(lines.following(task, settings, today), settings)
        found = [done[3], new.source[3], *(str(getattr(new, name)) for name in marks)]
        wanted = [case.get("doneSymbol", "x"), case.get("nextSymbol", " ")]
        wanted += [case.get(f"next{name.title()}", "None") for name in marks]
        yield "recurrence cases agree" if found == wanted else f"WRONG: {case} gave {found}"


def _block(source, name):
    return re.search(rf"const {name}:.*?= \[(.*?)^ *\];", source, re.DOTALL | re.MULTILINE)[1]


def speed(brain, notes):
    """Time each way to a tick, up to the queued reply, with a timed task for every second note."""
    words, home = vaults.Writer(seed=3).words, kept.home_of(brain)
    chat, today, times = Chat(home), home.clock.today(), defaultdict(list)
    for n in range(max(notes // 20, PRESSES)):
        days = (today + timedelta((n + each) % 90 - 30) for each in range(9))
        tasks = [f"- [ ] {words(4)} ⏰ {day} 09:00 📅 {day}\n" for day in days]
        chat.write(f"work/Plan {n}.md", f"- [ ] Chore{n} {words(3)}\n{''.join(tasks)}")
    chat.write("Shopping.md", "".join(f"- [ ] Item{n:02}\n" for n in range(40)))
    home.index.watch()
    home.index.refresh()

    def timed(name, work, *arguments):
        start, cpu = time.perf_counter(), time.process_time()
        result = work(*arguments)
        times[name].append((time.perf_counter() - start, time.process_time() - cpu))
        return result

    for n in range(PRESSES):
        shown = timed("/list NAME", chat.say, "/list shopping")
        timed("A tick in a list", chat.press, shown, f"Item{n % 20:02}")
        finder = home.task_finder
        (reference,) = finder.references(finder.in_note(f"work/Plan {n}.md")[1:2])
        timed("A task's tick button", chat.say, f"/task tick {reference}", True)
        context = home.tool_context(home.writer(f"bench:{n}", AGENT))
        call = ManageTask(action="tick", text=f"chore{n}")
        timed("The tool's tick by words", lambda c, x: (c.effect(x), c.run(x)), call, context)
        timed(
            "A look for tasks whose time has come", home.reminders.task_times.queue_due, time.time()
        )
    for name, pairs in times.items():
        wall, cpu = (median(each) * 1000 for each in zip(*pairs, strict=True))
        print(f"{name:38} {wall:6.1f} ms, CPU {cpu:5.1f} ms")


if __name__ == "__main__":
    what, argument = sys.argv[1:]
    if what == "speed":
        with kept.install(int(argument)) as install:
            speed(install, int(argument))
    else:
        with tempfile.TemporaryDirectory() as scratch:
            sys.exit(plugin(Path(argument), Path(scratch)))
