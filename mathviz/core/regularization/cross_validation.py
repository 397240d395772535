"""Choosing λ by k-fold cross-validation."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from mathviz.core.arrays import Array
from mathviz.core.rounding import ROUND_OFF, snap

from .path import Regression, r_factor, standardized_table

FOLDS = 5


@dataclass(frozen=True)
class Validation:
    """The mean over the folds of the held-out squared error at each λ, and its standard error."""

    lams: Array
    error: Array
    standard_error: Array

    @property
    def best(self) -> int:
        """The index of the lowest error."""
        return int(self.error.argmin())

    @property
    def simplest(self) -> int:
        """The index of the largest λ whose error is within one standard error of the lowest.

        This is the one-standard-error rule of Breiman, Friedman, Olshen and Stone (1984).
        """
        close = self.error <= (self.error + self.standard_error)[self.best]
        return int(np.where(close, self.lams, -1).argmax())

    @property
    def best_lies(self) -> Literal["smallest", "inside", "largest"]:
        """Whether the lowest error is reached at an end of the λ that were tried."""
        lowest = self.error <= self.error.min() * (1 + ROUND_OFF)
        if lowest[self.lams.argmax()]:
            return "largest"
        return "smallest" if lowest[self.lams.argmin()] else "inside"


def folds(n: int, seed: int) -> np.ndarray:
    """The fold of each row. With fewer rows than folds, each row is its own."""
    return np.random.default_rng(seed).permutation(n) % FOLDS


@dataclass(frozen=True, eq=False)
class Fold:
    """The training rows, and the held-out rows in their units, both reduced to at most p + 2."""

    training: Regression
    held_Z: Array
    held_y: Array

    @classmethod
    def of(cls, training: Array, held: Array) -> Fold:
        """From the R of each part's [1 X y] = QR, whose first entry is ±√n."""
        mean = training[0, 1:] / training[0, 0]
        n = round(training[0, 0] ** 2)
        centered = np.vstack([np.zeros(len(mean)), training[1:, 1:]]) / np.sqrt(n)
        deviation = np.linalg.norm(centered[:, :-1], axis=0)
        # A constant column becomes exactly 0, and y keeps its units.
        scale = np.append(np.where(deviation > ROUND_OFF, deviation, np.inf), 1)
        rows = centered / scale * np.sqrt(len(centered))
        rest = (held[:, 1:] - held[:, :1] * mean) / scale / abs(held[0, 0])
        regression = Regression(rows[:, :-1], rows[:, -1], n, mean[:-1], scale[:-1], mean[-1])
        return cls(regression, rest[:, :-1], rest[:, -1])

    def error(self, lams: Array, rho: float) -> Array:
        """The mean squared error on the held-out rows, for each λ."""
        residuals = self.held_y - self.training.weights(lams, rho) @ self.held_Z.T
        return np.asarray(np.sum(snap(residuals, np.abs(self.held_y).max()) ** 2, axis=1))


def split(X: Array, y: Array, seed: int) -> list[Fold]:
    """X is unscaled: each fold standardizes with its own training rows, so that nothing leaks.

    The rows are read once. After that, no fit depends on how many there are.
    """
    table, fold_of = standardized_table(X, y)[0], folds(len(y), seed)
    parts = [
        r_factor(np.insert(table[fold_of == fold], 0, 1.0, axis=1)) for fold in np.unique(fold_of)
    ]
    return [
        Fold.of(r_factor(np.vstack(parts[:k] + parts[k + 1 :])), held)
        for k, held in enumerate(parts)
    ]


def validate(splits: list[Fold], lams: Array, rho: float) -> Validation:
    errors = [fold.error(lams, rho) for fold in splits]
    spread = np.std(errors, axis=0, ddof=1)
    return Validation(lams, np.mean(errors, axis=0), spread / np.sqrt(len(errors)))


def cross_validate(X: Array, y: Array, lams: Array, rho: float, seed: int) -> Validation:
    return validate(split(X, y, seed), lams, rho)
