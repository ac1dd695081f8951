"""Draws the whole graph as one HTML file, which asks the network for nothing."""

import json
from importlib.metadata import distribution
from pathlib import Path
from string import Template

from brain.memory import picture, usage
from brain.memory.graph import Graph
from brain.memory.index.database import Index
from brain.memory.picture.layout import layout

HERE = Path(__file__).parent
LIBRARY = "pyvis/lib/vis-9.1.2/vis-network.min.js"


def page(index: Index, graph: Graph, now: float) -> str:
    places = {path: place for place, path in enumerate(graph.links)}
    pairs = (
        (places[path], places[target])
        for path, targets in graph.links.items()
        for target in targets
        if target in places
    )
    edges = sorted({(min(pair), max(pair)) for pair in pairs})
    ranks = usage.ranks(index.store, index.vault, [graph.files[path] for path in places], now)
    data = {
        "vault": index.vault.root.name,
        "colours": picture.COLOURS,
        "notes": [
            (path, graph.files[path]["description"][:200], ranks[path].tier, *point)
            for path, point in zip(places, layout(len(places), edges), strict=True)
        ],
        "edges": edges,
    }
    return Template((HERE / "page.html").read_text("utf-8")).substitute(
        background=picture.BACKGROUND,
        ink=picture.INK,
        line=picture.LINE,
        # `<` is escaped, so that a note's name cannot close the script element.
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
        library=Path(str(distribution("pyvis").locate_file(LIBRARY))).read_text("utf-8"),
        script=(HERE / "page.js").read_text("utf-8"),
    )
