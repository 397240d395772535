"""Contour maps of the surfaces on which optimizers race."""

from functools import cache
from typing import Any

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
    """Shaded contours, with the level places ringed and named."""
    surface, (left, right) = SURFACES[name], FRAMES[name].x
    rings = surface.contours(_LEVELS[name], 2.5 * left, 2.5 * right)
    style: dict[str, Any] = {
        "fill_color": "bowl",
        "fill_alpha": 0.06,
        **marks.stroke("bowl", 1, alpha=0.3),
    }
    places = {"Minimum": surface.minima, "Saddle": surface.saddles, "Shallow well": surface.traps}
    drawn: list[Mark] = [
        marks.layer("Patches", {"xs": rings[..., 0], "ys": rings[..., 1]}, **style),
        *marks.ring([point for points in places.values() for point in points]),
    ]
    for text, points in places.items():
        for point in points:
            drawn += marks.label(text, point, sides=("below", "right"), gap=12)
    return tuple(drawn)
