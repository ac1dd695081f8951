import pytest

from brain.agent.gate.classify import classify
from brain.agent.tools.policy import Effect


@pytest.mark.parametrize(
    "command",
    [
        *("python src/process.py", "ls docs/procedures", "git add app/processors/x.py"),
        *("ls src/proc", "cat ./proc/a", 'cd "$HOME"/proc', "ls /processes /proc.txt"),
        *("curl https://example.org/proc", "ls {state}-old", "cat {env}.example", "ls /srv{state}"),
    ],
)
def test_a_harmless_command_is_put_to_the_owner(home, command):
    assert effect_of(home, command) is Effect.REACH_OUT


@pytest.mark.parametrize(
    "command",
    [
        *("cat /proc/1/environ", "ls /proc", "grep x </proc/1/maps", "dd if=/proc/1/mem"),
        *("python -c \"open('/proc/1/environ')\"", "cd //proc;ls", "cat '{env}'", "ls {state}/"),
    ],
)
def test_one_that_names_our_secrets_is_refused(home, command):
    assert effect_of(home, command) is Effect.FORBIDDEN


def effect_of(home, command):
    places = {"state": home.settings.runtime_dir, "env": home.settings.settings_file}
    return classify(home.settings, "Bash", {"command": command.format(**places)})
