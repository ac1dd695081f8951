"""The tool that adds, ticks, reschedules and moves tasks."""

from brain.agent.tools.base import Confirmation, Tool, ToolContext, preview
from brain.agent.tools.notes import AppendNote
from brain.agent.tools.notes import effects as note_effects
from brain.agent.tools.notes.moving import result_of
from brain.agent.tools.policy import Effect
from brain.agent.tools.tasks.request import TaskRequest
from brain.errors import BrainError
from brain.memory.core_cards import is_core
from brain.memory.upkeep.block_links import BlockRelinker
from brain.memory.upkeep.relinking import Moved
from brain.memory.usage import touch
from brain.owners import Owners, household_for, mentions
from brain.schedule.runs import TICKED, Run, Runs, RunState
from brain.schedule.task_finder import Found, TaskFinder, words_of
from brain.schedule.task_names import NoSuchTask, named, note_meant
from brain.schedule.task_times import remind_whoever_asked
from brain.text import code, one_line
from brain.vault.authorship.protection import ProtectiveWriter
from brain.vault.journal import Role
from brain.vault.layout import MEMORY, WEEKLY_GOALS, is_standing
from brain.vault.markdown import active
from brain.vault.markdown.links import block_ids
from brain.vault.names import is_note
from brain.vault.tasks import Status, Task, adding
from brain.vault.tasks.editor import TaskEditor, cut
from brain.vault.writer import Writer


class ManageTask(TaskRequest, Tool, frozen=True):
    """Add a task or list item to `note`, or act on the one that has all the words of `text`: a few
    will do, with no reading first. `day` is 2027-01-08; with a `time` (14:30) it reminds. `repeat`
    is like "every month on the 1st". Move it `to` a note, under a `heading`.
    """

    name = "task"
    returns_outside_text = False

    def effect(self, context: ToolContext) -> Effect:
        self.check()
        if self.action == "add":
            return self._addition(context)[0].effect(context)
        is_own = context.caller and context.caller.owner_text
        tick = Effect.OWN_TICK if is_own else Effect.TICK
        try:
            found = self._find(context)
        except NoSuchTask:
            # Only a call that runs can tell the gate whose words the candidates are.
            return tick if self._ignored_reminder(context) else Effect.READ
        effects = [_effect_of_place(found.path)]
        if self.action == "move":
            effects.append(self._effect_on_target(context, found))
            relinker = self._relinker(context, found)
            for edit in relinker.plan() if relinker else ():
                effects.append(note_effects.of_edit(context, *edit, only_adds=False))
        guarded = (each for each in (Effect.CONFIGURE, Effect.REMEMBER) if each in effects)
        return next(guarded, tick if self.action == "tick" else Effect.REPLACE)

    def subject(self, context: ToolContext) -> str | None:
        return self._addition(context)[0].path if self.action == "add" else self._find(context).path

    def question(self, context: ToolContext) -> str:
        i18n = context.i18n
        if self.action == "add":
            return self._addition(context)[0].question(context)
        if reminder := self._ignored_reminder(context):
            return i18n.gettext("Mark this reminder done:") + f"\n{preview(reminder.job.text)}"
        path, task = self._find(context)
        note, when = (
            code(path),
            code(f"{self.day} {self.time} {self.repeat} {self.priority}".strip()),
        )
        title = {
            "tick": i18n.gettext("Tick this task in {note}:", note=note),
            "untick": i18n.gettext("Reopen this task in {note}:", note=note),
            "cancel": i18n.gettext("Cancel this task in {note}:", note=note),
            "reschedule": i18n.gettext("Set this task in {note} to {when}:", note=note, when=when),
            "move": i18n.gettext("Move this task to {note}:", note=code(self.to)),
        }[self.action]
        return f"{title}\n{preview(task.source.strip())}"

    def run(self, context: ToolContext) -> str:
        if self.action == "add":
            return self._add(context)
        try:
            found = self._find(context)
        except NoSuchTask as error:
            if reminder := self._ignored_reminder(context):
                Runs(context.store).close(reminder, RunState.DONE, TICKED)
                return Confirmation("Marked that reminder done.")
            if any(context.outside_text.is_in_file(path) for path, _ in error.candidates):
                context.show_outside_text()
            raise
        result = self._change(context, found)
        touch(context.store, [found.path], context.store.clock.now())
        if context.outside_text.was_sent(found.path):  # The result names the file.
            context.show_outside_text()
        return result

    def _add(self, context: ToolContext) -> str:
        append, task = self._addition(context)
        present = (found.task for found in TaskFinder(context.index).in_note(append.path))
        if any(each.status is Status.OPEN and each.key.startswith(task.key) for each in present):
            return f"{append.path} has that open task already, so nothing was added."
        return self._after_timing(context, task, append.run(context))

    def _change(self, context: ToolContext, found: Found) -> str:
        (path, task), editor = found, TaskEditor(context.writer, context.store.clock.today())
        wanted = {"tick": Status.DONE, "untick": Status.OPEN, "cancel": Status.CANCELLED}
        if task.status is wanted.get(self.action):
            return f"That task in {path} was {task.status} already."
        match self.action:
            case "tick" if self._was_ticked_today(context, found):
                return (
                    f"That task in {path} was ticked today already, so nothing changed. Only if "
                    f"the owner means the next one too, tick it with `note` as {path}:{task.line}."
                )
            case "tick":
                ticked = editor.tick(path, task.key)
                if ticked.has_unknown_rule:
                    return f"Ticked in {path}. Its 🔁 rule cannot be read, so there is no next one."
                day = ticked.following and ticked.following.day
                return Confirmation(
                    f"Ticked in {path}." + (f" The next is on {day}." if day else "")
                )
            case "untick":
                editor.untick(path, task.key)
            case "cancel":
                editor.cancel(path, task.key)
            case "move":
                return result_of(self._move(context, found))
            case _:
                if task.status is not Status.OPEN:
                    raise BrainError(f"That task in {path} is {task.status}. Untick it first.")
                changed = editor.reschedule(path, task.key, self.details())
                return self._after_timing(context, changed, Confirmation(f"Changed {path}."))
        return Confirmation(f"Changed {path}.")

    def _was_ticked_today(self, context: ToolContext, found: Found) -> bool:
        """Whether the words, said again or in a retried turn, now fit a repeating task's next."""
        (path, task), today = found, context.store.clock.today()
        if not task.repeat or self.note.endswith(f":{task.line}"):
            return False
        others = (each.task for each in TaskFinder(context.index).in_note(path))
        return any(each.text == task.text and each.completed == today for each in others)

    def _after_timing(self, context: ToolContext, task: Task, result: str) -> str:
        """See to the reminder of a task that was given a time, and remark on one that is past."""
        if not (self.time or self.day) or not task.at:
            return result
        store = context.store
        remind_whoever_asked(store, Owners(context.settings, store), task, context.origin)
        is_past = task.at < store.clock.local().replace(tzinfo=None)
        return f"{result}\nIts time, {task.at:%Y-%m-%d %H:%M}, is past." if is_past else result

    def _move(self, context: ToolContext, found: Found) -> Moved:
        writer, outside, target = context.writer, context.outside_text, self._target(context)
        if isinstance(writer, ProtectiveWriter):
            raise BrainError("A task can be moved only when the owner asks, in the chat.")
        # The journal knows outside text by its note, so it must be told of the new one.
        lines = set(map(str.strip, _item(context, found).splitlines()))
        is_told = is_standing(target) or is_core(context.vault.peek(target))
        if (
            outside.was_sent(found.path)
            or lines & outside.filed_lines(found.path)
            or (is_told and context.caller and context.caller.outside)
        ):
            author = writer.author._replace(role=Role.OUTSIDE)
            writer = Writer(context.vault, context.store, writer.changeset, author)
        editor = TaskEditor(writer, context.store.clock.today())
        relinker = self._relinker(context, found)
        editor.move(found.path, found.task.key, target, self.heading)
        return Moved(target, *(relinker.run() if relinker else ([], [])))

    def _relinker(self, context: ToolContext, found: Found) -> BlockRelinker | None:
        """Return what redirects the links to a task and its steps, if a move can break any."""
        target, blocks = self._target(context), block_ids(_item(context, found))
        if target == found.path or not blocks:
            return None
        return BlockRelinker(context.index, context.writer, found.path, target, blocks)

    def _addition(self, context: ToolContext) -> tuple[AppendNote, Task]:
        """Return the call that would add the task, and the task."""
        vault, today = context.vault, context.store.clock.today()
        default = WEEKLY_GOALS if vault.peek(WEEKLY_GOALS) else vault.daily_note(today)
        path = note_meant(context.index, self.note.strip("[]") or default)
        note, settings = vault.peek(path), vault.settings.tasks
        words = one_line(self.text)
        task = adding.new_task(words, self.details(), note, settings, today)
        heading = self.heading or ("" if vault.day_of(path) else adding.heading_for(note, settings))
        is_list = self.note and not vault.day_of(path) and heading != adding.HEADING
        if name := self._whose(is_item=bool(is_list and not task.day)):
            # Ahead of any fields, which Obsidian's Tasks reads only at the end of a line.
            start = task.text if task.text in words else words
            words = words.replace(start, f"{start} @{name}", 1)
            task = adding.new_task(words, self.details(), note, settings, today)
        return AppendNote(path=path, text=task.source, heading=heading), task

    def _whose(self, *, is_item: bool) -> str:
        """Return the name to add to a new task. An item of a list is nobody's, unless it says."""
        if not (household := household_for(self.person)):
            return ""
        meant = household.meant_by(mentions(self.text))
        if self.person:
            name = household.spelling(self.person)
            return "" if set(household.meant_by([name])) <= set(meant) else name
        return "" if meant or is_item else household.me.name

    def _find(self, context: ToolContext) -> Found:
        return named(context.index, self.text, self.note, is_open=self.action != "untick")

    def _ignored_reminder(self, context: ToolContext) -> Run | None:
        """Return the one unanswered reminder that a tick means, if its words fit no task."""
        if self.action != "tick" or self.note:
            return None
        try:
            self._find(context)
        except NoSuchTask as error:
            wanted, runs = set(words_of(self.text)), TaskFinder(context.index).ignored()
            fits = [run for run in runs if wanted <= set(words_of(run.job.text))]
            return fits[0] if len(fits) == 1 and not error.is_ambiguous else None
        return None

    def _target(self, context: ToolContext) -> str:
        target = note_meant(context.index, self.to)
        if context.vault.day_of(target) or not is_note(target):
            raise BrainError("Move a task to a card or a list. For a day, reschedule it.")
        if active.parts_of(self.heading):
            raise BrainError("A heading is plain words.")
        return target

    def _effect_on_target(self, context: ToolContext, found: Found) -> Effect:
        target, item = self._target(context), _item(context, found)
        before = context.vault.peek(target)
        return note_effects.of_edit(context, target, before, f"{before}\n{item}", only_adds=True)


def _item(context: ToolContext, found: Found) -> str:
    """Return the lines that would move with a task."""
    return cut(context.vault.peek(found.path), found.task)[1]


def _effect_of_place(path: str) -> Effect | None:
    """A task's box and dates tell a conversation nothing new, so only these files are guarded."""
    if note_effects.is_configuration(path):
        return Effect.CONFIGURE
    return Effect.REMEMBER if path.lower() == MEMORY.lower() else None
