"""The descent loop, and the rule for one step."""

from collections.abc import Callable

import numpy as np

Gradient = Callable[[np.ndarray], np.ndarray]
Rule = Callable[[np.ndarray, np.ndarray], np.ndarray]


def plain(rate: float) -> Rule:
    """Plain descent: w ← w − η∇J."""
    return lambda w, gradient: w - rate * gradient


def descend(gradient: Gradient, start: np.ndarray, rule: Rule, steps: int) -> np.ndarray:
    """Walk from the start. Row k of the result holds the weights after k steps."""
    path = [start]
    for _ in range(steps):
        w = path[-1]
        path.append(rule(w, gradient(w)))
    return np.array(path)
