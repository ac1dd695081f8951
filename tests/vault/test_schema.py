import json

import pytest

from brain.vault.errors import VaultError
from brain.vault.schema import Schema

OLD = {
    "_comment": "anywhere",
    "node_types": {"_comment": "x", "contact": {"required": ["role"], "status": ["active"]}},
    "type_aliases": {"person": "contact"},
    "path_type_hints": {"people/": "contact"},
    "decay": {"rate": 0.01, "domain_rates": {"_comment": "x", "contact": 0.0025}},
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_old_format_is_read(home, encoding):
    (home.vault.root / "schema.json").write_text(json.dumps(OLD), encoding)
    schema = Schema.of(home.vault)
    assert schema.types["contact"].folder == "people"
    assert [schema.half_life(kind) for kind in ("person", "daily", "idea")] == [200, 25, 50]
    assert schema.problems({"type": "Person", "status": "gone"}) == [
        "`role` is missing",
        "`status` must be one of active",
    ]


def test_a_note_outside_the_schema_is_fine(home):
    assert Schema.of(home.vault).problems({"type": ["recipe"], "status": {"a": 1}}) == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{\n"types": ,}', "line 2"),
        ('{"half_life_days": {"note": 0}}', "half_life_days.note"),
        ('{"node_types": []}', "node_types"),
        ("[]", "dictionary"),
    ],
)
def test_a_broken_schema_names_its_fault(home, text, cause):
    (home.vault.root / "schema.json").write_text(text)
    with pytest.raises(VaultError, match=cause):
        Schema.of(home.vault)
    assert Schema.readable(home.vault).half_life("contact") == 100
