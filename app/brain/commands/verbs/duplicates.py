"""Goes through possible duplicates, and takes the presses on Merge and Keep both.

A page shows all pairs itself. So its buttons end in `alone`, and no next question follows them.
"""

from brain.commands.base import Command, Group, Reply
from brain.home import Home
from brain.store.changesets import changeset_for
from brain.store.outbox import Button
from brain.store.requests import Request
from brain.text import code
from brain.vault.errors import VaultError
from brain.vault.journal import UPKEEP, Journal

ALONE = "alone"


def run(home: Home, request: Request) -> Reply:
    from brain.memory.upkeep.proposals import Proposals

    proposals = Proposals(home.index, home.i18n)
    if request.argument.lower() == ALONE:
        proposals.search()
        return Reply(home.i18n.gettext("Found: {count}", count=len(proposals.waiting())))
    if not request.argument:
        proposals.search()
    elif early := _take_answer(home, request):
        return early
    if question := proposals.next_question():
        return Reply(question.text, question.buttons, spent=True)
    return Reply(home.i18n.gettext("No possible duplicates are left."), spent=True)


def _take_answer(home: Home, request: Request) -> Reply | None:
    """Carry out a press and say what was done, or return why it cannot be carried out."""
    from brain.memory.graph import Graph
    from brain.memory.upkeep.proposals import Proposals

    i18n, proposals = home.i18n, Proposals(home.index, home.i18n)
    words = request.argument.lower().split()
    choice, key, *shown = (word for word in words if word != ALONE)
    writer = home.writer(changeset_for("merge", home.clock), UPKEEP)
    # Two presses may arrive together, and only the first counts.
    with writer.lock():
        if (pair := proposals.find(key)) is None:
            text = i18n.gettext("That pair is settled. /duplicates shows the next.")
            return Reply(text, spent=True)
        graph, (keep, other) = Graph.of(home.index), map(code, pair.paths)
        if not set(pair.paths) <= graph.notes.keys():
            text = i18n.gettext("One of those notes has moved or gone, so I looked again.")
            proposals.search()
        elif choice == "keep":
            proposals.keep_both(pair, graph)
            text = i18n.gettext("I will keep {keep} and {other} apart.", keep=keep, other=other)
        elif proposals.has_changed(pair, *shown):
            text = i18n.gettext("One of those notes has changed since I asked.")
            if ALONE in words:
                return Reply(text)
            again = proposals.question(pair)
            return Reply(f"{text}\n\n{again.text}", again.buttons, spent=True)
        else:
            try:
                proposals.merge(pair, graph, writer)
                text = i18n.gettext("Merged {other} into {keep}.", keep=keep, other=other)
            except VaultError as error:
                text = i18n.translate(error)
    if ALONE in words:
        undo = Button(i18n.gettext("Undo"), f"undo {writer.changeset}")
        return Reply(text, [[undo]] if Journal(home.store).standing(writer.changeset) else ())
    home.receipts.send(request.address, text, writer.changeset, request.message_id)
    return None


COMMAND = Command(
    run,
    lambda i18n: i18n.gettext("Go through notes that may be duplicates"),
    takes=r"(keep [0-9a-f]{12}|merge [0-9a-f]{12} [0-9a-f]{12})( alone)?|alone",
    group=Group.NOTES,
)
