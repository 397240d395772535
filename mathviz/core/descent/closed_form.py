"""Where plain descent on a bowl will be, without taking the steps.

Each step multiplies the distance along an axis of the bowl by 1 − η · curvature.
"""

import math
from dataclasses import dataclass

import numpy as np

from mathviz.core.arrays import Array
from mathviz.core.rounding import round_down

from .bowl import COUNTABLE_STEPS, Bowl, decay, first_step
from .convergence import target_excess


def weights_after(bowl: Bowl, start: Array, rate: float, steps: Array) -> Array:
    """The weights (k, p) after each of these numbers of steps (k,)."""
    along = bowl.axes @ (start - bowl.minimum)
    left = (1 - rate * bowl.curvatures) ** steps[:, None]
    # Round-off grows with the distance, so measure from the start until an axis is half done.
    early = np.all(left > 0.5, axis=1, keepdims=True)
    path: Array = np.where(early, start, bowl.minimum) + (along * (left - early)) @ bowl.axes
    return path


def steps_by_rate(bowl: Bowl, start: Array, rates: Array) -> Array:
    """The steps (k,) that convergence takes at rates (k,) between 0 and the limit, not rounded up.

    The logarithm of the loss above the floor is convex in the step, so Newton's method finds them.
    """
    shares = bowl.shares(start)
    if not shares.any():
        return np.zeros(len(rates))
    target = target_excess(shares.sum(), bowl.spread) / shares.sum()
    shares, curvatures = shares[shares > 0] / shares.sum(), bowl.curvatures[shares > 0]
    gain = np.outer(curvatures, rates)
    log_decay = np.log1p(np.maximum(gain * (gain - 2), 1e-15 - 1))
    steps = np.zeros(len(rates))
    for _ in range(12):
        left = shares[:, None] * np.exp(steps * log_decay)
        total = left.sum(axis=0)
        steps += np.log(target / total) * total / (left * log_decay).sum(axis=0)
    return steps


def fastest_rate(bowl: Bowl, start: Array) -> float:
    """The fixed rate that converges in the fewest steps from this start, for two weights.

    After k steps the excess is a (ηL − 1)²ᵏ + b (1 − ημ)²ᵏ, for the start's shares a and b. That
    is least at η = (1 + r) / (L + rμ) with r²ᵏ⁻¹ = bμ / aL, which tends to 2 / (L + μ) as k grows.
    Of equally fast rates, one with few digits is chosen.
    """
    (a, b), (steep, flat) = bowl.shares(start).tolist(), bowl.curvatures.tolist()
    if bowl.is_trough or not b:
        return float(1 / steep)
    target, highest = target_excess(a + b, bowl.spread), (1 - 1e-11) * bowl.limit

    def best_for(steps: int) -> float:
        r = (b * flat / max(a * steep, 1e-100 * b * flat)) ** (1 / (2 * steps - 1))
        return min((1 + r) / (steep + r * flat), highest)

    def arrives(steps: int, rate: float) -> bool:
        left = a * decay(rate * steep, steps) + b * decay(rate * flat, steps)
        return bool(left <= target)

    fewest = first_step(lambda k: arrives(k, best_for(k)), 1, COUNTABLE_STEPS)
    exact = best_for(fewest)
    shorter = (round_down(exact, digits) for digits in range(3, 13))
    return next((rate for rate in shorter if arrives(fewest, rate)), exact)


@dataclass(frozen=True)
class ErrorHistory:
    """Row k belongs to step k: the loss above the floor, and the lengths of ∇J and of w − w*."""

    excess: Array
    gradient: Array
    distance: Array

    @classmethod
    def of(cls, bowl: Bowl, start: Array, rate: float, steps: int) -> ErrorHistory:
        """So many steps ahead; a diverging run is followed until its loss has grown 10¹⁰⁰-fold."""
        curved = bowl.curvatures > 0
        curvatures = bowl.curvatures[curved]
        log_decay = np.log(np.maximum((1 - rate * curvatures) ** 2, 1e-300))
        if log_decay.max() > 0:
            steps = min(steps, int(100 * math.log(10) / log_decay.max()))
        along = bowl.axes[curved] @ (start - bowl.minimum)
        growth = np.exp(np.maximum(np.outer(log_decay, np.arange(steps + 1)), -300))
        squares = along[:, None] ** 2 * growth
        return cls(
            curvatures / 2 @ squares, np.sqrt(curvatures**2 @ squares), np.sqrt(squares.sum(axis=0))
        )

    def small_change(self, tolerance: float) -> int | None:
        """The step at which `stopping.small_change` ends the run, if it does."""
        return _first(np.r_[False, np.abs(np.diff(self.excess)) < tolerance])

    def small_gradient(self, tolerance: float) -> int | None:
        """The step at which `stopping.small_gradient` ends the run, if it does."""
        return _first(self.gradient < tolerance)


def _first(holds: np.ndarray) -> int | None:
    return int(holds.argmax()) if holds.any() else None
