"""Noisy points around a known curve, so that a fit can be held against the truth."""

import math
from dataclasses import dataclass

import numpy as np

from .points import Points

TEST_POINTS = 200


@dataclass(frozen=True)
class NoisySine:
    """One period of a sine, `spread` wide and centered on `offset`."""

    offset: float
    spread: float
    noise: float
    seed: int

    def evenly_spaced(self, n: int) -> np.ndarray:
        """n evenly spaced x from one end to the other. A single one is in the middle."""
        return self.offset + self.spread * (np.arange(n) - (n - 1) / 2) / max(n - 1, 1)

    def truth(self, x: np.ndarray) -> np.ndarray:
        return np.asarray(3 - 2 * np.sin(2 * np.pi * (x - self.offset) / self.spread))

    def rounded(self, x: np.ndarray) -> np.ndarray:
        """x with few enough digits that two are equal, or clearly differ."""
        return np.asarray(np.round(x, 4 - math.floor(math.log10(self.spread))))

    def training(self, n: int) -> Points:
        x = self.rounded(self.evenly_spaced(n))
        return Points(x, np.round(self._noisy(x, 0, 1)[0], 4))

    def test(self) -> Points:
        """Points that no fit sees."""
        x = self.evenly_spaced(TEST_POINTS)
        return Points(x, self._noisy(x, 1, 1)[0])

    def redrawn(self, x: np.ndarray, samples: int) -> np.ndarray:
        """Fresh y (samples, n) at the same x."""
        return self._noisy(x, 2, samples)

    def _noisy(self, x: np.ndarray, stream: int, samples: int) -> np.ndarray:
        rng = np.random.default_rng([self.seed, stream])
        return rng.normal(self.truth(x), self.noise, size=(samples, len(x)))
