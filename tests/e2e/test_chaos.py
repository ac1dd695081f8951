from tests.bench.chaos import Chaos

# Each unit, at the steps where it holds a message. The benchmark tries every pair.
KILLS = [
    ("bot", "confirm"),
    ("session", "tick"),
    ("bot", "download"),
    ("discord", "confirm"),
    ("claude", "tools done"),
    ("pane", "think"),
    ("bot", "tap"),
    ("bot", "transcribe"),
    ("tmux", "think"),
    ("session", "tools done"),
    ("discord", "download"),
    ("web", "spool"),
    ("bot", "send"),
    ("discord", "send"),
    ("indexer", "ocr"),
]


def test_nothing_is_lost_filed_twice_or_left_unanswered(install):
    chaos = Chaos(install, seed=3)
    install.start()
    tally = chaos.run(36, KILLS, patience=130)
    assert chaos.traps.kills.total() == len(KILLS)
    assert chaos.one_request_turns
    assert tally == {name: [] for name in tally}
