from pathlib import Path

import click

from brain.cli.vault import open_vault, say, say_list, vault_option
from brain.errors import SetupError


@click.command("sync")
@click.option(
    "--remove/--keep",
    default=None,
    help="Answer the question at which sync has stopped: many files are gone on one side, or the "
    "remote's history was rewritten.",
)
@vault_option
def command(remove: bool | None, vault: Path | None) -> None:
    """Commit, pull and push now. A conflict keeps both sides and is no failure."""
    from brain import settings
    from brain.sync.questions import Question

    home = open_vault(vault)
    if not home.settings.vault_git_remote:
        wanted = settings.Settings.names()["VAULT_GIT_REMOTE"]
        raise SetupError(f"VAULT_GIT_REMOTE is not set. Set it to {wanted}.")
    has_usual = vault and "VAULT_PATH" in settings.gather()[0]
    if has_usual and settings.load().vault_path != home.vault.root:
        raise SetupError("VAULT_GIT_REMOTE is for the vault at VAULT_PATH, not for this one.")
    if remove is not None:
        home.sync.answer(home.sync.question, remove=remove)
    try:
        result = home.sync.run(is_asked=True)
    except Question as question:
        say_list(question.heading, question.paths)
        raise
    finally:
        copies = home.sync.report_copies()
    sent = "changes sent" if result.pushed else "nothing to send"
    restored = f" {result.restored} put back," if result.restored else ""
    say(f"In sync: {result.received} received,{restored} {sent}.")
    if result.repaired:
        say("The vault's repository was damaged, and has been mended from the remote.")
    say_list("Conflict copies, to read and then delete", copies)
    conflicts = [f"{path}: {kind}" for path, kind in result.conflicts.items()]
    say_list("Conflicts, with both sides kept in place", conflicts)
    say_list("Too large for the remote", result.too_large)
    say_list("Not sent, since they cannot be read", result.unreadable)
    say_list("Settings", home.sync.report_settings())
