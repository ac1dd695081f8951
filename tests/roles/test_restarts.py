"""Which services a changed setting restarts. That is worked out from the app's source."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.roles.guest import CHECKOUT

UNITS = ("bot", "session", "jobs", "sync", "gateway")


@pytest.fixture(scope="module")
def readers(tmp_path_factory):
    """In a copy of the app with new readers: in a slash command, and in a child of a unit."""
    folder = tmp_path_factory.mktemp("app")
    app = shutil.copytree(CHECKOUT / "app/brain", folder / "brain")
    (app / "commands/verbs/new.py").write_text("def run(home): return home.settings.doctor_time")
    with (app / "units/job_builtin.py").open("a") as file:
        file.write("def new(settings): return settings.tmux_socket")
    script = [sys.executable, CHECKOUT / "roles/brain/files/describe_settings.py"]
    found = json.loads(
        subprocess.check_output(script, env=os.environ | {"PYTHONPATH": str(folder)})
    )
    return lambda name: {unit for unit in UNITS if name in found["read_by"][unit]}


@pytest.mark.parametrize(
    ("name", "units"),
    [
        ("SYNC_SECONDS", {"sync"}),
        ("DEEPGRAM_URL", {"bot"}),
        ("HUNG_TIMEOUT", {"session", "jobs"}),
        ("CRON_JOB_TIMEOUT", {"jobs"}),
        ("TZ", {"bot", "session", "jobs", "sync"}),
        # The code never spells it out.
        ("GEMINI_URL", {"bot", "session", "jobs", "gateway"}),
    ],
)
def test_a_setting_restarts_the_services_that_read_it(readers, name, units):
    assert readers(name) == units


def test_a_new_reader_needs_no_list(readers):
    assert "bot" in readers("DOCTOR_TIME")
    assert readers("TMUX_SOCKET") == {"jobs"}
