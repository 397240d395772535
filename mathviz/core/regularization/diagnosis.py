"""What can be wrong with a table for a linear fit, whichever solver is used."""

from dataclasses import dataclass

import numpy as np

from mathviz.core.arrays import Array

from .path import Regression

# A bowl with a condition number above this takes descent hundreds of steps.
NARROW = 100
# A column is a near-copy if the others explain more than this share of its variance.
NEAR_COPY = 0.95
# The gap is wide if the error on unseen rows is more than this many times that on the fit's own.
WIDE_GAP = 2


@dataclass(frozen=True)
class Diagnosis:
    """Condition numbers leave out directions in which the bowl is exactly flat.

    `copy` is the feature that the others explain best, with R² `explained`, mostly by `original`.
    """

    condition: float
    condition_as_given: float
    is_tied: bool
    copy: int
    original: int
    explained: float

    @classmethod
    def of(cls, regression: Regression) -> Diagnosis:
        singular, axes, _ = regression.spectrum
        varies = regression.varies
        # The rows of a design [1 X] with the same Hessian as the table's.
        spread = singular[:, None] * axes * regression.deviation
        given = np.vstack([np.r_[1, regression.mean], np.insert(spread, 0, 0, axis=1)])
        roots = np.linalg.svd(given, compute_uv=False)

        is_tied = regression.rank < varies.sum()
        if is_tied:  # Project on the directions that change no prediction.
            leaning = np.diag(varies * 1.0) - axes.T @ axes
        else:  # The inverse of the correlation matrix, whose diagonal is 1 / (1 − R²).
            leaning = axes.T / singular**2 @ axes
        inflation = leaning.diagonal()
        copy = int(np.flatnonzero(inflation >= (1 - 1e-9) * inflation.max())[-1])
        others = np.where(np.arange(len(varies)) == copy, -1, np.abs(leaning[copy]))
        return cls(
            condition=float((singular.max(initial=1) / singular.min(initial=1)) ** 2),
            condition_as_given=float((roots[0] / max(roots[-1], 1e-100 * roots[0])) ** 2),
            is_tied=bool(is_tied),
            copy=copy,
            original=int(others.argmax()),
            explained=1.0 if is_tied else float(1 - 1 / max(inflation[copy], 1)),
        )

    @property
    def is_unscaled(self) -> bool:
        """Whether standardizing would make descent much faster."""
        return self.condition_as_given > max(NARROW, 10 * self.condition)

    @property
    def has_near_copies(self) -> bool:
        return self.explained > NEAR_COPY


def is_overfit(training: float, held_out: float, penalized: float, variance: float) -> bool:
    """Whether a fit does far worse on unseen rows, and a stronger penalty clearly helps there.

    The gap alone does not decide it. `penalized` is the best held-out error with such a penalty.
    """
    helps = penalized < min(0.8 * held_out, held_out - variance / 1e3)
    return bool(held_out > WIDE_GAP * training and helps)


def is_binary(y: Array) -> bool:
    """Whether the target takes just two values, such as pass and fail, in more than three rows."""
    low, high = y.min(), y.max()
    return bool(len(y) > 3 and low < high and np.all((y == low) | (y == high)))
