"""The gate's table, and its copy in the manual, which `make docs` writes again."""

import re
from pathlib import Path

import pytest

from brain.agent.tools.policy import ASK, REFUSE, RUN, TABLE, Effect, Exposure, TurnKind, verdict

MANUAL = Path(__file__).parents[3] / "docs/security.md"
WORDS = {RUN: "runs", ASK: "asks", REFUSE: "refused"}


def manual():
    rows = ["| Effect | Your turn, clean | Your turn, mixed | Outside turn |", "|---|---|---|---|"]
    for effect in Effect:
        cells = " | ".join(WORDS[verdict(effect, exposure)] for exposure in Exposure)
        rows.append(f"| {effect.value}{' †' if TABLE[effect].only_in_chat else ''} | {cells} |")
    table = "\n".join(rows)
    pattern = r"(?s)(<!-- policy.*?-->\n).*(<!-- end -->)"
    return re.sub(pattern, lambda found: f"{found[1]}\n{table}\n\n{found[2]}", MANUAL.read_text())


def test_the_manual_shows_the_table():
    assert "| Trash a note | runs | asks | asks |" in manual()
    assert MANUAL.read_text() == manual(), "run `make docs`"


@pytest.mark.parametrize("effect", Effect)
def test_outside_text_and_the_background_never_loosen_a_row(effect):
    for kind in TurnKind:
        verdicts = [verdict(effect, exposure, kind) for exposure in Exposure]
        assert verdicts == sorted(verdicts)
    for exposure in Exposure:
        verdicts = [verdict(effect, exposure, kind) for kind in TurnKind]
        assert verdicts == sorted(verdicts)


def test_a_forward_cannot_make_the_nightly_pass_ask():
    assert ASK not in {verdict(effect, Exposure.OUTSIDE, TurnKind.NIGHTLY) for effect in Effect}


if __name__ == "__main__":
    MANUAL.write_text(manual())
