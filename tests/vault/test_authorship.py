import pytest

from brain.channels.capabilities import ChannelName
from brain.channels.terminal.messages import capture
from brain.memory.upkeep import relinking
from brain.store.origin import Address
from brain.vault.authorship.protection import ProtectiveWriter
from brain.vault.errors import VaultError
from brain.vault.journal import AGENT, SYNC, UPKEEP, Journal, owner

NOTE = "---\nstatus: active\ntier: core\n---\n## Rules\n- [ ] Call Dana\nNo nuts\n"


@pytest.fixture
def writer(home):
    (home.vault.root / "a.md").write_text(NOTE)
    return ProtectiveWriter(home.vault, home.store, "turn:1")


def swap(writer, old, new):
    return writer.rewrite("a.md", lambda note: note.replace(old, new))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("[ ]", "[x]"),
        ("Dana", "[[Dana Reyes|Dana]]"),
        ("No nuts", "~~No nuts~~ Nuts are fine, since 2027-01-02"),
        ("active", "done"),
    ],
)
def test_a_change_that_keeps_the_owners_words_is_made(writer, old, new):
    assert swap(writer, old, new)


@pytest.mark.parametrize(
    ("old", "new"), [("No nuts", "nuts"), ("- [ ] Call Dana\nNo nuts\n", ""), ("tier: core\n", "")]
)
def test_one_that_loses_them_is_refused(home, writer, old, new):
    with pytest.raises(VaultError, match="only they can remove it"):
        swap(writer, old, new)
    assert home.vault.peek("a.md") == NOTE


@pytest.mark.parametrize("step", ["No nuts at all", "No nuts\nNo nuts"])
def test_nor_can_they_be_removed_in_two_steps(writer, step):
    swap(writer, "No nuts", step)
    with pytest.raises(VaultError):
        swap(writer, step, "")


def test_our_own_text_can_go_until_the_owner_builds_on_it(home, writer):
    swap(writer, "No nuts", "No nuts\nLikes tea")
    assert swap(writer, "Likes tea", "Likes coffee")
    for name in ("b.md", "c.md"):
        writer.create(name, "Ours\n")
    (home.vault.root / "c.md").write_text("Ours\nTheirs\n")
    assert writer.trash("b.md") == ".trash/b.md"
    with pytest.raises(VaultError):
        writer.trash("c.md")


@pytest.mark.parametrize("author", [UPKEEP, SYNC, owner()])
def test_a_line_is_not_the_agents_for_sharing_a_changeset_with_it(home, writer, author):
    home.writer("turn:1", author).rewrite("a.md", lambda note: f"{note}Allergic to peanuts.\n")
    with pytest.raises(VaultError, match="only they can remove it"):
        swap(writer, "Allergic to peanuts.\n", "")


def test_the_journal_says_which_owner_wrote_an_entry(home):
    senders = [Address(ChannelName.TERMINAL, chat) for chat in (1, 2)]
    (note,) = {capture(home, "text", sender).note for sender in senders}
    assert [author for author, _ in Journal(home.store).history(note)] == list(map(owner, senders))


@pytest.mark.parametrize("line", ["Ask [[Plan]] first", "- [[Plan]]", "See [it](Plan.md)"])
def test_a_line_whose_link_followed_the_agents_move_is_still_the_owners(home, line):
    (home.vault.root / "Plan.md").write_text("x")
    (home.vault.root / "a.md").write_text(f"{line}\n")
    assert relinking.move(home.index, home.writer("turn:1", AGENT), "Plan.md", "Roof.md").relinked
    with pytest.raises(VaultError, match="The owner wrote"):
        ProtectiveWriter(home.vault, home.store, "job:1").rewrite("a.md", lambda _: "")
