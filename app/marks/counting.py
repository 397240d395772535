"""Marks for diagrams that are built of blocks."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import layer
from .plot import Mark


def boxes(
    left: ArrayLike,
    right: ArrayLike,
    bottom: ArrayLike,
    top: ArrayLike,
    role: str,
    alpha: float = 1,
    **style: Any,
) -> list[Mark]:
    """Rectangles, with a hairline between neighbors."""
    sides = np.broadcast_arrays(*(np.array(s, float, ndmin=1) for s in (left, right, bottom, top)))
    data = dict(zip(("left", "right", "bottom", "top"), sides, strict=True))
    style = {"fill_color": role, "fill_alpha": alpha, "line_color": "surface", **style}
    return [layer("Quad", data, **style)]
