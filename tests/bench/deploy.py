"""The time of a first deploy, and of one that changes nothing, to a throwaway guest. Needs root.

DEBIAN=13 python -m tests.bench.deploy

The first includes Debian's packages, the libraries, the first backup and the doctor's report. Then
it finds the most memory that the guest's processes hold while all of its work runs at once.
"""

import os
import time

from tests.fakes.deepgram import FakeDeepgram
from tests.fakes.model import FakeModel
from tests.fakes.telegram import FakeTelegram
from tests.roles.guest import GUESTS, Guest

# Prints the peak of the sum of every process's proportional set size, in MB.
EVERYTHING_AT_ONCE = """
    (brain ask 'Hello'; brain ask 'Hello again') >/dev/null & brain backup >/dev/null &
    brain doctor >/dev/null & systemctl start --wait brain-nightly &
    while [ -n "$(jobs -r)" ]; do
      cat /proc/[0-9]*/smaps_rollup 2>/dev/null | awk '/^Pss:/ { kb += $2 } END { print kb }'
      sleep .2
    done >/run/samples
    echo $(($(sort -n /run/samples | tail -n 1) / 1024))
"""


def main():
    with FakeTelegram() as telegram, FakeDeepgram() as deepgram, FakeModel() as model:
        guest = Guest("bench", telegram, deepgram, model)
        guest.power("down")
        guest.power("up")
        try:
            guest.connect()
            for name, sign in (("fresh", "All is well"), ("no change", "changed=0")):
                began = time.monotonic()
                output = guest.deploy(welcome_doctor=True, backup_key_file=f"{GUESTS}/bench/key")
                seconds = time.monotonic() - began
                assert sign in output, output
                print(f"{name}: {seconds:.0f} s (load {os.getloadavg()[0]:.1f})", flush=True)
            print(f"peak memory: {guest.run(EVERYTHING_AT_ONCE)} MB")
        finally:
            guest.disconnect()
            guest.power("down")


if __name__ == "__main__":
    main()
