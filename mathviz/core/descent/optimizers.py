"""Update rules with a memory. Each call makes a rule for one run, whose memory starts at 0."""

from collections.abc import Callable
from typing import cast

import numpy as np

from mathviz.core.arrays import Array

from .gradient_descent import Rule


def momentum(rate: float, beta: float = 0.9) -> Rule:
    """The heavy-ball method (Polyak, 1964): v ← βv + g, then w ← w − ηv."""
    velocity: Array | float = 0.0

    def rule(w: Array, gradient: Array) -> Array:
        nonlocal velocity
        velocity = beta * velocity + gradient
        return w - rate * velocity

    return rule


def rmsprop(rate: float, decay: float = 0.9, epsilon: float = 1e-8) -> Rule:
    """RMSProp (Tieleman and Hinton, 2012): s ← ρs + (1 − ρ)g², then w ← w − ηg / (√s + ε)."""
    square: Array | float = 0.0

    def rule(w: Array, gradient: Array) -> Array:
        nonlocal square
        square = decay * square + (1 - decay) * (gradient * gradient)
        return w - rate * gradient / (np.sqrt(square) + epsilon)

    return rule


def adam(rate: float, beta1: float = 0.9, beta2: float = 0.999, epsilon: float = 1e-8) -> Rule:
    """Adam (Kingma and Ba, 2015): running means of g and g², corrected for starting at 0."""
    mean: Array | float = 0.0
    square: Array | float = 0.0
    t = 0

    def rule(w: Array, gradient: Array) -> Array:
        nonlocal mean, square, t
        t += 1
        mean = beta1 * mean + (1 - beta1) * gradient
        square = beta2 * square + (1 - beta2) * (gradient * gradient)
        size: Array = np.sqrt(square / (1 - beta2**t)) + epsilon
        return w - rate / (1 - beta1**t) * mean / size

    return rule


def per_weight(make: Callable[[], Rule]) -> Rule:
    """The same rule for two weights as plain floats, which are far quicker than so small an array.

    Every rule here treats each weight alone, so each weight can have a copy of its own.
    """
    first, second = make(), make()
    return cast(Rule, lambda w, gradient: (first(w[0], gradient[0]), second(w[1], gradient[1])))
