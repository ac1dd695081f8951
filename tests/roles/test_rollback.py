"""Whether a rollout may go back, and with which database. Molecule shows it going back."""

import json
import sqlite3
from contextlib import closing

import pytest

from tests.roles.plugins import load

rollout = load("roles/rollout/library/brain_rollout")
MESSAGE = "INSERT INTO inbox DEFAULT VALUES;"
MIGRATION = "CREATE TABLE novelty (id); PRAGMA user_version = 7;"


def change(database, script):
    with closing(sqlite3.connect(database.path)) as connection:
        connection.executescript(script)


def found_in(database):
    """Its version, and how many messages it holds."""
    with closing(sqlite3.connect(database.path)) as connection:
        query = "SELECT user_version, (SELECT count(*) FROM inbox) FROM pragma_user_version"
        return connection.execute(query).fetchone()


@pytest.fixture
def database(tmp_path):
    """As an upgrade has just saved it."""
    database = rollout.Database(tmp_path / "state.db")
    table = "CREATE TABLE inbox (id INTEGER PRIMARY KEY AUTOINCREMENT);"
    change(database, f"PRAGMA journal_mode = WAL; {table} {MESSAGE} PRAGMA user_version = 6;")
    database.save()
    return database


def test_a_migration_alone_is_undone(database):
    change(database, MIGRATION)
    database.put_back()
    assert found_in(database) == (6, 1)


def test_messages_that_a_failed_release_took_are_kept(database):
    change(database, MESSAGE)
    database.put_back()
    assert found_in(database) == (6, 2)


@pytest.mark.parametrize(("afterwards", "left"), [("", 2), ("DELETE FROM inbox WHERE id = 2", 1)])
def test_there_is_no_way_back_past_a_migration_and_a_message(database, afterwards, left):
    change(database, MIGRATION + MESSAGE + afterwards)
    with pytest.raises(rollout.Unhealthy, match="would be lost"):
        database.put_back()
    assert found_in(database) == (7, left)


@pytest.fixture
def host(tmp_path, database):
    """After an upgrade that came with a new unit, and a new key since."""
    for name, file in (("old", "previous-release.json"), ("new", "last-healthy.json")):
        (tmp_path / name).mkdir()
        (tmp_path / name / ".complete").touch()
        files = {"/units/brain-bot.service": [name], f"{tmp_path}/credentials/KEY": [name]}
        state = {"release": str(tmp_path / name), "groups": [], "files": files}
        (tmp_path / file).write_text(json.dumps(state | {"database_version": 6}))
    return rollout.Rollout(dict.fromkeys(("settings", "program", "state"), str(tmp_path)), 0)


def test_going_back_takes_the_earlier_units_and_the_keys_of_today(host, tmp_path):
    state, with_database = host.previous(old_database=True)
    assert (state["release"], with_database) == (str(tmp_path / "old"), False)
    assert list(state["files"].values()) == [["old"], ["new"]]


def test_going_back_past_a_migration_must_be_asked_for(host, database):
    change(database, MIGRATION)
    with pytest.raises(rollout.Unhealthy, match="rollout_old_database=true"):
        host.previous(old_database=False)
    assert host.previous(old_database=True)[1]

    database.save()  # As a later upgrade that failed would.
    with pytest.raises(rollout.Unhealthy, match="earlier copy is gone"):
        host.previous(old_database=True)


def test_a_release_that_is_gone_is_no_way_back(host, tmp_path):
    (tmp_path / "old/.complete").unlink()
    with pytest.raises(rollout.Unhealthy, match="no earlier release"):
        host.previous(old_database=False)
