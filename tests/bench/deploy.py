"""The time of a first deploy, and of one that changes nothing, to a throwaway guest. Needs root.

DEBIAN=13 python -m tests.bench.deploy

The first includes Debian's packages, the libraries, the first backup and the doctor's report.
"""

import os
import time

from tests.fakes.deepgram import FakeDeepgram
from tests.fakes.model import FakeModel
from tests.fakes.telegram import FakeTelegram
from tests.roles.guest import GUESTS, Guest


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
        finally:
            guest.disconnect()
            guest.power("down")


if __name__ == "__main__":
    main()
