"""The `grants` table: what the owner has pressed "Always" for."""

from brain.store.table import Record, Table


class Grant(Record, frozen=True):
    rule: str


class Grants(Table[Grant]):
    name, record = "grants", Grant

    def all(self) -> list[Grant]:
        return self._select("TRUE ORDER BY id")

    def covers(self, rule: str) -> bool:
        return self._count("rule = ?", rule) > 0

    def add(self, rule: str) -> None:
        self._store.run("INSERT OR IGNORE INTO grants (rule, at) VALUES (?, ?)", rule, self._now())

    def revoke(self, grant_id: int) -> bool:
        return self._delete("id = ?", grant_id) > 0
