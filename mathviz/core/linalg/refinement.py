"""Least squares to the last digit that the table's floating-point numbers allow.

Iterative refinement (Björck, 1967): measure how far a fit is from Xᵀe = 0 in twice the usual
precision, and correct it with the factorization that gave it. Each number is then a pair, a
rounded result and its rounding error (Dekker, 1971; Ogita, Rump and Oishi, 2005).
"""

import math
from typing import NamedTuple

import numpy as np

from mathviz.core.arrays import Array
from mathviz.core.regularization.path import Regression

EPSILON = float(np.finfo(float).eps)
MOST_ROUNDS = 4
# So many cells stay in the processor's cache, and take about a millisecond.
BLOCK = 30_000


class Fit(NamedTuple):
    intercept: float
    coefficients: Array
    mse: float


def least_squares(X: Array, y: Array, regression: Regression) -> Fit:
    """The fit in the table's own units. A big table is refined only if 10 digits are in doubt."""
    weights = regression.least_squares
    fit = Fit(*regression.in_table_units(weights), float(regression.training_error(weights)))
    if not regression.rank or (X.size > BLOCK and _has_ten_digits(regression)):
        return fit
    refined = _refined(X, y, regression, fit.coefficients)
    return refined if fit.mse else refined._replace(mse=0.0)


def _has_ten_digits(regression: Regression) -> bool:
    """By the usual estimate of round-off, in which large residuals square the condition number."""
    singular, axes, _ = regression.spectrum
    weights = regression.least_squares
    residual = math.sqrt(regression.training_error(weights))
    along = EPSILON * singular[0] * (np.linalg.norm(weights) + residual / singular) / singular
    errors, sizes = along @ np.abs(axes), np.abs(weights)
    is_zero = sizes <= 1e-12 * sizes.max()  # It has no digits to get right.
    return bool(np.all(is_zero | (errors <= 1e-10 * sizes)))


def _refined(X: Array, y: Array, regression: Regression, coefficients: Array) -> Fit:
    singular, axes, _ = regression.spectrum
    table = np.vstack([np.ones(len(y)), X.T, y])
    # Taking out a large offset is exact for numbers within a factor of 2 of it.
    offset = np.where(2 * np.ptp(table, axis=1) < np.abs(table[:, 0]), table[:, 0], 0)
    offset[0] = 0
    table -= offset[:, None]
    mean = table[1:].mean(axis=1)
    step = np.r_[mean[-1] - mean[:-1] @ coefficients, coefficients]
    w = np.zeros(len(step))
    for _ in range(MOST_ROUNDS if X.size <= BLOCK else 1):  # The first round gains the most.
        w += step
        moments, mse = _residual_moments(table, w)
        gradient = (moments[1:] - mean[:-1] * moments[0]) / regression.deviation
        slopes = (axes @ gradient / singular**2) @ axes / regression.deviation
        step = np.r_[moments[0] - mean[:-1] @ slopes, slopes]
        if np.all(np.abs(step) <= 1e-10 * np.abs(w)):
            break
    back = np.r_[1, -offset[1:-1]]
    intercept = math.sumprod(np.r_[back, back, 1].tolist(), np.r_[w, step, offset[-1]].tolist())
    return Fit(intercept, (w + step)[1:], max(mse - float(moments @ step), 0.0))


def _residual_moments(table: Array, w: Array) -> tuple[Array, float]:
    """Xᵀe/n and the mean of e², for a table (p + 2, n) whose rows are 1, the features and y."""
    n = table.shape[1]
    factors = np.r_[-w, 1][:, None]
    parts: list[Array] = []
    squares = 0.0
    for block in np.array_split(table, min(n, table.size // BLOCK + 1), axis=1):
        e, rest = _dot(block, factors)
        parts += [*_dot(block[:-1].T, e[:, None]), block[:-1] @ rest]
        squares += float(e @ e)
    return np.array([math.fsum(column) for column in np.transpose(parts)]) / n, squares / n


def _dot(a: Array, b: Array) -> tuple[Array, Array]:
    """The sum of a·b over the first axis, and its rounding error."""
    terms, errors = _two_product(a, b)
    rest = errors.sum(axis=0)
    while half := len(terms) // 2:
        sums, errors = _two_sum(terms[:half], terms[half : 2 * half])
        terms = np.concatenate([sums, terms[2 * half :]])
        rest += errors.sum(axis=0)
    return _two_sum(terms[0], rest)


def _two_sum(a: Array, b: Array) -> tuple[Array, Array]:
    total = a + b
    from_b = total - a
    return total, (a - (total - from_b)) + (b - from_b)


def _two_product(a: Array, b: Array) -> tuple[Array, Array]:
    (a1, a2), (b1, b2), product = _halves(a), _halves(b), a * b
    return product, a1 * b1 - product + a1 * b2 + a2 * b1 + a2 * b2


def _halves(a: Array) -> tuple[Array, Array]:
    """Two numbers of 26 bits whose sum is a, so that their products are exact."""
    scaled = (2.0**27 + 1) * a
    high = scaled - (scaled - a)
    return high, a - high
