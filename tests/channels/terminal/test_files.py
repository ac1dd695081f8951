import pytest

from brain.channels.terminal.files import dropped


@pytest.mark.parametrize(
    ("typed", "words", "names"),
    [
        ("'{}/My bill.pdf'", "", ["My bill.pdf"]),
        (r"{}/My\ bill.pdf for the boiler", "for the boiler", ["My bill.pdf"]),
        ('lunch "{0}/My bill.pdf" {0}/a.m4a', "lunch", ["My bill.pdf", "a.m4a"]),
        ("file://{}/My%20bill.pdf", "", ["My bill.pdf"]),
        ("{}/My bill.pdf", "", ["My bill.pdf"]),
        (r"'{}/Al'\''s.jpg'", "", ["Al's.jpg"]),
        ("{}/hosts", "", ["hosts"]),
        ("what is in {}/hosts", None, []),
        ("shrink {}/project/logo.png", None, []),
        ("Traceback\ncannot open {}/a.m4a", None, []),
        ("{}/missing.pdf", None, []),
        ("{}/project", None, []),
    ],
)
def test_paths_that_are_dropped_in(tmp_path, typed, words, names):
    (tmp_path / "project").mkdir()
    for name in ("My bill.pdf", "a.m4a", "Al's.jpg", "hosts", "project/logo.png"):
        (tmp_path / name).touch()
    text = typed.format(tmp_path)
    expected = (text if words is None else words, [tmp_path / name for name in names])
    assert dropped(text, [tmp_path / "project"]) == expected
