"""From the table of services to the units, and to what a change restarts."""

import pytest

from tests.roles.plugins import load

plan_units = load("roles/units/filter_plugins/plan").plan_units
stale_units = load("roles/rollout/library/brain_rollout").stale_units

PATHS = {"units": "/units", "settings": "/etc", "credentials": "/keys"}
SERVICES = {
    "tmux": {"agent": True},
    "trial": {"on_demand": True},
    "session": {"secrets": ["MODEL_KEY"], "reads": ["mcp.json"], "socket": [], "trial": "trial"},
    "gateway": {"enabled": "False"},
    "nightly": {"secrets": ["MODEL_KEY"], "timer": []},
    "syncthing": {"command": "syncthing", "reads": ["syncthing.xml"]},
    "bot": {"secrets": ["TOKEN", "NOT_SET"]},
}
PLAN = plan_units(SERVICES, ["MODEL_KEY", "TOKEN"], PATHS)
SESSION = ["brain-session.socket", "brain-session.service"]


def test_each_enabled_service_is_written_with_its_socket_or_timer():
    assert " ".join(item["file"].removeprefix("brain") for item in PLAN["files"]) == (
        ".slice -tmux.service -trial.service -session.socket -session.service -nightly.timer "
        "-nightly.service -syncthing.service -bot.service .target"
    )


def test_a_service_is_given_only_the_secrets_that_are_set():
    assert PLAN["files"][-2]["service"]["secrets"] == ["TOKEN"]


def test_a_rollout_starts_timers_and_what_stays_up_in_the_table_s_order():
    assert [(group["units"], group.get("trial")) for group in PLAN["groups"]] == [
        (["brain-tmux.service"], None),
        (SESSION, "brain-trial.service"),
        (["brain-nightly.timer"], None),
        (["brain-syncthing.service"], None),
        (["brain-bot.service"], None),
    ]


@pytest.mark.parametrize(
    ("changed", "restarted"),
    [
        ("/etc/.env", [*SESSION, "brain-bot.service"]),
        ("/keys/MODEL_KEY", SESSION),
        ("/keys/TOKEN", ["brain-bot.service"]),
        ("/etc/mcp.json", SESSION),
        ("/etc/syncthing.xml", ["brain-syncthing.service"]),
        ("/units/brain-session.socket", SESSION),
        ("/units/brain-nightly.timer", ["brain-nightly.timer"]),
        ("/units/brain-nightly.service", []),
    ],
)
def test_a_changed_file_restarts_all_of_its_readers(changed, restarted):
    before, after = (PLAN | {"files": {changed: [text]}} for text in ("old", "new"))
    assert stale_units(before, after, lambda unit: True) == restarted


def test_a_unit_that_is_down_restarts_its_group():
    state = PLAN | {"files": {}}
    assert stale_units(state, state, lambda unit: unit != "brain-session.socket") == SESSION


def test_a_service_that_waits_for_a_caller_is_not_started_and_stops_with_its_socket():
    (group,) = plan_units({"web": {"socket": [], "when_called": True}}, [], PATHS)["groups"]
    assert group["units"] == ["brain-web.socket"]
    assert {"/units/brain-web.service", "/etc/.env"} < set(group["reads"])
