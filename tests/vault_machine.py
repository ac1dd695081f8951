"""A state machine of all that changes a vault, with the two promises that must outlast it.

1. Every line that the owner wrote and did not remove is in a live note, unless they asked for its
   removal or approved it.
2. An undo restores the bytes, or changes nothing.

Each line begins with a word of its own, by which it is followed: `own7` or `agent7`.
"""

import re
import shutil
import tempfile
from collections import Counter
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import ClassVar

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from brain.agent.tools import notes
from brain.capture.message import Message
from brain.channels.capabilities import ChannelName
from brain.clock import Clock
from brain.commands.undoing import undo
from brain.errors import BrainError
from brain.home import Home
from brain.memory.graph import Graph
from brain.memory.upkeep.proposals import merge_approved
from brain.memory.upkeep.tidy import tidy
from brain.store.changesets import UNDO
from brain.store.origin import Address
from brain.sync.questions import Question
from brain.vault.authorship.protection import ProtectiveWriter
from brain.vault.journal import AGENT, UPKEEP, Journal
from tests.devices import Phone, Server, make_remote, visible

OWNER = Address(ChannelName.TELEGRAM, 1001)
WORDS = "is a thought worth keeping"
LINE = re.compile(rf"\b(?:own|agent)\d+(?= {WORDS})")
# Few names, so that they are reused. Some are a copy's name, or one name in two folders.
NAMES = ["Plan", "Plan 1", "Dana", "Dana copy", "work/Plan", "work/Dana", "Ёж", "work/old/List"]
# Long enough for the journal to keep only excerpts, and repetitive enough to mislead it.
FILLER = "## Week\n- [ ] water the plants\n- [x] pay the rent\n\n" * 120
FILE_ACTS = [
    "duplicate",
    "rename",
    "rename, and reuse the name",
    "create",
    "copy",
    "delete",
    "empty the trash",
]
CARD = "---\ntype: contact\nemail: dana@example.org\n---\n"

names = st.sampled_from(NAMES).map("{}.md".format)
picks = st.sampled_from(range(100))
links = st.sampled_from(
    ["", "", *(f" [[{name}]]" for name in NAMES[:5]), " [[dana]]", " [[dana_copy]]"]
)
on_phone = st.sampled_from([False, False, True])
steps_back = st.sampled_from([0, 0, 0, 1, 1, 2, 3, 6])
line_ends = st.sampled_from(["\n", "\r\n"])
calls = st.lists(
    st.tuples(st.sampled_from(notes.TOOLS), picks, names, links), min_size=1, max_size=4
)


def pick(items, number):
    items = list(items)
    return items[number % len(items)]


def lines_in(*contents):
    return Counter(LINE.findall(b"\n".join(contents).decode()))


class VaultMachine(RuleBasedStateMachine):
    tally: ClassVar = Counter()  # Of steps and outcomes, over every run.

    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        remote = make_remote(self.folder / "remote")
        self.server, self.numbers, self.now = Server(self.folder, remote), count(1), 1_800_000_000
        settings = self.server.home.settings
        self.home = Home.open(settings, seed=False, clock=Clock(settings.tz, lambda: self.now))
        self.owed = set()  # The owner's lines that the server must have.
        self.unsent = set()  # Those that so far only the phone has.
        self.messages = []  # The time and the present line of each.
        self.changesets = {}  # The live files before and after each.
        self.copied = set()  # Lines that have stood in two places, so that an undo may leave one.
        for path, filler in (("Plan.md", ""), ("Dana.md", ""), ("work/old/List.md", FILLER)):
            self.server.write(path, f"{self.own_line()}\n{filler}- {self.own_line(' [[Plan]]')}\n")
        self.home.sync.run()
        self.phone = Phone(self.folder / "phone", remote)

    def teardown(self):
        self.tally["steps"] -= 1  # The invariant is also checked before the first.
        shutil.rmtree(self.folder)

    # The owner, in Telegram

    @rule(link=links, later=st.sampled_from([0, 0, 70, 86400]))
    def capture(self, link, later):
        self.now += later
        self.messages.append((self.now, self.own_line(link)))
        self.send(len(self.messages) - 1, edited=False)

    @precondition(lambda self: self.messages)
    @rule(which=picks, link=links)
    def edit_message(self, which, link):
        sent_at, old = self.messages[number := which % len(self.messages)]
        self.release(old.encode())
        self.messages[number] = sent_at, self.own_line(link)
        self.send(number, edited=True)

    # The owner, in Obsidian, on either device

    @rule(phone=on_phone, which=picks, at=picks, link=links, end=line_ends, adds=st.booleans())
    def edit_note(self, phone, which, at, link, end, adds):
        device = self.phone if phone else self.server
        path = pick(sorted(device.files) or ["Plan.md"], which)
        lines = device.files.get(path, b"").decode().splitlines(keepends=True)
        if adds or not lines:
            lines.insert(at * (len(lines) + 1) // 100, self.own_line(link, phone) + end)
        else:
            self.release(lines.pop(at * len(lines) // 100).encode())
        device.write(path, "".join(line.rstrip("\n") + "\n" for line in lines))

    @rule(phone=on_phone, act=st.sampled_from(FILE_ACTS), which=picks, name=names, link=links)
    def manage_files(self, phone, act, which, name, link):
        device = self.phone if phone else self.server
        files = device.files
        path = pick(sorted(files) or [name], which)
        if act == "duplicate":
            name = path.replace(".md", " copy.md")
        if act == "empty the trash":
            shutil.rmtree(self.server.root / ".trash", ignore_errors=True)
        elif act == "delete" and files:
            self.release(files[path])
            (device.root / path).unlink()
        elif name in files:
            return
        elif act == "create" or not files:
            device.write(name, f"# Notes\n\n{self.own_line(link, phone)}")
        else:
            device.write(name, files[path])
            if act == "rename":
                (device.root / path).unlink()
            elif act == "rename, and reuse the name":
                device.write(path, f"# Notes\n\n{self.own_line(link, phone)}")

    # The agent and upkeep

    @rule(calls=calls)
    def chat_turn(self, calls):
        self.turn(calls, is_asked=True)

    @rule(calls=calls)
    def job(self, calls):
        self.turn(calls, is_asked=False)

    def turn(self, calls, is_asked):
        """Run the agent's tools. In the chat the owner asks for each removal; in a job, nobody."""
        with self.changeset("turn") as name:
            unattended = ProtectiveWriter(self.home.vault, self.home.store, name)
            context = self.home.tool_context(
                self.home.writer(name, AGENT) if is_asked else unattended
            )
            for tool, which, name, link in calls:
                arguments, removed = self.arguments(tool, which, name, link)
                with suppress(BrainError):
                    tool(**arguments).run(context)
                    self.tally["tool calls that ran"] += 1
                    if is_asked:
                        self.release(removed)

    @rule(duplicated=st.none() | picks)
    def tidy(self, duplicated):
        if duplicated is not None:
            self.manage_files(False, "duplicate", duplicated, "Plan.md", "")
        with self.changeset("tidy") as name:
            done = tidy(self.home.index, self.home.i18n, self.home.writer(name, UPKEEP))
        self.tally["unasked merges"] += len(done.merged)
        self.tally["mended links"] += len(done.repaired)

    @rule(which=picks, other=picks)
    def approve_merge(self, which, other):
        graph = Graph.of(self.home.index)
        paths = [pick(sorted(graph.notes), n) for n in (which, other) if graph.notes]
        if len(set(paths)) == 2:
            with self.changeset("merge") as name, suppress(BrainError):
                writer = self.home.writer(name, UPKEEP)
                merge_approved(self.home.index, self.home.i18n, writer, graph, paths)

    @rule(remove=st.booleans())
    def sync(self, remove):
        if self.phone.git("status", "--porcelain"):
            self.phone.push()
        before = self.server.files
        for _ in range(3):
            self.now += 1
            try:
                result = self.home.sync.run(is_asked=True)
                break
            except Question as question:
                self.home.sync.answer(question.name, remove=remove)
                before = None  # It has come in parts, so there is no one changeset to check.
        if before is not None and Journal(self.home.store).changes(result.changeset):
            self.changesets[result.changeset] = before, self.server.files
        self.tally["syncs"] += 1
        self.owed |= self.unsent
        self.unsent.clear()
        assert self.phone.pull().files == self.server.files

    # The two promises

    @precondition(lambda self: self.changesets)
    @rule(back=steps_back, act=st.sampled_from(["type"] * 6 + FILE_ACTS), at=picks, name=names)
    def meddle_then_undo(self, back, act, at, name):
        """Have the owner change one of the very notes that the undo is about."""
        before, after = pick(reversed(self.changesets.values()), back)
        paths = enumerate(sorted(self.server.files))
        if touched := [n for n, path in paths if before.get(path) != after.get(path)]:
            if act == "type":
                self.edit_note(False, pick(touched, at), at, "", "\n", adds=True)
            else:
                self.manage_files(False, act, pick(touched, at), name, "")
        self.undo(back)

    @precondition(lambda self: self.changesets)
    @rule(back=steps_back)
    def undo(self, back):
        name = pick(reversed(self.changesets), back)
        (before, after), found, trash = self.changesets[name], self.server.files, self.trash()
        self.note_copies()
        touched = {path for path in before | after if before.get(path) != after.get(path)}
        outcome = undo(self.home, name)
        left = self.server.files
        if not outcome.text.startswith("Undone"):
            assert (left, self.trash()) == (found, trash), outcome.text
            assert found != after or self.has_lost_trash(name) or not touched, outcome.text
            self.tally["undos that changed nothing"] += 1
            if not Journal(self.home.store).standing(name):
                del self.changesets[name]
            return
        old, new, now = (lines_in(*files.values()) for files in (before, after, left))
        if all(found.get(path) == after.get(path) for path in touched):
            untouched = {path: content for path, content in found.items() if path not in touched}
            assert left == untouched | {path: before[path] for path in touched & before.keys()}
            self.tally["undos to the byte"] += 1
        elif outcome.whole:
            assert old.keys() - new.keys() <= now.keys(), "a removed line did not come back"
            assert not (new.keys() - old.keys() - self.copied) & now.keys(), "an added line stayed"
            self.tally["undos around later changes"] += 1
        # To undo a pull is to ask for the lines that it brought to go.
        self.owed -= new.keys() - old.keys()
        del self.changesets[name]
        self.changesets.pop(f"{UNDO}{name}", None)
        self.changesets[f"{UNDO}{name}"] = found, left

    @invariant()
    def no_line_of_the_owner_is_lost(self):
        self.tally["steps"] += 1
        assert not self.owed - lines_in(*self.server.files.values()).keys()
        self.note_copies()

    # Helpers

    def note_copies(self):
        lines = lines_in(*self.server.files.values())
        self.copied |= {line for line, copies in lines.items() if copies > 1}

    def own_line(self, link="", phone=False):
        (self.unsent if phone else self.owed).add(word := f"own{next(self.numbers)}")
        return f"{word} {WORDS}{link}"

    def release(self, content):
        """The owner has removed these lines, or asked for that."""
        for lines in (self.owed, self.unsent):
            lines.difference_update(lines_in(content))

    def trash(self):
        return visible(self.server.root / ".trash")

    def has_lost_trash(self, name):
        targets = (change.target for change in Journal(self.home.store).changes(name))
        return any(target and target.startswith(".trash/") for target in targets)

    def send(self, number, edited):
        sent_at, text = self.messages[number]
        message = Message(
            origin=OWNER, id=number + 1, sent_at=sent_at, kind="text", text=text, edited=edited
        )
        self.home.intake.accept(f"update:{next(self.numbers)}", message)
        assert self.home.daily_writer.write() is None

    def arguments(self, tool, which, name, link):
        """Return the arguments of a call, and the text that it would remove."""
        files = self.server.files
        path = pick(sorted(files) or [name], which)
        content, line = files.get(path, b""), f"agent{next(self.numbers)} {WORDS}{link}"
        passage = pick([x for x in content.splitlines() if lines_in(x)] or [b"none"], which // 7)
        return {
            notes.WriteNote: (
                {"path": name, "content": f"{CARD * (which % 2)}# Notes\n\n{line}"},
                b"",
            ),
            notes.AppendNote: (
                {"path": path, "text": f"- {line}", "heading": "Week" * (which % 2)},
                b"",
            ),
            notes.EditNote: ({"path": path, "old": passage.decode(), "new": line}, passage),
            notes.SetProperties: ({"path": path, "properties": {"status": f"s{which}"}}, b""),
            notes.MoveNote: ({"path": path, "to": name}, b""),
            notes.TrashNote: ({"path": path}, content),
        }[tool]

    @contextmanager
    def changeset(self, work):
        name, before = f"{work}:{next(self.numbers)}", self.server.files
        yield name
        if Journal(self.home.store).changes(name):
            self.changesets[name] = before, self.server.files
