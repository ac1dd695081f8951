import pytest

from brain.memory.search.search import search

OTHERS = {
    "Other.md": "Plan C, USB-C and vitamin C. Remembering the current 250 of 1 tune. Join us.",
    "Words.md": "a tooth, a room, die Miete",
}


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("à l'hôpital avec O'Brien", "hôpital"),
        ("قرأت الكتاب", "كتاب"),
        ("قرأت كِتَاب", "والكتاب"),
        ("אני בבית", "בית"),
        ("Meine Krankenversicherung", "Versicherung"),
        ("Der Mietvertrag", "Vertrag"),
        ("Medizinische Krankenhausrechnung", "Haus"),
        ("call getUserProfile()", "profile"),
        ("call get_user_profile()", "getUserProfile"),
        ("Learning C++", "c++"),
        ("Learning C#", "C#"),
        ("Paid 1,250.00", "1250"),
        ("Paid 1250", "1.250,00"),
        ("Paid 1\u202f250,50", "1,250.5"),
        ("Ring +1 (555) 123-4567", "5551234567"),
        ("Ring 5551234567", "555 123 4567"),
        ("Ring +998 90 123 45 67", "901234567"),
        ("Ring 8 916 123-45-67", "+79161234567"),
        ("IBAN DE89 3704 0044 0532 0130 00", "DE89370400440532013000"),
        ("IBAN DE89370400440532013000", "DE89 3704 0044 0532 0130 00"),
        ("Invoice INV-2027-0042", "inv-2027-0042"),
        ("---\ncar:\n  plate: zebra\n---\n", "zebra"),
        ("明天去北京开会", "京"),
        ("The Wi-Fi password", "wifi"),
        ("Сеть Wi‑Fi дома", "wifi"),
        ("The wifi password", "Wi-Fi"),
        ("Her email address", "e-mail"),
        ("Two T-shirts", "tshirts"),
        ("Новый веб-сайт", "вебсайт"),
    ],
)
def test_a_word_is_found_in_any_spelling(home, write, text, query):
    write({"One.md": text, **OTHERS})
    found = search(home.index, query)
    assert ([hit.path for hit in found.hits], found.total) == (["One.md"], 1)


def test_a_word_comes_before_the_compounds_that_hold_it(home, write):
    write({"A.md": "Mietvertrag", "B.md": "Der Vertrag", "C.md": "Kaufvertrag"})
    found = search(home.index, "vertrag", 2)
    assert (found.hits[0].path, found.total, found.corrections) == ("B.md", 3, [])


@pytest.mark.parametrize(
    ("typed", "word"),
    [
        ("reciept", "receipt"),
        ("eceipt", "receipt"),
        ("insurnace", "insurance"),
        ("inshurence", "insurance"),
        ("квитнация", "квитанция"),
        ("Dilnosa", "dilnoza"),
    ],
)
def test_a_typo_is_corrected_and_named(home, write, typed, word):
    write({"One.md": "filler " * 99 + "Dilnoza's insurance receipt, квитанция", **OTHERS})
    found = search(home.index, typed)
    assert found.corrections == [(typed, [word])]
    assert [word in hit.snippet.lower() for hit in found.hits] == [True]


@pytest.mark.parametrize("query", ["1251", "dentist 8 June", "did John sell his old bicycle"])
def test_a_number_a_month_and_a_name_in_a_sentence_are_not_corrected(home, write, query):
    write({"One.md": "1250", **OTHERS})
    assert [hit.path for hit in search(home.index, query).hits] == []
    assert search(home.index, query).corrections == []


def test_a_word_that_has_left_the_vault_is_not_offered(home, write):
    write({"One.md": "receipt"})
    assert search(home.index, "reciept").total == 1
    write({"One.md": "gone"})
    found = search(home.index, "reciept")
    assert (found.total, found.corrections) == (0, [])


def test_a_hyphen_is_optional_but_a_space_is_not(home, write):
    write({"A.md": "an X-ray", "B.md": "the xray", "C.md": "a long way", "D.md": "along"})
    assert [search(home.index, word).total for word in ("xray", "x-ray", "along")] == [2, 2, 1]


@pytest.mark.parametrize("encoding", ["cp1251", "utf-16"])
def test_a_note_in_an_older_encoding_is_found_by_its_words(home, encoding):
    text = "Шиномонтаж на улице Ленина работает до восьми вечера"
    (home.vault.root / "Old.md").write_bytes(text.encode(encoding))
    assert [hit.snippet for hit in search(home.index, "шиномонтаж").hits] == [text]


def test_a_sign_by_itself_is_found(home, write):
    write({"A.md": "party 🎂", "b/B.md": "🎂❤ for 5 €", "C.md": "cake"})

    def found(query):
        results = search(home.index, query)
        return sorted(hit.path for hit in results.hits), results.total

    assert found("🎂") == (["A.md", "b/B.md"], 2)
    assert found("❤️ 🎂") == found("€") == found("🎂 folder:b") == (["b/B.md"], 1)
    assert search(home.index, "🎂", 1).total == 2
