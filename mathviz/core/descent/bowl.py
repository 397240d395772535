"""The shape of a squared-error loss, and all that it fixes about plain descent."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mathviz.core.arrays import Array
from mathviz.core.rounding import snap

from .convergence import spread_of, target_excess

COUNTABLE_STEPS = 10**15


@dataclass(frozen=True)
class Bowl:
    """J(w) = floor + ½ (w − minimum)ᵀ H (w − minimum).

    The Hessian H is held as its eigenvalues, `curvatures` (p,), steepest first, and its
    eigenvectors, the rows of `axes` (p, p). A zero curvature makes the bowl a trough.
    `spread` is that of y, against which `convergence` measures what is near.
    """

    minimum: Array
    floor: float
    curvatures: Array
    axes: Array
    spread: float = 1.0

    @classmethod
    def of(cls, X: Array, y: Array) -> Bowl:
        """The bowl of the mean squared error, whose Hessian is (2/n) XᵀX.

        It comes from the SVD of X, because forming XᵀX would square the condition number.
        """
        n, p = X.shape
        U, singular, axes = np.linalg.svd(X, full_matrices=n < p)
        rank = int(np.sum(singular > 1e-13 * singular[0]))
        minimum = (y @ U[:, :rank] / singular[:rank]) @ axes[:rank]
        residuals = snap(y - X @ minimum, np.abs(y).max())
        curvatures = np.zeros(p)
        curvatures[:rank] = 2 / n * singular[:rank] ** 2
        return cls(minimum, float(np.mean(residuals**2)), curvatures, axes, spread_of(y))

    @classmethod
    def with_hessian(cls, hessian: Array, minimum: Array, floor: float = 0.0) -> Bowl:
        curvatures, vectors = np.linalg.eigh(hessian)
        return cls(minimum, floor, curvatures[::-1], vectors.T[::-1])

    @property
    def is_trough(self) -> bool:
        """Whether many weights share the lowest loss."""
        return bool(self.curvatures[-1] == 0)

    @property
    def limit(self) -> float:
        """The rate 2/L above which plain descent diverges."""
        return float(2 / self.curvatures[0])

    @property
    def best_rate(self) -> float:
        """The fixed rate that is best in the long run, from any start: 2 / (L + μ).

        In the narrowest valleys that would round to the limit itself, so it stays just below.
        """
        curved = self.curvatures[self.curvatures > 0]
        return float(2 / (curved[0] + max(curved[-1], 1e-11 * curved[0])))

    @property
    def condition_number(self) -> float:
        """The steepest curvature over the flattest; infinite for a trough."""
        return math.inf if self.is_trough else float(self.curvatures[0] / self.curvatures[-1])

    @cached_property
    def column_sizes(self) -> Array:
        """The root mean square of each column: how far a unit of its weight moves ŷ."""
        return np.asarray(np.sqrt(self.curvatures / 2 @ self.axes**2))

    def shares(self, w: Array) -> Array:
        """The loss above the floor, split among the axes: (..., p) for weights (..., p)."""
        along = (w - self.minimum) @ self.axes.T
        return np.asarray(self.curvatures / 2 * along**2)

    def excess(self, w: Array) -> Array:
        """The loss above the floor (...), for weights (..., p): the sum of the shares."""
        return np.asarray(self.shares(w) @ np.ones(len(self.axes)))  # `sum` is slow on short rows.

    def nearest_minimum(self, w: Array) -> Array:
        """Where descent from w ends. It never moves along a trough."""
        flat = self.axes[self.curvatures == 0]
        slide: Array = (w - self.minimum) @ flat.T @ flat
        return self.minimum + slide

    def steps_to_converge(self, start: Array, rate: float) -> int | None:
        """How many plain steps convergence takes, without taking them; None for never.

        Each step multiplies an axis's share of the loss by (1 − rate · curvature)².
        """
        if rate > self.limit:
            return None
        shares, gains = self.shares(start).tolist(), (rate * self.curvatures).tolist()
        target = target_excess(sum(shares), self.spread)

        def converged(step: int) -> bool:
            left = (share * decay(gain, step) for share, gain in zip(shares, gains, strict=True))
            return sum(left) <= target

        enough = 1
        while enough < COUNTABLE_STEPS and not converged(enough):
            enough *= 10
        steps = first_step(converged, 0, enough)
        return steps if steps < COUNTABLE_STEPS else None


def first_step(holds: Callable[[int], bool], low: int, high: int) -> int:
    """Bisection for the first step from which a condition holds, or else `high`.

    `bisect` takes no index over 2³¹ in a browser.
    """
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if holds(middle) else (middle + 1, high)
    return low


def decay(gain: float, steps: int) -> float:
    """(1 − gain)²ᵏ after k steps, where the gain is rate · curvature. Accurate for a tiny gain."""
    return math.exp(2 * steps * math.log1p(-gain)) if gain < 0.5 else (1 - gain) ** (2 * steps)
