"""Writes the benchmark's vault: a written core, in a drawn bulk of namesakes and everyday notes."""

import os
import random
import shutil
from collections import defaultdict
from datetime import datetime, time, timedelta
from itertools import product
from pathlib import Path

import yaml

from brain.schedule.job import JobRequest
from brain.schedule.jobs import Jobs
from brain.vault.open import STARTER
from tests.bench.filing.days import day_of, with_days

CORE, BULK = (
    yaml.safe_load(Path(__file__).with_name(f"{name}.yaml").read_text("utf-8"))
    for name in ("core", "bulk")
)
FOLDERS = {
    "contact": "business/contacts",
    "project": "projects",
    "crm": "business/crm",
    "note": "thoughts",
}
PATHS = {name: f"{folder}/{name}.md" for kind, folder in FOLDERS.items() for name in CORE[kind]}
PEOPLE = {"en": 130, "ru": 35, "tr": 25, "uz": 20}
DEALS, PROJECTS, DAYS = 60, 45, 270
LANGUAGES = ["en"] * 5 + ["ru", "ru", "tr", "uz"]


def set_reminders(home):
    clock = home.store.clock
    for text, at in CORE["reminders"].items():
        request = JobRequest(say=text, at=with_days(at, clock.today()))
        Jobs(home.store).add(request.job(home.vault, clock.zone, clock.now()), clock.now())


def write(root, today):
    """Write some 800 notes, as they stand on the morning of `today`. The draw is seeded."""
    shutil.copytree(STARTER, root, dirs_exist_ok=True)
    _Vault(root, today).write()


class _Vault:
    def __init__(self, root, today):
        self.root, self.today, self.rng = root, today, random.Random(1)
        self.firms = [" ".join(pair) for pair in product(BULK["firms"], BULK["trades"])]
        self.people, self.projects = list(CORE["contact"]), list(CORE["project"])
        self.entries = defaultdict(list)

    def write(self):
        for kind in FOLDERS:
            for name, card in CORE[kind].items():
                self.card(kind, name, *card)
        self.draw_people()
        self.draw_work("crm", DEALS, ["won", "won", "lost", "inactive", "prospect", "active"])
        self.draw_work("project", PROJECTS, ["done", "done", "done", "cancelled", "active"])
        self.draw_thoughts()
        self.draw_days()
        with (self.root / "goals/3-weekly.md").open("a") as weekly:
            weekly.writelines(f"- [ ] {task}\n" for task in CORE["weekly"])
        for kind, folder in FOLDERS.items():
            names = sorted(file.stem for file in (self.root / folder).iterdir())
            links = "".join(f"- [[{name}]]\n" for name in names)
            self.save(f"MOC/All {kind}.md", f"---\ntype: moc\ngenerated: true\n---\n{links}", 1)
            template = f"---\ntype: {kind}\ndescription:\n---\n## Tasks\n\n## Log\n"
            self.save(f"templates/New {kind}.md", template, 400)

    def save(self, path, text, age):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(with_days(text, self.today), "utf-8")
        at = datetime.combine(self.today - timedelta(age), time(12)).timestamp()
        os.utime(file, (at, at))

    def card(self, kind, name, description, age, body, more=None):
        properties = {"type": kind, "description": description, "tags": [kind], "status": "active"}
        head = yaml.safe_dump(properties | (more or {}), allow_unicode=True, sort_keys=False)
        self.save(f"{FOLDERS[kind]}/{name}.md", f"---\n{head}---\n{body}\n", age)

    def filled(self, language, kind, **given):
        """Draw one of a language's patterns, and fill it."""
        words, pick = BULK[language], self.rng.choice
        patterns = words[kind] if isinstance(words[kind], list) else [words[kind]]
        person = pick(self.people)
        drawn = {
            "topic": pick(words["topics"]),
            "role": pick(words["roles"]),
            "firm": pick(self.firms),
            "city": pick(BULK["cities"]),
            "person": pick([person, person.split()[0]]),
            "project": pick(self.projects),
        }
        return pick(patterns).format(**drawn | given)

    def age(self):
        """Draw a card's age. A fifth have been changed in the last month."""
        return self.rng.randint(1, 30) if self.rng.random() < 0.2 else self.rng.randint(31, 500)

    def log(self, language, age):
        ages = sorted({age, *(age + self.rng.randrange(90) for _ in range(self.rng.randrange(5)))})
        lines = (f"- [[{{-{days}}}]] {self.filled(language, 'lines')}" for days in ages[::-1])
        return "## Log\n" + "\n".join(lines)

    def draw_people(self):
        for language, count in PEOPLE.items():
            names = map(" ".join, product(BULK[language]["first"], BULK[language]["last"]))
            for name in self.rng.sample(list(names), count):
                age = self.age()
                self.card(
                    "contact", name, self.filled(language, "at"), age, self.log(language, age)
                )
                self.people.append(name)

    def draw_work(self, kind, count, statuses):
        works = BULK["works"][:3] if kind == "crm" else BULK["works"][3:]
        for firm, work in self.rng.sample(list(product(self.firms, works)), count):
            age, topic = self.age(), self.rng.choice(BULK["en"]["topics"][:13])
            status = self.rng.choice(statuses)
            box = " " if status in ("active", "prospect") else "x"
            tasks = self.rng.sample(["Send the offer", "Book the visit", "Write the report"], 2)
            body = f"Contact: [[{self.rng.choice(self.people[len(CORE['contact']) :])}]].\n\n"
            body += "## Tasks\n" + "".join(f"- [{box}] {task}\n" for task in tasks)
            body += f"\n{self.log('en', age)}"
            description = f"{work.capitalize()} on {topic} for {firm}"
            self.card(kind, f"{firm} {work}", description, age, body, {"status": status})

    def draw_thoughts(self):
        for language in PEOPLE:
            words = BULK[language]
            pairs = list(product(words["ideas"], words["topics"]))
            for idea, topic in self.rng.sample(pairs, len(pairs) * 2 // 3):
                first, *rest = (self.filled(language, "thoughts", topic=topic) for _ in range(4))
                self.card("note", idea.format(topic=topic), first, self.age(), "\n\n".join(rest))

    def draw_days(self):
        for age in range(1, DAYS + 1):
            languages = self.rng.choices(LANGUAGES, k=self.rng.randint(2, 7))
            self.entries[age] = [self.filled(language, "entries") for language in languages]
        for offset, texts in CORE["days"].items():
            self.entries[(self.today - day_of(offset, self.today)).days] += texts
        for age, texts in self.entries.items():
            self.rng.shuffle(texts)
            entries = (f"\n## {8 + n:02}:15 [text]\n{text}\n" for n, text in enumerate(texts))
            self.save(f"daily/{self.today - timedelta(age)}.md", "".join(entries), age)
