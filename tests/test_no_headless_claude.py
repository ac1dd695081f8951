"""Claude Code runs interactively and only so. docs/architecture.md says why."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
SHIPPED = ("app", "roles", "playbooks", "scripts", "Makefile", "deploy.mk")
FORBIDDEN = re.compile(
    r"""^\s*(import|from)\s+(claude_agent_sdk|claude_code_sdk|anthropic)\b
    | (import_module|__import__)\(\s*["'](claude_agent_sdk|claude_code_sdk|anthropic)\b
    | \bclaude["']?\s[^\n|;&]*?(?<![\w-])(-p|--print)\b
    | (binary\(\)|claude["'])[^\]]{0,200}?["'](-p|--print)["']
    | ["'](--print|--output-format|--input-format)["'=]
    | ["']-p["']\s*:
    """,
    re.MULTILINE | re.VERBOSE,
)


def offences(root):
    places = [root / name for name in SHIPPED]
    files = [f for place in places for f in (place, *place.rglob("*")) if f.is_file()]
    return [
        f"{file.relative_to(root)}: {match[0].strip()}"
        for file in files
        if file.suffix != ".pyc"
        for match in FORBIDDEN.finditer(file.read_text(errors="replace"))
    ]


def test_nothing_shipped_calls_claude_headless():
    assert offences(ROOT) == []


@pytest.mark.parametrize(
    ("path", "line"),
    [
        ("app/a.py", "import claude_agent_sdk"),
        ("app/a.py", "    from claude_agent_sdk import query"),
        ("app/a.py", "importlib.import_module('anthropic')"),
        ("app/a.py", 'subprocess.run([binary(),\n  "-p", prompt])'),
        ("app/a.py", "run(['claude', '--model', 'x', '-p'])"),
        ("app/a.py", 'command += ["--print"]'),
        ("app/a.py", 'options = {"-p": prompt}'),
        ("roles/x/tasks/main.yml", "cmd: claude --model opus -p hello"),
        ("Makefile", "\tclaude --print hello"),
    ],
)
def test_the_guard_can_fail(tmp_path, path, line):
    (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / path).write_text(line)
    assert len(offences(tmp_path)) == 1
