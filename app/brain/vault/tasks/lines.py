"""Rewrites a task's line. Only the box and the fields concerned change; all else stays as typed."""

from datetime import date, time, timedelta

from brain.vault.obsidian.tasks_plugin import TaskSettings
from brain.vault.tasks.fields import BLOCK_ID, CHECKBOX, DATE, EMOJI, TIME, Field, fields_in
from brain.vault.tasks.task import Priority, Task

_ORDER = [*EMOJI, BLOCK_ID]
_PRIORITY_EMOJI = dict(zip(map(str, Priority), EMOJI["priority"], strict=True))


class Line:
    """A task's line, as it is being changed."""

    def __init__(self, source: str, settings: TaskSettings) -> None:
        self.text, self._settings = source, settings
        box = CHECKBOX.match(source)
        assert box
        self._symbol_at, self._words_at = box.start("symbol"), box.end()
        own = [source[f.start] for f in self._fields() if f.name not in ("reminder", BLOCK_ID)]
        # A line keeps the spelling that it has.
        self._dataview = own[-1] in "[(" if own else settings.dataview

    def set_status(self, *types: str, otherwise: str) -> None:
        """Step through the vault's statuses, as clicks would, to the first of these types."""
        symbol, ahead = self._settings.symbol(self.text[self._symbol_at]), []
        while (symbol := self._settings.symbol(symbol.next or " ")) not in ahead:
            ahead.append(symbol)
        ahead += [self._settings.symbol(otherwise), *self._settings.symbols]
        fits = (each.character for kind in types for each in ahead if each.type == kind)
        self._splice((self._symbol_at, self._symbol_at + 1), next(fits, otherwise))

    def has(self, name: str) -> bool:
        return bool(self._fields(name))

    def value(self, name: str) -> str:
        return next((field.value for field in self._fields(name)), "")

    def remove(self, *names: str) -> None:
        for field in reversed(self._fields(*names)):
            start = max(len(self.text[: field.start].rstrip()), self._words_at)
            self._splice((start, field.end), "")

    def put(self, name: str, value: object) -> None:
        """Set a field, in the place where the plugin writes it."""
        self.remove(name)
        if self._dataview and name != "reminder":
            spelt = f"  [{name}:: {value}]"  # With one space, Markdown may see a link.
        elif name == "priority":
            spelt = f" {_PRIORITY_EMOJI[str(value)]}"
        else:
            spelt = f" {EMOJI[name][0]} {value}"
        later = self._fields(*_ORDER[_ORDER.index(name) + 1 :])
        at = max(len(self.text[: later[0].start if later else None].rstrip()), self._words_at - 1)
        self._splice((at, at), spelt)

    def set_date(self, name: str, day: date) -> None:
        """Set a field's date. One that is there keeps its spelling and its time of day."""
        for field in self._fields(name):
            if found := DATE.search(self.text, field.start, field.end):
                self._splice(found.span(), str(day))
                return
        self.put(name, day)

    def set_time(self, day: date, at: time) -> None:
        """Have it remind at this time."""
        fields = self._fields("reminder") or self._fields("due", "scheduled")
        for field in fields:
            if found := TIME.search(self.text, field.start, field.end):
                self._splice(found.span(), f"{at:%H:%M}")
                if DATE.search(self.value("reminder")):
                    self.set_date("reminder", day)
                return
        self.put("reminder", f"{day} {at:%H:%M}")

    def _splice(self, span: tuple[int, int], text: str) -> None:
        self.text = self.text[: span[0]] + text + self.text[span[1] :]

    def _fields(self, *names: str) -> list[Field]:
        fields = fields_in(self.text, self._words_at)
        return [field for field in fields if field.name in names or not names]


def ticked(task: Task, settings: TaskSettings, today: date) -> str | None:
    """Return the line when it is done, or None if it asks to be deleted then."""
    line = Line(task.source, settings)
    if line.value("onCompletion").lower() == "delete":
        return None
    line.set_status("DONE", otherwise="x")
    line.remove("cancelled")
    if settings.set_done:
        line.put("completion", today)
    return line.text


def reopened(task: Task, settings: TaskSettings) -> str:
    line = Line(task.source, settings)
    line.set_status("TODO", "IN_PROGRESS", otherwise=" ")
    line.remove("completion", "cancelled")
    return line.text


def cancelled(task: Task, settings: TaskSettings, today: date) -> str:
    line = Line(task.source, settings)
    line.set_status("CANCELLED", otherwise="-")
    line.remove("completion")
    if settings.set_cancelled:
        line.put("cancelled", today)
    return line.text


def following(task: Task, settings: TaskSettings, today: date) -> str | None:
    """Return the next one of a repeating task, unless it has ended. Raises `UnknownRule`."""
    from brain.vault.tasks.recurrence import recurrence  # dateutil is slow to import.

    assert task.repeat
    rule, line = recurrence(task.repeat), Line(task.source, settings)
    dates = {name: day for name, day in _dates(task).items() if line.has(name)}
    if settings.next_unscheduled and dates.keys() & {"due", "start"}:
        dates.pop("scheduled", None)
        line.remove("scheduled")
    anchor = next(iter(dates.values()), today)
    if (day := rule.after(today if rule.when_done else anchor)) is None:
        return None
    for name, old in dates.items():
        line.set_date(name, old + (day - anchor))
    line.set_status("DONE", otherwise="x")
    line.set_status("TODO", "IN_PROGRESS", otherwise=" ")
    line.remove("id", "dependsOn", "created", "completion", "cancelled", BLOCK_ID)
    if settings.set_created:
        line.put("created", today)
    return rule.next_text.join(line.text.rsplit(task.repeat, 1))


def rescheduled(task: Task, settings: TaskSettings, day: date, at: time | None) -> str:
    """Return the line with another day and, if one is given, another time of day."""
    line, dates = Line(task.source, settings), _dates(task)
    name = next((name for name in ("due", "scheduled", "reminder") if name in dates), "due")
    if at is not None:
        line.set_time(day, at)
    elif task.reminder:
        line.set_date("reminder", task.reminder + (day - dates[name]))
    line.set_date(name, day)
    for earlier in ("scheduled", "start"):
        if earlier != name and dates.get(earlier, day) > day and line.has(earlier):
            line.set_date(earlier, day)
    return line.text


def put_off(task: Task, settings: TaskSettings, today: date, days: int) -> tuple[str, date]:
    """Return the line with no date before its new day, and that day. A later deadline stays."""
    line, dates = Line(task.source, settings), _dates(task)
    if len(dates) > 1:
        dates.pop("start", None)
    day = max(today, min(dates.values(), default=today)) + timedelta(days)
    for name, old in (dates or {"due": today}).items():
        if old < day:
            line.set_date(name, day)
    return line.text, day


def _dates(task: Task) -> dict[str, date]:
    """Return a task's dates by their fields, first the one from which it repeats."""
    dates = {name: getattr(task, name) for name in ("due", "scheduled", "start", "reminder")}
    return {name: day for name, day in dates.items() if day}
