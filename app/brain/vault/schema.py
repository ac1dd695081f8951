"""`schema.json`: the types of card, and what each must have."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from brain.vault.layout import SCHEMA, Vault, VaultError

BUILT_IN = Path(__file__).with_name("starter") / SCHEMA


class CardType(BaseModel):
    description: str = ""
    folder: str = ""
    required: list[str] = []
    status: list[str] = []


class Schema(BaseModel):
    types: dict[str, CardType] = {}

    @classmethod
    def of(cls, vault: Vault) -> "Schema":
        """The vault's own schema, or the built-in one if it has none."""
        try:
            return cls.model_validate_json(vault.peek(SCHEMA) or BUILT_IN.read_text())
        except ValidationError as error:
            first = error.errors()[0]
            place = ".".join(map(str, first["loc"]))
            raise VaultError(f"{SCHEMA} is not valid: {place} {first['msg']}.") from None

    def problems(self, properties: Mapping[str, Any]) -> list[str]:
        """What is wrong with a card. A note of no known type has nothing wrong with it."""
        card = self.types.get(str(properties.get("type")))
        if card is None:
            return []
        found = [f"`{name}` is missing" for name in card.required if not properties.get(name)]
        status = properties.get("status")
        if status and card.status and status not in card.status:
            found.append(f"`status` must be one of {', '.join(card.status)}")
        return found
