"""The dot product of two vectors (p,), with their angle and projection, and 2 × 2 matrices."""

import math

import numpy as np

from mathviz.core.arrays import Array
from mathviz.core.rounding import snap


def dot(w: Array, x: Array) -> float:
    """w · x = Σ wⱼxⱼ, and exactly 0 where the terms cancel."""
    terms = w * x
    return float(snap(np.asarray(terms.sum()), np.abs(terms).sum()))


def unit_vector(v: Array) -> Array | None:
    """The vector of length 1 that points the same way. The zero vector points nowhere."""
    length = math.hypot(*v)
    return v / length if length else None


def angle(w: Array, x: Array) -> float | None:
    """The angle between two vectors, from 0 to 180 degrees; None if either is zero."""
    u, v = unit_vector(w), unit_vector(x)
    if u is None or v is None:
        return None
    # Unlike arccos(u · v), this keeps its digits near 0° and 180°.
    apart, together = snap(np.array([math.hypot(*(u - v)), math.hypot(*(u + v))]), 1)
    return math.degrees(2 * math.atan2(apart, together))


def scalar_projection(w: Array, x: Array) -> float | None:
    """The signed length of x's projection on the line of w; None if w is zero."""
    u = unit_vector(w)
    return None if u is None else dot(u, x)


def determinant(matrix: Array) -> float:
    """The signed area that a 2 × 2 matrix's columns span, and exactly 0 if they are parallel."""
    (a, b), (c, d) = matrix
    return dot(np.array([a, -b]), np.array([d, c]))


def inverse(matrix: Array) -> Array | None:
    """The 2 × 2 matrix that undoes this one; None if its determinant is 0."""
    (a, b), (c, d) = matrix
    area = determinant(matrix)
    return np.array([[d, -b], [-c, a]]) / area + 0.0 if area else None
