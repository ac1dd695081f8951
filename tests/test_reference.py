"""docs/reference.md is made from the code. `make docs` writes it again."""

from pathlib import Path
from types import SimpleNamespace

import click
from pydantic_core import PydanticUndefined

from brain import commands
from brain.cli import brain
from brain.locales import Translator
from brain.settings import Settings
from brain.settings_file import NEVER_FROM_ENVIRONMENT

PAGE = Path(__file__).parents[1] / "docs/reference.md"
INTRODUCTION = """# Reference

<!-- Made from the code by `make docs`. -->

## Settings

A setting comes from the environment, then a systemd credential, then one settings file:
`$BRAIN_SETTINGS`, or the first of `./.env`, `~/.config/brain/.env` and `/etc/brain/.env`. A
`./.env` that does not set `VAULT_PATH` is passed over if one of the others exists. Relative paths
start beside the file, and an empty value is no value. Those marked * are never taken from the
environment.
"""
COMPUTED = {
    "VAULT_PATH": "required",
    "TZ": "the machine's",
    "RUNTIME_DIR": "`~/.local/state/brain/VAULT-HASH`",
}


def settings_table():
    yield "| Name | Default | Set it to |\n|---|---|---|"
    for name, meaning in Settings.names().items():
        default = Settings.model_fields[name.lower()].default
        if default is PydanticUndefined:
            shown = COMPUTED.get(name, "under `RUNTIME_DIR`")
        else:
            shown = "" if default in (None, (), {}) else f"`{str(default).lower()}`"
        yield f"| `{name}`{' *' * (name in NEVER_FROM_ENVIRONMENT)} | {shown} | {meaning} |"


def help_texts(context):
    command = context.command
    if not command.hidden:
        yield f"\n### {context.command_path}\n\n```text\n{command.get_help(context)}\n```"
    if isinstance(command, click.Group):
        for name in command.list_commands(context):
            below = command.get_command(context, name)
            yield from help_texts(click.Context(below, context, name, **below.context_settings))


def page():
    menu = commands.menu(Translator(SimpleNamespace(), "en"))
    lines = [
        INTRODUCTION,
        *settings_table(),
        "\n## Chat commands\n\n| Command | Meaning |\n|---|---|",
    ]
    lines += [f"| `/{name}` | {summary} |" for name, summary in menu.items()]
    lines += [
        "\n## The command line",
        *help_texts(click.Context(brain, None, "brain", terminal_width=96)),
    ]
    return "\n".join(lines) + "\n"


def test_the_reference_is_what_the_code_says():
    assert PAGE.read_text() == page(), "run `make docs`"


if __name__ == "__main__":
    PAGE.write_text(page())
