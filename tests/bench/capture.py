"""What capture costs: acknowledgements, large files, bursts, a long day, and the bot at rest.

python -m tests.bench.capture [rest] [acknowledgements] [files] [words] [bursts] [day]
"""

import os
import re
import sqlite3
import statistics
import sys
import tempfile
import time
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path

from tests.bench.chaos import IDLE
from tests.bench.turns import cpu_seconds, megabytes, proc
from tests.capture import samples
from tests.capture.sending import next_date, send
from tests.fakes.deepgram import recording
from tests.fakes.server import wait_for
from tests.install import Install, children

ROUNDS, BURST, DAY, LARGE = 10, 500, 1000, 20 * 10**6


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


def cpu(install, unit):
    """Seconds that a unit has used, with the readers that it has waited for."""
    return cpu_seconds([install.pid(unit)])


@contextmanager
def cost(install, name):
    before = {unit: cpu(install, unit) for unit in ("bot", "session")}
    yield
    settle(install)
    used = ", ".join(f"{unit} {cpu(install, unit) - was:.2f} s" for unit, was in before.items())
    bot = install.pid("bot")
    now, peak = megabytes([bot]), int(re.search(r"VmHWM:\s+(\d+)", proc(bot, "status"))[1]) / 1024
    print(f"{name:30} CPU: {used}; bot then {now:.0f} MB PSS, peak {peak:.0f} MB RSS", flush=True)


def rest(install):
    print(f"the bot's start and first message: {cpu(install, 'bot'):.2f} s of CPU")
    with cost(install, "a minute at rest"):
        time.sleep(60)


def acknowledgements(install):
    print(f"{'acknowledgement, ms':30} median  worst")
    with samples.Site() as site:
        for kind, fields in kinds(install.telegram, site).items():
            times = [acknowledgement(install, fields()) for _ in range(ROUNDS)]
            print(f"{kind:30} {statistics.median(times):6.1f} {max(times):6.1f}", flush=True)


def files(install):
    """Each is 20 MB. Office files that large are mostly pictures."""
    prose = "The parties agree to meet again in July. "
    for name, kind, make in [
        ("photo.jpg", "document", lambda: os.urandom(LARGE)),
        ("scan.pdf", "document", lambda: b"%PDF-1.7\n" + os.urandom(LARGE)),
        ("log.txt", "document", lambda: prose.encode() * (LARGE // len(prose))),
        ("notes.md", "document", lambda: prose.encode() * (LARGE // len(prose))),
        ("80 minutes.ogg", "voice", lambda: recording(prose * 1500, LARGE)),
        ("2 minutes.mp4", "video", lambda: recording(prose * 40, LARGE)),
        ("300 pages.docx", "document", lambda: samples.padded(samples.word(prose * 20_000), LARGE)),
        ("10,000 rows.xlsx", "document", lambda: samples.padded(samples.ledger(10_000), LARGE)),
        ("deck.pptx", "document", lambda: samples.padded(samples.slides(prose), LARGE)),
    ]:
        file = install.telegram.file(make(), file_name=name)
        with cost(install, f"20 MB {name}"):
            install.telegram.wait_reply(send(install, **{kind: file}), 300)
        install.telegram.files[file["file_id"]] = b""


def words(install):
    """From the message until the index has a word of the file. Nothing searches meanwhile."""
    line = "The parties agree to meet again in July, and to go through the plan once more.\n"
    items = "".join(f"Item number {n}      {n}.50\n" for n in range(6))

    def photo(word, size, format="JPEG"):
        return samples.picture(samples.receipt(f"{word}\n{items}", 12).resize(size), format)

    def is_found(word):
        with closing(sqlite3.connect(install.runtime / "index.db")) as db:
            return db.execute("SELECT 1 FROM sections WHERE text LIKE ?", [f"%{word}%"]).fetchone()

    def is_reading():
        """A child's CPU time counts only once it has been reaped."""
        return any(children(unit) for unit in units)

    makers = {
        "100 pages.pdf": lambda word: samples.pdf(*[line * 50] * 99, word),
        "photo.jpg": lambda word: photo(word, (1280, 1280)),
        "12 MP photo.jpg": lambda word: photo(word, (3464, 3464)),
        "12 MP photo.heic": lambda word: photo(word, (3464, 3464), "HEIF"),
        "document.docx": lambda word: samples.word(line * 500 + word),
    }
    nouns = iter(
        f"{a}{b}"
        for a in ("Water", "Paper", "Stone")
        for b in ("mill", "house", "field", "work", "bridge")
    )
    units = [install.pid("bot"), install.pid("session"), install.pid("jobs")]
    print(f"bot, session and jobs before: {megabytes(units):.0f} MB PSS")
    print(f"{'until it is found, s':30} median  worst    CPU")
    for name, make in makers.items():
        times, used = [], cpu_seconds(units)
        for word in islice(nouns, 3):
            file = install.telegram.file(make(word), file_name=name)
            start = time.perf_counter()
            send(install, document=file)
            wait_for(lambda word=word: is_found(word), 120)
            times.append(time.perf_counter() - start)
            settle(install)
            wait_for(lambda: not is_reading())
        used = (cpu_seconds(units) - used) / len(times)
        print(
            f"{name:30} {statistics.median(times):6.2f} {max(times):6.2f} {used:6.2f}", flush=True
        )
    print(f"bot, session and jobs after: {megabytes(units):.0f} MB PSS")


def bursts(install):
    telegram, turns = install.telegram, "SELECT count(*) FROM turns"
    for name, fields in {
        "texts": lambda text: {"text": text},
        "photos": lambda text: {"caption": text, "photo": [telegram.file(os.urandom(100_000))]},
    }.items():
        messages = [telegram.message(**fields(f"{name} {n}.")) for n in range(BURST)]
        with cost(install, f"{BURST} {name} at once"):
            before, start = install.query(turns)[0][0], time.perf_counter()
            for message in messages:
                telegram.push(message=message)
            wait_for(lambda name=name: install.daily.count(f"\n{name} ") == BURST, 300)
            seconds = time.perf_counter() - start
        print(
            f"  in the daily note in {seconds:.2f} s; {install.query(turns)[0][0] - before} turns"
        )


def day(install):
    """Each entry is written before the next is sent."""
    unwritten = "SELECT 1 FROM entries WHERE written < revision"
    for first, last in ((0, 100), (100, DAY - 100), (DAY - 100, DAY)):
        with cost(install, f"entries {first + 1} to {last} of a day"):
            for number in range(first, last):
                install.telegram.say(f"Entry {number}. " + "Something happened today. " * 12)
                wait_for(lambda: not (install.telegram.pending or install.query(unwritten)))


PARTS = {part.__name__: part for part in (rest, acknowledgements, files, words, bursts, day)}


def main(*parts):
    for part in parts or PARTS:
        with tempfile.TemporaryDirectory() as folder, Install(Path(folder)) as install:
            install.start().say("Warm up")
            PARTS[part](install)


if __name__ == "__main__":
    main(*sys.argv[1:])
