"""Draws a PNG of one note, with the notes that it links to and those that link to it."""

import io
import json
import math
from collections.abc import Sequence
from contextlib import suppress

from PIL import Image, ImageDraw, ImageFont

from brain.memory import links, usage
from brain.memory.index.database import Index
from brain.memory.picture import BACKGROUND, COLOURS, INK, LINE
from brain.vault.names import name_of

MAX_NEIGHBOURS = 24
# Drawn at twice the size and then halved, which smooths the lines.
WIDTH, ROW, MARGIN, RADIUS, DOT, FONT_SIZE = 2560, 110, 170, 480, 22, 44


def neighbourhood(index: Index, path: str, neighbours: Sequence[str], now: float) -> bytes:
    """Draw the note and the first of its neighbours."""
    around = neighbours[:MAX_NEIGHBOURS]
    sql = f"SELECT {usage.COLUMNS} FROM notes WHERE path IN (SELECT value FROM json_each(?))"
    notes = index.rows(sql, json.dumps([path, *around]), refresh=False)
    ranks = usage.ranks(index.store, index.vault, notes, now)
    rows = math.ceil(len(around) / 2)
    height = max(rows, 4) * ROW + 2 * MARGIN
    places = {path: (WIDTH / 2, height / 2)}
    for number, other in enumerate(around):
        rise = (number // 2 + 0.5) / rows * 2 - 1
        side = -1 if number % 2 else 1
        across = side * RADIUS * math.sqrt(1 - 0.7 * rise**2)
        places[other] = (WIDTH / 2 + across, height / 2 + rise * (height / 2 - MARGIN))
    image = Image.new("RGB", (WIDTH, height), BACKGROUND)
    draw, font = ImageDraw.Draw(image), font_of(FONT_SIZE)
    for one in around:
        for other in set(around).intersection(links.outgoing(index, one)):
            draw.line([places[one], places[other]], LINE, 2)
        draw.line([places[path], places[one]], COLOURS[ranks[one].tier], 4)
    for note, (x, y) in places.items():
        name = " ".join(name_of(note).split())
        while font.getlength(name) > WIDTH / 2 - RADIUS - 3 * DOT:
            name = f"{name[:-2]}…"
        draw.circle((x, y), DOT * (2 if note == path else 1), COLOURS[ranks[note].tier])
        if note == path:
            spot, anchor = (x, y + 4 * DOT), "mm"
        else:
            spot, anchor = ((x + 2 * DOT, y), "lm") if x > WIDTH / 2 else ((x - 2 * DOT, y), "rm")
        draw.text(spot, name, INK, font, anchor, stroke_width=8, stroke_fill=BACKGROUND)
    for number, (tier, colour) in enumerate(COLOURS.items()):
        draw.text((WIDTH / 2 + (number - 2) * 260, height - 60), tier, colour, font, "mm")
    image.reduce(2).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def font_of(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    """Load a system font if there is one, since Pillow's own has no Cyrillic."""
    for name in ("DejaVuSans.ttf", "Arial.ttf"):
        with suppress(OSError):
            return ImageFont.truetype(name, size)
    return ImageFont.load_default(size)
