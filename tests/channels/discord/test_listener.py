"""The gateway and the listener against the fake, through every way of missing a message."""

import asyncio
import sqlite3
import time
from contextlib import asynccontextmanager, suppress

import pytest

from brain.channels.discord import files
from brain.channels.discord.api import DiscordApi
from brain.channels.discord.gateway import Gateway
from brain.channels.discord.interactions import Interactions
from brain.channels.discord.listener import Listener
from brain.channels.discord.router import Router
from brain.channels.routing import Routing
from brain.errors import SetupError
from brain.home import Home
from brain.locales.detection import guess_language
from brain.readers.faults import PermanentFailure
from brain.settings import Settings
from brain.store import retry
from tests.fakes.discord import BOT, OWNER, STRANGER, TOKEN, FakeDiscord, error

CODE = "udsgW3RIG_qqiH2YVuw0rUaMUIwLdBx2"


@pytest.fixture
def discord():
    with FakeDiscord() as discord:
        yield discord


@pytest.fixture
def home(tmp_path, discord, monkeypatch):
    monkeypatch.setattr(retry, "DELAYS", (0.05,))
    values = {"VAULT_PATH": "vault", "RUNTIME_DIR": "state", "TZ": "UTC"} | discord.settings
    return Home.open(Settings.of(values, tmp_path / ".env"))


@asynccontextmanager
async def listening(home, token=TOKEN):
    async def turn(loop):
        while True:
            with suppress(sqlite3.OperationalError):
                await loop.step()

    async with DiscordApi(token, home.settings.discord_api_url) as api:
        gateway = Gateway(api)
        router = Router(home, api, Routing(home, lambda chat: None), Interactions(api))
        loops = (gateway, Listener(home, api, gateway.events, router))
        async with asyncio.timeout(30), asyncio.TaskGroup() as group:
            tasks = [group.create_task(turn(loop)) for loop in loops]
            yield api
            for task in tasks:
                task.cancel()
        await gateway.close()


def stored(home):
    return [text for (text,) in home.store.rows("SELECT message ->> 'text' FROM inbox ORDER BY id")]


async def until(condition):
    while not condition():  # noqa: ASYNC110
        await asyncio.sleep(0.01)


async def hear(home, discord, text):
    message = discord.say(text)
    await until(lambda: text in stored(home))
    return message


def session(home, discord, text):
    """Start, hear one more message, and stop."""

    async def run():
        async with listening(home):
            return await hear(home, discord, text)

    return asyncio.run(run())


def test_after_downtime_each_message_edit_and_command_is_taken_once(home, discord):
    first = session(home, discord, "first")
    discord.edit(first, "first, mended")
    missed = [discord.say(f"missed {number}")["content"] for number in range(230)]
    discord.say("/undo")
    discord.edit(discord.say("typo"), "no typo")
    discord.fail("history", error(503, "Service Unavailable"))
    session(home, discord, "back")
    session(home, discord, "again")
    assert stored(home) == ["first", "first, mended", *missed, "no typo", "back", "again"]
    assert home.store.value("SELECT count(*) FROM requests") == 1


def test_a_new_install_takes_only_what_is_recent_and_unanswered(home, discord):
    discord.say("long ago", at=time.time() - 90_000)
    discord.say("answered")
    discord.update(discord.say("Filed"), author=BOT)
    discord.say("waiting")
    session(home, discord, "now")
    assert stored(home) == ["waiting", "now"]


def test_history_that_was_refused_is_read_at_the_next_start(home, discord):
    async def refused():
        discord.fail("history", error(403, "Missing Access", 50001))
        identified = discord.identified
        async with listening(home):
            await until(lambda: discord.identified > identified)
            await hear(home, discord, "live")

    session(home, discord, "first")
    discord.say("missed")
    asyncio.run(refused())
    session(home, discord, "last")
    assert stored(home) == ["first", "live", "missed", "last"]


def test_a_message_that_both_history_and_the_gateway_give_is_taken_once(home, discord):
    session(home, discord, "first")

    def meanwhile(call):
        del discord.before["history"]
        discord.edit(discord.edit(discord.say("one"), "two"), "three")

    async def run():
        async with listening(home):
            await until(lambda: "three" in stored(home))
            await hear(home, discord, "last")

    discord.before["history"] = meanwhile
    asyncio.run(run())
    assert stored(home) == ["first", "three", "last"]


def test_it_outlasts_a_dropped_socket_a_lost_session_an_outage_and_a_full_disk(home, discord):
    async def run():
        async with listening(home):
            await asyncio.to_thread(discord.start)
            await hear(home, discord, "after a start in an outage")
            await asyncio.to_thread(discord.disconnect)
            await hear(home, discord, "replayed")
            assert (discord.identified, discord.resumed) == (1, 1)
            await asyncio.to_thread(discord.disconnect, forget=True)
            await hear(home, discord, "from history")
            assert discord.identified == 2

            def full(*arguments):
                del home.intake.accept
                raise sqlite3.OperationalError("database or disk is full")

            home.intake.accept = full
            await hear(home, discord, "kept in hand")

    discord.stop()
    asyncio.run(run())
    assert len(stored(home)) == 4


def test_strangers_servers_and_housekeeping_leave_no_trace(home, discord):
    async def run():
        async with listening(home):
            first = await hear(home, discord, "first")
            await until(lambda: discord.calls["menu"])
            discord.edit(discord.say("/start guess", author=STRANGER), "let me in")
            discord.say("in a server", guild_id="77", channel_id="78")
            discord.slash("status", author=STRANGER)
            discord.slash("status", guild_id="77", context=0)
            discord.slash("status", context=2)
            discord.update(first, embeds=[{"title": "A preview"}])
            discord.say(type=6)
            discord.say(poll="not as the docs say")
            await hear(home, discord, "last")
            await until(lambda: len(discord.calls["react"]) == 2)

    asyncio.run(run())
    first, unread, last = stored(home)
    assert (first, last) == ("first", "last")
    assert "not as the docs say" in unread
    assert not discord.calls["callback"]
    assert home.store.value("SELECT count(*) FROM requests") == 0
    assert [call["body"]["recipient_id"] for call in discord.calls["open"]] == [str(OWNER)]


def test_pairing_joins_the_account_to_the_owner_of_the_other_bot(install):
    discord = install.add_discord()
    install.env["DISCORD_USER_IDS"] = ""
    steps = install.cli("pair").stdout
    home = Home.open(Settings.of(install.env, install.folder / ".env"))

    async def run():
        async with listening(home):
            await asyncio.to_thread(discord.wait_listening)
            discord.say(steps[steps.index("/start") :].strip())
            await hear(home, discord, "mine")

    asyncio.run(run())
    assert [[chat.chat for chat in person.chats] for person in home.owners.people] == [
        [1001, OWNER]
    ]
    assert "t.me" not in steps


def test_a_pairing_code_chooses_no_language(home, discord):
    discord.say(f"/start {CODE}")
    session(home, discord, "1")
    assert (guess_language(CODE), home.i18n.language) == ("uz", "en")


def test_a_wrong_token_is_named(home):
    async def run():
        async with listening(home, "made.up.typo"):
            await asyncio.Future()

    with pytest.RaisesGroup(pytest.RaisesExc(SetupError, match="Check DISCORD_BOT_TOKEN")):
        asyncio.run(run())


def test_a_file_whose_address_has_expired_still_comes_and_a_vast_one_is_refused(home, discord):
    file = discord.file(b"plan", "plan.txt")
    message, discord.signature = discord.forward(attachments=[file]), 1

    async def download(**changed):
        async with DiscordApi(TOKEN, home.settings.discord_api_url) as api:
            return await files.download(api, files.source_of(message, file | changed))

    assert asyncio.run(download()) == b"plan"
    with pytest.raises(PermanentFailure):
        asyncio.run(download(size=300 << 20))
