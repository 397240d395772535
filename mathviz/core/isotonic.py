"""Isotonic regression."""

import numpy as np

from .arrays import Array


def isotonic_regression(y: Array) -> Array:
    """The non-decreasing sequence nearest to y in squared error, by pooling adjacent violators."""
    sums: list[float] = []
    counts: list[int] = []
    for total in y.tolist():
        count = 1
        while sums and sums[-1] / counts[-1] > total / count:
            total, count = total + sums.pop(), count + counts.pop()
        sums.append(total)
        counts.append(count)
    return np.repeat(np.divide(sums, counts), counts)
