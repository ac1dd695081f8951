"""Loads and dumps the YAML of a note's properties, in the dialect that Obsidian uses."""

import re
from collections.abc import Callable, Mapping
from typing import Any

import yaml

from brain.errors import Translatable
from brain.vault.errors import InvalidFrontmatter

MAX_CHARS = 64 * 2**10
MAX_DEPTH = 50
# What Obsidian's YAML 1.2 takes for a number. PyYAML's 1.1 would leave `08540` and `12e45` bare.
_NUMBER = re.compile(r"(0o[0-7]+|0x[\da-fA-F]+|[-+]?(\.\d+|\d+(\.\d*)?)([eE][-+]?\d+)?)\Z", re.A)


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


def load(source: str) -> dict[str, Any]:
    check_size(source)
    try:
        # Each level takes one of these marks, and each alias a star.
        if sum(map(source.count, "[{-?:")) > MAX_DEPTH or ("*" in source and "&" in source):
            _check_shape(source)
        loaded = yaml.load(source, _Loader)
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


def check_size(source: str) -> None:
    if len(source) > MAX_CHARS:
        raise _too_large()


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


def is_written_as(present: object, wanted: object) -> bool:
    """Return whether Obsidian surely reads the present value as the wanted one."""
    if isinstance(present, list) and isinstance(wanted, list):
        return len(present) == len(wanted) and all(map(is_written_as, present, wanted))
    # We read `08540` as text even without its quotes. And to Python, `true` equals 1.
    may_lack_quotes = isinstance(wanted, str) and _NUMBER.match(wanted)
    same_type = isinstance(present, bool) == isinstance(wanted, bool)
    return present == wanted and same_type and not may_lack_quotes


def dump(values: Mapping[str, Any]) -> str:
    """Return these properties as lines of YAML."""
    return yaml.dump(values, Dumper=_Dumper, allow_unicode=True, width=2**20, sort_keys=False)


def spans_of(source: str) -> dict[str, tuple[int, int, str]]:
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
