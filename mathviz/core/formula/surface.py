"""A typed function of two variables: a frame, a start and rates that suit it, and its contours."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from mathviz.core.arrays import Array
from mathviz.core.rounding import significant

from .curve import Span, finite
from .function import TypedFunction

# Left, right, bottom and top.
Box = tuple[float, ...]
LEVELS = 12
REACH = 100
_MOST_POINTS = 15_000  # in all the contours of a map


@dataclass(frozen=True)
class Survey:
    """A function in a box. `heights` leaves out the spike of a pole or a steep corner.

    `rate` suits plain descent and `stride` the adaptive rules. The rest is as for a curve.
    """

    start: tuple[float, float]
    levels: Array
    heights: Span
    rate: float
    stride: float
    usual_slope: float
    never_negative: bool
    shape: str


def _mesh(box: Box, count: int) -> Array:
    sides = np.linspace(box[0], box[1], count), np.linspace(box[2], box[3], count)
    return np.stack(np.meshgrid(*sides), axis=-1)


def near_pole(function: TypedFunction, w: Array, cell: Array) -> np.ndarray:
    """Whether a divisor changes sign in a cell of this size around each point."""
    around = 0.51 * np.array([[1, 0], [-1, 0], [0, 1], [0, -1]])
    values = np.array([function.divisors.on_arrays(w + way * cell) for way in around])
    return np.asarray(((values.min(axis=0) < 0) & (values.max(axis=0) > 0)).any(axis=-1))


@lru_cache(maxsize=32)
def suitable_box(function: TypedFunction) -> Box:
    """Around the deepest dips on a grid, which is widened until it shows one."""
    for reach in (8.0, 80.0):
        mesh = _mesh((-reach, reach) * 2, 65)
        value = np.nan_to_num(finite(function.value(mesh)), nan=np.inf)
        around = [value[i : i + 63, j : j + 63] for i in range(3) for j in range(3)]
        inner = around.pop(4)
        dips = (inner <= np.min(around, axis=0)) & (inner < np.median(around, axis=0))
        if dips.any():
            places = mesh[1:-1, 1:-1][dips]
            order = np.lexsort([np.abs(places).sum(axis=1), inner[dips].astype(float).round(9)])
            places = places[order[:4]]
            if np.ptp(np.sort(inner[dips])[:9]) == 0 and dips.sum() > 8:  # a trough
                places = places[:1]
            center = np.round((places.min(axis=0) + places.max(axis=0)) / 2)
            half = np.ceil(max(0.7 * np.ptp(places, axis=0).max(), 0.3 * reach))
            sides = (center[:, None] + [-half, half]).clip(-REACH, REACH) + 0.0
            return tuple(sides.ravel().tolist())
    return -3.0, 3.0, -3.0, 3.0


@lru_cache(maxsize=32)
def survey(function: TypedFunction, box: Box) -> Survey:
    mesh = _mesh(box, 48).reshape(-1, 2)
    sides = np.array([box[1] - box[0], box[3] - box[2]])
    value, gradient = finite(function.value(mesh)), finite(function.gradient(mesh))
    steepness = np.hypot(*gradient.T)
    usable = ~np.isnan(value + steepness)
    if not usable.any():
        start = box[0] + float(sides[0]) / 2, box[2] + float(sides[1]) / 2
        return Survey(start, np.empty(0), (0, 1), 0.01, 0.1, 1, False, "nowhere")
    poles = near_pole(function, mesh, sides / 47)
    shapes = {
        "constant": function.is_constant,
        "unbounded": function.falls_without_end,
        "pole": (np.abs(value[poles]) > 5 * np.median(np.abs(value[usable]))).any(),
        "smooth": True,
    }
    mesh, value, gradient, steepness = (a[usable] for a in (mesh, value, gradient, steepness))
    # The start is in the upper left, and high enough to leave a way down.
    spot = mesh.min(axis=0) + np.ptp(mesh, axis=0) * (0.17, 0.74)
    away = np.linalg.norm((mesh - spot) / sides, axis=1)
    first = (away + (value < np.quantile(value, 0.45))).argmin()
    a, b = mesh[first].round(2 - int(np.floor(np.log10(sides.min())))).tolist()

    # Descent stays below its start, so only the curvature there limits its rate.
    below, nudge = value <= value[first], 1e-4 * sides.min()
    changes = [finite(function.gradient(mesh[below] + way)) for way in nudge * np.eye(2)]
    curvature = np.linalg.norm(np.nan_to_num(changes - gradient[below]), axis=(0, 2)) / nudge
    stiffness = max(3 * np.quantile(curvature, 0.9), 25 * steepness[first] / sides.min())
    # Quantiles spread the contours over the map, however flat or steep the function is.
    levels = np.unique(np.quantile(value, 0.95 * np.linspace(0.07, 1, LEVELS) ** 2))
    if len(levels) < LEVELS / 2:
        levels = np.unique(np.linspace(value.min(), value.max(), LEVELS + 2)[1:-1])
    low, high = np.quantile(value, [0.05, 0.8]).tolist()
    room = 2 * (high - low) or np.inf
    return Survey(
        (a, b),
        levels,
        heights=(low - room, high + room),
        rate=significant(1 / stiffness, 1) if stiffness > 1e-50 else 0.1,
        stride=significant(sides.min() / 70, 1),
        usual_slope=float(np.quantile(steepness[steepness > 0], 0.25)) if steepness.any() else 1,
        never_negative=bool(value.min() >= 0) and not shapes["unbounded"],
        shape=next(name for name, holds in shapes.items() if holds),
    )


def contours(function: TypedFunction, box: Box) -> list[tuple[float, Array, Array]]:
    """Each level, its lines, and the outline of the region below it. NaN parts their pieces.

    The grid goes on, ever coarser, beyond the box, since a plot may be wider or taller than that.
    """
    from contourpy import contour_generator

    center = np.array([box[0] + box[1], box[2] + box[3]]) / 2
    half = np.array([box[1] - box[0], box[3] - box[2]]) / 2
    t = np.linspace(-1, 1, 130)
    x, y = (center + np.outer(1.3 * t + 1.2 * t**7, half)).T
    mesh = np.stack(np.meshgrid(x, y), axis=-1)
    cell = np.stack(np.meshgrid(np.gradient(x), np.gradient(y)), axis=-1)
    value = np.where(near_pole(function, mesh, 1.2 * cell), np.nan, finite(function.value(mesh)))
    generator = contour_generator(x, y, value, line_type="Separate", fill_type="OuterOffset")
    levels = survey(function, box).levels.tolist()
    lines = [_joined(generator.lines(level)) for level in levels]
    found = []
    # A surface with many ripples gets fewer levels.
    for index in range(0, len(levels), 1 + sum(map(len, lines)) // _MOST_POINTS):
        regions = zip(*generator.filled(-np.inf, levels[index]), strict=True)
        rings = [ring for points, cuts in regions for ring in np.split(points, cuts[1:-1])]
        found.append((levels[index], lines[index], _joined(rings)))
    return found


def _joined(pieces: Sequence[Any]) -> Array:
    gap = np.full((1, 2), np.nan)
    return np.concatenate([gap[:0], *(part for piece in pieces for part in (piece, gap))])
