import sys
from pathlib import Path

import click

from brain.cli.vault import say, say_list


@click.command("import")
@click.argument("path", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--apply/--dry-run", help="Do it. By default it only says what it would do.")
@click.option(
    "--vault",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where the vault goes, if VAULT_PATH is not set.",
)
@click.option(
    "--jobs",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="The old jobs.json or schedule.json, if it is not found.",
)
def command(path: Path, apply: bool, vault: Path | None, jobs: Path | None) -> None:
    """Take over the agent-second-brain or ORION install in PATH.

    PATH is left untouched, and it is safe to repeat. The exit status is 1 if something needs
    mending first; the rest is taken all the same.
    """
    from brain.importer import import_install

    move = import_install(path, vault=vault, jobs_file=jobs, apply=apply)
    say(f"Found {move.source.product}, with its vault at {move.source.vault}.")
    say_list("Taken" if apply else "Would take", move.taken)
    say_list("Retired, since it was written for the old tools", move.retired)
    say_list("Not taken", move.left)
    say_list("Could not be taken; mend it and import again", move.faults)
    say("" if move.taken else "\nThere is nothing new to take.")
    if apply:
        say("Stop the old bot and its timers before you start this one: a token serves one bot.")
    else:
        say("This was a dry run. Add --apply to do it.")
    sys.exit(bool(move.faults))
