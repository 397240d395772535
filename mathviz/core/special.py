"""Special functions, under the names that `scipy.special` gives them.

Each works on every element of an array, and keeps its relative accuracy far out in the tails.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array

_erfc = np.vectorize(math.erfc, otypes=[float])
_SERIES_FROM = 25.0  # A little further out, erfc underflows.


def expit(z: ArrayLike) -> Array:
    """The logistic function 1 / (1 + e⁻ᶻ), which turns log-odds into a probability."""
    return np.asarray(np.exp(-np.logaddexp(0.0, -np.asarray(z, dtype=float))))


def logit(p: ArrayLike) -> Array:
    """The log-odds ln(p / (1 − p)): −∞ at 0 and ∞ at 1."""
    p = np.asarray(p, dtype=float)
    with np.errstate(divide="ignore"):
        # From ¼ up, 2p − 1 is exact, which keeps the digits of a p near ½.
        return np.asarray(np.where(p < 0.25, np.log(p / (1 - p)), 2 * np.arctanh(2 * p - 1)))


def entr(p: ArrayLike) -> Array:
    """−p ln p, one term of an entropy, for p ≥ 0. It is 0 at p = 0."""
    p = np.asarray(p, dtype=float)
    return np.asarray(0.0 - p * np.log(np.where(p == 0, 1.0, p)))


def ndtr(z: ArrayLike) -> Array:
    """Φ(z), the standard normal distribution function."""
    return np.asarray(_erfc(-np.asarray(z, dtype=float) / math.sqrt(2)) / 2)


def erfcx(x: ArrayLike) -> Array:
    """The scaled complementary error function exp(x²) erfc(x). Below about −26.6 it is ∞.

    For large x it is the asymptotic series of Abramowitz and Stegun, 7.1.23.
    """
    x = np.asarray(x, dtype=float)
    near, far = np.minimum(x, _SERIES_FROM), np.maximum(x, _SERIES_FROM)
    series = np.ones_like(x)
    for odd in (11, 9, 7, 5, 3, 1):
        series = 1 - odd / 2 / far / far * series
    with np.errstate(over="ignore"):
        direct = np.exp(near**2) * _erfc(near)
    return np.asarray(np.where(x < _SERIES_FROM, direct, series / far / math.sqrt(math.pi)))
