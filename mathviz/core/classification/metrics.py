"""How a classifier's scores (k, n) compare with the labels y (n,), for k models at once."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mathviz.core.arrays import Array

BINS = 10


class Confusion(NamedTuple):
    """The four counts (k,) of a confusion matrix."""

    true_positives: np.ndarray
    false_negatives: np.ndarray
    false_positives: np.ndarray
    true_negatives: np.ndarray

    @classmethod
    def of(cls, flagged: np.ndarray, y: Array) -> Confusion:
        ones, zeros = flagged[:, y == 1], flagged[:, y == 0]
        return cls(*(part.sum(axis=1) for part in (ones, ~ones, zeros, ~zeros)))


@dataclass(frozen=True)
class Roc:
    """The counts (k, n + 1) that are flagged as the threshold falls past each score.

    Tied scores are passed together, so their points repeat and the curve takes a slanted step.
    """

    false_positives: np.ndarray
    true_positives: np.ndarray

    @classmethod
    def of(cls, scores: Array, y: Array) -> Roc:
        order = np.argsort(-scores, axis=1)
        ranked = np.take_along_axis(scores, order, axis=1)
        ends_tie = np.diff(ranked, axis=1, append=-np.inf) < 0
        passed = np.where(ends_tie, np.arange(1, len(y) + 1), len(y))
        passed = np.minimum.accumulate(passed[:, ::-1], axis=1)[:, ::-1]
        ones = np.take_along_axis(y[order].cumsum(axis=1), passed - 1, axis=1)
        return cls(*(np.pad(count, ((0, 0), (1, 0))) for count in (passed - ones, ones)))

    @property
    def is_defined(self) -> bool:
        """Whether both classes are there. If not, one of the rates is 0 / 0."""
        return bool(self.false_positives[0, -1] and self.true_positives[0, -1])

    @property
    def rates(self) -> tuple[Array, Array]:
        """The false and the true positive rate."""
        x, y = self.false_positives, self.true_positives
        return x / x[:, -1:], y / y[:, -1:]

    @property
    def auc(self) -> Array:
        """The area under the curve: the chance that a 1 outscores a 0, with ties counting half."""
        x, y = self.false_positives, self.true_positives
        return np.asarray(np.trapezoid(y, x, axis=1) / (x[:, -1] * y[:, -1]))

    @property
    def tied_pairs(self) -> Array:
        """How many pairs of a 1 and a 0 have the same score."""
        return np.asarray(np.sum(np.diff(self.false_positives) * np.diff(self.true_positives), 1))


@dataclass(frozen=True)
class Calibration:
    """For each bin of probability (k, BINS): its rows, its 1s, and the 1s that were expected."""

    rows: Array
    ones: Array
    expected: Array

    @classmethod
    def of(cls, p: Array, y: Array) -> Calibration:
        """The bins are equally wide, and each includes its upper edge."""
        bins = np.searchsorted(np.linspace(0, 1, BINS + 1)[1:-1], p)
        cells = (bins + BINS * np.arange(len(p))[:, None]).ravel()
        totals = (
            np.bincount(cells, np.broadcast_to(each, p.shape).ravel(), BINS * len(p))
            for each in (np.ones(1), y, p)
        )
        return cls(*(total.reshape(-1, BINS).astype(float) for total in totals))

    @property
    def curve(self) -> tuple[Array, Array]:
        """Each bin's mean probability and share of 1s. An empty bin has NaN."""
        rows = np.where(self.rows > 0, self.rows, np.nan)
        return self.expected / rows, self.ones / rows

    @property
    def error(self) -> Array:
        """The expected calibration error: the mean gap between the two, weighted by rows."""
        return np.asarray(np.abs(self.ones - self.expected).sum(axis=1) / self.rows.sum(axis=1))
