"""Points of two classes in the plane."""

import numpy as np

from .points import Points

COUNT = 16
_ACROSS = np.array([0.8, 0.6])
_ALONG = np.array([-0.6, 0.8])


def two_classes(kind: str, seed: int) -> tuple[Points, np.ndarray]:
    """Seeded points and their labels, which alternate between 1 and 0.

    A gap divides the "separable" classes. In the "overlapping" ones, the first point of each class
    lies among the other. With "one", every label is 1.
    """
    rng = np.random.default_rng(seed)
    y = 1.0 - np.arange(COUNT) % 2
    across = (2 * y - 1) * rng.uniform(0.45, 2, COUNT)
    along = np.roll(np.linspace(-1.9, 1.9, COUNT), COUNT // 2 + 1) + rng.uniform(-0.1, 0.1, COUNT)
    if kind == "overlapping":
        across[:2] = -1.3, 1.3
    points = np.outer(across, _ACROSS) + np.outer(along, _ALONG)
    return Points(*points.round(2).T), np.ones(COUNT) if kind == "one" else y
