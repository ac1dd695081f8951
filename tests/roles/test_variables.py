"""The roles' argument specs are the reference. Run this module to write them into the manual."""

import json
import re

import pytest
import yaml

from brain.settings import Settings
from tests.roles.guest import CHECKOUT

ROLES = sorted((CHECKOUT / "roles").iterdir())
MANUAL = CHECKOUT / "docs/install.md"


def options(role):
    specs = yaml.safe_load((role / "meta/argument_specs.yml").read_text())
    return specs["argument_specs"]["main"]["options"]


def manual():
    rows = ["| Variable | Default | Meaning |", "|---|---|---|"]
    for role in sorted(ROLES, key=lambda role: role.name != "brain"):
        for name, option in options(role).items():
            value = option.get("default")
            shown = f"`{value if isinstance(value, str) else json.dumps(value)}`"
            default = "" if value in ("", [], {}) else shown
            rows.append(f"| `{name}` | {default} | {option['description']} |")
    table = "\n".join(rows)
    pattern = r"(?s)(<!-- variables.*?-->\n).*(<!-- end -->)"
    return re.sub(pattern, lambda found: f"{found[1]}\n{table}\n\n{found[2]}", MANUAL.read_text())


@pytest.mark.parametrize("role", ROLES, ids=lambda role: role.name)
def test_the_specs_state_the_real_defaults(role):
    file = role / "defaults/main.yml"
    stated = {name: o["default"] for name, o in options(role).items() if "default" in o}
    assert stated == (yaml.safe_load(file.read_text()) if file.exists() else {})


def test_some_service_is_given_each_secret():
    fields = Settings.model_fields.items()
    secrets = [name.upper() for name, field in fields if "SecretStr" in str(field.annotation)]
    table = (CHECKOUT / "roles/units/vars/main.yml").read_text()
    assert "TELEGRAM_BOT_TOKEN" in secrets
    assert [name for name in secrets if name not in table] == []


def test_the_manual_lists_every_variable():
    assert MANUAL.read_text() == manual(), "Run: python -m tests.roles.test_variables"


if __name__ == "__main__":
    MANUAL.write_text(manual())
