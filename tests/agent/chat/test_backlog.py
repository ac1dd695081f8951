"""Which waiting entries make the next turn."""

from brain.agent.chat.backlog import Waiting, next_batch
from brain.store.entries import Entry

NOW = 1000


def waiting_as(fields):
    entry = Entry.model_construct(**fields)
    return Waiting(entry, not fields["unready"], entry.is_set_aside or fields["file_failures"] >= 3)


def turns(*entries, late=False):
    """The ids in each turn, until nothing more is ready."""
    usual = {"channel": "telegram", "chat": 1, "trust": 1, "text": "x", "unready": False}
    usual |= {"failures": 0, "file_failures": 0, "excused": None, "due_at": 0}
    usual |= {"received_at": NOW, "sent_at": 0 if late else NOW}
    waiting = [waiting_as(usual | {"id": number} | entry) for number, entry in enumerate(entries)]
    result = []
    while batch := next_batch(waiting, NOW):
        result.append([entry.id for entry in batch])
        waiting = [each for each in waiting if each.entry not in batch]
    return result


OWN, OUTSIDE = {}, {"trust": 0}


def test_a_few_changes_of_trust_keep_the_order():
    assert turns(OWN, OWN, OUTSIDE, OWN) == [[0, 1], [2], [3]]


def test_many_changes_of_trust_do_not_cost_a_turn_each():
    assert turns(*[OWN, OUTSIDE] * 4) == [[0, 2, 4, 6], [1, 3, 5, 7]]


def test_a_turn_is_bounded_but_takes_at_least_one_entry():
    assert list(map(len, turns(*[OWN] * 30))) == [25, 5]
    assert turns({"text": "x" * 30_000}, OWN) == [[0], [1]]


def test_a_fresh_message_overtakes_a_download_and_a_late_one_waits_for_it():
    assert turns({"unready": True}, OWN) == [[1]]
    assert turns({"unready": True}, OWN, late=True) == []


def test_nothing_waits_for_an_entry_that_is_set_aside_or_very_slow():
    assert turns({"unready": True, "file_failures": 3}, OWN, late=True) == [[1]]
    assert turns({"due_at": NOW + 10, "failures": 3}, OWN, late=True) == [[1]]
    assert turns({"unready": True, "received_at": NOW - 200}, OWN, late=True) == [[1]]


def test_an_entry_that_failed_goes_alone_unless_an_outage_excuses_it():
    assert turns({"failures": 1}, {"failures": 1}, OWN) == [[0], [1], [2]]
    assert turns({"failures": 2, "excused": 2}, OWN, {"failures": 3, "excused": 2}) == [[0, 1], [2]]
