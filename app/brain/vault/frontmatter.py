"""A note's properties: read as Obsidian reads them, and changed by splicing lines."""

import re
from collections.abc import Mapping
from typing import Any

import yaml

from brain.vault.layout import VaultError

LIMIT = 64 * 2**10
_BLOCK = re.compile(r"\A\ufeff?---[ \t]*\r?\n(.*?)^---[ \t]*(?:\r?\n|\Z)", re.DOTALL | re.MULTILINE)


class InvalidFrontmatter(VaultError):
    pass


class _Loader(yaml.CSafeLoader):
    """YAML 1.2 scalars: `no`, `12:30`, `010` and dates stay the text that they are."""

    yaml_implicit_resolvers: dict[Any, Any] = {}  # noqa: RUF012


class _Dumper(yaml.SafeDumper):
    """Writes as Obsidian does: indented lists, double quotes and bare dates."""

    yaml_implicit_resolvers = {  # noqa: RUF012
        first: [(tag, pattern) for tag, pattern in resolvers if not tag.endswith("timestamp")]
        for first, resolvers in yaml.SafeDumper.yaml_implicit_resolvers.items()
    }

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)

    def choose_scalar_style(self) -> str:
        style: str = super().choose_scalar_style()
        return '"' if style == "'" else style


for _tag, _pattern in {
    "null": "~|null|Null|NULL|",
    "bool": "true|True|TRUE|false|False|FALSE",
    "int": "-?(0|[1-9][0-9]{0,30})",
    "float": r"-?[0-9]+\.[0-9]+(e[-+][0-9]+)?",
}.items():
    _Loader.add_implicit_resolver(f"tag:yaml.org,2002:{_tag}", re.compile(f"({_pattern})$"), None)


def split(note: str) -> tuple[str, str]:
    """The YAML between the two `---` lines, and the body after them."""
    block = _BLOCK.match(note)
    return (block[1], note[block.end() :]) if block else ("", note.removeprefix("\ufeff"))


def properties(note: str) -> dict[str, Any]:
    source = split(note)[0]
    # libyaml recurses in C, so deep nesting would end the process rather than raise.
    if len(source) > LIMIT or re.search(r"(?:[\[{]\s*|[-?] +){100}", source):
        raise InvalidFrontmatter(f"The properties are over {LIMIT >> 10} KB or nested too deeply.")
    try:
        loaded = yaml.load(source, _Loader) if source else None
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        reason = " ".join(str(error).split())
        raise InvalidFrontmatter(
            f"The properties are not valid YAML ({reason}). Quote values that hold a colon or link."
        ) from None
    if not isinstance(loaded, dict | None):
        raise InvalidFrontmatter("The properties are not a list of `name: value` lines.")
    return {str(name): value for name, value in (loaded or {}).items()}


def readable_properties(note: str) -> dict[str, Any]:
    """For readers, to whom a note with broken properties is a note with none."""
    try:
        return properties(note)
    except InvalidFrontmatter:
        return {}


def newline_of(note: str) -> str:
    return "\r\n" if note.partition("\n")[0].endswith("\r") else "\n"


def with_properties(note: str, changes: Mapping[str, Any]) -> str:
    """Set properties, or remove those given as None. Every other byte stays as it is."""
    for name, value in changes.items():
        present = properties(note)
        if (name not in present) if value is None else (present.get(name) == value):
            continue
        wanted = {n: v for n, v in (present | {name: value}).items() if n != name or v is not None}
        note = _splice(note, name, value)
        if readable_properties(note) != wanted:
            raise InvalidFrontmatter(f"Cannot set {name} without disturbing other properties.")
    return note


def _splice(note: str, name: str, value: Any) -> str:
    newline = newline_of(note)
    line = ""
    if value is not None:
        line = yaml.dump(
            {name: value}, Dumper=_Dumper, allow_unicode=True, width=2**20, line_break=newline
        )
    block = _BLOCK.match(note)
    if not block:
        start = int(note.startswith("\ufeff"))
        return f"{note[:start]}---{newline}{line}---{newline}{note[start:]}"
    start, end = (block.start(1) + offset for offset in _span(block[1], name))
    return note[:start] + line + note[end:]


def _span(source: str, name: str) -> tuple[int, int]:
    """The whole lines that hold a property, or the empty span at the end where it would go."""
    mapping = yaml.compose(source, _Loader)
    for key, value in reversed(mapping.value if mapping else []):
        if key.value == name:
            # A block collection ends where the next key begins, comments included.
            while isinstance(value, yaml.CollectionNode) and not value.flow_style:
                last = value.value[-1]
                value = last[1] if isinstance(last, tuple) else last
            end = source.index("\n", max(value.end_mark.index, key.end_mark.index) - 1) + 1
            return source.rfind("\n", 0, key.start_mark.index) + 1, end
    return len(source), len(source)
