from datetime import date

import pytest

from brain.memory.matching.days import days_in

THURSDAY = date(2027, 3, 11)


@pytest.mark.parametrize(
    ("message", "days"),
    [
        ("the day before yesterday", ["2027-03-09"]),
        ("o‘tgan kuni", ["2027-03-09"]),
        ("вчера и послезавтра", ["2027-03-13", "2027-03-10"]),
        ("on Monday", ["2027-03-08", "2027-03-15"]),
        ("next Monday", ["2027-03-15"]),
        ("в четверг", ["2027-03-04", "2027-03-11"]),
        ("CUMARTESİ", ["2027-03-06", "2027-03-13"]),
        ("yakshanba kuni", ["2027-03-07", "2027-03-14"]),
        ("2 February, or 2027-01-05", ["2027-01-05", "2027-02-02"]),
        ("on May 8", ["2026-05-08", "2027-05-08"]),
        ("5.1.2026", ["2026-01-05"]),
        ("three days ago, 3 days ago", ["2027-03-08"]),
        ("last week in March I paid 12.05 on 31.31.2026", []),
    ],
)
def test_the_days_that_a_message_names(message, days):
    assert list(map(str, days_in(message, THURSDAY))) == days
