"""Losses of a single weight, and how descent on them ends."""

from dataclasses import dataclass

import numpy as np

from mathviz.core.arrays import Array
from mathviz.core.losses import Loss

from .convergence import from_here_on, weights_converged
from .gradient_descent import descend, plain

STEPS = 100
# A run is cut off where the weight passes this, long before anything overflows.
REACH = 1e6


def parabola(w: Array) -> Array:
    return (w - 3) ** 2


def parabola_slope(w: Array) -> Array:
    return 2 * (w - 3)


def valleys(w: Array) -> Array:
    """A shallow valley at w = 1, a hilltop at 3, and a deep valley at 6."""
    return (w - 6) ** 2 * (3 * w**2 - 4 * w + 6) / 36


def valleys_slope(w: Array) -> Array:
    return (w - 1) * (w - 3) * (w - 6) / 3


def secant_slope(loss: Loss, w: Array, gap: float) -> Array:
    """Rise over run, from w to w + gap."""
    return (loss.value(w + gap) - loss.value(w)) / gap


@dataclass(frozen=True)
class Curve:
    """A loss with its `minima`, left to right, J″ at each, and the `hilltops` between them."""

    loss: Loss
    minima: tuple[float, ...]
    curvatures: tuple[float, ...]
    hilltops: tuple[float, ...] = ()


CURVES = {
    "parabola": Curve(Loss(parabola, parabola_slope), (3,), (2,)),
    "valleys": Curve(Loss(valleys, valleys_slope), (1, 6), (10 / 3, 5), (3,)),
}


@dataclass(frozen=True)
class CurveRun:
    """The weights (steps + 1,), how they end, and the step at which that shows.

    `minimum` is the bottom of the valley that the run ends in. Above the rate `limit`, a step
    near that bottom lands further from it than it began.
    """

    path: Array
    ending: str
    ending_step: int
    minimum: float
    limit: float


def descend_curve(curve: Curve, start: float, rate: float) -> CurveRun:
    """Descend for STEPS steps, or until the weight is out of REACH."""
    with np.errstate(over="ignore", invalid="ignore"):
        path = descend(curve.loss.gradient, np.array([start], float), plain(rate), STEPS)[:, 0]
    path = path[np.logical_and.accumulate(np.abs(path) <= REACH)]
    valley = np.searchsorted(curve.hilltops, path[-1])
    minimum, limit = curve.minima[valley], 2 / curve.curvatures[valley]
    slopes, distance = curve.loss.gradient(path), np.abs(path - minimum)
    excess = curve.loss.value(path) - curve.loss.value(np.array(minimum, float))
    converged = weights_converged(excess, distance)
    convex = not curve.hilltops

    if path[-1] in curve.hilltops:
        ending, step = "hilltop", int(np.argmax(slopes == 0))
    elif slopes[0] == 0:
        ending, step = "at_minimum", 0
    elif rate == 0:
        ending, step = "frozen", 0
    elif len(path) <= STEPS or (convex and rate > limit):
        steeper = np.r_[False, np.diff(np.abs(slopes)) > 0]
        gone = from_here_on(steeper & (distance > (max(3, 2 * distance[0]) if convex else 10)))
        ending, step = "diverged", int(gone.argmax()) if gone.any() else len(path) - 1
    elif convex and rate == limit:
        ending, step = "bouncing", 10
    elif converged[-1] and (rate < limit or slopes[-1] == 0):
        ending, step = "converged", max(int(converged.argmax()), 1)
    elif rate > limit:
        ending, step = "unstable", STEPS
    else:
        ending, step = "swinging" if np.ptp(np.sign(slopes[-10:])) else "crawling", STEPS
    return CurveRun(path, ending, step, minimum, limit)
