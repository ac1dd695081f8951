"""Runs the state machine of tests/vault_machine.py for many steps, and says what they held.

python -m tests.bench.vault_safety [STEPS] [SEED]   10,000 steps from seed 1
"""

import sys
import time
from itertools import count

from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis.stateful import run_state_machine_as_test

from tests.vault_machine import VaultMachine

BATCH = settings(
    max_examples=5,
    stateful_step_count=100,
    deadline=None,
    database=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)


def main(steps="10000", first_seed="1"):
    started = time.monotonic()
    for number in count(int(first_seed)):
        if VaultMachine.tally["steps"] >= int(steps):
            break
        print(f"seed {number}, after {VaultMachine.tally['steps']} steps", file=sys.stderr)
        run_state_machine_as_test(seed(number)(VaultMachine), settings=BATCH)
    for what, times in sorted(VaultMachine.tally.items()):
        print(f"{what}: {times:,}")
    print(f"Nothing found, in {time.monotonic() - started:.0f} s.")


if __name__ == "__main__":
    main(*sys.argv[1:])
