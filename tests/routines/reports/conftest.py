import pytest

from tests.routines.reports.sample import Owner, at


@pytest.fixture
def owner(tmp_path, now):
    """An install that was started at 07:50 on Wednesday, 10 March 2027."""
    now.at = at("03-10 07:50")
    owner = Owner(tmp_path, now)
    assert owner.reports_at("03-10 07:50") == []
    return owner
