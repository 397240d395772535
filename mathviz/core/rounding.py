"""Rounding for a reader, and telling a zero from the round-off that stands in for it."""

from decimal import ROUND_DOWN, Context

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


def round_down(value: float, digits: int = 3) -> float:
    """Round toward 0, to so many significant digits: the safe side of an upper limit.

    A value that round-off left just short of a round number, as 0.9999999999999998 is of 1, counts
    as that number.
    """
    return float(Context(digits, ROUND_DOWN).create_decimal(f"{value:.14g}"))
