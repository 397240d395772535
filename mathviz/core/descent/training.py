"""Descent on a whole table, with or without scaling and a penalty, beside the exact solution."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mathviz.core.arrays import Array
from mathviz.core.regularization.path import Regression
from mathviz.core.regularization.penalty import penalty, soft_threshold
from mathviz.core.rounding import round_down, snap

from .convergence import fit_converged
from .gradient_descent import descend, plain
from .run import BLOW_UP, MAX_STEPS

MOST_DIGITS = 12
# Descent has found the exact weights once each agrees to so many digits.
ENOUGH_DIGITS = 2


@dataclass(frozen=True, eq=False)
class Objective:
    """F(v) = J + λ (ρ Σ|w| + (1 − ρ) Σw²), for v = (intercept, coefficients) of shape (p + 1,).

    v belongs to the features as given, or standardized. The penalty is always on the standardized
    weights w, so scaling changes the way down and not where it ends.
    """

    regression: Regression
    standardized: bool
    lam: float
    rho: float

    @cached_property
    def units(self) -> Array:
        """The matrix that turns v into the intercept and weights of the standardized features."""
        r = self.regression
        units = np.diag(np.r_[1, np.ones_like(r.mean) if self.standardized else r.deviation])
        units[0, 1:] = 0 if self.standardized else r.mean
        return units

    @cached_property
    def hessian(self) -> Array:
        """Of the smooth part of F, which is all but Σ|w|."""
        Z, level, scales = self.regression.Z, self.units[0], self.units.diagonal()[1:]
        curvature = Z.T @ Z / len(Z) + self.lam * (1 - self.rho) * np.eye(len(scales))
        hessian: Array = 2 * np.outer(level, level)
        hessian[1:, 1:] += 2 * curvature * np.outer(scales, scales)
        return hessian

    @cached_property
    def curvatures(self) -> Array:
        """The Hessian's eigenvalues, flattest first."""
        return np.asarray(np.linalg.eigvalsh(self.hessian))

    @property
    def limit(self) -> float:
        """The rate 2/L, from which on plain descent no longer converges."""
        return float(2 / self.curvatures[-1])

    @property
    def good_rate(self) -> float:
        """A round rate near the best, 2 / (L + μ), but clear of the limit."""
        flattest, steepest = self.curvatures[[0, -1]]
        return round_down(2 / (steepest + max(flattest, steepest / 20)), 2)

    @cached_property
    def spread(self) -> float:
        """The `spread_of` y."""
        return math.sqrt(self.regression.variance) or abs(self.regression.intercept) or 1.0

    @cached_property
    def weights(self) -> Array:
        """The exact minimizer's standardized weights (p,)."""
        r = self.regression
        weights = r.weights(np.array([self.lam]), self.rho)[0] if self.lam else r.least_squares
        return snap(weights, np.abs(weights).max() / 1e3)

    def in_own_units(self, weights: Array) -> Array:
        """The v that these standardized weights stand for, with the best intercept."""
        r = self.regression
        level, slopes = (r.intercept, weights) if self.standardized else r.in_table_units(weights)
        return np.append(snap(np.array(level), math.sqrt(r.variance) / 1e3), slopes)

    @cached_property
    def exact(self) -> Array:
        return self.in_own_units(self.weights)

    def __call__(self, v: Array) -> Array:
        """F for weights (..., p + 1)."""
        w = v[..., 1:] * self.units.diagonal()[1:]
        bias = v @ self.units[0] - self.regression.intercept
        return np.asarray(bias**2 + self.regression.training_error(w) + self.penalty(w))

    def penalty(self, w: Array) -> Array:
        return self.lam * penalty(w, self.rho)

    def relative_errors(self, v: Array) -> Array:
        """How far weights (..., p + 1) are from the exact ones, as a share of those."""
        # A weight that should be 0 is measured against one that would explain all of y.
        size = np.where(self.exact == 0, self.spread / self.units.diagonal(), np.abs(self.exact))
        return np.abs(v - self.exact) / size

    def digits(self, v: Array) -> np.ndarray:
        """The significant digits to which every weight agrees with the exact one."""
        error = self.relative_errors(v).max(axis=-1)
        return np.asarray(np.floor(-np.log10(np.clip(error, 0.9 * 10.0**-MOST_DIGITS, 1))), int)

    def extend(self, rate: float, path: Array, most: int) -> Array:
        """Extend a path to `most` steps.

        Σ|w| has no slope at 0, so each step soft-thresholds: proximal gradient descent, or ISTA
        (Daubechies, Defrise and De Mol, 2004).
        """
        r, hessian = self.regression, self.hessian
        at_zero = -2 * np.r_[r.intercept, r.y @ r.Z / len(r.y)] @ self.units
        amount = rate * self.lam * self.rho * np.r_[0, self.units.diagonal()[1:]]
        step = plain(rate)

        def shrink(v: Array, gradient: Array) -> Array:
            return soft_threshold(step(v, gradient), amount)

        # A diverging run ends long before its numbers overflow.
        decades = math.log10(max(2 * rate / self.limit - 1, 1.001))
        left = min(most, math.ceil(30 / decades)) + 1 - len(path)
        rule = shrink if self.lam * self.rho else step
        onward = descend(lambda v: hessian.dot(v) + at_zero, path[-1], rule, left)
        return np.vstack([path, onward[1:]])


@dataclass(frozen=True, eq=False)
class Training:
    """A run. Row k of `path` (steps + 1, p + 1) and of `loss` belongs to step k."""

    objective: Objective
    path: Array
    loss: Array
    floor: float
    stopped_by_rule: bool

    @classmethod
    def of(cls, objective: Objective, rate: float, tolerance: float) -> Training:
        """Each round measures the loss and steps, then stops if the loss had hardly changed."""
        path, loss = np.zeros((1, len(objective.units))), np.empty(0)
        for most in (MAX_STEPS // 5, MAX_STEPS):  # Most runs settle early.
            path = objective.extend(rate, path, most)
            loss = np.r_[loss, objective(path[len(loss) :])]
            settled = np.flatnonzero(np.abs(np.diff(loss[:-1])) < tolerance) + 2
            if len(settled):
                break
        blown_up = np.flatnonzero(loss > BLOW_UP**2 * loss[0])
        end = min(len(path) - 1, *settled[:1], *blown_up[:1], MAX_STEPS)
        weights = objective.weights
        floor = float(objective.regression.training_error(weights) + objective.penalty(weights))
        return cls(objective, path[: end + 1], loss[: end + 1], floor, end in settled[:1])

    @property
    def steps(self) -> int:
        return len(self.path) - 1

    @cached_property
    def excess(self) -> Array:
        """The loss above the exact solution's."""
        return np.maximum(snap(self.loss - self.floor, self.floor / 1e3), 0)

    @property
    def has_converged(self) -> bool:
        """Whether the fit has. In a narrow valley its weights can still be far off."""
        return bool(fit_converged(self.excess, self.objective.spread)[-1])

    @cached_property
    def digits(self) -> int:
        return int(self.objective.digits(self.path[-1]))

    @property
    def has_arrived(self) -> bool:
        """Whether the fit has converged, and every weight is within 1% of the exact one."""
        return self.has_converged and self.digits >= ENOUGH_DIGITS
