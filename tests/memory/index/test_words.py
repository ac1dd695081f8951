import pytest
from hypothesis import given
from hypothesis import strategies as st

from brain.memory.index import terms


def is_found(text, query):
    held = set(terms.indexed(text).split())
    return all(held.intersection(terms.terms_of(word)) for word in terms.words(query))


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("à l'hôpital", "hopital"),
        ("l’appartement d'Élodie", "appartement elodie"),
        ("all'avvocato", "avvocato"),
        ("dell'oro", "oro"),
        ("O'Brien", "brien"),
        ("O'Brien", "obrien"),
        ("Ankara'da", "ankara"),
        ("كِتَاب", "كتاب"),
        ("أحمد", "احمد"),
        ("תִּקּוּן", "תקון"),
        ("किताब पढ़ी", "किताब"),
        ("Καλημέρα", "ΚΑΛΗΜΕΡΑ"),
        ("Straße", "strasse"),
        ("Łódź", "lodz"),
        ("Nguyễn", "nguyen"),
        ("ﬁnal ＡＢＣ", "final abc"),
        ("Ver\u00adsiche\u200drung", "versicherung"),
        ("за́мок", "замок"),
        ("ผมชอบกินข้าวผัด", "ข้าว"),
        ("서울에서", "서울"),
        ("getUserProfile", "profile"),
        ("HTTPServer snake_case", "server case"),
        ("INV2027", "2027"),
        ("١٢٥٠", "1250"),
        ("1,250.00", "1250"),
        ("1 250,00", "1250"),
        ("12,50,000", "1250000"),
        ("(555) 123-4567", "5551234567"),
        ("I write C++.", "c++"),
    ],
)
def test_a_word_is_found_however_it_is_written(text, query):
    assert terms.words(query)
    assert is_found(text, query)


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("Plan C, USB-C and C#", "C++"),
        ("Vitamin C and C++", "C#"),
        ("कम", "काम"),
        ("100001", "100002"),
        ("1.25", "125"),
    ],
)
def test_other_words_are_not(text, query):
    assert not is_found(text, query)


@given(st.text())
def test_any_text_is_found_by_itself_and_gives_terms_that_are_no_syntax(text):
    assert is_found(text, text)
    assert all(c.isalnum() or c == " " or not c.isascii() for c in terms.indexed(text))
