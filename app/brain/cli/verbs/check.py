import click


@click.command("check")
def command() -> None:
    """Check the settings and the installation, and change nothing."""
    from brain import settings
    from brain.units.runtime import preflight

    preflight.check(settings.load())
    click.echo("The settings are fine.")
