"""The descent loop, and the rule for one step."""

from collections.abc import Callable

import numpy as np

from .arrays import Array

Gradient = Callable[[Array], Array]
Rule = Callable[[Array, Array], Array]


def plain(rate: float) -> Rule:
    """Plain descent: w ← w − η∇J."""
    return lambda w, gradient: w - rate * gradient


def descend(gradient: Gradient, start: Array, rule: Rule, steps: int) -> Array:
    """Walk from the start. Row k of the result holds the weights after k steps."""
    path = [start]
    for _ in range(steps):
        w = path[-1]
        path.append(rule(w, gradient(w)))
    return np.array(path)
