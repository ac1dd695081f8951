import subprocess
import sys

FAILING = """
import logging
from brain.units.runtime.logs import start_logging
start_logging("bot", ["123:TOKEN"])
note = "my " + "diary"
logging.getLogger("brain.x").warning("calling %s", "https://host/bot123:TOKEN/getMe")
logging.getLogger("library").warning("cannot parse %s", note)
raise ValueError(note)
"""


def test_a_failure_is_logged_without_secrets_or_the_owners_words():
    log = subprocess.run([sys.executable, "-c", FAILING], capture_output=True, text=True).stderr
    assert "calling https://host/bot[secret]/getMe" in log
    assert "library: cannot parse %s" in log
    assert "crashed (ValueError)" in log
    assert "TOKEN" not in log
    assert "my diary" not in log
