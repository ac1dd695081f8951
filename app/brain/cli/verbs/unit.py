import importlib

import click

from brain.channels.capabilities import BOT_UNITS
from brain.cli import startup

UNITS = [
    *BOT_UNITS.values(),
    *("web", "session", "pane", "tmux", "alert", "sync", "doctor"),
    *("jobs", "job-session", "job-builtin", "nightly", "gateway", "trial", "chat-copy"),
]


@click.command("unit", hidden=True)
@click.argument("name", type=click.Choice(UNITS))
def command(name: str) -> None:
    """Run one unit, as systemd and `brain run` do."""
    unit = importlib.import_module(f"brain.units.{name.replace('-', '_')}")
    startup.collect_garbage()
    unit.main()
