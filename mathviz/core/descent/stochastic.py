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
