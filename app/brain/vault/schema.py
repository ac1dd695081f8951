"""Reads `schema.json`: the types of card, what each must have, and how fast each fades."""

import json
import os
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, PositiveFloat, ValidationError, model_validator

from brain.errors import Translatable
from brain.vault.errors import VaultError
from brain.vault.layout import SCHEMA, Vault

BUILT_IN = Path(__file__).with_name("starter") / SCHEMA
DAILY = "daily"
REVIEW_TYPE = "weekly-review"
# For a schema that does not say. People are remembered for longer than days are.
HALF_LIFE_DAYS = {"contact": 100.0, "crm": 60.0, "project": 40.0, DAILY: 25.0}


class CardType(BaseModel):
    description: str = ""
    folder: str = ""
    required: list[str] = []
    status: list[str] = []
    properties: dict[str, str | list[str]] = {}  # The values that mark such a card.
    template: str = ""
    fields: list[str] = []  # Other properties that such cards often have.
    naming: str = ""  # Such as `YYYY-MM-DD Name`.


def _without_foreign_keys(card: Any) -> Any:
    """Drop what another program keeps under the names of our optional keys."""
    try:
        return CardType.model_validate(card)
    except ValidationError as error:
        foreign = {"properties", "template", "fields", "naming"}
        foreign &= {fault["loc"][0] for fault in error.errors() if fault["loc"]}
        return (
            {key: value for key, value in card.items() if key not in foreign} if foreign else card
        )


class Schema(BaseModel, frozen=True):
    types: dict[str, Annotated[CardType, BeforeValidator(_without_foreign_keys)]] = {}
    ways: dict[str, CardType] = {}  # Corrections to what was learnt from the vault.
    type_aliases: dict[str, str] = {}
    half_life_days: dict[str, PositiveFloat] = {}

    @classmethod
    def of(cls, vault: Vault) -> "Schema":
        """Return the vault's own schema, or the built-in types without their rules."""
        try:
            exists = os.path.lexists(f"{vault.root}/{SCHEMA}")
            return _parsed((exists and vault.read_bytes(SCHEMA)) or b"")
        except ValidationError as error:
            first = error.errors()[0]
            fault = f"{'.'.join(map(str, first['loc']))} {first['msg']}".strip()
        except json.JSONDecodeError as error:
            fault = Translatable("line {line}: {reason}", line=error.lineno, reason=error.msg)
        except (UnicodeError, RecursionError):
            fault = Translatable("it is not JSON in UTF-8")
        raise VaultError(Translatable("{path} is not valid: {reason}.", path=SCHEMA, reason=fault))

    @classmethod
    def readable(cls, vault: Vault) -> "Schema":
        """Return the schema, or an empty one if it is invalid. Health reports that."""
        try:
            return cls.of(vault)
        except VaultError:
            return cls()

    @model_validator(mode="before")
    @classmethod
    def _either_format(cls, data: Any) -> Any:
        data = _without_comments(data)
        if not isinstance(data, dict) or "node_types" not in data:
            return data
        try:
            return _from_autograph(data) | data
        except (AttributeError, TypeError):
            raise ValueError("node_types, path_type_hints or decay has the wrong shape") from None

    @property
    def has_rules(self) -> bool:
        return any(card.required or card.status for card in self.types.values())

    @property
    def is_owners(self) -> bool:
        """Whether the owner has set out types or folders, so that there is nothing to learn."""
        schemas = (self, built_in())
        own, usual = ({name: card.folder for name, card in s.types.items()} for s in schemas)
        return own != usual

    def type_of(self, written: object) -> str:
        name = str(written or "").strip("[] ")
        name = name if name in self.types else name.lower()
        return self.type_aliases.get(name, name)

    def half_life(self, card_type: str) -> float:
        days = HALF_LIFE_DAYS | self.half_life_days
        return days.get(self.type_of(card_type)) or days.get("default", 35.0)

    def problems(self, properties: Mapping[str, Any]) -> list[str]:
        """List what is wrong with a card. A note of no known type has nothing wrong with it."""
        card = self.types.get(self.type_of(properties.get("type")))
        if card is None:
            return []
        found = [f"`{n}` is missing" for n in card.required if properties.get(n) in (None, "", [])]
        status = properties.get("status")
        values = status if isinstance(status, list) else [status]
        if status and card.status and any(value not in card.status for value in values):
            found.append(f"`status` must be one of {', '.join(card.status)}")
        return found


def outline(properties: Mapping[str, Any]) -> dict[str, Any]:
    """Return as little of a card's filled properties as `Schema.problems` needs."""
    return {key: properties[key] if key in ("type", "status") else 1 for key in sorted(properties)}


@lru_cache(maxsize=2)
def _parsed(source: bytes) -> Schema:
    # Given bytes, `json` takes a BOM and UTF-16 in its stride.
    schema = Schema.model_validate(json.loads(source)) if source.strip() else None
    if schema and (schema.types or not schema.ways):
        return schema
    no_rules: dict[str, list[str]] = {"required": [], "status": []}
    types = {name: card.model_copy(update=no_rules) for name, card in built_in().types.items()}
    return (schema or built_in()).model_copy(update={"types": types})


@cache
def built_in() -> Schema:
    return Schema.model_validate_json(BUILT_IN.read_bytes())


def _without_comments(data: Any) -> Any:
    if not isinstance(data, dict):
        return data
    return {k: _without_comments(v) for k, v in data.items() if not k.startswith("_comment")}


def _from_autograph(data: dict[str, Any]) -> dict[str, Any]:
    """Convert agent-second-brain's format. Its linear decay halves in `0.5 / rate` days."""
    folders = {kind: folder for folder, kind in reversed(data.get("path_type_hints", {}).items())}
    decay = data.get("decay", {})
    rates = {"default": decay.get("rate")} | decay.get("domain_rates", {})
    return {
        "types": {
            name: {"folder": folders.get(name, "").strip("/")} | card
            for name, card in data["node_types"].items()
        },
        "half_life_days": {name: 0.5 / rate for name, rate in rates.items() if rate},
    }
