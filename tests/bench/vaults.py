"""Makes a vault of any size that is shaped like a real one, the same for the same seed.

python -m tests.bench.vaults FOLDER NOTES
"""

import random
import sys
from datetime import date, timedelta
from itertools import accumulate
from pathlib import Path

FOLDERS = {
    "contact": "business/contacts",
    "crm": "business/crm",
    "project": "projects",
    "note": "thoughts",
}
COMMON = "the and to of a in for with on that is we it about from meeting plan call budget idea"
SYLLABLES = [c + v + end for c in "bdfgklmnprstvz" for v in "aeiou" for end in ("", "", "n", "r")]
CYRILLIC = str.maketrans("bdfgklmnprstvzaeiou", "бдфгклмнпрствзаеиоу")


class Writer:
    """Made-up words, as unevenly common as real ones, one in ten of them in Cyrillic."""

    def __init__(self, seed=0):
        self.random = random.Random(seed)
        made = dict.fromkeys(self._word() for _ in range(60_000))
        rare = [w.translate(CYRILLIC) if i % 10 == 9 else w for i, w in enumerate(made)]
        self.vocabulary = COMMON.split() + rare
        self._weights = list(accumulate(1 / (rank + 2) for rank in range(len(self.vocabulary))))

    def _word(self):
        return "".join(self.random.choices(SYLLABLES, k=self.random.randint(2, 4)))

    def words(self, count):
        return " ".join(self.random.choices(self.vocabulary, cum_weights=self._weights, k=count))

    def name(self):
        return f"{self._word().title()} {self._word().title()}"

    def sentence(self, names):
        link = ""
        if self.random.random() < 0.35:
            # A few notes get most of the links, and one link in fifty leads nowhere.
            target = names[int(len(names) * self.random.random() ** 2.5)]
            link = f" [[{self.name() if self.random.random() < 0.02 else target}]]"
        return f"{self.words(self.random.randint(6, 18)).capitalize()}{link}."

    def paragraph(self, names):
        return " ".join(self.sentence(names) for _ in range(self.random.randint(1, 4)))

    def card(self, kind, day, names):
        tags = ", ".join(self.random.sample(self.vocabulary[20:120], 3))
        parts = [
            f"---\ntype: {kind}\ndescription: {self.words(9)}\ntags: [{tags}]\nstatus: active\n"
            f"created: {day}\n---\n{self.paragraph(names)} {self.words(20)}."
        ]
        for _ in range(min(int(self.random.expovariate(0.4)), 30)):
            parts.append(f"## {self.words(2).capitalize()}\n{self.paragraph(names)}")
        if self.random.random() < 0.1:
            parts.append(f"```\n{self.words(12)} [[not a link]]\n```")
        return "\n\n".join(parts) + "\n"

    def day(self, names):
        minutes = sorted(self.random.sample(range(420, 1380), self.random.randint(1, 12)))
        return "".join(
            f"\n## {minute // 60:02}:{minute % 60:02} [text]\n{self.paragraph(names)}\n"
            for minute in minutes
        )


def generate(folder, notes, *, seed=0, duplicates=0, today=date(2027, 1, 1)):
    """Write `notes` notes, a tenth of them daily, and `duplicates` copies. Returns card paths."""
    writer, days = Writer(seed), min(notes // 10, 7300)
    names = {}
    while len(names) < notes - days:
        names[writer.name()] = None
    names, files = list(names), {}
    for name in names:
        kind = writer.random.choices(list(FOLDERS), [2, 1, 1, 6])[0]
        day = today - timedelta(writer.random.randint(0, max(days, 400)))
        files[f"{FOLDERS[kind]}/{name}.md"] = writer.card(kind, day, names)
    cards = list(files)
    for back in range(1, days + 1):
        files[f"daily/{today - timedelta(back)}.md"] = writer.day(names)
    for path in writer.random.sample(cards, duplicates):
        copy = f"{Path(path).stem} copy"
        files[f"{Path(path).parent}/{copy}.md"] = files[path]
        files[f"daily/{today - timedelta(writer.random.randint(1, days))}.md"] += f"[[{copy}]]\n"
    for path, text in files.items():
        (Path(folder) / path).parent.mkdir(parents=True, exist_ok=True)
        (Path(folder) / path).write_text(text, "utf-8")
    return cards


if __name__ == "__main__":
    generate(sys.argv[1], int(sys.argv[2]))
