"""The gradient of squared error, row by row, and a check on it that needs no calculus."""

from collections.abc import Callable

import numpy as np

from mathviz.core.arrays import Array


def finite_differences(loss: Callable[[Array], float | Array], w: Array, h: float) -> Array:
    """Nudge each weight by ±h in turn, and divide the change in loss by 2h."""
    nudges = h * np.eye(w.shape[-1])
    return np.array([(loss(w + nudge) - loss(w - nudge)) / (2 * h) for nudge in nudges])


def tip_to_tail(arrows: Array) -> Array:
    """The tails (steps, n, 2) that chain n arrows from the origin, so that they end at their sum.

    Order does not change a sum, so they are chained by direction, which keeps them from crossing.
    """
    heading = arrows @ [1, 1j]
    order = np.argsort(np.angle(heading * heading[0].sum().conjugate()), axis=1)[..., None]
    chained = np.take_along_axis(arrows, order, axis=1)
    tails = np.empty_like(arrows)
    np.put_along_axis(tails, order, chained.cumsum(axis=1) - chained, axis=1)
    return tails


def degrees_between(u: Array, v: Array) -> Array:
    """The angles between vectors (..., p). A vector of length 0 makes no angle, and gives 0."""
    lengths = np.linalg.norm(u, axis=-1) * np.linalg.norm(v, axis=-1)
    cosine = np.divide(np.sum(u * v, axis=-1), lengths, np.ones_like(lengths), where=lengths > 0)
    degrees: Array = np.degrees(np.arccos(np.clip(cosine, -1, 1)))
    return degrees
