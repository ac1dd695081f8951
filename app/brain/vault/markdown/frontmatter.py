"""Reads a note's properties as Obsidian does, and changes them by splicing lines."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

import yaml

from brain.errors import Translatable
from brain.vault.errors import VaultError

MAX_CHARS = 64 * 2**10
MAX_DEPTH = 50
_BLOCK = re.compile(r"\A\ufeff?---[ \t]*\r?\n(.*?)^---[ \t]*(?:\r?\n|\Z)", re.DOTALL | re.MULTILINE)

# What Obsidian's YAML 1.2 takes for a number. PyYAML's 1.1 would leave `08540` and `12e45` bare.
_NUMBER = re.compile(r"(0o[0-7]+|0x[\da-fA-F]+|[-+]?(\.\d+|\d+(\.\d*)?)([eE][-+]?\d+)?)\Z", re.A)


class InvalidFrontmatter(VaultError):
    pass


class _Loader(yaml.CSafeLoader):
    """Reads only plain scalars: `no`, `12:30`, `010` and dates stay the text that they are."""

    yaml_implicit_resolvers: dict[Any, Any] = {}  # noqa: RUF012
    yaml_constructors = {  # noqa: RUF012
        tag: construct
        for tag, construct in yaml.CSafeLoader.yaml_constructors.items()
        if tag is None or tag.endswith((":str", ":seq", ":map"))
    }


class _Dumper(yaml.SafeDumper):
    """Writes as Obsidian does: indented lists, double quotes and bare dates."""

    yaml_implicit_resolvers = {  # noqa: RUF012
        first: [(tag, pattern) for tag, pattern in resolvers if not tag.endswith("timestamp")]
        for first, resolvers in yaml.SafeDumper.yaml_implicit_resolvers.items()
    }

    def ignore_aliases(self, data: Any) -> bool:
        return True

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)

    def choose_scalar_style(self) -> str:
        style: str = super().choose_scalar_style()
        return '"' if style == "'" else style


def _scalar(name: str, pattern: str, value_of: Callable[[str], object]) -> None:
    tag = f"tag:yaml.org,2002:{name}"
    _Loader.add_implicit_resolver(tag, re.compile(f"({pattern})$"), None)
    _Loader.yaml_constructors[tag] = lambda loader, node: value_of(loader.construct_scalar(node))


_Dumper.add_implicit_resolver("tag:yaml.org,2002:float", _NUMBER, None)
_scalar("null", "~|null|Null|NULL|", lambda _: None)
_scalar("bool", "true|True|TRUE|false|False|FALSE", lambda text: text.lower() == "true")
_scalar("int", "-?(0|[1-9][0-9]{0,30})", int)
_scalar("float", r"-?[0-9]+\.[0-9]+(e[-+][0-9]+)?", float)


def split(note: str) -> tuple[str, str]:
    """Return the YAML between the two `---` lines, and the body after them."""
    block = _BLOCK.match(note)
    return (block[1], note[block.end() :]) if block else ("", note.removeprefix("\ufeff"))


def properties(note: str) -> dict[str, Any]:
    source = split(note)[0]
    if len(source) > MAX_CHARS:
        raise _too_large()
    try:
        # Each level takes one of these marks, and each alias a star.
        if sum(map(source.count, "[{-?:")) > MAX_DEPTH or ("*" in source and "&" in source):
            _check_shape(source)
        loaded = yaml.load(source, _Loader) if source else None
    except (yaml.YAMLError, ValueError) as error:
        reason = " ".join(str(error).split())
        raise InvalidFrontmatter(
            Translatable(
                "The properties are not valid YAML ({reason}). Quote values that hold a colon "
                "or link.",
                reason=reason,
            )
        ) from None
    if not isinstance(loaded, dict | None):
        raise InvalidFrontmatter(
            Translatable("The properties are not a list of `name: value` lines.")
        )
    return {str(name): value for name, value in (loaded or {}).items()}


def _check_shape(source: str) -> None:
    """Refuse YAML that is too deep or large. libyaml recurses in C, and aliases can multiply."""
    size, anchored = 0, dict[str | None, int]()
    opened: list[tuple[str | None, int]] = []
    for event in yaml.parse(source, _Loader):
        if isinstance(event, yaml.ScalarEvent):
            anchored[event.anchor] = len(event.value) or 1
            size += anchored[event.anchor]
        elif isinstance(event, yaml.AliasEvent):
            size += anchored.get(event.anchor, 0)
        elif isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, size))
            anchored[event.anchor] = 2 * MAX_CHARS  # Until it ends, an alias to it is inside it.
            size += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = opened.pop()
            anchored[anchor] = size - before
        if size > 2 * MAX_CHARS or len(opened) > MAX_DEPTH:
            raise _too_large()


def _too_large() -> InvalidFrontmatter:
    return InvalidFrontmatter(
        Translatable(
            "The properties are over the limit of {size} KB, or of {depth} levels.",
            size=MAX_CHARS >> 10,
            depth=MAX_DEPTH,
        )
    )


def readable_properties(note: str) -> dict[str, Any]:
    """Return the properties, or none if they are invalid."""
    try:
        return properties(note)
    except InvalidFrontmatter:
        return {}


def newline_of(note: str) -> str:
    return "\r\n" if note.endswith("\r", 0, max(note.find("\n"), 0)) else "\n"


def with_properties(note: str, changes: Mapping[str, Any]) -> str:
    """Set properties, or remove those given as None. Every other byte stays as it is."""
    present = properties(note)
    changes = {
        name: value
        for name, value in changes.items()
        if (name in present if value is None else not _is_written_as(present.get(name), value))
    }
    if not changes:
        return note
    changed = _splice(note, changes)
    if len(split(changed)[0]) > MAX_CHARS:
        raise _too_large()
    wanted = {n: v for n, v in (present | changes).items() if v is not None or n not in changes}
    with suppress(InvalidFrontmatter):
        if properties(changed) == wanted:
            return changed
    names = ", ".join(changes)
    raise InvalidFrontmatter(
        Translatable("Cannot set {names} without disturbing other properties.", names=names)
    )


def _is_written_as(present: object, wanted: object) -> bool:
    """Return whether Obsidian surely reads the present value as the wanted one."""
    if isinstance(present, list) and isinstance(wanted, list):
        return len(present) == len(wanted) and all(map(_is_written_as, present, wanted))
    # We read `08540` as text even without its quotes. And to Python, `true` equals 1.
    may_lack_quotes = isinstance(wanted, str) and _NUMBER.match(wanted)
    same_type = isinstance(present, bool) == isinstance(wanted, bool)
    return present == wanted and same_type and not may_lack_quotes


def _splice(note: str, changes: Mapping[str, Any]) -> str:
    newline = newline_of(note)
    if not (block := _BLOCK.match(note)):
        start = int(note.startswith("\ufeff"))
        return _splice(f"{note[:start]}---{newline}---{newline}{note[start:]}", changes)
    source, spans = block[1], _spans(block[1])
    places = {name: spans.get(name, (len(source), len(source), "")) for name in changes}
    pieces, done = [], 0
    for name in sorted(places, key=places.__getitem__):
        start, end, comment = places[name]
        lines = "" if changes[name] is None else as_yaml({name: changes[name]})
        lines = lines.replace("\n", f"{comment}\n", 1)
        pieces += [source[done:start], lines.replace("\n", newline)]
        done = end
    return "".join([note[: block.start(1)], *pieces, source[done:], note[block.end(1) :]])


def as_yaml(values: Mapping[str, Any]) -> str:
    """Return these properties as lines of YAML."""
    return yaml.dump(values, Dumper=_Dumper, allow_unicode=True, width=2**20, sort_keys=False)


def _spans(source: str) -> dict[str, tuple[int, int, str]]:
    """Return where the lines of each property start and end, and the comment after its value."""
    mapping, spans = yaml.compose(source, _Loader), {}
    for key, value in mapping.value if isinstance(mapping, yaml.MappingNode) else []:
        # A block collection ends where the next key begins, comments included.
        while isinstance(value, yaml.CollectionNode) and not value.flow_style:
            last = value.value[-1]
            value = last[1] if isinstance(last, tuple) else last
        end = source.index("\n", max(value.end_mark.index, key.end_mark.index, 1) - 1) + 1
        start = source.rfind("\n", 0, key.start_mark.index) + 1
        rest = source[value.end_mark.index : end].rstrip()
        spans[key.value] = start, end, rest if re.fullmatch(r"[ \t]+#.*", rest) else ""
    return spans
