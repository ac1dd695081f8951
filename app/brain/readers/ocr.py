"""Finds the words in a picture with Tesseract, which needs them level and evenly lit."""

import io
import os
import re
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import groupby
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageChops, ImageFilter, ImageOps

from brain.readers import extend_time
from brain.readers.faults import FileFault, PermanentFailure, TransientFailure

# A picture is scaled into this range. More pixels cost time and find no more words.
MIN_PIXELS, MAX_PIXELS = 1_000_000, 4_000_000
# Tesseract takes no longer side.
MAX_SIDE = 30_000
# For one picture, which may get little of a busy machine.
SECONDS = 120
# Confidences, out of 100. From the first a word is no accident, and from the second it is right.
SURE, BEYOND_DOUBT = 75, 90
# By so much must a word read better in another script than in the picture's main one.
HEAD_START = 5
# Print falls into rows at least so many times sharper at its own angle than at others.
MIN_SHARPNESS = 4
_IN_CYRILLIC = re.compile(r"rus|ukr|bel|bul|srp|mkd|kaz|kir|tgk|mon|\w+_cyrl")


class _Word(NamedTuple):
    line: tuple[int, ...]
    left: int
    right: int
    confidence: float
    text: str


def words_in(picture: Image.Image, languages: str) -> str:
    """Return a picture's lines of text, whichever way it is turned."""
    extend_time(SECONDS)
    ink = _ink(_scaled(picture))
    if (tilt := _tilt(ink)) is None:
        return ""
    if not _installed().issuperset(languages.split("+")):  # Tesseract would just carry on.
        raise PermanentFailure(FileFault.NO_OCR)
    level = ImageOps.invert(ink.rotate(tilt, Image.Resampling.BICUBIC, expand=True))
    words = _in_each_script(file := _file(level), languages)
    if _sure_letters(words) <= sum(len(word.text) for word in words) / 2 and (turn := _turn(file)):
        turned = _in_each_script(_file(level.rotate(-turn, expand=True)), languages)
        words = max(words, turned, key=_sure_letters)
    if not _sure_letters(words):
        return ""
    kept = (word for word in words if word.confidence >= SURE / 2 or len(word.text) > 3)
    lines = (" ".join(word.text for word in line) for _, line in groupby(kept, lambda w: w.line))
    # A speck or a corner comes out as a letter or two on a line of their own.
    return "\n".join(line for line in lines if re.search(r"\w\S\S|\d\d", line))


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


def _in_each_script(picture: bytes, languages: str) -> list[_Word]:
    """Read it once for each script, and keep the surer reading of each word.

    Given both at once, Tesseract takes the first that will do: "Kapta" for "карта".
    """
    names = languages.split("+")
    cyrillic = [name for name in names if _IN_CYRILLIC.fullmatch(name)]
    scripts = list(filter(None, ([name for name in names if name not in cyrillic], cyrillic)))
    # One language is enough to tell the script, and each further one takes as long again.
    with ThreadPoolExecutor() as pool:
        readings = pool.map(lambda script: (_recognised(picture, script[0]), script), scripts)
    (words, main), *others = sorted(readings, key=lambda each: _score(each[0]), reverse=True)
    if main[1:] and any(SURE / 2 < word.confidence < BEYOND_DOUBT for word in words):
        words = _recognised(picture, "+".join(main))
    for rival in (word for reading, _ in others for word in reading if len(word.text) > 2):
        if rival.confidence < SURE:
            continue
        same = [
            w
            for w in words
            if w.line == rival.line and w.left < rival.right and rival.left < w.right
        ]
        if rival.confidence > min((word.confidence for word in same), default=0) + HEAD_START:
            words = [*(word for word in words if word not in same), rival]
    return sorted(words)


def _score(words: list[_Word]) -> float:
    """Weigh a reading. In the wrong script Tesseract is often fairly sure, but seldom very."""
    return sum((word.confidence / 100) ** 10 * (word.right - word.left) for word in words)


def _recognised(picture: bytes, languages: str) -> list[_Word]:
    # As one block, each item of a receipt stays on a line with its price.
    options = ("-l", languages, "--psm", "6", "-c", "tessedit_do_invert=0", "tsv")
    table = _tesseract("-", "-", *options, picture=picture).decode()
    rows = (line.split("\t") for line in table.split("\n")[1:-1])
    return [
        _Word(
            tuple(map(int, row[2:5])),
            int(row[6]),
            int(row[6]) + int(row[8]),
            float(row[10]),
            row[11],
        )
        for row in rows
        if row[11].strip()
    ]


def _turn(picture: bytes) -> int:
    """Return how far to turn it clockwise, so that its letters stand upright."""
    said = _tesseract("-", "-", "--psm", "0", "-c", "min_characters_to_try=10", picture=picture)
    return int(found[1]) if (found := re.search(rb"Rotate: (\d+)", said)) else 0


@cache
def _installed() -> set[str]:
    return set(_tesseract("--list-langs").decode().splitlines())


def _file(picture: Image.Image) -> bytes:
    picture.save(file := io.BytesIO(), "PPM")
    return file.getvalue()


def _tesseract(*arguments: str, picture: bytes = b"") -> bytes:
    try:
        done = subprocess.run(
            ["tesseract", *arguments],
            input=picture,
            capture_output=True,
            env=os.environ | {"OMP_THREAD_LIMIT": "1"},  # Its threads only slow it down.
            timeout=SECONDS,
        )
    except FileNotFoundError:
        raise PermanentFailure(FileFault.NO_OCR) from None
    except subprocess.TimeoutExpired:
        raise PermanentFailure(FileFault.TOO_COSTLY) from None
    if -done.returncode in (signal.SIGKILL, signal.SIGTERM):  # Not the picture's doing.
        raise TransientFailure(FileFault.DELAYED)
    if done.returncode < 0:
        raise PermanentFailure(FileFault.TOO_COSTLY)
    return done.stdout


def _sure_letters(words: list[_Word]) -> int:
    sure = (word.text for word in words if word.confidence >= SURE)
    return sum(len(text) for text in sure if sum(map(str.isalnum, text)) >= 3)
