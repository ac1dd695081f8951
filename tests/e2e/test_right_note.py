"""What a conversation is shown of a lived-in vault, from its first start on."""

from datetime import date

from tests.bench.filing import vault
from tests.fakes.model import error, reply, tool
from tests.fakes.server import wait_for

MAREK = '<note path="business/contacts/Marek Wozniak.md" shown='


def test_the_directory_stays_as_it_is_and_no_note_is_sent_twice(install):
    def ask(words):
        install.say(words)
        return install.model.asked(words)[0]

    vault.write(install.vault, date.today())  # noqa: DTZ011
    install.start()
    # Claude Code starts before so many notes are indexed, and again afterwards.
    wait_for(lambda: "- Marek Wozniak" in str(install.query("SELECT value FROM facts")), 120)
    call = tool("write_note", path="projects/Roof.md", content="---\ntype: project\n---\nSlates")
    install.model.on("the plumber rang", call, "Filed.")
    first = ask("the plumber rang")
    assert "- Kitchen renovation: New kitchen in the flat" in first.system
    assert f'{MAREK}"whole">' in first.context

    install.wait_transcript("Marek Wozniak.md")
    install.stop()
    install.start()
    second = ask("Marek is late")
    assert second.system == first.system
    assert f'{MAREK}"above"></note>' in second.context
    assert second.mentions("0170 555 0142")

    # A rejected turn is cut from the conversation, with the notes that came with it.
    answers = iter([error(400, "invalid_request_error"), "OK"])
    install.model.on("Ingrid", lambda ask: next(answers, "OK"))
    install.say("Ingrid is away")
    install.model.wait(lambda: len(install.model.asked("Ingrid is away")) > 1)
    assert install.model.asked("Ingrid is away")[-1].mentions("Karl-Marx-Strasse")

    geoffrey = "business/contacts/Geoffrey Tran.md"
    assert f'{geoffrey}" near="Jeff"' in ask("Jeff rang").context
    alias = tool("set_properties", path=geoffrey, properties={"aliases": ["Jeff"]})
    install.model.on("the lawyer", reply("Noted.", alias))
    ask("yes, the lawyer")
    assert f'{geoffrey}" shown="above, but for this">\nNew: aliases' in ask("Jeff left").context

    ask("Marek is here")
    install.model.on("TEXT ONLY", "<summary>Pipes.</summary>")
    install.say("/compact")
    third = ask("Marek has left")
    assert f'{MAREK}"whole">' in third.context
    assert "- Roof" in third.system
