"""Search quality and the speed of the memory commands, through the `brain` command.

    python -m tests.bench.memory speed [NOTES | FOLDER]   a generated vault, or a copy of yours
    python -m tests.bench.memory turn [NOTES]             the notes attached to a turn
    python -m tests.bench.memory locomo FOLDER            vaults and their questions.jsonl
    python -m tests.bench.memory links FOLDER...          does a link's text find its note?
    python -m tests.bench.memory across FOLDER OTHER...   does a translation find the original?

EMBEDDINGS is passed on. Times are wall-clock, with CPU time in brackets.
"""

import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path
from statistics import mean, median, quantiles

from brain.vault.markdown.frontmatter import readable_properties
from brain.vault.names import name_of
from brain.vault.resolver import Resolver
from tests.bench import vaults
from tests.install import BRAIN

WIKILINK = re.compile(r"(!?)\[\[([^\]|#\\]*)[^\]|]*(?:\|([^\]]*))?\]\]")


class Bench:
    def __init__(self, scratch, vault):
        self.scratch, self.vault = scratch, vault
        passed = ("PATH", "EMBEDDINGS", "XDG_STATE_HOME", "HF_", "SSL_", "REQUESTS_")
        self.env = {name: value for name, value in os.environ.items() if name.startswith(passed)}
        self.env |= {"HOME": str(scratch), "VAULT_PATH": str(vault), "TZ": "UTC"}

    def start(self, *arguments, **options):
        return subprocess.Popen([BRAIN, *arguments], env=self.env, cwd=self.scratch, **options)

    def timed(self, label, *arguments, runs=1):
        figures = []
        for _ in range(runs):
            start = time.perf_counter()
            _, status, usage = os.wait4(self.start(*arguments, stdout=subprocess.DEVNULL).pid, 0)
            assert status == 0, arguments
            cpu = usage.ru_utime + usage.ru_stime
            figures.append((time.perf_counter() - start, cpu, usage.ru_maxrss / 1024))
        wall, cpu, memory = map(median, zip(*figures, strict=True))
        print(f"{label:28} {wall:7.2f} s ({cpu:.2f}) {memory:5.0f} MB", flush=True)

    def ask(self, queries, limit):
        """The hits for each query, and the seconds that each took."""
        assert self.start("index", stdout=subprocess.DEVNULL).wait() == 0
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
        pipes["stderr"] = subprocess.DEVNULL  # It names each word that was corrected.
        answers, seconds = [], []
        with self.start("search", "--json", "--limit", str(limit), "-", **pipes) as process:
            for query in ["first", *queries]:
                start = time.perf_counter()
                print(" ".join(query.split()), file=process.stdin)
                line = process.stdout.readline()
                seconds.append(time.perf_counter() - start)
                answers.append(json.loads(line))
        return answers[1:], seconds[1:]


def notes_of(hits):
    return list(dict.fromkeys(hit["path"] for hit in hits))


def share(wanted, found):
    return len(set(wanted) & set(found)) / len(set(wanted))


def locomo(scratch, folder):
    lines = (Path(folder) / "questions.jsonl").read_text().splitlines()
    questions = [q for q in map(json.loads, lines) if q["category"] <= 4]
    scores = []
    for name in sorted({question["vault"] for question in questions}):
        asked = [question for question in questions if question["vault"] == name]
        answers, _ = Bench(scratch, Path(folder, name).resolve()).ask(
            [question["question"] for question in asked], 100
        )
        for question, hits in zip(asked, answers, strict=True):
            entries = [(entry["note"], entry["heading"]) for entry in question["entries"]]
            by_note = [share(question["notes"], notes_of(hits)[:k]) for k in (1, 5)]
            scores.append(
                (*by_note, share(entries, [(h["path"], h["heading"]) for h in hits[:10]]))
            )
    figures = " / ".join(f"{mean(column):.3f}" for column in zip(*scores, strict=True))
    print(f"note R@1 / R@5 / entry R@10 over {len(scores)} questions: {figures}")


def links(scratch, *folders):
    """Links are taken out of the notes first, so that no query finds itself."""
    for number, folder in enumerate(folders):
        copy = shutil.copytree(folder, scratch / f"vault-{number}")
        files = {file.relative_to(copy).as_posix(): file for file in copy.rglob("*.md")}
        resolver, pairs = Resolver(files), set()
        for path, file in files.items():
            text = file.read_text()
            for embed, target, label in WIKILINK.findall(text):
                found = not embed and label and resolver.resolve(target.strip(), path)
                if found and found != path and label.lower() != name_of(found).lower():
                    pairs.add((label, found))
            file.write_text(WIKILINK.sub("", text))
        labels, targets = zip(*sorted(pairs), strict=True)
        chance, scores = random.Random(0), []
        for queries in (labels, [with_typo(label, chance) for label in labels]):
            answers, _ = Bench(scratch, copy).ask(queries, 50)
            found = [t in notes_of(hits)[:5] for t, hits in zip(targets, answers, strict=True)]
            scores.append(f"{mean(found):.3f}")
        figures = ", with a typo ".join(scores)
        print(f"{Path(folder).name}: hit@5 over {len(found)} links: {figures}")


def with_typo(text, chance):
    """One letter is dropped, added, changed or swapped, in a word of four letters or more."""
    if not (words := list(re.finditer(r"[^\W\d_]{4,}", text))):
        return text
    word = chance.choice(words)
    at, letter = chance.randrange(word.start(), word.end() - 1), chance.choice(word[0].lower())
    head, first, second, tail = text[:at], text[at], text[at + 1], text[at + 2 :]
    slips = [second, letter + first + second, letter + second, second + first]
    return head + chance.choice([slip for slip in slips if slip != first + second]) + tail


def across(scratch, folder, *translations):
    """A translated note's description must find the original, which has the same permalink."""

    def described(vault):
        notes = ((file, readable_properties(file.read_text())) for file in vault.rglob("*.md"))
        return {
            note.get("permalink"): (file.relative_to(vault).as_posix(), note["description"])
            for file, note in notes
            if note.get("description")
        }

    bench = Bench(scratch, Path(folder).resolve())
    originals = described(bench.vault)
    for translation in map(Path, translations):
        notes = described(translation)
        shared = sorted(notes.keys() & originals.keys() - {None})
        answers, _ = bench.ask([notes[link][1] for link in shared], 50)
        found = [originals[k][0] in notes_of(h)[:5] for k, h in zip(shared, answers, strict=True)]
        print(f"{translation.name}: hit@5 over {len(found)} descriptions: {mean(found):.3f}")


def sample_queries(vault, count=200):
    """One to three words from a line of a random note; every sixth query is a dozen words."""
    chance, files, queries = random.Random(0), sorted(vault.rglob("*.md")), []
    while len(queries) < count:
        words = re.findall(r"[^\W\d_]{3,}", chance.choice(files).read_text(errors="replace"))
        size = 12 if len(queries) % 6 == 5 else chance.randint(1, 3)
        if len(words) > size:
            start = chance.randrange(len(words) - size)
            queries.append(" ".join(words[start : start + size]))
    return queries


def speed(scratch, source="10000"):
    bench = Bench(scratch, scratch / "vault")
    if source.isdigit():
        # In another process, since a child's peak memory starts from its parent's.
        code = f"generate({str(bench.vault)!r}, {source}, duplicates={min(int(source) // 10, 100)})"
        subprocess.check_call([sys.executable, "-c", f"from {vaults.__name__} import *; {code}"])
    else:
        shutil.copytree(source, bench.vault)
    bench.timed("index, cold", "index")
    bench.timed("index, unchanged", "index", runs=5)
    queries = sample_queries(bench.vault)
    bench.timed("search, whole command", "search", "--json", queries[0], runs=5)
    _, seconds = bench.ask(queries, 10)
    slow = quantiles(seconds, n=20)[-1]
    print(f"{'query, p50 / p95':28} {median(seconds) * 1000:7.1f} / {slow * 1000:.1f} ms")
    bench.timed("health", "health", "--json", runs=5)
    bench.timed("graph", "graph", "--output", "graph.html")
    bench.timed("tidy --apply", "tidy", "--apply")
    bench.timed("tidy --apply, again", "tidy", "--apply")


def turn(scratch, notes="10000"):
    """The time to build a turn's prompt, each after a new entry and an outside edit."""
    # Only here: what this process has loaded counts towards the peak memory of its children.
    from brain.agent.prompts.directory import directory
    from brain.agent.prompts.related_notes import attached
    from brain.agent.prompts.seen import Seen
    from brain.home import Home
    from brain.settings import Settings

    cards = vaults.generate(scratch / "vault", int(notes))
    home = Home.open(Settings.of({"VAULT_PATH": "vault", "RUNTIME_DIR": "state"}, scratch / ".env"))
    home.index.watch()
    home.index.refresh()
    writer, cards = vaults.Writer(), iter(cards)

    def measure(label, work, runs, sentences=1, adds_card=False):
        seconds, shown = [], []
        for card in islice(cards, runs):
            more = (writer.words(20).capitalize() for _ in range(sentences - 1))
            message = ". ".join([*more, f"{name_of(card)} {writer.words(20)}"])
            edits = {"daily/2027-01-01.md": message, card: "Edited."}
            for path, text in (edits | {f"{writer.name()}.md": ""} if adds_card else edits).items():
                with (home.vault.root / path).open("a") as note:
                    note.write(f"\n## 09:00 [text]\n{text}\n")
            start = time.perf_counter(), time.process_time()
            shown.append(card in (text := work(message)))
            seconds.append((time.perf_counter() - start[0], time.process_time() - start[1]))
            assert "catching up" not in text
        wall, cpu = (median(column) * 1000 for column in zip(*seconds, strict=True))
        found = f"; the named card was shown in {mean(shown):.0%}" if work is attach else ""
        print(f"{label}: {wall:.1f} ms ({cpu:.1f}){found}")

    def attach(message):
        return attached(home.index, message, seen=Seen(), jobs=home.job_text).text

    measure("a message of 22 words", attach, 100)
    measure("the same, after a new card", attach, 20, adds_card=True)
    measure("a message of 200 words", attach, 20, sentences=10)
    measure("the directory", lambda _: directory(home.index), 5)


if __name__ == "__main__":
    measure, *arguments = sys.argv[1:] or ["speed"]
    with tempfile.TemporaryDirectory() as scratch:
        measures = {run.__name__: run for run in (speed, turn, locomo, links, across)}
        measures[measure](Path(scratch), *arguments)
