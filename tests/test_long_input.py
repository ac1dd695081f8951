"""No parser of ours takes quadratic time. If one did, these would run for hours."""

from datetime import UTC, datetime

import pytest

from brain.agent.claude.keystrokes import frames
from brain.channels.rendering import render
from brain.vault.markdown import daily, edits, frontmatter, links
from brain.vault.markdown.active import inert

NOW = datetime(2027, 1, 2, tzinfo=UTC)
PARSERS = {
    "links": lambda text: links.links_in(f"a{text}")[-1],
    "retarget": lambda text: links.retarget(text, lambda link: "B", keep_words=True),
    "append": lambda text: edits.append(text, "a", "Log"),
    "entry": lambda text: daily.format_entry(NOW, "text", f"$${text}a$${' ' * len(text)}"),
    "revision": lambda text: daily.revise(text, {"1": "a"}, "1", "b") or daily.append(text, "b"),
    "inert": inert,
    "reply": render,
    "typing": frames,
}
RUNS = {
    "links": ["[", "[[", "[[a#", "[a](", "[a](b(", "[a](b#", "[a](b)(", "[[a]", "<!--", "`"],
    "retarget": ["[[a]] and so on\n", "[[a]]" + " " * 5000],
    "append": ["`", "~", "%%", "\n$$", "- a\n", "> ", "#a ", "\n\n---"],
    "entry": ["\n$$"],
    "revision": ["a\nb\n"],
    "inert": ["![["],
    "reply": ["[", "- "],
    "typing": ["\u0301\u0316"],
}


@pytest.mark.timeout(60)
@pytest.mark.parametrize(
    ("parser", "piece"),
    [(name, piece) for name in RUNS for piece in RUNS[name]],
    ids=lambda value: ascii(value[:12]),
)
def test_a_long_run_is_no_trap(parser, piece):
    text = piece * ((100_000 if parser == "reply" else 400_000) // len(piece))
    assert "End" in str(PARSERS[parser](f"{text}\n\n-->\n\n`x` [[End]]"))


def test_thousands_of_properties_are_set_in_one_pass():
    values = {f"p{number}": number for number in range(4000)}
    assert frontmatter.properties(frontmatter.with_properties("", values)) == values
