"""The best lines of the same points under squared, absolute and Huber loss, side by side."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from mathviz.core.arrays import Array
from mathviz.core.descent.convergence import spread_of
from mathviz.core.rounding import snap

from . import Loss, residual_losses, robust


@dataclass(frozen=True)
class Comparison:
    """`scores` (3, 3) has each line under each loss, and `apart` is their widest gap at any x."""

    best: dict[str, robust.BestLines]
    scores: Array
    apart: float
    relation: str


class LineFits:
    """Fits to points in any units. They are made in standard units, and kept."""

    def __init__(self, x: Array, y: Array) -> None:
        self.x, self.y = x, y
        self.center = float(x.mean()), float(y.mean() if np.ptp(y) else y[0])
        self.spread = float(x.std()) if np.ptp(x) else 1.0, spread_of(y)
        self.standard = (x - self.center[0]) / self.spread[0], (y - self.center[1]) / self.spread[1]
        self._latest: dict[str, tuple[object, Any]] = {}

    def to_line(self, weights: Array) -> Array:
        """Lines (..., 2) in standard units, in the points' own."""
        slope = snap(weights[..., 1], 1e-3) * self.spread[1] / self.spread[0]
        height = self.center[1] + weights[..., 0] * self.spread[1]
        return np.stack([snap(height - slope * self.center[0], 1e-2 * np.abs(height)), slope], -1)

    def residuals(self, lines: Array, x: Array, y: Array) -> Array:
        """As in `robust`, with 0 for round-off."""
        size = 1e-4 * (np.abs(lines[..., :1]) + abs(self.center[1])) + self.spread[1]
        return snap(robust.residuals(lines, x, y), size)

    def scores(self, lines: Array, losses: Iterable[Loss]) -> Array:
        """The mean of each loss, for lines (k, 2): (k, losses)."""
        e = self.residuals(lines, self.x, self.y)
        return np.column_stack([loss.value(e).mean(axis=1) for loss in losses])

    @cached_property
    def _without_threshold(self) -> dict[str, robust.BestLines]:
        return {
            "squared": robust.least_squares(*self.standard),
            "absolute": robust.least_absolute_deviations(*self.standard),
        }

    def latest[T](self, kind: str, key: object, compute: Callable[[], T]) -> T:
        """Only the latest result of each kind is kept, so that a slider takes no memory."""
        if (kept := self._latest.get(kind)) is None or kept[0] != key:
            kept = self._latest[kind] = key, compute()
        result: T = kept[1]
        return result

    def compare(self, delta: float) -> Comparison:
        return self.latest("comparison", delta, lambda: self._compare(delta))

    def _compare(self, delta: float) -> Comparison:
        huber = robust.huber_regression(*self.standard, delta / self.spread[1])
        found = self._without_threshold | {"huber": huber}
        best = {name: robust.BestLines(self.to_line(fit.corners)) for name, fit in found.items()}
        lines = np.array([fit.line for fit in best.values()])
        e = self.residuals(lines, self.x, self.y)
        apart = float(snap(np.ptp(e, axis=0), 100 * self.spread[1]).max())
        scores = self.scores(lines, residual_losses(delta).values())
        return Comparison(best, scores, apart, self._relation(np.abs(e), best["absolute"].is_tie))

    def _relation(self, misses: Array, absolute_tie: bool) -> str:
        squared, absolute, huber = misses
        if not np.ptp(self.x):
            return "upright" if len(self.x) > 1 else "single"
        if not squared.any():
            return "collinear"
        if absolute_tie:
            return "absolute_tie"
        far = absolute.argmax()
        stands_out = len(absolute) > 4 and absolute[far] > 2.5 * np.sort(absolute)[-2]
        if stands_out and squared[far] < 0.9 * absolute[far]:
            hardest = squared[far] < huber[far] - 1e-7 * self.spread[1]
            return "chases" if hardest else "chases_with_huber"
        return "apart"
