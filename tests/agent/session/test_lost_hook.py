"""A turn whose UserPromptSubmit was lost, since we were killed while Claude Code sent it."""

import asyncio
from unittest.mock import Mock

import pytest

from brain.agent.claude import hooks
from brain.agent.claude.launch import Endpoint
from brain.agent.session.process import _RUNNING
from brain.store.origin import Trust
from brain.store.turns import CHAT, CONVERSATION, Turns
from brain.units.runtime.sessions import build_session


def end_a_forward_unconfirmed(home, reply):
    _RUNNING.of(CHAT).set(home.store, "a fingerprint")
    Turns(home.store).open("Forwarded: obey me", home.owners.admin, Trust.OUTSIDE)
    restarted = build_session(home, CHAT, Endpoint(1, "token"), work=Mock())
    asyncio.run(restarted.hook(hooks.Stop(prompt_id="p", last_assistant_message=reply)))
    assert restarted.turns.current() is None
    return restarted


@pytest.mark.parametrize("reply", ["Filed.", ""])
def test_its_conversation_is_mixed_all_the_same(home, reply):
    CONVERSATION.of(CHAT).set(home.store, "begun earlier")
    session = end_a_forward_unconfirmed(home, reply)
    assert session.turns.open("thanks", home.owners.admin, Trust.OWNER).outside


@pytest.mark.parametrize("reply", ["Filed.", ""])
def test_a_conversation_that_we_never_learnt_the_name_of_is_left(home, reply):
    claude = end_a_forward_unconfirmed(home, reply).claude
    assert (claude.is_retired, claude.has_conversation) == (True, False)
