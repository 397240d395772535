"""Choosing λ by cross-validation."""

from dataclasses import dataclass

import numpy as np

from .arrays import Array
from .scaling import moments
from .solvers import elastic_net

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
        """The index of the largest λ whose error is within one standard error of the lowest."""
        close = self.error <= (self.error + self.standard_error)[self.best]
        return int(np.where(close, self.lams, -1).argmax())


def folds(n: int, seed: int) -> np.ndarray:
    """The fold of each row. With fewer rows than folds, each row is its own."""
    return np.random.default_rng(seed).permutation(n) % FOLDS


def cross_validate(X: Array, y: Array, lams: Array, rho: float, seed: int) -> Validation:
    """X is unscaled: each fold standardizes with its own training rows, so that nothing leaks."""
    fold_of = folds(len(y), seed)
    errors = []
    for fold in np.unique(fold_of):
        held = fold_of == fold
        mean, deviation = moments(X[~held])
        Z, intercept = (X - mean) / deviation, y[~held].mean()
        weights = elastic_net(Z[~held], y[~held] - intercept, lams, rho)
        errors.append(np.mean((y[held] - intercept - weights @ Z[held].T) ** 2, axis=1))
    spread = np.std(errors, axis=0, ddof=1)
    return Validation(lams, np.mean(errors, axis=0), spread / np.sqrt(len(errors)))
