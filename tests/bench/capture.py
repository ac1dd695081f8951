"""How soon each kind of message is acknowledged, and how soon a burst is in the daily note."""

import os
import statistics
import tempfile
import time
from pathlib import Path

from tests.bench.chaos import IDLE
from tests.capture import samples
from tests.capture.sending import next_date
from tests.fakes.deepgram import recording
from tests.fakes.server import wait_for
from tests.install import Install

ROUNDS, BURST = 10, 500


def kinds(telegram, site):
    file, document = telegram.file, samples.word("A clause. " * 500)
    bold = [{"type": "bold", "offset": 40 * n, "length": 9} for n in range(100)]
    link = [{"type": "url", "offset": 0, "length": len(site.url)}]
    rich = [{"type": "paragraph", "text": {"type": "bold", "text": "word " * 12}}] * 500
    return {
        "text": lambda: {"text": "Call Dana on Friday"},
        "4,000 characters, 100 styles": lambda: {"text": "word " * 800, "entities": bold},
        "rich, 500 blocks": lambda: {"rich_message": {"blocks": rich}},
        "forward": lambda: {"text": "News", "forward_origin": {"sender_user_name": "Ann"}},
        "link": lambda: {"text": site.url, "entities": link},
        "voice": lambda: {"voice": file(recording("Call Dana"))},
        "photo": lambda: {"photo": [file(os.urandom(200_000))]},
        "docx": lambda: {"document": file(document, file_name="a.docx")},
        "20 MB file": lambda: {"document": file(bytes(20 << 20), file_name="a.bin")},
        "location": lambda: {"location": {"latitude": 41.3, "longitude": 69.3}},
        "unknown": lambda: {"hologram": {}},
    }


def settle(install):
    wait_for(lambda: not install.telegram.pending and install.query(IDLE)[0][0], 300)


def acknowledgement(install, fields):
    """Milliseconds from the update to the reaction."""
    telegram = install.telegram
    reactions, message = telegram.calls["setMessageReaction"], telegram.message(**fields)
    seen, start = len(reactions), time.perf_counter()
    telegram.push(message=message | {"date": next_date()})
    first = telegram.wait(
        lambda: [r for r in reactions[seen:] if r["message_id"] == message["message_id"]]
    )[0]
    settle(install)
    return (first["at"] - start) * 1000


def burst(install, name, fields):
    """Seconds until all of it is in the daily note, and how many turns then file it."""
    turns = "SELECT count(*) FROM turns"
    messages = [install.telegram.message(**fields(f"{name} {n}.")) for n in range(BURST)]
    before, start = install.query(turns)[0][0], time.perf_counter()
    for message in messages:
        install.telegram.push(message=message)
    wait_for(lambda: install.daily.count(f"\n{name} ") == BURST, 300)
    seconds = time.perf_counter() - start
    settle(install)
    return seconds, install.query(turns)[0][0] - before


def main():
    with (
        tempfile.TemporaryDirectory() as folder,
        samples.Site() as site,
        Install(Path(folder)) as install,
    ):
        install.start().say("Warm up")
        print(f"{'acknowledgement, ms':30} median  worst")
        for kind, fields in kinds(install.telegram, site).items():
            times = [acknowledgement(install, fields()) for _ in range(ROUNDS)]
            print(f"{kind:30} {statistics.median(times):6.1f} {max(times):6.1f}", flush=True)
        for name, fields in {
            "texts": lambda text: {"text": text},
            "photos": lambda text: {"caption": text, "photo": [install.telegram.file(b"photo")]},
        }.items():
            seconds, turns = burst(install, name, fields)
            print(f"{BURST} {name} at once: in the daily note in {seconds:.2f} s; {turns} turns")


if __name__ == "__main__":
    main()
