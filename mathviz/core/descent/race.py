"""Runs that share one count of steps, so that one may diverge while the others go on."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mathviz.core.arrays import Array

from .convergence import from_here_on
from .run import BLOW_UP


@dataclass(frozen=True)
class Trajectory:
    """Row k belongs to step k. A run that is stopped stays where it was after `taken` steps.

    `path` has shape (steps + 1, p), and `excess` is the loss above the lowest possible.
    """

    path: Array
    excess: Array
    taken: int

    @classmethod
    def of(cls, path: Array, excess: Callable[[Array], Array], bound: float) -> Trajectory:
        """The run is stopped where a weight first gets further than `bound` from 0."""
        beyond = np.flatnonzero(np.abs(path) > bound) // path.shape[1]
        taken = int(beyond[0]) if len(beyond) else len(path) - 1
        path = path[np.minimum(np.arange(len(path)), taken)]
        return cls(path, excess(path), taken)

    def diverged(self, typical: float) -> np.ndarray:
        """At each step, whether the loss has left the start's and the `typical` size for good.

        A loss that is high but has stopped growing may come down again, so it does not count.
        """
        step = np.arange(len(self.path))
        high = from_here_on(self.excess > BLOW_UP * max(self.excess[0], typical))
        if self.taken < step[-1]:
            return np.asarray(high | (step >= self.taken))
        return np.asarray(high & (self.excess.argmax() >= step[-1] - 2))
