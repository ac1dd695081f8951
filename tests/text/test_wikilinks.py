from brain.text.wikilinks import as_words


def test_a_line_keeps_its_addresses_whole():
    line = "**Join** [[Dana Reyes|Dana]] in [the call](https://a.test/_x_/1)"
    assert as_words(line) == "Join Dana in the call https://a.test/_x_/1"
