"""The time of a first deploy, and of one that changes nothing, to a throwaway guest. Needs root.

DEBIAN=13 python -m tests.bench.deploy [MEGABYTES]

The first includes Debian's packages, the libraries, the first backup and the doctor's report. Then
it finds the most memory that the guest's processes hold while all of its work runs at once.
With MEGABYTES, the kernel holds the whole guest to that, its file cache included, with no swap.
"""

import base64
import os
import re
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from tests.capture import samples
from tests.fakes.deepgram import FakeDeepgram
from tests.fakes.model import FakeModel
from tests.fakes.server import wait_for
from tests.fakes.telegram import FakeTelegram
from tests.roles.guest import GUESTS, Guest

# Prints the peak of the sum of every process's proportional set size, in MB. Each part must work.
EVERYTHING_AT_ONCE = """
    parts=()
    for part in "brain ask Hello && brain ask 'Hello again'" 'brain backup' 'brain doctor' \\
        'systemctl start --wait brain-nightly' \\
        'brain add --file /run/scan.pdf && until brain search Varnish | grep scan; do sleep 3; done'
    do
      bash -c "$part" >&2 & parts+=($!)
    done
    while [ -n "$(jobs -r)" ]; do
      cat /proc/[0-9]*/smaps_rollup 2>/dev/null | awk '/^Pss:/ { kb += $2 } END { print kb }'
      sleep .2
    done >/run/samples
    for part in "${parts[@]}"; do wait "$part"; done
    echo $(($(sort -n /run/samples | tail -n 1) / 1024))
"""


@contextmanager
def booted(guest, cgroup=None):
    guest.power("down")
    try:
        guest.power("up", cgroup)
        guest.connect()
        yield
    finally:
        guest.disconnect()
        guest.power("down")


@contextmanager
def booted_within(guest, megabytes):
    """Boot it in a new memory cgroup below our own, so that any limit on us holds for it too."""
    own = re.search(r"(?m)^\d+:memory:(.*)", Path("/proc/self/cgroup").read_text())
    if not own:
        sys.exit("The limit needs the memory controller of cgroup v1, which this machine lacks.")
    (group := Path(f"/sys/fs/cgroup/memory{own[1]}", f"brain-bench-{os.getpid()}")).mkdir()
    try:
        (group / "memory.limit_in_bytes").write_text(f"{megabytes}M")
        (group / "memory.swappiness").write_text("0")
        with booted(guest, cgroup=group):
            yield
            kills = re.search(r"oom_kill (\d+)", (group / "memory.oom_control").read_text())[1]
            most = int((group / "memory.max_usage_in_bytes").read_text()) >> 20
            print(f"within {megabytes} MB: {most} MB with the cache, {kills} processes killed")
    finally:
        wait_for(lambda: not (group / "cgroup.procs").read_text(), what="the guest's end")
        group.rmdir()


def main():
    with FakeTelegram() as telegram, FakeDeepgram() as deepgram, FakeModel() as model:
        guest = Guest("bench", telegram, deepgram, model)
        with booted_within(guest, int(sys.argv[1])) if sys.argv[1:] else booted(guest):
            for name, sign in (("fresh", "All is well"), ("no change", "changed=0")):
                began = time.monotonic()
                output = guest.deploy(welcome_doctor=True, backup_key_file=f"{GUESTS}/bench/key")
                seconds = time.monotonic() - began
                assert sign in output, output
                print(f"{name}: {seconds:.0f} s (load {os.getloadavg()[0]:.1f})", flush=True)
            scan = base64.b64encode(samples.pdf(samples.receipt("Varnish 12.90"))).decode()
            guest.run(f"base64 -d <<<{scan} >/run/scan.pdf")
            began, peak = time.monotonic(), guest.run(EVERYTHING_AT_ONCE)
            print(f"all at once: {time.monotonic() - began:.0f} s, peak memory {peak} MB")


if __name__ == "__main__":
    main()
