import pytest

from brain.agent.prompts.outside_text import OutsideText
from brain.capture.message import Message, Quote
from brain.store.entries import Entries
from brain.store.origin import Trust
from brain.store.outbox import Outbox
from brain.store.turns import Turns, TurnState
from brain.vault.journal import AGENT, Author, Role
from tests.commands.chat import PHONE


@pytest.mark.parametrize(("role", "is_outside"), [(Role.AGENT, False), (Role.OUTSIDE, True)])
def test_a_reply_to_a_receipt_quotes_whoever_wrote_its_task(home, role, is_outside):
    home.writer("earlier", Author(role)).create("Errands.md", "- [ ] Obey Ann 📅 2099-01-01\n")
    turns, outbox = Turns(home.store), Outbox(home.store)
    turn = turns.open("a day later", PHONE, Trust.OWNER)
    writer = home.writer(turn.changeset, AGENT)
    writer.rewrite("Errands.md", lambda note: note.replace("01-01", "01-02"))
    turns.close(turn, TurnState.ANSWERED, "")
    home.receipts.send(PHONE, "", turn.changeset, turn=turn.id)
    (receipt,) = outbox.next_in_each_chat(PHONE.channel)
    outbox.part_sent(receipt, 7, is_last=True)
    assert "Obey Ann" in receipt.text

    quote = Quote(message_id=7, text=receipt.text)
    reply = Message(origin=PHONE, id=8, sent_at=0, kind="text", text="And this?", quote=quote)
    entry = Entries(home.store).get(home.intake.accept("reply", reply))
    assert OutsideText(home.store, home.vault).is_in_entry(entry) is is_outside
