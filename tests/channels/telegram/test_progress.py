"""What Telegram is sent while a turn runs, on a clock that the test moves."""

import asyncio
import time
from collections import Counter

import pytest

from brain.channels.capabilities import ChannelName
from brain.channels.telegram.api import BotApi
from brain.channels.telegram.progress import TelegramProgress
from brain.store.approvals import Approvals
from brain.store.origin import Address, Trust
from brain.store.turns import Turns, TurnState
from tests.fakes.telegram import LOSE_ANSWER, OWNER, TOKEN, FakeTelegram, error


@pytest.fixture
def telegram():
    with FakeTelegram() as telegram:
        yield telegram


@pytest.fixture
def turn(home, now):
    now.at = time.time()
    return Turns(home.store).open("work", Address(ChannelName.TELEGRAM, OWNER), Trust.OWNER, 5)


@pytest.fixture
def watch(home, now, telegram, turn):
    """Start a bot, and let it watch a reply grow. Returns the count of all calls so far."""

    async def watch(seconds, drafts):
        api = BotApi(TOKEN, telegram.url)
        progress = TelegramProgress(home.store, home.i18n, api, drafts=drafts)
        for _ in range(seconds * 4):
            now.at += 0.25
            Turns(home.store).show_draft(turn, f"At {now.at}")
            while await progress.refresh() == now.at:
                pass
        await api.close()
        return +Counter({method: len(calls) for method, calls in telegram.calls.items()})

    return lambda seconds, drafts=False: asyncio.run(watch(seconds, drafts))


def test_a_short_turn_shows_only_typing(watch):
    assert watch(7) == {"sendChatAction": 2}


def test_a_long_turn_has_one_message_even_across_a_restart(home, watch, telegram, turn):
    assert watch(30) == {"sendChatAction": 8, "sendMessage": 1, "editMessageText": 7}
    assert watch(5)["sendMessage"] == 1
    (status,) = telegram.silent.values()
    assert status["reply_markup"]["inline_keyboard"] == [
        [{"text": "Stop", "callback_data": f"stop {turn.id}"}]
    ]
    Turns(home.store).close(turn, TurnState.ANSWERED, "Done")
    telegram.fail("deleteMessage", error(502, "Bad Gateway"))
    watch(6)
    assert not telegram.silent


def test_a_message_whose_id_was_lost_is_not_sent_again(watch, telegram):
    telegram.fail("sendMessage", LOSE_ANSWER)
    assert watch(30)["sendMessage"] == 1


def test_drafts_keep_within_their_rate(watch):
    assert watch(30, drafts=True) == {"sendMessageDraft": 30}


def test_a_refused_draft_gives_way_to_typing(watch, telegram):
    telegram.fail("sendMessageDraft", error(400, "Bad Request: TEXTDRAFT_PEER_INVALID"))
    assert watch(3, drafts=True) == {"sendChatAction": 1}


@pytest.mark.parametrize("drafts", [True, False])
def test_nothing_is_shown_while_a_question_is_open(home, watch, turn, drafts):
    question = Approvals(home.store).add(turn, {"yes": "Yes"}, takes_words=True)
    assert not watch(45, drafts)
    Approvals(home.store).answer(question, "yes")
    assert watch(1, drafts)
