"""Whether a stiffer or a more flexible polynomial does better on the same points.

One fit is stiffer than another if its degree is no higher and its λ is no smaller.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mathviz.core.arrays import Array

MAX_DEGREE = 15
DEGREES = np.arange(MAX_DEGREE + 1)
TRIED_LAMS = np.array([0, 1e-6, 1e-5, 1e-4, 3e-4, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 10])
# An RMSE this many times another is clearly worse.
WORSE = 1.15


class Candidate(NamedTuple):
    degree: int
    lam: float
    error: float


@dataclass(frozen=True)
class GridSearch:
    """The test RMSE (degrees, λ) of every fit. A difference below `negligible` never counts."""

    lams: Array
    errors: Array
    negligible: float

    def best(self, among: np.ndarray | bool = True) -> Candidate:
        """The fit with the lowest error. Of those that tie, the one with the lowest degree."""
        errors = np.where(among, self.errors, np.inf)
        degree, column = np.argwhere(errors <= errors.min() * (1 + 1e-9))[0].tolist()
        return Candidate(degree, float(self.lams[column]), float(errors[degree, column]))

    def best_stiffer(self, degree: int, lam: float) -> Candidate:
        return self.best((DEGREES[:, None] <= degree) & (self.lams >= lam))

    def best_more_flexible(self, degree: int, lam: float) -> Candidate:
        return self.best((DEGREES[:, None] >= degree) & (self.lams <= lam))

    def clearly_worse(self, error: float, other: float) -> bool:
        return bool(error > WORSE * other + self.negligible)
