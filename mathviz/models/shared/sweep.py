"""All that follows from one table, kept so that a new λ, η or view costs no pass over its rows."""

from collections.abc import Callable, Hashable
from functools import cache, cached_property, lru_cache, partial
from typing import Any

import numpy as np

from mathviz.core.regularization.cross_validation import split, validate
from mathviz.core.regularization.diagnosis import Diagnosis, is_binary
from mathviz.core.regularization.path import Regression
from mathviz.data import customers
from mathviz.data.dataset import Dataset
from mathviz.data.features import Features, diabetes

# Plots follow this many features at most, and this many of lasso's knots.
MOST_PATHS, MOST_KNOTS = 20, 60
LARGEST_LAM = 1e45  # past the last knot of any table that can be read


class Sweep:
    """Its caches never refer back to it, so that a learner's table is freed at once."""

    def __init__(self, table: Features, seed: int, regression: Regression | None = None) -> None:
        self.table, self.seed = table, seed
        self.regression = regression = regression or Regression.of(table.X, table.y)
        self.folds = folds = cache(partial(split, table.X, table.y, seed))
        self.validation = lru_cache(2)(lambda rho: validate(folds(), regression.lams, rho))
        self.weights = lru_cache(4)(lambda rho: regression.weights(_lams(regression), rho))
        self._latest: tuple[Hashable, Any] = (None, None)

    @classmethod
    def of(cls, dataset: Dataset, seed: int) -> Sweep:
        """The sweep of a learner's table, which keeps that of the latest seed only."""
        regression = dataset.cached("regression", lambda: Regression.of(dataset.X, dataset.y))
        latest: dict[str, Sweep] = dataset.cached("sweep", dict)
        if (sweep := latest.get("sweep")) is None or sweep.seed != seed:
            table = Features(dataset.X, dataset.y, dataset.names)
            sweep = latest["sweep"] = cls(table, seed, regression)
        return sweep

    def latest[T](self, key: Hashable, compute: Callable[[], T]) -> T:
        """The result of `compute`, which is called again only if the key is another."""
        if (latest := self._latest)[0] != key:
            latest = self._latest = (key, compute())
        result: T = latest[1]
        return result

    @cached_property
    def lams(self) -> np.ndarray:
        return _lams(self.regression)

    @cached_property
    def drawn(self) -> np.ndarray:
        """The features whose paths are drawn."""
        return self.regression.strongest(MOST_PATHS)

    @cached_property
    def diagnosis(self) -> Diagnosis:
        return Diagnosis.of(self.regression)

    @cached_property
    def has_binary_target(self) -> bool:
        return is_binary(self.table.y)


def _lams(regression: Regression) -> np.ndarray:
    """The round values of λ, and lasso's knots among them."""
    grid, (knots, _) = regression.lams, regression.knots
    knots = knots[knots > grid[0]]
    return np.union1d(grid, knots[:MOST_KNOTS])


@lru_cache(16)
def named_sweep(data: str, seed: int) -> Sweep:
    """The sweep of the diabetes patients or of the four customers."""
    if data == "diabetes":
        return Sweep(diabetes(), seed)
    return Sweep(Features(customers.X, customers.Y, customers.FEATURES), seed)
