"""Draws a week as a PNG: for each day, bars for its entries, its tasks done and its events."""

import io
from collections.abc import Sequence

from PIL import Image, ImageDraw

from brain.locales import Translator
from brain.memory.picture import BACKGROUND, INK, LINE
from brain.memory.picture.image import font_of
from brain.routines.reports.week import Day

# Drawn at twice the size and then halved, which smooths the edges. The type is large for a phone.
WIDTH, HEIGHT, MARGIN, TOP, BASE = 2400, 1440, 90, 470, 1170
TITLE_SIZE, FONT_SIZE, GAP = 96, 64, 10
COLOURS, MUTED, PANEL = ("#4fc3f7", "#7bd88f", "#ffb74d"), "#9aa4b1", "#222730"


def chart(title: str, days: Sequence[Day], weekdays: Sequence[str], i18n: Translator) -> bytes:
    """Return the PNG. `weekdays` are their short names, from Monday on."""
    labels = i18n.gettext("Entries"), i18n.gettext("Tasks done"), i18n.gettext("Events")
    counts = zip(*((day.entries, day.done, day.events) for day in days), strict=True)
    series = [each for each in zip(labels, COLOURS, counts, strict=True) if any(each[2])]
    image = Image.new("RGB", (WIDTH, HEIGHT), BACKGROUND)
    draw, font, left = ImageDraw.Draw(image), font_of(FONT_SIZE), float(MARGIN)
    draw.text((MARGIN, 160), title, INK, font_of(TITLE_SIZE), "ls")
    column, most = (WIDTH - 2 * MARGIN) / len(days), max(4, *(max(each[2]) for each in series))
    width = min(column * 0.82 / len(series), column * 0.42)
    figures = font_of(min(FONT_SIZE, int(1.6 * width / len(str(most)))))
    for number, each in enumerate(days):
        x, half = MARGIN + (number + 0.5) * column, column / 2 - GAP
        draw.rounded_rectangle((x - half, TOP - 110, x + half, HEIGHT - 60), 28, PANEL)
        draw.line([(x - half, BASE), (x + half, BASE)], LINE, 4)
        draw.text((x, BASE + 90), weekdays[each.day.weekday()], INK, font, "ms")
        draw.text((x, BASE + 170), str(each.day.day), MUTED, font, "ms")
    for place, (label, colour, values) in enumerate(series):
        draw.circle((left + 24, 275), 24, colour)
        draw.text((left + 70, 275), label, INK, font, "lm")
        left += 160 + font.getlength(label)
        for number, value in enumerate(values):
            x = MARGIN + (number + 0.5) * column + (place - len(series) / 2) * width
            if value:
                y = BASE - max((BASE - TOP) * value / most, 2 * GAP)
                box = (x + GAP / 2, y, x + width - GAP / 2, BASE)
                draw.rounded_rectangle(box, GAP - 1, colour, corners=(True, True, False, False))
                draw.text((x + width / 2, y - 20), str(value), colour, figures, "ms")
    image.reduce(2).save(file := io.BytesIO(), "PNG")
    return file.getvalue()
