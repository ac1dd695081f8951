"""Finds the words in a picture with Tesseract, which needs them level and evenly lit."""

import io
import os
import re
import resource
import subprocess
from itertools import groupby
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageChops, ImageFilter, ImageOps

from brain.readers import extend_time
from brain.readers.faults import FileFault, PermanentFailure

# A picture is scaled into this range. More pixels cost time and find no more words.
MIN_PIXELS, MAX_PIXELS = 1_000_000, 4_000_000
# Tesseract takes no longer side.
MAX_SIDE = 30_000
# For one run of Tesseract, in CPU time, so that a busy machine loses no words.
SECONDS = 30
# From this confidence on, out of 100, a word is no accident.
SURE = 75
# Print falls into rows at least so many times sharper at its own angle than at others.
MIN_SHARPNESS = 4
_LATIN, _CYRILLIC = "ABCEHKMOPTXYaceopxy", "АВСЕНКМОРТХУасеорху"


class _Word(NamedTuple):
    line: tuple[str, ...]
    confidence: float
    text: str


def words_in(picture: Image.Image, languages: str) -> str:
    """Return a picture's lines of text, whichever way it is turned."""
    extend_time(4 * SECONDS)
    ink = _ink(_scaled(picture))
    if (tilt := _tilt(ink)) is None:
        return ""
    level = ImageOps.invert(ink.rotate(tilt, Image.Resampling.BICUBIC, expand=True))
    words = _recognised(level, languages)
    if _sure_letters(words) <= sum(len(word.text) for word in words) / 2 and (turn := _turn(level)):
        turned = _recognised(level.rotate(-turn, expand=True), languages)
        words = max(words, turned, key=_sure_letters)
    if not _sure_letters(words):
        return ""
    kept = (word for word in words if word.confidence >= SURE / 2 or len(word.text) > 3)
    lines = (" ".join(word.text for word in line) for _, line in groupby(kept, lambda w: w.line))
    # A speck or a corner comes out as a letter or two on a line of their own.
    return _with_lookalikes_mended("\n".join(line for line in lines if re.search(r"\w\S", line)))


def _scaled(picture: Image.Image) -> Image.Image:
    pixels = picture.width * picture.height
    factor = (min(max(pixels, MIN_PIXELS), MAX_PIXELS) / pixels) ** 0.5
    return ImageOps.scale(picture.convert("L"), min(factor, 3, MAX_SIDE / max(picture.size)))


def _ink(grey: Image.Image) -> Image.Image:
    """Return how far each pixel stands out from the paper around it, as dark or light print.

    That takes away shadows, the paper's edges and the table that it lies on.
    """
    step = max(grey.size) // 100 + 1
    small = grey.resize((grey.width // step + 1, grey.height // step + 1), Image.Resampling.NEAREST)
    paper = small.filter(ImageFilter.MedianFilter(11))
    darkest, lightest = (
        paper.filter(extreme).resize(grey.size, Image.Resampling.BILINEAR)
        for extreme in (ImageFilter.MinFilter(3), ImageFilter.MaxFilter(3))
    )
    ink = ImageChops.add(ImageChops.subtract(darkest, grey), ImageChops.subtract(grey, lightest))
    return ImageOps.autocontrast(ink, cutoff=(0, 0.3))


def _tilt(ink: Image.Image) -> float | None:
    """Return the angle at which the ink falls into the sharpest rows, or None if it has none."""
    ys, xs = np.nonzero(np.asarray(ink) > 80)
    if not len(ys):
        return None
    chosen = np.random.default_rng(0).permutation(len(ys))[:50_000]
    ys, xs = ys[chosen], xs[chosen]

    def sharpness(degrees: float) -> float:
        rows = ys * np.cos(np.radians(degrees)) - xs * np.sin(np.radians(degrees))
        counts = np.bincount((rows - rows.min()).astype(int) // 4)
        return float(np.sum(np.diff(counts, prepend=0, append=0) ** 2))

    # On its side, print has sharp columns instead.
    by_angle = {degrees: sharpness(degrees) for degrees in range(-45, 135)}
    rough = max(by_angle, key=by_angle.__getitem__)
    best = max((rough + tenths / 10 for tenths in range(-6, 7, 2)), key=sharpness)
    if sharpness(best) < MIN_SHARPNESS * np.median(list(by_angle.values())):
        return None
    return (best + 45) % 90 - 45


def _recognised(picture: Image.Image, languages: str) -> list[_Word]:
    # As one block, each item of a receipt stays on a line with its price.
    options = ("-l", languages, "--psm", "6", "-c", "tessedit_do_invert=0", "tsv")
    done = _tesseract(picture, *options)
    # It carries on without a language that is not installed, and would drop those words.
    if done.returncode > 0 or b"Failed loading language" in done.stderr:
        raise PermanentFailure(FileFault.NO_OCR)
    rows = (line.split("\t") for line in done.stdout.decode().split("\n")[1:-1])
    return [_Word(tuple(row[2:5]), float(row[10]), row[11]) for row in rows if row[11].strip()]


def _turn(picture: Image.Image) -> int:
    """Return how far to turn it clockwise, so that its letters stand upright."""
    done = _tesseract(picture, "--psm", "0", "-c", "min_characters_to_try=10")
    return int(found[1]) if (found := re.search(rb"Rotate: (\d+)", done.stdout)) else 0


def _tesseract(picture: Image.Image, *options: str) -> subprocess.CompletedProcess[bytes]:
    picture.save(file := io.BytesIO(), "PPM")
    try:
        done = subprocess.run(
            ["tesseract", "-", "-", *options],
            input=file.getvalue(),
            capture_output=True,
            env=os.environ | {"OMP_THREAD_LIMIT": "1"},  # Its threads only slow it down.
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS)),
        )
    except FileNotFoundError:
        raise PermanentFailure(FileFault.NO_OCR) from None
    if done.returncode < 0:
        raise PermanentFailure(FileFault.TOO_COSTLY)
    return done


def _sure_letters(words: list[_Word]) -> int:
    sure = (word.text for word in words if word.confidence >= SURE)
    return sum(len(text) for text in sure if sum(map(str.isalnum, text)) >= 3)


def _with_lookalikes_mended(text: str) -> str:
    """Spell in the text's main script each word that looks the same in both, such as САХАР."""
    is_cyrillic = len(re.findall("[Ѐ-ӿ]", text)) > len(re.findall("[A-Za-z]", text))
    wrong, right = (_LATIN, _CYRILLIC) if is_cyrillic else (_CYRILLIC, _LATIN)
    table = str.maketrans(wrong, right)
    return re.sub(rf"\b[{wrong}{right}]+\b", lambda word: word[0].translate(table), text)
