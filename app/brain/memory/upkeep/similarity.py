"""Finds texts that are nearly the same, without comparing every pair."""

import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import combinations

import numpy

SKETCH = 32
# A phrase in more notes than this is a template's, and says nothing of any two of them.
BOILERPLATE = 20
MIN_SHARED, LIKELY, ALIKE = 4, 0.5, 0.7
TEXT_MAX_CHARS = 100_000


def alike_pairs(names: Sequence[str], text_of: Callable[[str], str]) -> Iterator[tuple[str, str]]:
    """Yield the pairs of alike texts. Only those whose MinHash sketches overlap are compared."""
    sketches = numpy.zeros((len(names), SKETCH), numpy.int64)
    for row, name in enumerate(names):
        lowest = numpy.unique(_phrases(text_of(name)))[:SKETCH]
        sketches[row, : len(lowest)] = lowest
    _, groups, sizes = numpy.unique(sketches.ravel(), return_inverse=True, return_counts=True)
    telling = (sizes[groups] <= BOILERPLATE) & (sketches.ravel() != 0)
    own = telling.reshape(sketches.shape).sum(axis=1)
    places = numpy.flatnonzero(telling & (sizes[groups] > 1))
    places = places[numpy.argsort(groups[places], kind="stable")]
    shared: Counter[tuple[int, int]] = Counter()
    for rows in numpy.split(places // SKETCH, numpy.flatnonzero(numpy.diff(groups[places])) + 1):
        shared.update(combinations(rows.tolist(), 2))
    for (one, other), count in sorted(shared.items()):
        if count >= max(MIN_SHARED, LIKELY * max(own[one], own[other])):
            first, second = (set(_phrases(text_of(names[row])).tolist()) for row in (one, other))
            if len(first & second) >= ALIKE * len(first | second):
                yield names[one], names[other]


def _phrases(text: str) -> numpy.typing.NDArray[numpy.int64]:
    """Return a hash of every three words in a row."""
    words = numpy.fromiter(map(_hash, text[:TEXT_MAX_CHARS].lower().split()), numpy.int64)
    return ((words[:-2] * 1_000_003 + words[1:-1]) * 998_244_353 + words[2:]) * 0x5851F42D4C957F2D


@lru_cache(maxsize=2**16)
def _hash(word: str) -> int:
    return zlib.crc32(word.strip(".,;:!?()\"'*_").encode())
