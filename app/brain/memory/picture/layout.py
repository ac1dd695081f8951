"""Lays out the graph's dots. A browser's own force layout would take minutes for 10,000.

Links pull their ends together and all dots push each other away. The push is worked out on a grid,
by FFT, so a step takes time in proportion to the dots and not to their pairs.
"""

from collections.abc import Sequence
from functools import cache

import numpy
from numpy.typing import NDArray

STEPS, GRAVITY, COHESION, SPACING = 120, 1.8, 7, 150
# Up to this many dots, the push is computed exactly, pair by pair.
MAX_EXACT = 300
Points = NDArray[numpy.complex128]


def layout(
    count: int, edges: Sequence[tuple[int, int]], groups: Sequence[int]
) -> list[tuple[int, int]]:
    """Return each dot's position, always the same for the same graph.

    Each dot is drawn towards the middle of its group, so that groups show as clusters.
    While they are moved, points are held as complex numbers.
    """
    if not count:
        return []
    rng, radius = numpy.random.default_rng(0), count**0.5
    points = (rng.normal(size=count) + 1j * rng.normal(size=count)) * radius / 3
    ends = numpy.array(edges, int).reshape(-1, 2)
    here, there = numpy.concatenate([ends, ends[:, ::-1]]).T
    degrees = numpy.bincount(here, minlength=count) + 1
    # A link to a hub says little about where a note belongs.
    strength = 6 / numpy.sqrt(degrees[here] * degrees[there]) ** 0.5
    inertia = numpy.bincount(here, strength, count) + GRAVITY + COHESION + 1
    group = numpy.array(groups)
    sizes = numpy.maximum(numpy.bincount(group), 1)
    steps = min(STEPS, 30 + count)  # A few dots settle sooner.
    for step in range(steps):
        pulls = (points[there] - points[here]) * strength
        middles = _sums(group, points, len(sizes)) / sizes
        force = _sums(here, pulls, count) + COHESION * (middles[group] - points)
        move = (force + _push(points) - GRAVITY * points) / inertia
        longest = radius / 4 * (1 - step / steps) + 0.05
        points = points + move * numpy.minimum(1, longest / (abs(move) + 1e-9))
    return [(round(point.real), round(point.imag)) for point in (points * SPACING).tolist()]


def _sums(keys: NDArray[numpy.int_], values: Points, count: int) -> Points:
    real, imaginary = (numpy.bincount(keys, part, count) for part in (values.real, values.imag))
    return numpy.asarray(real + 1j * imaginary)


def _push(points: Points) -> Points:
    """Return the force with which all the other dots push each one away."""
    if len(points) <= MAX_EXACT:
        gaps = points[:, None] - points
        return numpy.asarray((gaps / (abs(gaps) ** 2 + 0.01)).sum(axis=1))
    side = 128 if len(points) < 3000 else 256
    corner = points.real.min() + 1j * points.imag.min()
    cell = max(numpy.ptp(points.real), numpy.ptp(points.imag)) / (side - 1)
    cells = (points - corner) / cell
    column, row = numpy.rint(cells.real).astype(int), numpy.rint(cells.imag).astype(int)
    # Twice as wide as the dots, so that the push does not wrap around.
    density = numpy.bincount(column * 2 * side + row, minlength=4 * side**2).reshape(2 * side, -1)
    field = numpy.fft.ifft2(numpy.fft.fft2(density.astype(numpy.float32)) * _kernel(2 * side))
    # The grid cannot tell apart dots in one cell, so those are pushed away from its middle.
    within = (cells - column - 1j * row) * (density[column, row] - 1)
    return numpy.asarray((field[column, row] + within) / cell)


@cache
def _kernel(side: int) -> NDArray[numpy.complex64]:
    steps = numpy.fft.fftfreq(side, 1 / side)
    gaps = steps[:, None] + 1j * steps
    return numpy.fft.fft2(gaps / numpy.maximum(abs(gaps) ** 2, 1)).astype(numpy.complex64)
