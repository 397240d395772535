"""Contour maps of the surfaces on which optimizers race."""

from functools import cache, lru_cache

import numpy as np

from mathviz.core.descent.surfaces import SURFACES
from mathviz.core.formula.function import TypedFunction
from mathviz.core.formula.surface import LEVELS, Box, contours, near_pole, survey

from ... import marks
from ...marks.plot import Frame, Mark
from ...marks.surface import Surface

FRAMES = {
    "valley": Frame((-3.5, 3.5), (-0.5, 3.5), equal=True),
    "rosenbrock": Frame((-1.7, 1.7), (-0.7, 2.1), equal=True),
    "saddle": Frame((-4.2, 4.2), (-2.5, 2.5), equal=True),
    "wells": Frame((-2.5, 2.6), (-1.6, 1.6), equal=True),
}
_LEVELS = {
    "valley": 260 * np.linspace(0.16, 1, 12) ** 4,
    "rosenbrock": np.geomspace(0.25, 900, 10),
    "saddle": np.array([0.15, 0.6, 1.25, 2.025, 2.9, 4.2, 6, 8.5, 12, 16]),
    "wells": np.array([0.15, 0.6, 1.1, 1.45, 1.7, 1.96875, 2.6, 3.6, 5.2, 7.5, 11]),
}


@cache
def surface_map(name: str) -> tuple[Mark, ...]:
    """Shaded contours, with the stationary points ringed and named."""
    surface, (left, right) = SURFACES[name], FRAMES[name].x
    rings, levels = surface.contours(_LEVELS[name], 2.5 * left, 2.5 * right)
    places = {
        "Minimum": surface.minima,
        "Saddle": surface.saddles,
        "Shallow well": surface.local_minima,
    }
    drawn = marks.contour_map(rings, levels, 0.06)
    for text, points in places.items():
        drawn += marks.ring(np.reshape(points, (-1, 2)), name=text) if points else []
        for point in points:
            drawn += marks.label(text, point, sides=("below", "right"), gap=16)
    return tuple(drawn)


def typed_frame(box: Box) -> Frame:
    """Units are equal, unless the box is far longer one way."""
    left, right, bottom, top = box
    return Frame((left, right), (bottom, top), equal=1 / 3 <= (right - left) / (top - bottom) <= 3)


@lru_cache(maxsize=16)
def typed_map(function: TypedFunction, box: Box) -> tuple[Mark, ...]:
    """Every typed surface has the same layers, so that the browser keeps its figure."""
    found = contours(function, box)
    regions = [region for *_, region in found] + [marks.NOWHERE] * (LEVELS - len(found))
    levels = np.array([level for level, *_ in found]).reshape(-1, 1)
    lines = np.full((2, len(found), max((len(line) for _, line, _ in found), default=0)), np.nan)
    for row, (_, line, _) in enumerate(found):
        lines[:, row, : len(line)] = line.T
    style = marks.stroke("contour", 1, alpha=0.72)
    return (
        *(layer for region in regions for layer in marks.area(region, "bowl", 0.06, **style)),
        *marks.series("Contours", "contours", lines[0], lines[1], "bowl", more={"loss": levels}),
    )


def typed_solid(function: TypedFunction, box: Box) -> Surface:
    """It has no height at a pole, nor on a spike that would dwarf the rest."""
    frame, (low, high) = typed_frame(box), survey(function, box).heights
    cell = np.ptp([frame.x, frame.y], axis=1) / 20

    def height(w: np.ndarray) -> np.ndarray:
        value = function.value(w)
        shown = (low <= value) & (value <= high) & ~near_pole(function, w, cell)
        return np.where(shown, value, np.nan)

    return Surface.over(frame, height)
