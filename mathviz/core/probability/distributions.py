"""Exact probabilities of intervals, and seeded draws to set beside them."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from scipy import stats

from mathviz.core.arrays import Array

MAX_DRAWS = 20_000
MAX_AVERAGED = 50


class Interval(NamedTuple):
    """The values from `low` to `high`; both ends belong to it if it is `closed`."""

    low: float
    high: float
    closed: bool = True

    def holds(self, x: Array) -> np.ndarray:
        if self.closed:
            return (self.low <= x) & (x <= self.high)
        return (self.low < x) & (x < self.high)

    def on_counts(self) -> tuple[float, float]:
        """Cuts halfway between whole numbers that enclose the same whole numbers."""
        if self.closed:
            first, last = math.ceil(self.low), math.floor(self.high)
        else:
            first, last = math.floor(self.low) + 1, math.ceil(self.high) - 1
        return first - 0.5, max(last + 0.5, first - 0.5)


@dataclass(frozen=True)
class Law:
    """One of SciPy's distributions, with its parameters."""

    family: Any
    parameters: tuple[float, ...]

    @property
    def discrete(self) -> bool:
        return isinstance(self.family, stats.rv_discrete)

    def density(self, x: Array) -> Array:
        return np.asarray(self.family.pdf(x, *self.parameters))

    def between(self, cuts: Array) -> Array:
        """The probabilities (k − 1,) between k rising cuts."""
        below = self.family.cdf(cuts, *self.parameters)
        above = self.family.sf(cuts, *self.parameters)
        # Far to the right, 1 − 1 would lose the answer, so subtract the small tails.
        chances: Array = np.where(below[:-1] < 0.5, np.diff(below), -np.diff(above))
        return np.maximum(chances, 0.0)

    def split(self, interval: Interval) -> Array:
        """The probabilities of falling below, inside and above an interval."""
        cuts = interval.on_counts() if self.discrete else (interval.low, interval.high)
        return self.between(np.array([-np.inf, *cuts, np.inf]))


@lru_cache(maxsize=16)
def sample(law: Law, size: int, seed: int) -> Array:
    """Seeded draws. A larger sample begins with the smaller one."""
    rng = np.random.default_rng(seed)
    return np.asarray(law.family.rvs(*law.parameters, size=size, random_state=rng), dtype=float)


def law_of_average(kind: str, k: int) -> Law:
    """The exact distribution of an average of k exponential draws, or of k Cauchy draws."""
    return Law(stats.gamma, (k, 0, 1 / k)) if kind == "skewed" else Law(stats.cauchy, (0, 1))


@lru_cache(maxsize=4)
def averages(kind: str, seed: int) -> Array:
    """Rows of draws, as running averages: column k − 1 averages the first k of each row."""
    rng = np.random.default_rng(seed)
    draw = rng.standard_exponential if kind == "skewed" else rng.standard_cauchy
    return np.cumsum(draw((MAX_DRAWS, MAX_AVERAGED)), axis=1) / np.arange(1, MAX_AVERAGED + 1)
