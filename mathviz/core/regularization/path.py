"""Penalized fits over a whole range of λ."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mathviz.core.arrays import Array
from mathviz.core.linalg.scaling import moments
from mathviz.core.rounding import significant, snap
from mathviz.core.solvers import along_path, elastic_net, lasso_path

from .penalty import LASSO, RIDGE

# A table with more cells than this is replaced by the few rows that have the same loss.
MANY_CELLS = 2_000
GRID_POINTS = 160


def standardized_table(X: Array, y: Array) -> tuple[Array, Array, Array]:
    """Standardized X with centered y as its last column, and the p + 1 means and deviations."""
    table = np.empty((len(y), X.shape[1] + 1), order="F")
    table[:, :-1], table[:, -1] = X, y
    mean, deviation = moments(table)
    table -= mean
    table -= table.mean(axis=0)  # Beside a huge offset, the first mean has large round-off.
    table[:, :-1] /= deviation[:-1]
    return table, mean, deviation


def r_factor(table: Array) -> Array:
    """The R of table = QR. It has no more rows than columns, and |Rw| = |table w| for every w."""
    return np.asarray(np.linalg.qr(table, mode="r"))


@dataclass(frozen=True, eq=False)
class Regression:
    """Standardized features Z (k, p) and a centered target y, which takes care of the intercept.

    For any weights, the mean squared error on Z and y is that on the table's `n` rows, even
    where k is far smaller. `mean` and `deviation` (p,) lead back to the table's units.
    """

    Z: Array
    y: Array
    n: int
    mean: Array
    deviation: Array
    intercept: float

    @classmethod
    def of(cls, X: Array, y: Array) -> Regression:
        table, mean, deviation = standardized_table(X, y)
        if table.size > MANY_CELLS:
            R = r_factor(table)
            table = R * np.sqrt(len(R) / len(y))
        return cls(table[:, :-1], table[:, -1], len(y), mean[:-1], deviation[:-1], float(mean[-1]))

    @cached_property
    def varies(self) -> np.ndarray:
        return np.asarray(self.Z.any(axis=0))

    @cached_property
    def spectrum(self) -> tuple[Array, Array, Array]:
        """The SVD of Z/√k: singular values (rank,), their axes (rank, p), and y along each.

        A direction is left out if rounding the table's numbers could have made it.
        """
        U, singular, axes = np.linalg.svd(self.Z / np.sqrt(len(self.y)), full_matrices=False)
        rounding = np.finfo(float).eps * (1 + np.abs(self.mean) / self.deviation) * self.varies
        real = singular > np.clip(4 * np.abs(axes) @ rounding, 1e-13, 1e-7)
        return singular[real], axes[real] * self.varies, self.y @ U[:, real] / np.sqrt(len(self.y))

    @property
    def rank(self) -> int:
        return len(self.spectrum[0])

    @cached_property
    def knots(self) -> tuple[Array, Array]:
        """The values of λ at which the lasso path bends, and the weights there, by LARS."""
        return lasso_path(self.Z, self.y)

    @cached_property
    def least_squares(self) -> Array:
        """The weights (p,) with no penalty. Of fits that tie, the one with the smallest Σw²."""
        return np.asarray(self.weights(np.zeros(1), RIDGE)[0])

    @cached_property
    def lams(self) -> Array:
        """Round values of λ, from where every feature is in to well past where the last is out."""
        last = self.knots[0][0] or 1.0
        high = int(np.ceil(np.log10(4 * last)))
        low = high - (5 if last * 10 < 10.0**high / 1.1 else 4)
        # Lasso's λ has the units of y. Ridge's has none, and does its work near 1.
        low, high = low if low <= -2 else -4, max(high, 1)
        each_decade = min(32, GRID_POINTS // (high - low))
        grid = np.logspace(low, high, each_decade * (high - low) + 1)
        return np.unique([significant(lam, 2) for lam in grid])

    def weights(self, lams: Array, rho: float) -> Array:
        """Weights (k, p) for k values of λ."""
        if rho == LASSO:
            return along_path(*self.knots, lams)
        if rho == RIDGE:  # As `solvers.ridge` does, but with an SVD that is kept.
            singular, axes, along = self.spectrum
            return np.asarray((singular * along / (singular**2 + lams[:, None])) @ axes + 0.0)
        return elastic_net(self.Z, self.y, lams, rho)

    def in_table_units(self, weights: Array) -> tuple[float, Array]:
        """The intercept and the coefficients that these weights stand for."""
        coefficients = weights / self.deviation
        return float(self.intercept - coefficients @ self.mean), coefficients

    def training_error(self, weights: Array) -> Array:
        residuals = snap(self.y - weights @ self.Z.T, np.abs(self.y).max())
        return np.asarray(np.mean(residuals**2, axis=-1))

    @cached_property
    def variance(self) -> float:
        """The error of predicting the mean of y."""
        return float(np.mean(self.y**2))

    @cached_property
    def exits(self) -> Array:
        """For each feature, the first λ at which lasso has it at 0."""
        lams, weights = self.knots
        return np.asarray(np.where(weights == 0, lams[:, None], np.inf).min(axis=0))

    def strongest(self, most: int) -> np.ndarray:
        """The features with the largest weights, in the table's order. Ridge tames near-copies."""
        sizes = np.abs(self.weights(np.array([0.01]), RIDGE)[0])
        return np.sort(np.argsort(-sizes, kind="stable")[:most])
