import sys
from pathlib import Path

import click

from brain.cli.vault import (
    json_option,
    open_vault,
    say,
    say_first,
    say_json,
    say_list,
    vault_option,
)


@click.command("tidy")
@click.option("--apply", is_flag=True, help="Make the changes, as one that can be undone.")
@json_option
@vault_option
def command(apply: bool, as_json: bool, vault: Path | None) -> None:
    """Merge exact copies, mend links and renew the maps. A dry run without --apply."""
    from brain.memory.upkeep.tidy import tidy
    from brain.store.changesets import changeset_for
    from brain.vault.journal import UPKEEP

    home = open_vault(vault)
    writer = home.writer(changeset_for("tidy", home.clock), UPKEEP) if apply else None
    done = tidy(home.index, home.i18n, writer)
    changeset = writer.changeset if writer and writer.journal.changes(writer.changeset) else None
    if as_json:
        say_json(vars(done) | {"changeset": changeset})
    else:
        merged, mended, renewed = (
            ("Merged", "Mended", "Renewed") if apply else ("To merge", "To mend", "To renew")
        )
        merges = [f"{g.paths[0]} ← {g.paths[1]} ({g.reason})" for g in done.merged]
        say_list(merged, merges)
        say_list(mended, [f"{p}: {target} → {fit}" for p, target, fit in done.repaired])
        say_list(renewed, done.maps)
        proposals = [f"{', '.join(group.paths)} ({group.reason})" for group in done.proposals]
        say_first("Perhaps one note; /duplicates in the chat asks about each", proposals)
        say_first("Orphans", done.orphans)
        say_list("Failed", [f"{path}: {why}" for path, why in done.failed])
        if changeset:
            say(f"\nRecorded as {changeset}.")
        elif not apply and (done.merged or done.repaired or done.maps):
            say("\nNothing was changed. Run `brain tidy --apply` to do this.")
        else:
            say("\nNothing was changed.")
    sys.exit(bool(done.failed))
