"""A run of descent on a logistic model, and its scores on training and held-out rows."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mathviz.core.arrays import Array
from mathviz.core.descent.convergence import fit_converged, spread_of
from mathviz.core.linalg.scaling import moments
from mathviz.core.rounding import snap

from .logistic import best_weights, logistic_descent, objective
from .metrics import Roc

FEWEST_STEPS, MOST_STEPS = 10, 100


class Labeled(NamedTuple):
    """Features (n, p) in their own units, and labels (n,)."""

    X: Array
    y: Array


@dataclass(frozen=True)
class Scored:
    """Labeled rows, with their logits (steps + 1, n)."""

    X: Array
    y: Array
    logits: Array

    @cached_property
    def roc(self) -> Roc:
        return Roc.of(self.logits, self.y)


@dataclass(frozen=True)
class LogisticRun:
    """`path` (steps + 1, 1 + p) has the intercept, then the weights of standardized features.

    `verdicts` names the state at each step.
    """

    training_rows: Labeled
    held_out_rows: Labeled
    mean: Array
    deviation: Array
    path: Array
    verdicts: np.ndarray

    @classmethod
    def of(
        cls, training: Labeled, held_out: Labeled, rate: float, lam: float, rho: float
    ) -> LogisticRun:
        """It ends once it has converged."""
        (mean, deviation), y = moments(training.X), training.y
        Z = np.column_stack([np.ones(len(y)), (training.X - mean) / deviation])
        path = logistic_descent(Z, y, rate, lam, rho, MOST_STEPS)
        totals, best = objective(Z, y, path, lam, rho), best_weights(Z, y, lam, rho)
        if isinstance(best, str):
            verdicts = np.full(len(path), best)
        else:
            excess = snap(totals - objective(Z, y, best, lam, rho), 1e-3)
            arrived = fit_converged(np.maximum(excess, 0), spread_of(y))
            rose = np.diff(totals, prepend=totals[0]) > 1e-12
            verdicts = np.select([arrived, rose], ["converged", "overshoots"], "fitting")
            rows = 1 + max(np.sum(~arrived), FEWEST_STEPS)
            path, verdicts = path[:rows], verdicts[:rows]
        return cls(training, held_out, mean, deviation, snap(path, 1e-3), verdicts)

    def logits(self, X: Array) -> Array:
        """The logits (steps + 1, n). They are rounded, so that round-off breaks no tie."""
        logits = self.path[:, :1] + self.path[:, 1:] @ ((X - self.mean) / self.deviation).T
        return np.asarray(logits.round(9))

    @cached_property
    def training(self) -> Scored:
        return Scored(*self.training_rows, self.logits(self.training_rows.X))

    @cached_property
    def held_out(self) -> Scored:
        return Scored(*self.held_out_rows, self.logits(self.held_out_rows.X))
