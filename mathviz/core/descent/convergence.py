"""When a run has converged. Every lesson decides it here.

Two tests must hold: J − J* ≤ TOLERANCE · (J₀ − J*), and the run is NEAR the minimum. The first
alone passes anywhere after a bad enough start, so the second does not depend on the start.

For a fit, near means that ŷ differs from the best ŷ by at most 6% of the spread of y, in root mean
square. Under squared error that difference is √(J − J*), so it does not depend on the features'
units, and every point of a trough counts. For a curve or surface that has no data behind it, near
means within 0.06 of the minimum.
"""

import numpy as np

from mathviz.core.arrays import Array

TOLERANCE = 1e-4
NEAR = 0.06


def spread_of(y: Array) -> float:
    """The standard deviation of y. If y is constant, its size stands in; if it is 0, then 1."""
    return float(y.std() if np.ptp(y) > 0 else abs(y[0])) or 1.0


def target_excess(first: float, spread: float) -> float:
    """The J − J* at which a fit has converged, for a run that began at J₀ − J* = `first`."""
    return min(TOLERANCE * first, (NEAR * spread) ** 2)


def fit_converged(excess: Array, spread: float) -> np.ndarray:
    """Whether a fit has converged at each step, given J − J* (steps + 1,) and `spread_of` y."""
    return from_here_on(excess <= target_excess(excess[0], spread))


def weights_converged(excess: Array, distance: Array) -> np.ndarray:
    """The same on a curve or surface, given J − J* and the distance to the minimum at each step."""
    return from_here_on((excess <= TOLERANCE * abs(excess[0])) & (distance <= NEAR))


def from_here_on(holds: np.ndarray) -> np.ndarray:
    """Whether something holds at each step and at all later ones. Passing through is not enough."""
    return np.logical_and.accumulate(holds[::-1])[::-1]
