"""An error that reaches a chat is in the owner's language."""

import ast
import errno
import re
from pathlib import Path

import pytest

import brain
from brain.errors import BrainError, Translatable
from brain.locales import Translator
from brain.vault.errors import cannot_write
from tests.commands.chat import Chat
from tests.locales.test_locales import name_of

PACKAGE = Path(brain.__path__[0])
# Errors from these go only to the agent, or to a shell and the log. They stay in English.
FOR_THE_AGENT = (
    *("agent/gate", "agent/tools", "memory/query", "owners/people", "schedule/cron"),
    *("schedule/job.", "schedule/task_names", "schedule/timing", "vault/authorship"),
    *("vault/markdown/continuation", "vault/markdown/edits", "vault/tasks/adding"),
    "vault/tasks/recurrence",
)
FOR_A_SHELL = (
    "channels/terminal/ask",
    "channels/terminal/autostart",
    "channels/terminal/channel",
    "cli/",
    "importer/",
    "settings",
    "store/",
    "units/",
    "vault/open",
)
WRITE_TO_CHATS = (
    *("agenda/", "agent/chat", "capture/", "commands/", "routines/", "schedule/reminders"),
    *("channels/terminal", "channels/web"),
)


def nodes():
    for file in sorted(PACKAGE.rglob("*.py")):
        path = file.relative_to(PACKAGE).as_posix()
        yield from ((path, node) for node in ast.walk(ast.parse(file.read_text())))


def has_words(node):
    parts = node.values if isinstance(node, ast.JoinedStr) else [node]
    return any(isinstance(p, ast.Constant) and re.search("[a-z]{2}", str(p.value)) for p in parts)


def test_no_error_is_raised_or_shown_in_bare_english():
    found, errors = list(nodes()), {"BrainError"}
    classes = [node for _, node in found if isinstance(node, ast.ClassDef)]
    for _ in range(4):  # Generations of subclasses.
        errors |= {c.name for c in classes if errors & set(map(ast.unparse, c.bases))}
    assert {"VaultAway", "NotReady", "Unreachable"} < errors

    def leaks(path, node):
        if isinstance(node, ast.Call) and name_of(node) in errors:
            is_english = any(map(has_words, node.args))
            return is_english and not path.startswith(FOR_THE_AGENT + FOR_A_SHELL)
        is_shown = isinstance(node, ast.Call | ast.FormattedValue) and path.startswith(
            WRITE_TO_CHATS
        )
        return is_shown and ast.unparse(node) in ("str(error)", "{error}")

    # Put the text in `Translatable`, and show the error with `i18n.translate`.
    assert [f"{path}:{node.lineno}" for path, node in found if leaks(path, node)] == []


def test_the_cause_is_translated_too_and_the_log_keeps_english(home):
    cause = cannot_write(OSError(errno.ENOSPC, "No space left on device"))
    error = BrainError(Translatable("Cannot read {path}: {reason}.", path="{я}", reason=cause))
    assert str(error).startswith("Cannot read {я}: Cannot write to the vault: No space left")
    shown = Translator(home.store, "ru").translate(error)
    assert "{я}" in shown
    assert not re.search("[a-z]", shown)


@pytest.mark.parametrize(
    "command",
    ["/add_dir /1", "/graph Никто", "/jobs remove 99", f"/search {'я' * 9000}"],
    ids=range(4),
)
def test_a_command_fails_in_russian(home, command):
    home.i18n.follow("ru")
    assert not re.search(r"(?<![/\w])[a-z]{3}", Chat(home).say(command).text)
