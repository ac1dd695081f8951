import pytest

from brain.capture import meetings
from brain.capture.meetings import Passage
from brain.capture.speakers import names_in


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Speaker 2 is Dana", {2: "Dana"}),
        (
            "speaker 1 = Tom O'Neil and Speaker three is Dr. Reyes.",
            {1: "Tom O'Neil", 3: "Dr. Reyes"},
        ),
        ("Спикер 2 — это Дана, спикер 1 Пётр", {2: "Дана", 1: "Пётр"}),
        ("Konuşmacı 2 Deniz", {2: "Deniz"}),
        ("Soʻzlovchi 2 — Dilnoza", {2: "Dilnoza"}),
        ("2. konuşmacı Ayşe, İkinci değil", {2: "Ayşe"}),
        ("İkinci konuşmacı Ayşe ve KONUŞMACI ALTI Can", {2: "Ayşe", 6: "Can"}),
        ("Второй спикер — это Олег, а 1-й спикер Вера", {2: "Олег", 1: "Вера"}),
        ("2-soʻzlovchi Dilnoza, soʻzlovchi toʻrt Anvar", {2: "Dilnoza", 4: "Anvar"}),
        ("The first speaker is Tom", {1: "Tom"}),
        ("Speaker 2 is wrong", {}),
        ("Speaker 2 is Dana?", {}),
        ("Speaker 2 is Dana's boss", {}),
        ("What did speaker 2 promise Dana", {}),
        ("Remind speaker 2 Monday", {}),
    ],
)
def test_names_for_speakers(text, names):
    assert names_in(text) == names


def test_speech_with_no_speakers_gets_paragraphs_and_times(home):
    sentences = [
        Passage(4 * n, "This sentence takes about four seconds to say.") for n in range(1000)
    ]
    paragraphs = meetings.paragraphs(sentences)
    text = meetings.transcript(home.i18n, paragraphs)
    assert text.startswith("## 0:00:00\n\n0:00:00\nThis sentence")
    assert "\n\n## 1:00:08\n\n1:00:08\nThis" in text
    assert text.count("to say.") == 1000
    assert meetings.is_meeting(paragraphs, is_own=True)
    # A few minutes of dictation stay in the daily note, as the owner's own words.
    assert not meetings.is_meeting(paragraphs[:20], is_own=True)
    assert meetings.is_meeting(paragraphs[:20], is_own=False)
