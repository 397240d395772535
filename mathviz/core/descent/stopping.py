"""When to stop descending. A rule looks at the path so far; the step cap is the loop's own."""

from collections.abc import Callable

import numpy as np

from mathviz.core.arrays import Array

from .gradient_descent import Gradient, Stop


def small_change(loss: Callable[[Array], float], tolerance: float) -> Stop:
    """Stop once a step has changed the loss by less than the tolerance."""
    return lambda path: len(path) > 1 and abs(loss(path[-1]) - loss(path[-2])) < tolerance


def small_gradient(gradient: Gradient, tolerance: float) -> Stop:
    """Stop once the gradient is shorter than the tolerance."""
    return lambda path: bool(np.linalg.norm(gradient(path[-1])) < tolerance)


def runaway(reach: float) -> Stop:
    """Stop once a weight is further than `reach` from 0, long before the numbers overflow."""
    return lambda path: max(map(abs, path[-1].tolist())) > reach
