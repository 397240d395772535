"""Telling a zero from the round-off that stands in for it."""

import numpy as np

from .arrays import Array

ROUND_OFF = 1e-10


def snap(values: Array, scale: float | Array) -> Array:
    """Set to 0 whatever is mere round-off beside numbers of size `scale`."""
    return np.where(np.abs(values) <= ROUND_OFF * scale, 0.0, values)


def snap_weights(weights: Array, columns: Array, size: float | Array) -> Array:
    """Set to 0 each weight whose column, of this size, adds only round-off to a ŷ of `size`."""
    return np.where((snap(weights * columns, size / 1e3) == 0) & (columns > 0), 0.0, weights)


def significant(value: float, digits: int) -> float:
    """Round to so many significant digits."""
    return float(f"{value:.{digits}g}")
