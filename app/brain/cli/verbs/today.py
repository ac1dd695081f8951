import json
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

import click

from brain.cli.vault import json_option, open_to_read, say, vault_option
from brain.text import printable

if TYPE_CHECKING:
    from brain.agenda.items import Agenda, Item
    from brain.home import Home

# More would push the day itself off the screen.
MAX_OVERDUE = 50


@click.command("today")
@click.option(
    "--days", type=click.IntRange(1, 366), default=1, help="How many days, starting with today."
)
@click.option(
    "--all", "is_whole", is_flag=True, help=f"List more than {MAX_OVERDUE} overdue tasks."
)
@json_option
@vault_option
def command(days: int, is_whole: bool, as_json: bool, vault: Path | None) -> None:
    """List events, reminders, tasks and birthdays, and what is overdue."""
    home = open_to_read(vault)
    _fetch_calendars(home)
    agenda = home.agendas.gather(
        days=days, max_overdue=None if is_whole or as_json else MAX_OVERDUE
    )
    if as_json:
        click.echo(json.dumps(list(map(_as_json, agenda.items + agenda.overdue))))
    else:
        _print(home, agenda)
    for warning in agenda.stale + agenda.gaps:
        click.echo(printable(f"brain: {warning}"), err=True)


def _fetch_calendars(home: "Home") -> None:
    """Bring the caches up to date, if we have the addresses and no service is doing that."""
    from brain.store import Bell

    if home.settings.calendar_urls and not home.store.has_listener(Bell.SCHEDULER):
        from brain.agenda.calendar.refresher import Refresher

        Refresher(home.store, home.settings.calendar_urls).catch_up()


def _print(home: "Home", agenda: "Agenda") -> None:
    from brain.agenda.wording import Wording

    i18n, wording = home.i18n, Wording(home.i18n, agenda.today)
    days = groupby(agenda.items, lambda item: item.day)
    lists = {wording.long_day(day): list(items) for day, items in days}
    if agenda.overdue:
        lists[i18n.gettext("Overdue ({count})", count=agenda.overdue_count)] = agenda.overdue
    parts = ["\n  ".join([title, *map(wording.plain_line, each)]) for title, each in lists.items()]
    say("\n\n".join(parts if agenda.items else [i18n.gettext("Nothing is planned."), *parts]))
    if left := agenda.overdue_count - len(agenda.overdue):
        say(f"  {i18n.gettext('… and {count} more', count=left)} (--all)")


def _as_json(item: "Item") -> dict[str, object]:
    task = item.task
    return {
        "kind": item.kind,
        "text": item.text,
        "day": str(item.day),
        "overdue": item.overdue,
        "time": item.time and item.time.isoformat("minutes"),
        "end": item.end and item.end.isoformat("minutes"),
        "note": item.note,
        "line": task and task.line,
        "due": task and task.due and str(task.due),
        "place": item.place or None,
        "attendees": [person._asdict() for person in item.attendees],
        "age": item.age,
    }
