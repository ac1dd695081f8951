from brain.agent.claude.liveness import SILENT_SECONDS, Liveness


def test_a_quiet_turn_lives_while_the_screen_moves():
    liveness = Liveness(hung_seconds=60, heard_at=0)
    assert [liveness.fault("busy", f"{second}s", second) for second in range(0, 600, 20)] == [
        None
    ] * 30
    assert liveness.fault("busy", "580s", 641) == "Claude Code hung."


def test_a_moving_screen_does_not_excuse_it_for_ever():
    assert Liveness(60, heard_at=0).fault("busy", "new", SILENT_SECONDS + 1) == "Claude Code hung."


def test_a_turn_that_is_back_at_the_prompt_with_no_hook_was_dropped():
    liveness = Liveness(60, heard_at=0)
    assert (liveness.fault("busy", None, 10), liveness.fault("idle", None, 12)) == (None, None)
    assert liveness.fault("idle", None, 14) == "Claude Code dropped the turn."
