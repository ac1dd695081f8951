import pytest

from brain.units.runtime.recoveries import has_recovered

NOW = 1000


@pytest.mark.parametrize(
    ("state", "since", "over"),
    [("active", 900, True), ("active", 995, False), ("failed", 900, False)],
)
def test_a_service_has_recovered_once_it_has_stayed_up(state, since, over):
    shown = {"LoadState": "loaded", "Restart": "always", "ActiveState": state}
    assert has_recovered(shown | {"ActiveEnterTimestampMonotonic": f"{since}000000"}, NOW) is over


@pytest.mark.parametrize(
    ("code", "status", "over"),
    [("1", "0", True), ("1", "1", False), ("0", "0", False)],
    ids=["it worked", "its failure was reset", "it has not run since the boot"],
)
def test_a_timers_service_has_recovered_once_a_run_has_worked(code, status, over):
    shown = {"LoadState": "loaded", "Restart": "no", "ActiveState": "inactive"}
    assert has_recovered(shown | {"ExecMainCode": code, "ExecMainStatus": status}, NOW) is over
