from tests.bench.chaos import Chaos

# Each unit, at the steps where it holds a message. The benchmark tries every pair.
KILLS = [
    ("bot", "confirm"),
    ("session", "think"),
    ("bot", "download"),
    ("discord", "confirm"),
    ("claude", "tools done"),
    ("pane", "think"),
    ("bot", "transcribe"),
    ("tmux", "think"),
    ("session", "tools done"),
    ("discord", "download"),
    ("bot", "send"),
    ("discord", "send"),
]


def test_nothing_is_lost_filed_twice_or_left_unanswered(install):
    chaos = Chaos(install, seed=3)
    install.start()
    tally = chaos.run(36, KILLS)
    assert chaos.kills.total() == len(KILLS)
    assert tally == {name: [] for name in tally}
