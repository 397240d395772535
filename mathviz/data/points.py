"""Points in the plane: drawn from a seed, then moved by hand."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

TRUE_LINE = (1.0, 1.2)


class Points(NamedTuple):
    x: np.ndarray
    y: np.ndarray

    def with_moves(self, moves: Iterable[tuple[int, float, float]]) -> Points:
        """Put point i at (x, y) for each move. A move of a point that is not there waits."""
        x, y = self.x.copy(), self.y.copy()
        for index, new_x, new_y in moves:
            if index < len(x):
                x[index], y[index] = new_x, new_y
        return Points(x, y)


def noisy_line(n: int, offset: float, spread: float, noise: float, seed: int) -> Points:
    """n evenly spaced x, centered on `offset` and `spread` wide, with y = 1 + 1.2x + noise.

    Values have few decimals, so that a script can list them in full.
    """
    x = np.round(offset + spread * (np.arange(n) - (n - 1) / 2) / max(n - 1, 1), 3)
    y = TRUE_LINE[0] + TRUE_LINE[1] * x + noise * np.random.default_rng(seed).normal(size=n)
    return Points(x, np.round(y, 4))
