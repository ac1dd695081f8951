from datetime import UTC, datetime

import pytest

from brain.memory.query.answer import Limits, answer


@pytest.fixture
def ask(home, now):
    """Answer a statement. It is half past midnight on 1 March in Berlin, and February in UTC."""
    now.at = datetime(2027, 2, 28, 23, 30, tzinfo=UTC).timestamp()

    def ask(sql, rows=100, chars=10_000, **options):
        home.index.refresh()
        return answer(home.index, sql, Limits(rows, chars), **options)

    return ask


@pytest.fixture
def column(ask):
    return lambda sql, **options: [row[0] for row in ask(sql, **options).rows]
