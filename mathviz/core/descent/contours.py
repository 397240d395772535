"""Exact contours of a bowl with two weights."""

import numpy as np

from mathviz.core.arrays import Array

from .bowl import Bowl

_TURN = np.linspace(0, 2 * np.pi, 97)


def contours(bowl: Bowl, excess: Array, center: Array, reach: float) -> Array:
    """Closed curves (levels, points, 2) on which the loss is `excess` above the floor.

    Each is an ellipse, cut off at `reach` from `center` along its long axis, so that a long
    valley keeps its points where they are seen and a trough gives two straight lines.
    """
    steep, flat = bowl.curvatures
    level = 2 * np.asarray(excess, dtype=float)[:, None]
    half_length = np.sqrt(level / flat) if flat > 0 else np.full_like(level, np.inf)
    middle = (center - bowl.minimum) @ bowl.axes[1]
    low = np.clip(middle - reach, -half_length, half_length)
    high = np.clip(middle + reach, -half_length, half_length)

    # Both halves include both ends, which squares off a cut end.
    upper = (low + high) / 2 + (high - low) / 2 * np.cos(_TURN[: len(_TURN) // 2 + 1])
    width = np.sqrt(np.maximum(level - flat * upper**2, 0) / steep)
    along = np.hstack([upper, upper[:, ::-1], upper[:, :1]])
    across = np.hstack([width, -width[:, ::-1], width[:, :1]])
    curves: Array = np.stack([across, along], axis=-1) @ bowl.axes
    return bowl.minimum + curves
