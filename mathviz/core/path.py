"""Penalized fits over a whole range of λ."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .arrays import Array
from .penalty import LASSO
from .rounding import significant, snap
from .scaling import standardize
from .solvers import along_path, elastic_net, lasso_path


@dataclass(frozen=True, eq=False)
class Regression:
    """Standardized features Z (n, p) and a centered target y, which takes care of the intercept."""

    Z: Array
    y: Array

    @classmethod
    def of(cls, X: Array, y: Array) -> "Regression":
        return cls(standardize(X), y - y.mean())

    @cached_property
    def knots(self) -> tuple[Array, Array]:
        return lasso_path(self.Z, self.y)

    @cached_property
    def rank(self) -> int:
        return int(np.linalg.matrix_rank(self.Z))

    @cached_property
    def lams(self) -> Array:
        """Round values of λ, from where every feature is in to well past where the last is out."""
        last = self.knots[0][0] or 1.0
        high = int(np.ceil(np.log10(4 * last)))
        low = high - (5 if last * 10 < 10.0**high / 1.1 else 4)
        grid = np.logspace(low, high, 32 * (high - low) + 1)
        return np.array([significant(lam, 2) for lam in grid])

    def weights(self, lams: Array, rho: float) -> Array:
        """Weights (k, p) for k values of λ."""
        if rho == LASSO:
            return along_path(*self.knots, lams)
        return elastic_net(self.Z, self.y, lams, rho)

    def training_error(self, weights: Array) -> Array:
        residuals = snap(self.y - weights @ self.Z.T, np.abs(self.y).max())
        return np.asarray(np.mean(residuals**2, axis=-1))

    @cached_property
    def exits(self) -> Array:
        """For each feature, the first λ at which lasso has it at 0."""
        lams, weights = self.knots
        return np.asarray(np.where(weights == 0, lams[:, None], np.inf).min(axis=0))
