"""A run of descent on a logistic model, and its scores on training and held-out rows."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mathviz.core.arrays import Array
from mathviz.core.descent.convergence import fit_converged, spread_of
from mathviz.core.linalg.scaling import moments
from mathviz.core.rounding import snap

from .logistic import best_weights, cross_entropy, logistic_descent, objective
from .metrics import Roc

FEWEST_STEPS, MOST_STEPS = 10, 100


class Labeled(NamedTuple):
    """Features (n, p) in their own units, and labels (n,)."""

    X: Array
    y: Array


class Ranking(NamedTuple):
    """What the ROC curves of all steps come to. Without both classes, `auc` is 0 and not to show.

    `fewest_alarms` are the false positives of the highest threshold that catches every 1. The
    `curves` (2, k, m) hold the two rates; their last row stands for all later steps.
    """

    is_defined: bool
    auc: Array
    tied_pairs: Array
    fewest_alarms: Array
    curves: Array

    @classmethod
    def of(cls, roc: Roc) -> Ranking:
        steps, points = roc.true_positives.shape
        first = (roc.true_positives == roc.true_positives[:, -1:]).argmax(axis=1)
        alarms = roc.false_positives[np.arange(steps), first]
        if not roc.is_defined:
            return cls(False, np.zeros(steps), roc.tied_pairs, alarms, np.full((2, 1, 2), np.nan))
        # A long curve is drawn through some of its points.
        kept = np.linspace(0, points - 1, points if points <= 201 else 81).round().astype(int)
        curves = np.array([rate[:, kept] for rate in roc.rates])
        last = np.flatnonzero(np.r_[True, np.diff(curves, axis=1).any(axis=(0, 2))])[-1]
        return cls(True, roc.auc, roc.tied_pairs, alarms, curves[:, : last + 1].copy())


@dataclass(frozen=True)
class Scored:
    """Labeled rows under a run. Their logits (steps + 1, n) are too large to keep."""

    X: Array
    y: Array
    score: Callable[[Array], Array]

    @property
    def logits(self) -> Array:
        return self.score(self.X)

    @cached_property
    def loss(self) -> Array:
        return cross_entropy(self.logits, self.y)

    @cached_property
    def all_tied(self) -> np.ndarray:
        return np.asarray(np.ptp(self.logits, axis=1) == 0)

    @cached_property
    def roc(self) -> Ranking:
        return Ranking.of(Roc.of(self.logits, self.y))


@dataclass(frozen=True)
class LogisticRun:
    """`path` (steps + 1, 1 + p) has the intercept, then the weights of standardized features.

    `verdicts` names the state at each step.
    """

    training: Scored
    held_out: Scored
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
        path = snap(path, 1e-3)

        def logits(X: Array) -> Array:
            """Rounded, so that round-off breaks no tie."""
            return np.asarray((path[:, :1] + path[:, 1:] @ ((X - mean) / deviation).T).round(9))

        return cls(Scored(*training, logits), Scored(*held_out, logits), path, verdicts)

    def logits(self, X: Array) -> Array:
        """The logits (steps + 1, n) of any rows."""
        return self.training.score(X)
