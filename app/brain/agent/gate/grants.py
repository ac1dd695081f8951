"""The `grants` table: what each person has pressed "Always" for. It holds for nobody else."""

from brain.store.origin import SERVED
from brain.store.table import Record, Table


class Grant(Record, frozen=True):
    rule: str


class Grants(Table[Grant]):
    name, record = "grants", Grant

    def all(self) -> list[Grant]:
        return self._select("person = ? ORDER BY id", SERVED.get().key)

    def covers(self, rule: str) -> bool:
        return self._count("person = ? AND rule = ?", SERVED.get().key, rule) > 0

    def add(self, rule: str) -> None:
        sql = "INSERT OR IGNORE INTO grants (person, rule, at) VALUES (?, ?, ?)"
        self._store.run(sql, SERVED.get().key, rule, self._now())

    def revoke(self, grant_id: int) -> bool:
        return self._delete("person = ? AND id = ?", SERVED.get().key, grant_id) > 0
