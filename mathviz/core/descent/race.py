"""Runs that share one clock, so that one may blow up while the others go on."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mathviz.core.arrays import Array

from .convergence import TOLERANCE
from .run import BLOW_UP


@dataclass(frozen=True)
class Lane:
    """Row k belongs to step k. A run that blows up stays where it was after `taken` steps.

    `path` has shape (steps + 1, p), and `excess` is the loss above the lowest possible.
    """

    path: Array
    excess: Array
    taken: int

    @classmethod
    def of(cls, walked: Array, excess: Callable[[Array], Array], reach: float) -> Lane:
        """The run ends where a weight first gets further than `reach` from 0."""
        beyond = np.flatnonzero(np.abs(walked) > reach) // walked.shape[1]
        taken = int(beyond[0]) if len(beyond) else len(walked) - 1
        path = walked[np.minimum(np.arange(len(walked)), taken)]
        return cls(path, excess(path), taken)

    @property
    def converged(self) -> np.ndarray:
        """At each step, whether the run is within the tolerance and does not leave it again."""
        return from_here_on(self.excess <= TOLERANCE * self.excess[0])

    def diverged(self, usual: float) -> np.ndarray:
        """At each step, whether the loss has left the start's and the `usual` size for good."""
        stopped = (np.arange(len(self.path)) >= self.taken) & (self.taken < len(self.path) - 1)
        gone: np.ndarray = (
            from_here_on(self.excess > BLOW_UP * max(self.excess[0], usual)) | stopped
        )
        return gone


def from_here_on(holds: np.ndarray) -> np.ndarray:
    """Whether something holds at each step and at all later ones."""
    return np.logical_and.accumulate(holds[::-1])[::-1]
