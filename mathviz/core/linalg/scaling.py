"""Centering and standardizing a feature, and what that does to a line's weights."""

from dataclasses import dataclass

import numpy as np

from mathviz.core.arrays import Array

SCALINGS = ("given", "centered", "standardized")


@dataclass(frozen=True)
class Scaling:
    """The change of units z = (x − shift) / scale."""

    shift: float = 0.0
    scale: float = 1.0

    def design(self, x: Array) -> Array:
        """The matrix (n, 2) whose columns are 1 and z."""
        return np.column_stack([np.ones(len(x)), (x - self.shift) / self.scale])

    def to_weights(self, line: Array) -> Array:
        """The intercept and slope in z of lines (..., 2) that are given in x."""
        return np.asarray(line @ [[1, 0], [self.shift, self.scale]], float)

    def to_line(self, w: Array) -> Array:
        """The inverse of `to_weights`."""
        return np.asarray(w @ [[1, 0], [-self.shift / self.scale, 1 / self.scale]], float)


def moments(X: Array) -> tuple[Array, Array]:
    """Each column's mean and standard deviation, to standardize it as (X − mean) / deviation.

    A constant column gets deviation 1, so that it becomes exactly 0.
    """
    varies = np.ptp(X, axis=0) > 0
    return np.where(varies, X.mean(axis=0), X[0]), np.where(varies, X.std(axis=0), 1.0)


def standardize(X: Array) -> Array:
    mean, deviation = moments(X)
    return (X - mean) / deviation
