"""Gradient descent (Cauchy, 1847): the loop, and the plain update rule.

Other update rules are in `optimizers`, mini-batches in `stochastic`, and stopping rules in
`stopping`.
"""

from collections.abc import Callable

import numpy as np

from mathviz.core.arrays import Array

Gradient = Callable[[Array], Array]
Rule = Callable[[Array, Array], Array]
Stop = Callable[[list[Array]], bool]


def plain(rate: float) -> Rule:
    """Plain descent: w ← w − η∇J."""
    return lambda w, gradient: w - rate * gradient


def descend(
    gradient: Gradient, start: Array, rule: Rule, steps: int, stop: Stop | None = None
) -> Array:
    """Walk from the start. Row k of the result holds the weights after k steps."""
    path = [start]
    while len(path) <= steps and not (stop and stop(path)):
        w = path[-1]
        path.append(rule(w, gradient(w)))
    return np.array(path)
