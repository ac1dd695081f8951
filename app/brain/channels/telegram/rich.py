"""Turns a rich message's blocks into Markdown. A node that is new to us still gives its text."""

import json
import textwrap
from collections.abc import Iterator
from typing import Any

from brain.channels.routing import Json
from brain.channels.telegram.entities import finish_styles, styled, without_markers
from brain.channels.telegram.special_messages import map_link
from brain.text import fenced, one_line, quoted

QUOTES = ("blockquote", "expandable_blockquote", "pullquote")
_MEDIA = ("photo", "video", "animation", "audio", "document", "voice_note")


def to_markdown(blocks: list[Json]) -> str:
    return finish_styles(_blocks(blocks))


def nodes(tree: object) -> Iterator[Json]:
    """Yield every block and piece of text, in reading order."""
    if isinstance(tree, dict):
        yield tree
        tree = list(tree.values())
    if isinstance(tree, list):
        for branch in tree:
            yield from nodes(branch)


def _blocks(blocks: list[Json]) -> str:
    return _joined(*map(_block, blocks))


def _block(block: Json) -> str:
    kind, text = block.get("type"), _text(block.get("text"))
    inner = _blocks(block.get("blocks", []))
    caption, credit = _text(block.get("caption")), _text(block.get("credit"))
    match kind:
        case "heading":
            # The entry's own heading is of the second level.
            return f"{'#' * min(block.get('size', 1) + 2, 6)} {one_line(text)}"
        case "pre":
            return fenced(text, block.get("language", ""))
        case "divider":
            return "---"
        case "mathematical_expression":
            return f"$$\n{block['expression']}\n$$"
        case "list":
            return "\n".join(map(_item, block["items"]))
        case "table":
            return _joined(_table(block["cells"]), caption)
        case "details":
            return _joined(styled(_text(block["summary"]), {"type": "bold"}), inner)
        case "map":
            return _joined(map_link(block["location"]), caption)
        case "buttons":
            return " · ".join(map(_text, block["buttons"]))
        case _ if kind in QUOTES:
            return quoted(_joined(text, inner, credit and f"— {credit}"))
        case _ if text or inner or kind in (*_MEDIA, "anchor", "paragraph"):
            return _joined(text, inner, caption)
    return fenced(json.dumps(block, ensure_ascii=False), "json")


def _item(item: Json) -> str:
    bullet = f"{item['value']}. " if "value" in item else "- "
    box = ("[x] " if item.get("is_checked") else "[ ] ") if item.get("has_checkbox") else ""
    return bullet + box + textwrap.indent(_blocks(item["blocks"]), " " * len(bullet)).lstrip()


def _table(cells: list[list[Json]]) -> str:
    rows = [
        [
            text
            for cell in row
            for text in [one_line(_text(cell.get("text"))).replace("|", "\\|")]
            + [""] * (min(cell.get("colspan", 1), 20) - 1)
        ]
        for row in cells
    ]
    width = max(map(len, rows), default=0)
    rows.insert(1, ["---"] * width)
    return "\n".join(f"| {' | '.join(row + [''] * (width - len(row)))} |" for row in rows)


def _text(node: Any) -> str:
    if not node or isinstance(node, str):
        return without_markers(node or "")
    if isinstance(node, list):
        return "".join(map(_text, node))
    if "expression" in node:
        return f"${node['expression']}$"
    text = _text(node.get("text") or node.get("alternative_text") or node.get("button"))
    credit = _text(node.get("credit"))
    return styled(text, {"type": ""} | node) + (credit and f" — {credit}")


def _joined(*paragraphs: str) -> str:
    return "\n\n".join(filter(None, paragraphs))
