import importlib

import click


@click.command("unit", hidden=True)
@click.argument("name", type=click.Choice(["bot", "session", "pane", "tmux", "alert"]))
def command(name: str) -> None:
    """Run one unit, as systemd and `brain run` do."""
    importlib.import_module(f"brain.units.{name}").main()
