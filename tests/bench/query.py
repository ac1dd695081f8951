"""Seven everyday questions, two searches of all text, and the least that a query can cost.

python -m tests.bench.query [NOTES]

"Agent" is the whole tool call in a running install, as Claude Code times it: the median, the best,
and the first, for which a process has to start. "Shell" is the whole of `brain query`.
"""

import json
import os
import re
import signal
import sys
import time
from statistics import median

from tests.bench import kept, questions
from tests.fakes.model import tool
from tests.fakes.server import wait_for
from tests.install import children, command_line

CALLS = 5
OTHERS = {
    "nothing at all": "SELECT 1",
    "a word, in all notes": "SELECT path FROM notes WHERE note_matches(path, 'groceries')",
    "a pattern, in all lines": "SELECT path, text FROM lines WHERE text REGEXP 'paid for \\w+y'",
}


def call_times(brain):
    """Return the milliseconds of each call so far, from Claude Code's log."""
    logs = sorted(brain.runtime.glob("agent/.cache/claude-cli-nodejs/*/mcp-logs-brain/*"))
    text = "".join(log.read_text() for log in logs)
    found = re.findall(r"Tool 'query' completed successfully in (\d+)(m?s)", text)
    return [int(count) * (1 if unit == "ms" else 1000) for count, unit in found]


def through_the_agent(brain, question, sql, expected):
    for pid in children(brain.pid("session")):
        if "brain.memory.query" in " ".join(command_line(pid)):
            os.kill(pid, signal.SIGKILL)
    before = len(call_times(brain))
    brain.model.on(question, tool("query", sql=sql), "Done.")
    for _ in range(CALLS + 1):
        brain.say(question)
    lines = brain.model.asked(question)[-1].results[0].splitlines()
    rows = [json.loads(line) for line in lines[1:] if line[0] == "["]
    # A long answer is cut, and says so.
    is_cut = bool(rows) and not lines[-1].startswith("[")
    assert expected is None or rows == expected[: len(rows) if is_cut else None], question
    wait_for(lambda: len(call_times(brain)) > before + CALLS)
    first, *rest = call_times(brain)[before:]
    return len(rows), median(rest), min(rest), first


def through_the_command(brain, sql):
    start = time.perf_counter()
    brain.cli("query", "--json", sql).check_returncode()
    return (time.perf_counter() - start) * 1000


def main(notes):
    with kept.install(notes) as brain:
        brain.start().say("warm up")
        print(f"{f'{notes} notes, ms':25}  rows  agent   best  first   shell")
        for question, sql in (questions.SQL | OTHERS).items():
            if "REGEXP" in sql and notes > 10_000:
                print(f"{question:24} not run: it would pass a query's time limit")
                continue
            figures = through_the_agent(brain, question, sql, brain.answers.get(question))
            shell = median(through_the_command(brain, sql) for _ in range(3))
            print(f"{question:24}", *(f"{n:6.0f}" for n in (*figures, shell)), flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 10_000)
