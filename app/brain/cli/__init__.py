"""The `brain` command. A command's module is imported only when that command is wanted."""

import importlib
import os
import sys
from pathlib import Path

import click

from brain.cli import startup
from brain.errors import BrainError, SetupError


class _Verbs(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(file.stem for file in Path(__file__).parent.glob("verbs/[a-z]*.py"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(f"brain.cli.verbs.{cmd_name}").command
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        """Take `brain help [VERB]` too, and suggest a verb for a mistyped one."""
        if args[0] == "help":
            args = [*args[1:], "--help"]
        try:
            return super().resolve_command(ctx, args)
        except click.NoSuchCommand:
            verbs = self.list_commands(ctx)
            raise click.NoSuchCommand(args[0], possibilities=verbs, ctx=ctx) from None


def _print_version(context: click.Context, _: click.Parameter, wanted: bool) -> None:
    if wanted:
        from brain.version import release

        click.echo(f"brain, version {release()}")
        context.exit()


@click.group(cls=_Verbs, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "--version",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_print_version,
    help="Show the version and exit.",
)
def brain() -> None:
    """Second Brain: you talk; it files."""


def _worded_for_here(error: BrainError) -> str:
    if not isinstance(error, SetupError):  # It may quote the owner.
        return str(error)
    from brain import settings_file
    from brain.locales.inventory import in_inventory_words

    is_server = os.environ.get("BRAIN_SETTINGS") == str(settings_file.SERVER_FILE)
    return in_inventory_words(str(error)) if is_server else str(error)


def main() -> None:
    # Notes and settings name files in UTF-8, whatever the locale is.
    if sys.getfilesystemencoding() != "utf-8" and os.environ.get("PYTHONUTF8") != "1":
        os.execve(sys.executable, sys.orig_argv, os.environ | {"PYTHONUTF8": "1"})
    startup.slim()
    try:
        brain(prog_name="brain")
    except BrainError as error:
        click.echo(f"brain: {_worded_for_here(error)}", err=True)
        sys.exit(error.exit_code)
    except Exception as error:
        from brain.store.database import explain  # Slow to import, and seldom needed.

        if (reason := explain(error)) is None:
            raise
        sys.exit(f"brain: {reason}")
