"""Contour maps of the surfaces on which optimizers race."""

from functools import cache

import numpy as np

from mathviz.core.descent.surfaces import SURFACES

from ... import marks
from ...marks.plot import Frame, Mark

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
