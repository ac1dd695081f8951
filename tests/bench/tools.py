"""Each note tool, through `brain mcp`."""

import json
import subprocess
import time
from contextlib import contextmanager
from statistics import median

from brain.vault.names import name_of
from tests.bench import vaults
from tests.install import BRAIN

CALLS = 9
HELLO = {
    "protocolVersion": "2025-06-18",
    "capabilities": {},
    "clientInfo": {"name": "bench", "version": "1"},
}


def measure(brain, cards):
    words = vaults.Writer(seed=2).words
    # The notes that are moved are among the better linked.
    calls = {
        "search": lambda n: {"query": words(3)},
        "read_note": lambda n: {"path": cards[n]},
        "write_note": lambda n: {"path": f"thoughts/New {n}", "content": f"Old. {words(80)}"},
        "edit_note": lambda n: {"path": f"thoughts/New {n}", "old": "Old.", "new": "New."},
        "append_note": lambda n: {"path": cards[n], "text": words(20)},
        "set_properties": lambda n: {"path": cards[n], "properties": {"topic": "bench"}},
        "task": lambda n: {"action": "add", "text": f"Bench chore {n}", "note": cards[n]},
        "move_note": lambda n: {
            "path": (card := cards[len(cards) // 10 + n]),
            "to": f"moved/{name_of(card)} moved",
        },
        "trash_note": lambda n: {"path": f"thoughts/New {n}"},
    }
    start = time.perf_counter()
    with server(brain) as call:
        print(f"  {'brain mcp, to its hello':25} {(time.perf_counter() - start) * 1000:5.0f} ms")
        for name, given in calls.items():
            times = [call(name, **given(n)) for n in range(CALLS)]
            print(f"  {name:25} {median(times):5.0f} ms", flush=True)


@contextmanager
def server(brain):
    """Yield a function that calls a tool, and returns the milliseconds that it took."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    with subprocess.Popen([BRAIN, "mcp"], env=brain.env, cwd=brain.folder, **pipes) as process:

        def ask(method, params):
            start = time.perf_counter()
            request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
            print(json.dumps(request), file=process.stdin)
            result = json.loads(process.stdout.readline())["result"]
            assert not result.get("isError"), result
            return (time.perf_counter() - start) * 1000

        ask("initialize", HELLO)
        print('{"jsonrpc": "2.0", "method": "notifications/initialized"}', file=process.stdin)
        yield lambda name, **given: ask("tools/call", {"name": name, "arguments": given})
