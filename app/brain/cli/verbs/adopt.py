import click

from brain.cli.common import open_home


@click.command("adopt")
def command() -> None:
    """Take whatever is at VAULT_PATH now as the vault.

    Use it when the vault is reported as away and is not coming back. A missing or empty folder
    gets the starter notes, or those of the git remote.
    """
    from brain.vault import presence

    home = open_home(seed=False)
    presence.forget(home.vault.root, home.store)
    click.echo(f"Vault: {open_home().vault.root}")
