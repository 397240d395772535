"""Descent on a typed function. No minimum is known, so a run tells only where it went."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from mathviz.core.arrays import Array
from mathviz.core.descent.convergence import from_here_on
from mathviz.core.descent.curves import REACH
from mathviz.core.descent.gradient_descent import Rule, descend
from mathviz.core.descent.race import Trajectory

from .curve import finite
from .function import TypedFunction

# Ground is nearly level if its steepness is at most this share of the usual one.
LEVEL = 1e-3


@dataclass(frozen=True)
class TypedRun:
    """Row k belongs to step k, and what has no value is NaN. `stop` says why it was cut short:

    outside    the last point is outside the domain
    pole       it is exactly on a pole
    no_slope   the function has a value there, but no gradient
    flew_off   the weights or the loss got out of reach, and the loss was not falling
    fell_away  they did so, and it was
    """

    path: Array
    loss: Array
    gradient: Array
    steepness: Array
    stop: str

    def is_level(self, usual_slope: float) -> np.ndarray:
        """At each step, whether the run is on nearly level ground for good."""
        return from_here_on(self.steepness <= LEVEL * usual_slope) & (not self.stop)

    def padded(self, steps: int) -> Trajectory:
        """The run in a race of so many steps. Its excess is its loss."""
        rows = np.minimum(np.arange(steps + 1), len(self.path) - 1)
        return Trajectory(self.path[rows], self.loss[rows], len(self.path) - 1)


def descend_typed(
    function: TypedFunction, start: Sequence[float], rule: Rule, steps: int
) -> TypedRun:
    slopes: Any = function.slopes.on_floats
    with np.errstate(all="ignore"):
        path = descend(slopes, np.array(start, float), rule, steps, _is_lost)
    raw, gradient = function.value(path), finite(function.gradient(path))
    loss = finite(raw)
    gradient[np.isnan(loss)] = np.nan
    steepness = np.linalg.norm(gradient, axis=1)
    far = ~(np.abs(path) <= REACH).all(axis=1)
    if not (trouble := np.flatnonzero(far | np.isnan(steepness))).size:
        return TypedRun(path, loss, gradient, steepness, "")
    last = int(trouble[0])
    on_pole = (function.divisors.on_arrays(path[last]) == 0).any()
    if np.isinf(raw[last]) and on_pole:
        stop = "pole"
    elif np.isnan(raw[last]) and not far[last]:
        stop = "outside"
    elif abs(loss[last]) < 1e50 and not far[last]:
        stop = "no_slope"
    elif last == 0:
        stop = "outside"
    else:
        falling = (np.diff(raw[max(last - 3, 0) : last + 1]) < 0).all()
        stop = "fell_away" if falling else "flew_off"
    rows = slice(last + 1)
    return TypedRun(path[rows], loss[rows], gradient[rows], steepness[rows], stop)


def _is_lost(path: list[Array]) -> bool:
    return not (abs(path[-1][0]) <= REACH and abs(path[-1][-1]) <= REACH)
