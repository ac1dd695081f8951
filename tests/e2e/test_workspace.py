"""The workspace, plans and earlier conversations, from Telegram."""

from tests.fakes.model import tool


def test_a_folder_is_added_opened_once_and_never_to_outside_content(brain):
    project = brain.folder / "shed"
    project.mkdir()
    assert "keys or state" in brain.say(f"/add_dir {brain.folder}")["text"]
    listing = brain.say(f"/add-dir {project}")

    def write(name, send):
        seen = len(brain.telegram.sent)
        call = tool("Write", file_path=str(project / name), content="x")
        brain.model.on(f"write {name}", call, f"Over with {name}.")
        send(f"write {name}")
        return seen

    seen = write("one", brain.telegram.say)
    brain.telegram.press(brain.telegram.wait_sent("May I change files", after=seen), "Allow")
    brain.telegram.wait_sent("Over with one.")
    write("two", brain.telegram.say)
    brain.telegram.wait_sent("Over with two.")
    seen = write("three", brain.telegram.forward)
    brain.telegram.press(brain.telegram.wait_sent("May I do this?", after=seen), "Deny")
    brain.telegram.wait_sent("Over with three.")
    assert sorted(file.name for file in project.iterdir()) == ["one", "two"]

    brain.telegram.press(listing, "Remove")
    brain.telegram.wait_sent("There is no workspace")
    brain.say("and now?")
    assert "Write" not in [each["name"] for each in brain.model.asked("and now?")[-1].body["tools"]]


def test_a_plan_is_carried_on_by_its_button(brain):
    brain.model.on("paint it", tool("plan", goal="Paint", steps=["Sand"]), "Planned.")
    brain.say("/goal paint it")
    brain.model.on("The owner's goal: \n", tool("plan", done=1), "Sanded.")
    brain.telegram.press(brain.say("/plan"), "Carry on")
    brain.telegram.wait_sent("✓ 1/1 Sand")
    brain.telegram.wait_sent("Sanded.")


def test_a_conversation_is_resumed_by_its_button(brain):
    brain.say("/clear")
    brain.say("the word is yarrow")
    brain.say("/clear")
    listing = brain.say("/resume")
    brain.telegram.press(listing, "the word is yarrow")
    brain.telegram.wait_sent("Resumed: the word is yarrow")
    brain.say("which word?")
    assert brain.model.asked("which word?")[-1].mentions("yarrow")
