"""What the overfitting lesson works out from a learner's table, which has no true curve."""

from collections.abc import Callable
from functools import cached_property, lru_cache, partial

import numpy as np

from mathviz.core.regularization.holdout import HeldOut, split_rows
from mathviz.core.regularization.polynomial import fit_polynomial
from mathviz.data.dataset import Dataset
from mathviz.data.points import Points

from .base import Values

MAX_DEGREE = 15
MOST_DRAWN = 300
# A test error this many times the best one is clearly worse.
WORSE = 1.15


class TableCurve:
    """One seeded split of a table. A `count` is how many of its training rows are fitted."""

    def __init__(self, x: np.ndarray, y: np.ndarray, seed: int) -> None:
        self.x, self.y, self.seed = x, y, seed
        self.train, self.test = split_rows(x, seed)
        self.deviation = float(y.std()) if np.ptp(y) else abs(float(y[0])) or 1.0
        self.fits = lru_cache(16)(partial(_Fits, x, y, self.train, self.test))

    @classmethod
    def of(cls, data: Dataset, seed: int) -> TableCurve:
        by_seed: Callable[[int], TableCurve] = data.cached(
            "curve", lambda: lru_cache(2)(partial(cls, data.X[:, 0], data.y))
        )
        return by_seed(seed)

    def count(self, n: int) -> int:
        """The nearest count that the table allows. Both ends of x are always fitted."""
        return min(max(n, 2), len(self.train))

    def drawn(self, rows: np.ndarray) -> Points:
        return Points(self.x[rows[:MOST_DRAWN]], self.y[rows[:MOST_DRAWN]])

    @cached_property
    def span(self) -> Points:
        return Points(self.x[self.train[:2]], np.array([self.y.min(), self.y.max()]))

    def refits(self, at: np.ndarray, count: int, degree: int, lam: float, times: int) -> np.ndarray:
        """Fits (times, len(at)), each to another draw of training rows."""
        rng, (ends, inner) = np.random.default_rng([self.seed, 2]), np.split(self.train, [2])
        draws = (np.r_[ends, rng.choice(inner, count - 2, replace=False)] for _ in range(times))
        return np.array([fit_polynomial(self.x[r], self.y[r], degree, lam)(at) for r in draws])

    def score(self, count: int, degree: int, lam: float) -> Values:
        fits = self.fits(count)
        train, test = fits.errors(degree, lam).tolist()
        size = float(np.linalg.norm(fits.weights(degree, lam)))
        return {"train_rmse": train, "test_rmse": test, "size": size, "distinct": fits.distinct}

    def judge(self, count: int, degree: int, lam: float) -> Values:
        """How a fit compares with the degree that, unpenalized, does best on the test rows."""
        fits = self.fits(count)
        train, test = fits.errors(degree, lam)
        tests = fits.unpenalized[:, 1]
        best = int(np.argmax(tests <= tests.min() * (1 + 1e-9)))
        if test <= WORSE * tests[best]:
            verdict = "holds"
        elif train == 0:
            verdict = "memorized"
        else:
            verdict = "beaten" if train <= fits.unpenalized[best, 0] * (1 + 1e-9) else "underfit"
        return {"verdict": verdict, "best_degree": best, "floor": tests[best]}


class _Fits(HeldOut):
    def __init__(
        self, x: np.ndarray, y: np.ndarray, train: np.ndarray, test: np.ndarray, count: int
    ) -> None:
        super().__init__(x, y, train[:count], test, MAX_DEGREE)
        self.unpenalized = self.by_degree(0)

    def by_degree(self, lam: float) -> np.ndarray:
        return np.array([self.errors(degree, lam) for degree in range(MAX_DEGREE + 1)])
