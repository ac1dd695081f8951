import click

from brain.cli.common import open_home


@click.command("fetch", hidden=True)
def command() -> None:
    """Finish the files that a terminal had to leave. `brain-jobs` runs this when some are due."""
    import asyncio

    from brain.channels.terminal import files
    from brain.units.runtime.logs import start_logging

    home = open_home(seed=False)
    start_logging("fetch", home.settings.secrets)
    asyncio.run(files.fetch(home))
