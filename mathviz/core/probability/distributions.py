"""Probability distributions: exact probabilities of intervals, and random draws."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from mathviz.core.arrays import Array
from mathviz.core.special import ndtr


class Interval(NamedTuple):
    """The values from `low` to `high`; both ends belong to it if it is `closed`."""

    low: float
    high: float
    closed: bool = True

    def contains(self, x: Array) -> np.ndarray:
        if self.closed:
            return (self.low <= x) & (x <= self.high)
        return (self.low < x) & (x < self.high)

    def half_integer_ends(self) -> tuple[float, float]:
        """Ends halfway between whole numbers that enclose the same whole numbers."""
        if self.closed:
            first, last = math.ceil(self.low), math.floor(self.high)
        else:
            first, last = math.floor(self.low) + 1, math.ceil(self.high) - 1
        return first - 0.5, max(last + 0.5, first - 0.5)


class Distribution(ABC):
    @abstractmethod
    def tails(self, x: Array) -> tuple[Array, Array]:
        """P(X ≤ x) and P(X > x). Neither is taken from 1, so each keeps its digits when tiny."""

    def ends(self, interval: Interval) -> tuple[float, float]:
        """Ends that enclose the same probability, and have none of their own."""
        return interval.low, interval.high

    def between(self, edges: Array) -> Array:
        """The probabilities (k − 1,) between k rising edges."""
        below, above = self.tails(edges)
        # Far to the right, 1 − 1 would lose the answer, so subtract the small tails.
        return np.maximum(np.where(below[:-1] < 0.5, np.diff(below), -np.diff(above)), 0.0)

    def split(self, interval: Interval) -> Array:
        """The probabilities of falling below, inside and above an interval."""
        return self.between(np.array([-np.inf, *self.ends(interval), np.inf]))


class Continuous(Distribution):
    @abstractmethod
    def density(self, x: Array) -> Array:
        """Probability per unit of x."""


class Discrete(Distribution):
    """A distribution of the whole numbers from 0 to `largest`."""

    @property
    @abstractmethod
    def moments(self) -> tuple[float, float]:
        """The mean and the standard deviation."""

    @property
    def largest(self) -> float:
        return math.inf

    @abstractmethod
    def ratio(self, x: Array) -> tuple[Array, Array]:
        """The numerator and the denominator of P(x) / P(x − 1)."""

    def ends(self, interval: Interval) -> tuple[float, float]:
        return interval.half_integer_ends()

    def tails(self, x: Array) -> tuple[Array, Array]:
        counts, masses = mass_function(self)
        place = np.searchsorted(counts, x, side="right")
        below, above = np.cumsum(np.r_[0, masses]), np.cumsum(np.r_[0, masses[::-1]])[::-1]
        return (below / below[-1])[place], (above / above[0])[place]


@lru_cache(maxsize=4)
def mass_function(distribution: Discrete) -> tuple[Array, Array]:
    """Every count whose probability a float can hold, and those probabilities.

    Factorials overflow, so multiply outward from the mean by the ratios of neighbors, and then
    scale the sum to 1.
    """
    mean, sd = distribution.moments
    middle, reach = round(mean), math.ceil(40 * sd) + 250
    up = np.arange(middle + 1.0, min(middle + reach, distribution.largest) + 1)
    down = np.arange(float(middle), max(middle - reach, 0), -1)
    rising = np.cumprod(np.divide(*distribution.ratio(up)))
    falling = np.cumprod(np.divide(*distribution.ratio(down)[::-1]))
    masses = np.r_[falling[::-1], 1, rising]
    masses[masses < np.finfo(float).tiny] = 0  # Smaller floats have lost their digits.
    return np.r_[down[::-1] - 1, middle, up], masses / masses.sum()


@dataclass(frozen=True)
class Normal(Continuous):
    mean: float
    sd: float

    @property
    def moments(self) -> tuple[float, float]:
        return self.mean, self.sd

    def density(self, x: Array) -> Array:
        return np.exp(-(((x - self.mean) / self.sd) ** 2) / 2) / (self.sd * math.sqrt(2 * math.pi))

    def tails(self, x: Array) -> tuple[Array, Array]:
        z = (x - self.mean) / self.sd
        return ndtr(z), ndtr(-z)

    def sample(self, size: int, rng: Generator) -> Array:
        return self.mean + self.sd * rng.standard_normal(size)


@dataclass(frozen=True)
class Binomial(Discrete):
    """The number of successes in independent trials that each have the same chance."""

    trials: int
    chance: float

    @property
    def moments(self) -> tuple[float, float]:
        mean = self.trials * self.chance
        return mean, math.sqrt(mean * (1 - self.chance))

    @property
    def largest(self) -> float:
        return self.trials

    def ratio(self, x: Array) -> tuple[Array, Array]:
        return (self.trials - x + 1) * self.chance, x * (1 - self.chance)

    def sample(self, size: int, rng: Generator) -> Array:
        return rng.binomial(self.trials, self.chance, size).astype(float)


@dataclass(frozen=True)
class Poisson(Discrete):
    """The number of independent events, of which `rate` occur on average."""

    rate: float

    @property
    def moments(self) -> tuple[float, float]:
        return self.rate, math.sqrt(self.rate)

    def ratio(self, x: Array) -> tuple[Array, Array]:
        return np.full_like(x, self.rate), x

    def sample(self, size: int, rng: Generator) -> Array:
        return rng.poisson(self.rate, size).astype(float)


@dataclass(frozen=True)
class Erlang(Continuous):
    """The wait for the k-th event: a sum of k exponential waits, or a gamma with whole shape k."""

    k: int
    rate: float

    def density(self, x: Array) -> Array:
        expected = self.rate * np.maximum(x, 0)
        exactly_one_short = expected ** (self.k - 1) * np.exp(-expected) / math.gamma(self.k)
        return np.asarray(np.where(x < 0, 0.0, self.rate * exactly_one_short))

    def tails(self, x: Array) -> tuple[Array, Array]:
        """The wait is at most x just when k or more events occur by then."""
        below, above = np.ones(len(x)), np.zeros(len(x))
        for i in np.flatnonzero(x < np.inf):
            events = Poisson(self.rate * max(x[i], 0))
            (above[i],), (below[i],) = events.tails(np.array([self.k - 1.0]))
        return below, above


@dataclass(frozen=True)
class Cauchy(Continuous):
    """The standard Cauchy distribution, which has no mean and no standard deviation."""

    def density(self, x: Array) -> Array:
        return 1 / (math.pi * (1 + x**2))

    def tails(self, x: Array) -> tuple[Array, Array]:
        return np.arctan2(1, -x) / math.pi, np.arctan2(1, x) / math.pi
