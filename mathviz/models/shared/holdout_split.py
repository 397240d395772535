"""What the overfitting lesson works out from a learner's table, which has no true curve."""

from collections.abc import Callable
from functools import cached_property, lru_cache, partial

import numpy as np

from mathviz.core.regularization.flexibility import (
    DEGREES,
    MAX_DEGREE,
    TRIED_LAMS,
    Candidate,
    GridSearch,
)
from mathviz.core.regularization.holdout import HeldOut, split_rows
from mathviz.core.regularization.polynomial import fit_polynomial
from mathviz.data.dataset import Dataset
from mathviz.data.points import Points

from .base import Values

MOST_DRAWN = 300
# Fewer test rows than this cannot tell which of two fits is better.
FEWEST_TO_JUDGE = 20


class HoldoutSplit:
    """One seeded split of a table. A `count` is how many of its training rows are fitted."""

    def __init__(self, x: np.ndarray, y: np.ndarray, seed: int) -> None:
        self.x, self.y, self.seed = x, y, seed
        self.train, self.test = split_rows(x, seed)
        self.deviation = float(y.std()) if np.ptp(y) else abs(float(y[0])) or 1.0
        self.fits = lru_cache(16)(partial(_Fits, x, y, self.train, self.test))

    @classmethod
    def of(cls, data: Dataset, seed: int) -> HoldoutSplit:
        by_seed: Callable[[int], HoldoutSplit] = data.cached(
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
        train, test = fits.errors(degree, np.array([lam]))[0].tolist()
        size = float(np.linalg.norm(fits.fit(degree, lam).weights))
        return {"train_rmse": train, "test_rmse": test, "size": size, "distinct": fits.distinct}

    def judge(self, count: int, degree: int, lam: float) -> tuple[str, Candidate]:
        """A verdict on a fit by the test rows, and the other fit that is its evidence."""
        fits = self.fits(count)
        train, test = fits.errors(degree, np.array([lam]))[0]
        search = GridSearch(TRIED_LAMS, fits.tried[..., 1], self.deviation / 100)
        best = search.best()
        if len(self.test) < FEWEST_TO_JUDGE:
            return "few_tested", best
        if not search.clearly_worse(test, best.error):
            return "holds", best
        if train == 0:
            return "memorized", best
        stiffer, flexible = search.best_stiffer(degree, lam), search.best_more_flexible(degree, lam)
        match [search.clearly_worse(test, other.error) for other in (stiffer, flexible)]:
            case [True, False]:
                return "overfit", stiffer
            case [False, True]:
                return "underfit", flexible
        return "beaten", best


class _Fits(HeldOut):
    def __init__(
        self, x: np.ndarray, y: np.ndarray, train: np.ndarray, test: np.ndarray, count: int
    ) -> None:
        super().__init__(x, y, train[:count], test, MAX_DEGREE)

    @cached_property
    def tried(self) -> np.ndarray:
        """Training and test RMSE (degrees, λ, 2) at `TRIED_LAMS`, the first of which is 0."""
        return self.by_degree(TRIED_LAMS)

    def by_degree(self, lams: np.ndarray) -> np.ndarray:
        return np.array([self.errors(degree, lams) for degree in DEGREES.tolist()])
