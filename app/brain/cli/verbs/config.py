import click


@click.group("config", invoke_without_command=True)
@click.pass_context
def command(context: click.Context) -> None:
    """Show, create and edit the settings."""
    if context.invoked_subcommand is None:
        context.invoke(show)


@command.command()
@click.option("--all", "everything", is_flag=True, help="Also list what is not set.")
def show(everything: bool) -> None:
    """Show the settings in force. Secrets are masked."""
    from brain.cli.configuring import listing

    click.echo("\n".join(listing(everything)))


@command.command()
def init() -> None:
    """Create the settings, asking for what is missing."""
    from brain.cli.first_run import ask_for_settings

    ask_for_settings()


def _names(context: click.Context, parameter: click.Parameter, typed: str) -> list[str]:
    from brain.settings import Settings

    return [name for name in Settings.names() if name.startswith(typed.upper())]


@command.command("set")
@click.argument("name", shell_complete=_names)
@click.argument("value", required=False)
def set_(name: str, value: str | None) -> None:
    """Set NAME. Without VALUE it is asked for, which keeps a key out of the shell's history."""
    from brain.cli.configuring import change

    change(name.upper(), value)


@command.command()
@click.argument("name", shell_complete=_names)
def unset(name: str) -> None:
    """Put NAME back to its default."""
    from brain.cli.configuring import change

    change(name.upper(), "")


@command.command()
def edit() -> None:
    """Open the settings in $EDITOR, and check them afterwards."""
    from brain import settings
    from brain.cli.configuring import own_file

    click.edit(filename=str(own_file()))
    settings.load()
