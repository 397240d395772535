"""Stochastic gradient descent (Robbins and Monro, 1951): each step reads only a few rows."""

from collections.abc import Callable, Iterable

import numpy as np

from mathviz.core.arrays import Array

from .gradient_descent import Gradient


def shuffled_batches(n: int, size: int, steps: int, seed: int) -> list[np.ndarray]:
    """The row numbers for each step. An epoch shuffles all n rows and deals them out in turn.

    If `size` does not divide n, an epoch's last batch is smaller.
    """
    rng = np.random.default_rng(seed)
    batches: list[np.ndarray] = []
    while len(batches) < steps:
        order = rng.permutation(n)
        batches += [order[first : first + size] for first in range(0, n, size)]
    return batches[:steps]


def batch_gradient(
    gradient: Callable[[Array, Array, Array], Array],
    X: Array,
    y: Array,
    batches: Iterable[np.ndarray],
) -> Gradient:
    """A gradient that sees only the next batch each time it is asked."""
    parts = ((X.take(rows, axis=0), y[rows]) for rows in batches)
    return lambda w: gradient(*next(parts), w)


def gradient_noise(X: Array, y: Array, w: Array, sizes: Array) -> Array:
    """How far a batch's gradient of the squared error is from the full one, in root mean square.

    The mean is over all batches of each size m, and is exact: σ √((n − m) / (m (n − 1))), where σ
    is the noise of a single row. Weights (..., p) give (..., sizes).
    """
    n = len(y)
    by_row = -2 * (y - w @ X.T)[..., None] * X
    variance = by_row.var(axis=-2).sum(axis=-1)
    noise: Array = np.sqrt(variance[..., None] * (n - sizes) / (sizes * max(n - 1, 1)))
    return noise
