"""Seven everyday questions, each with its SQL and its true answer, on a generated vault.

The answers come from what was written, and owe nothing to the index.
"""

import random
import re
from datetime import timedelta
from decimal import Decimal
from pathlib import Path

from tests.bench import vaults

SQL = {
    "overdue": "SELECT text, due FROM tasks WHERE status = 'open' AND due < date('now')"
    " ORDER BY due, text",
    "projects by deadline": "SELECT name, value FROM notes JOIN properties USING (path)"
    " WHERE type = 'project' AND status = 'active' AND key = 'deadline' ORDER BY value, name",
    "sum of open deals": "SELECT sum(value) FROM notes JOIN properties USING (path)"
    " WHERE type = 'crm' AND status NOT IN ('won', 'lost') AND key = 'amount'",
    "quiet clients": "SELECT name FROM notes n JOIN tags USING (path) WHERE tag = 'client'"
    " AND NOT EXISTS (SELECT 1 FROM links JOIN notes d ON d.path = source WHERE target = n.path"
    " AND d.type IN ('daily', 'meeting') AND d.day > date('now', '-90 days')) ORDER BY name",
    "birthdays next month": "SELECT name FROM notes JOIN properties USING (path)"
    " WHERE key = 'birthday' AND strftime('%m', value) ="
    " strftime('%m', 'now', 'start of month', '+1 month') ORDER BY name",
    "last meeting": "SELECT path, day FROM notes JOIN links ON source = path WHERE type = 'meeting'"
    " AND target = (SELECT path FROM notes WHERE name = 'дана рейес') ORDER BY day DESC LIMIT 1",
    "entries with a word": "SELECT day, time FROM entries WHERE matches(text, 'groceries')"
    " AND day >= date('now', 'start of month', '-1 month') AND day < date('now', 'start of month')"
    " ORDER BY day, time",
}
DANA = "Дана Рейес"
# None of these is a task.
DECOYS = "\n```\n- [ ] Code 📅 2001-01-01\n```\n\n%%\n- [ ] Comment 📅 2001-01-01\n%%\n"
TEMPLATE = "---\ntype: crm\nstatus: lead\namount: 1000\n---\n- [ ] Sample 📅 2001-01-01\n"


def generate(folder, notes, today):
    """Write about `notes` notes. Returns the cards, and the rows that answer each question."""
    vault = _Vault(Path(folder), today)
    meetings = notes // 20
    cards = vaults.generate(folder, notes - meetings, duplicates=notes // 500, today=today)
    for path in cards:
        vault.fill_in(path)
    vault.meet(meetings, [Path(path).stem for path in cards if "/contacts/" in path])
    vault.shop()
    vault.plan(notes // 2, cards)
    vault.add("Templates/Deal.md", TEMPLATE)
    return cards, vault.answers()


class _Vault:
    def __init__(self, root, today):
        self.root, self.today, self.random = root, today, random.Random(1)
        self.rows = {question: [] for question in SQL}
        self.open_deals, self.clients, self.met = Decimal(0), set(), set()

    def add(self, path, text):
        (self.root / path).parent.mkdir(exist_ok=True)
        with (self.root / path).open("a", encoding="utf-8") as note:
            note.write(text)

    def day(self, first, last):
        return self.today + timedelta(self.random.randint(first, last))

    def fill_in(self, path):
        text, name = (self.root / path).read_text("utf-8"), Path(path).stem
        fill = {"projects": self.project, "crm": self.deal, "contacts": self.contact}
        if fill := fill.get(Path(path).parent.name):
            text = text.replace("status: active", fill(name), 1)
        if "/contacts/" in path and self.random.random() < 0.15:
            text = text.replace("tags: [", "tags: [Client, ", 1)
            self.clients.add(name)
        if self.random.random() < 0.3:
            text += f"\n{self.task(f'Ask {name}')}\n{self.task(f'Thank {name}')}\n{DECOYS}"
        (self.root / path).write_text(text, "utf-8")

    def task(self, text):
        mark, due = self.random.choice(" x-xxxxx"), self.day(-10, 30)
        if mark == " " and due < self.today:
            self.rows["overdue"].append([text, str(due)])
        return f"- [{mark}] {text} " + self.random.choice([f"📅 {due}", f"[due:: {due}]"])

    def project(self, name):
        status = self.random.choice(["active", "Active", "paused", *["done"] * 7])
        deadline = self.day(-30, 300)
        if status.lower() == "active":
            self.rows["projects by deadline"].append([name, str(deadline)])
        return f"status: {status}\ndeadline: {deadline}"

    def deal(self, name):
        status = self.random.choice(["lead", "proposal", "Won", "lost"])
        amount = Decimal(self.random.randint(100, 5_000_000)) / 100
        self.open_deals += amount if status in ("lead", "proposal") else 0
        return f"status: {status}\namount: {amount}\ncurrency: EUR"

    def contact(self, name):
        born = self.day(-25_000, -7000)
        if born.month == self.today.month % 12 + 1:
            self.rows["birthdays next month"].append([name])
        return "birthday: " + self.random.choice([str(born), f"--{born:%m-%d}"])

    def meet(self, count, people):
        self.add(f"business/contacts/{DANA}.md", "---\ntype: contact\n---\n")
        with_dana = []
        for number, back in enumerate(self.random.sample(range(1, 3 * count + 300), count)):
            day, path = self.today - timedelta(back), f"meetings/Meeting {number}.md"
            person = self.random.choice(people) if number % 5 else DANA
            self.add(path, f'---\ntype: meeting\ndate: {day}\npeople:\n  - "[[{person}]]"\n---\n')
            with_dana += [[path, str(day)]] if person == DANA else []
            self.met |= {person} if back < 90 else set()
        self.rows["last meeting"] = [max(with_dana, key=lambda row: row[1])]

    def shop(self):
        last_month = (self.today.replace(day=1) - timedelta(1)).month
        for back in range(1, 90):
            day = self.today - timedelta(back)
            word = self.random.choice(["Groceries", "grocery", "(groceries)", "grocer's", "rent"])
            self.add(f"daily/{day}.md", f"\n## 23:30 [text]\nPaid for {word}.\n")
            if day.month == last_month and re.search("(?i)grocer[iy]", word):
                self.rows["entries with a word"].append([str(day), "23:30"])
            self.met.update(
                re.findall(r"\[\[(.*?)\]\]", (self.root / f"daily/{day}.md").read_text())
            )

    def plan(self, count, cards):
        """Add open tasks with no due date. Half were scheduled for a day that has passed."""
        words = vaults.Writer(seed=2).words
        for card in self.random.choices(cards, k=count):
            self.add(card, f"- [ ] {words(6)} ⏳ {self.day(-365, 365)}\n")

    def answers(self):
        self.rows["quiet clients"] = [[name] for name in self.clients - self.met]
        self.rows["sum of open deals"] = [[float(self.open_deals)]]
        for question, rows in self.rows.items():
            by_day = question in ("overdue", "projects by deadline")
            rows.sort(key=lambda row: row[::-1] if by_day else row)
        return self.rows
