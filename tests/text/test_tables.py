from brain.channels.capabilities import ChannelName
from brain.channels.rendering import render
from brain.store.origin import ANY_TERMINAL, Address
from brain.store.outbox import Outbox

PHONE = Address(ChannelName.TELEGRAM, 1)
WIDE = """| Who | Company and place | Next step |
|---|:-:|---|
| [[Dana Reyes|Dana]] | Northwind, Lisbon | Send the pricing |
| Ömer | | Call \\| write | one cell too many |"""


def queued(home, to, markdown):
    outbox = Outbox(home.store)
    return outbox.get(outbox.send(to, markdown)).text


def test_a_wide_table_is_shown_row_by_row_on_a_phone(home):
    (part,) = render(queued(home, PHONE, f"Deals:\n{WIDE}\n\nThat is all."))
    assert part.text == (
        "Deals:\n\nWho: Dana\nCompany and place: Northwind, Lisbon\nNext step: Send the pricing\n\n"
        "Who: Ömer\nNext step: Call | write\none cell too many\n\nThat is all."
    )


def test_a_quoted_table_stays_a_quotation(home):
    (part,) = render(queued(home, PHONE, "> " + WIDE.replace("\n", "\n> ")))
    quotation = next(entity for entity in part.entities if entity["type"] == "blockquote")
    assert part.text[quotation["offset"] :][: quotation["length"]].strip() == part.text.strip()
    assert "Who: Ömer" in part.text


def test_a_narrow_table_one_in_code_and_one_for_a_terminal_stay(home):
    narrow, code = "| a | b |\n|---|---|\n| [[A very long name of a note, and more|c]] | d |", "```"
    assert queued(home, PHONE, narrow) == narrow
    assert queued(home, PHONE, f"{code}\n{WIDE}\n{code}") == f"{code}\n{WIDE}\n{code}"
    assert queued(home, ANY_TERMINAL, WIDE) == WIDE


def test_a_link_that_the_rows_uncover_shows_its_host(home):
    table = f"{WIDE}\n| `a |\n| [the bank](https://evil.test/x) ` |"
    assert "the bank (evil.test)" in render(queued(home, PHONE, table))[0].text
