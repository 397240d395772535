"""Losses of two weights, a and b, on which to try an optimizer. The lowest value of each is 0.

Each gives its value and its gradient, for numbers or for arrays.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from mathviz.core.arrays import Array

Point = tuple[float, float]
ValueAndGradient = tuple[Any, tuple[Any, Any]]


def valley(a: Any, b: Any) -> ValueAndGradient:
    """A line's squared error on y = 1 + 1.2x, for x with mean 3 and variance 3."""
    miss, tilt = (a - 1) + 3 * (b - 1.2), b - 1.2
    return miss * miss + 3 * tilt * tilt, (2 * miss, 6 * miss + 6 * tilt)


def rosenbrock(a: Any, b: Any) -> ValueAndGradient:
    """Rosenbrock's function (1960): a narrow valley that bends along b = a²."""
    off = b - a * a
    return (1 - a) * (1 - a) + 100 * off * off, (2 * (a - 1) - 400 * a * off, 200 * off)


def saddle(a: Any, b: Any) -> ValueAndGradient:
    """A mountain pass at the origin, with a minimum on each side at a = ±3."""
    off = a * a - 9
    return off * off / 40 + b * b, (a * off / 10, 2 * b)


def wells(a: Any, b: Any) -> ValueAndGradient:
    """A shallow well at a = −1 and a deep one at a = 1.5."""
    floor = (a - 1.5) * (a - 1.5) * (a * a / 2 + 7 * a / 6 + 7 / 8)
    return floor + b * b, (2 * a * (a + 1) * (a - 1.5), 2 * b)


def distance_to(places: tuple[Point, ...], path: Array) -> Array:
    """From each row of a path (k, 2) to the nearest of the places; infinite if there is none."""
    distance = np.full(len(path), np.inf)
    for a, b in places:
        distance = np.minimum(distance, np.hypot(path[:, 0] - a, path[:, 1] - b))
    return distance


@dataclass(frozen=True)
class Surface:
    """One of the functions above, and its stationary points. `minima` are the global ones."""

    function: Callable[[Any, Any], ValueAndGradient]
    minima: tuple[Point, ...]
    saddles: tuple[Point, ...] = ()
    local_minima: tuple[Point, ...] = ()

    def loss(self, w: Array) -> Array:
        """The loss (...) at weights (..., 2)."""
        return np.asarray(self.function(w[..., 0], w[..., 1])[0])

    def gradient(self, w: Any) -> Any:
        """The pair of slopes at a pair of weights."""
        return self.function(*w)[1]

    def cross_section(self, a: Array) -> tuple[Array, Array, Array]:
        """For a fixed a the loss is a parabola in b: its lowest value, where that is, and its c.

        J = lowest + c (b − where)².
        """
        (level, (_, slope)), (_, (_, next_slope)) = (
            self.function(a, 0 * a),
            self.function(a, 0 * a + 1),
        )
        c = (next_slope - slope) / 2
        return level - slope**2 / (4 * c), -slope / (2 * c), c

    def contours(self, levels: Array, left: float, right: float) -> tuple[Array, Array]:
        """Closed curves (pieces, points, 2) at these levels, and the level (pieces,) of each.

        They are cut off at a = left and a = right.
        """
        grid = np.linspace(left, right, 8001)
        lowest = self.cross_section(grid)[0]
        spacing = (1 - np.cos(np.linspace(0, np.pi, 61))) / 2  # closer at the round ends
        pieces, heights = [], []
        for level in levels:
            changes = np.flatnonzero(np.diff(lowest < level, prepend=False, append=False))
            for first, after in changes.reshape(-1, 2).tolist():
                low, high = grid[max(first - 1, 0)], grid[min(after, len(grid) - 1)]
                heights.append(level)
                a = low + (high - low) * spacing
                floor, middle, c = self.cross_section(a)
                half = np.sqrt(np.maximum(level - floor, 0) / c)
                pieces.append([np.r_[a, a[::-1]], np.r_[middle + half, (middle - half)[::-1]]])
        return np.transpose(pieces, (0, 2, 1)), np.array(heights)


SURFACES = {
    "valley": Surface(valley, ((1, 1.2),)),
    "rosenbrock": Surface(rosenbrock, ((1, 1),)),
    "saddle": Surface(saddle, ((-3, 0), (3, 0)), ((0, 0),)),
    "wells": Surface(wells, ((1.5, 0),), ((0, 0),), ((-1, 0),)),
}
