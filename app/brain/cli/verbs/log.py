import click

from brain.cli.common import open_home


@click.command("log")
@click.option(
    "-n", "count", type=click.IntRange(1), default=20, show_default=True, help="How many to show."
)
def command(count: int) -> None:
    """List the latest changes to the vault, newest first."""
    from brain.vault.journal import Journal

    home = open_home(seed=False)
    if not (recent := Journal(home.store).recent(count)):
        click.echo("Nothing has been changed yet.", err=True)
    for changeset, at, undone in recent:
        maker = Journal(home.store).made_for(changeset) if home.owners.is_shared else None
        who = f"  {home.owners.whose(maker).name}" if maker else ""
        click.echo(f"{changeset}  {home.clock.stamp(at)}{who}{'  (undone)' if undone else ''}")
        for line in home.receipts.lines(changeset):
            click.echo(f"  {line}")
