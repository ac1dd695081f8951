"""Places for the dots. A browser's own force layout would take minutes at 10,000 of them.

Links pull their ends together and all dots push each other away. The push is worked out on a
grid, by FFT, so a step takes time in proportion to the dots and not to their pairs.
"""

from collections.abc import Sequence
from functools import cache

import numpy
from numpy.typing import NDArray

STEPS, GRAVITY, SPACING = 120, 0.6, 90
# So few dots can afford to push each other exactly.
FEW = 300
Points = NDArray[numpy.complex128]


def layout(count: int, edges: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
    """The same for the same graph. Points are complex numbers here."""
    if not count:
        return []
    chance, reach = numpy.random.default_rng(0), count**0.5
    points = (chance.normal(size=count) + 1j * chance.normal(size=count)) * reach / 3
    ends = numpy.array(edges, int).reshape(-1, 2)
    here, there = numpy.concatenate([ends, ends[:, ::-1]]).T
    degrees = numpy.bincount(here, minlength=count) + 1
    # A link to a hub says little about where a note belongs.
    grip = 6 / numpy.sqrt(degrees[here] * degrees[there]) ** 0.5
    inertia = numpy.bincount(here, grip, count) + GRAVITY + 1
    for step in range(STEPS):
        pulls = (points[there] - points[here]) * grip
        force = numpy.bincount(here, pulls.real, count) + 1j * numpy.bincount(
            here, pulls.imag, count
        )
        move = (force + _push(points) - GRAVITY * points) / inertia
        longest = reach / 4 * (1 - step / STEPS) + 0.05
        points = points + move * numpy.minimum(1, longest / (abs(move) + 1e-9))
    return [(round(point.real), round(point.imag)) for point in (points * SPACING).tolist()]


def _push(points: Points) -> Points:
    if len(points) <= FEW:
        gaps = points[:, None] - points
        return numpy.asarray((gaps / (abs(gaps) ** 2 + 0.01)).sum(axis=1))
    side = 128 if len(points) < 3000 else 256
    corner = points.real.min() + 1j * points.imag.min()
    cell = max(numpy.ptp(points.real), numpy.ptp(points.imag)) / (side - 1)
    cells = (points - corner) / cell
    column, row = numpy.rint(cells.real).astype(int), numpy.rint(cells.imag).astype(int)
    # Twice as wide as the dots, so that the push does not wrap around.
    crowd = numpy.bincount(column * 2 * side + row, minlength=4 * side**2).reshape(2 * side, -1)
    field = numpy.fft.ifft2(numpy.fft.fft2(crowd.astype(numpy.float32)) * _kernel(2 * side))
    # Dots that share a cell leave its middle.
    within = (cells - column - 1j * row) * (crowd[column, row] - 1)
    return numpy.asarray((field[column, row] + within) / cell)


@cache
def _kernel(side: int) -> NDArray[numpy.complex64]:
    steps = numpy.fft.fftfreq(side, 1 / side)
    gaps = steps[:, None] + 1j * steps
    return numpy.fft.fft2(gaps / numpy.maximum(abs(gaps) ** 2, 1)).astype(numpy.complex64)
