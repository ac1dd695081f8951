"""The rules of docs/architecture.md that import-linter cannot check."""

import ast
import re
from collections import Counter
from pathlib import Path

import pytest

APP = Path(__file__).parents[1] / "app/brain"
PAGE = (APP.parents[1] / "docs/architecture.md").read_text()
SOURCES = {str(file.relative_to(APP)): file.read_text() for file in APP.rglob("*.py")}
# The page's own table says which module owns each table of state.db.
OWNERS = dict(re.findall(r"^\| `(\w+)` \| `([\w/]+\.py)` \|", PAGE, re.MULTILINE))


def tables_named_in(source):
    """The tables in a module's SQL, and the one that its `Table` class is for."""
    texts = (node.value for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Constant))
    sql = "\n".join(text for text in texts if isinstance(text, str))
    named = re.findall(r"\b(?:FROM|INTO|UPDATE|JOIN)\s+(\w+)", sql)
    return {*named, *re.findall(r'name, record = "(\w+)"', source)}


def test_each_table_is_named_by_its_owner_alone(home):
    tables = home.store.rows("SELECT name FROM sqlite_schema WHERE type = 'table'")
    named = {module: tables_named_in(source) for module, source in SOURCES.items()}
    for module in named:
        if module.startswith(("memory/index/", "memory/query/", "agent/prompts/views")):
            named[module].discard("entries")  # index.db has a table of that name too.
    users = {
        table: [module for module in named if table in named[module]]
        for (table,) in tables
        if table != "sqlite_sequence"
    }
    assert users == {table: [owner] for table, owner in OWNERS.items()}


def test_only_the_owners_of_tables_run_sql():
    running = {
        module for module, text in SOURCES.items() if re.search(r"store\.(run|rows?|value)\(", text)
    }
    assert running <= {*OWNERS.values(), "store/table.py"}


def test_each_fact_is_declared_once():
    names = Counter(re.findall(r'(?m)^\w+ = Fact\[.*\]\(\s*"([^"]+)"', "\n".join(SOURCES.values())))
    assert len(names) > 30
    assert [name for name, count in names.items() if count > 1] == []


def test_only_the_clock_reads_the_time():
    reading = {
        m
        for m, text in SOURCES.items()
        if re.search(r"time\.time\b|date(time)?\.(now|today)\(", text)
    }
    # These two compare it with the times of files, which are the system's.
    assert reading == {"clock.py", "agent/claude/pane/records.py", "sync/repository/__init__.py"}


@pytest.mark.parametrize("package", ["capture", "commands", "agent", "store", "channels/delivery"])
def test_shared_code_knows_no_channel_by_name(package):
    naming = {m for m, text in SOURCES.items() if m.startswith(package) and "ChannelName." in text}
    assert naming <= {"store/origin.py"}


def test_only_its_channel_the_settings_and_its_unit_name_discord():
    naming = {module for module, text in SOURCES.items() if "discord" in text.lower()}
    assert {m for m in naming if not m.startswith("channels/")} == {
        "settings.py",
        "units/discord.py",
    }


def test_no_package_is_a_long_flat_list():
    sizes = Counter(str(Path(module).parent) for module in SOURCES if "__" not in module)
    assert {name for name, size in sizes.items() if size > 15} == {"cli/verbs", "commands/verbs"}


def test_each_file_that_the_page_names_exists():
    named = set(re.findall(r"`([\w/]+\.py|[\w/]+/)`", PAGE))
    assert len(named) > 40
    assert [
        path for path in named if not ((APP / path).exists() or (APP.parents[1] / path).exists())
    ] == []
