"""The `facts` table: small values that outlive a restart, each under a typed key."""

import json
from copy import copy
from functools import cache
from typing import Any, Generic, Self, TypeVar, get_args

from pydantic import TypeAdapter

from brain.store.database import Store
from brain.store.origin import SERVED

T = TypeVar("T")


class Fact(Generic[T]):
    """A key, declared once with its type and default: `LANGUAGE = Fact[str]("language", "en")`.

    A name with `{}` in it stands for a family of keys, and `of` picks one. A `personal` one has
    a value for each person, and gives that of whoever is being served.
    """

    __orig_class__: Any  # Python puts `Fact[str]` here.

    def __init__(self, name: str, default: T, *, personal: bool = False) -> None:
        self._name, self._default, self._is_personal = name, default, personal

    def of(self, which: str) -> Self:
        member = copy(self)
        member._name = self._name.replace("{}", which)
        return member

    def get(self, store: Store) -> T:
        stored = store.value("SELECT value FROM facts WHERE name = ?", self._key)
        return copy(self._default) if stored is None else self._parse(stored)

    def set(self, store: Store, value: T) -> None:
        if value == self._default:
            self.clear(store)
        else:
            plain = _adapter(self.__orig_class__).dump_python(value)
            store.run("REPLACE INTO facts VALUES (?, ?)", self._key, json.dumps(plain))

    def clear(self, store: Store) -> None:
        store.run("DELETE FROM facts WHERE name = ?", self._key)

    def members(self, store: Store) -> dict[str, T]:
        """Return the stored keys of a family whose name ends in `{}`, by what `of` takes."""
        start = self._name.removesuffix("{}")
        rows = store.rows("SELECT name, value FROM facts WHERE name GLOB ?", f"{start}*")
        return {name.removeprefix(start): self._parse(value) for name, value in rows}

    @property
    def _key(self) -> str:
        return self._name + SERVED.get().key if self._is_personal else self._name

    def _parse(self, stored: str) -> T:
        value: T = _adapter(self.__orig_class__).validate_python(json.loads(stored))
        return value


@cache
def _adapter(fact_type: Any) -> TypeAdapter[Any]:
    return TypeAdapter(get_args(fact_type)[0])
