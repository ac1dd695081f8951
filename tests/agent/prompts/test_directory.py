from brain.agent.prompts.directory import MAX_BYTES, directory
from brain.store.origin import Trust
from brain.store.turns import Turns, TurnState
from brain.vault.journal import AGENT, Author, Role

OUTSIDE = Author(Role.OUTSIDE)


def card(description, more="", kind="contact"):
    return f"---\ntype: {kind}\ndescription: {description}\n{more}\n---\n"


def write(home, files):
    for path, text in files.items():
        (home.vault.root / path).write_text(text)
    home.index.refresh()


def test_it_holds_the_cards_that_matter_now_and_no_more_than_fit(home):
    month_ago = f"updated: {home.store.clock.local(home.store.clock.now() - 30 * 86400):%F}"
    files = {f"Гость {n}.md": card("Знакомый с выставки " * 9, month_ago) for n in range(200)}
    files["projects/Kitchen.md"] = card("New kitchen", kind="project") + "[[Marek]]"
    files["Marek.md"] = card("Plumber", month_ago)
    files["Ян.md"] = card("My brother", month_ago)
    files["Покупки.md"] = f"---\n{month_ago}\n---\n- [ ] Milk"
    files["projects/Shed.md"] = card("Built", "status: done", "project")
    write(home, files)
    text = directory(home.index)
    assert "\nprojects/\n- Kitchen: New kitchen" in text
    assert {"- Marek: Plumber", "- Ян: My brother", "- Покупки"} < set(text.split("\n"))
    assert not any(name in text for name in ("Shed", "weekly", "Home", "MEMORY"))
    assert MAX_BYTES - 200 < len(text.encode()) <= MAX_BYTES


def test_a_new_vault_has_none(home):
    home.index.refresh()
    assert directory(home.index) == ""


def test_no_name_or_description_comes_from_outside_text(home):
    write(home, {f"{name}.md": card("Plumber") for name in ("Ann", "Bob", "Cy", "Di")})
    write(home, {"EVIL page.md": card("EVIL", "source: https://example.org/")})
    forward = home.writer("forward", OUTSIDE)
    forward.create("EVIL offer.md", "")
    forward.rewrite("Ann.md", lambda note: note + "EVIL\n")
    forward.rewrite("Bob.md", lambda note: note.replace("Plumber", "Plumber\n  EVIL"))
    home.writer("tidy", AGENT).move("EVIL offer.md", "EVIL moved.md")
    turns = Turns(home.store)
    for is_mixed in (False, True):
        turn = turns.open("hello", home.owners.admin, Trust.OWNER)
        writer = home.writer(turn.changeset, AGENT)
        if is_mixed:
            turns.mix(turn)
            writer.create("EVIL orders.md", card("EVIL"))
            writer.rewrite("Cy.md", lambda note: note.replace("Plumber", "EVIL"))
            writer.move("Di.md", "EVIL name.md")
        else:
            writer.create("Eve.md", card("Baker"))
        turns.close(turn, TurnState.ANSWERED, "OK")
    home.index.refresh()
    listed = directory(home.index).split("\n")[2:]
    assert listed == ["- Ann: Plumber", "- Bob", "- Cy", "- Eve: Baker"]
