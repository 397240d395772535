"""The exact best lines under squared, absolute and Huber loss.

x and y have shape (n,). A line is its intercept and slope. If all x are equal, every slope is as
good as any other, and only level lines are considered.
"""

from dataclasses import dataclass

import numpy as np

from mathviz.core.arrays import Array

from . import huber_slope


@dataclass(frozen=True)
class BestLines:
    """The best lines are all blends of the `corners` (k, 2). Without a tie there is one."""

    corners: Array

    @property
    def line(self) -> Array:
        """A best line from the middle of any tie."""
        middle: Array = self.corners.mean(axis=0)
        return middle

    @property
    def is_tie(self) -> bool:
        return len(self.corners) > 1


def residuals(lines: Array, x: Array, y: Array) -> Array:
    """e = y − ŷ, with shape (..., n) for lines (..., 2)."""
    return y - lines[..., :1] - lines[..., 1:] * x


def least_squares(x: Array, y: Array) -> BestLines:
    """Ordinary least squares: the line through the means whose slope is cov(x, y) / var(x)."""
    centered = x - x.mean()
    slope = centered @ y / (centered @ centered) if np.ptp(x) else 0.0
    return BestLines(np.array([[y.mean() - slope * x.mean(), slope]]))


def least_absolute_deviations(x: Array, y: Array) -> BestLines:
    """Minimize Σ|e|, by trying every line through two of the points.

    The sum is convex and piecewise linear, with a kink wherever some e is 0. So its lowest
    corners lie where two residuals are 0.
    """
    lines = _lines_through_pairs(x, y)
    cost = np.abs(residuals(lines, x, y)).sum(axis=1)
    return BestLines(_distinct(lines[cost <= cost.min() + 1e-9]))


def huber_regression(x: Array, y: Array, delta: float) -> BestLines:
    """Huber's M-estimate (Huber, 1964): minimize Σ huber(e) for a fixed δ.

    Newton's method with an exact line search, which ends once it knows which |e| exceed δ.
    """
    center, scale = (x.mean(), x.std()) if np.ptp(x) else (x[0], 1.0)
    X = np.column_stack([np.ones(len(x)), (x - center) / scale])
    w = np.array([np.median(y), 0.0])
    for _ in range(100):
        e = y - X @ w
        pull = X.T @ huber_slope(e, delta)
        if np.abs(pull).max() <= 1e-10 * delta:
            break
        inner = X[np.abs(e) <= delta]  # Only these rows curve the loss, and there may be none.
        direction = np.linalg.solve(inner.T @ inner + 1e-9 * np.eye(2), pull)
        direction /= np.abs(direction).max()
        w = w + direction * _line_search(e, X @ direction, delta)
    line = np.array([w[0] - w[1] * center / scale, w[1] / scale])

    # All best lines share their capped residuals, so a tie ends where two of the caps give out.
    capped = np.clip(residuals(line, x, y), -delta, delta)
    lines = _lines_through_pairs(x, y - capped)
    tied = np.abs(residuals(lines, x, y).clip(-delta, delta) - capped).max(axis=1) <= 1e-7
    return BestLines(_distinct(lines[tied]) if tied.any() else line[None])


def _line_search(e: Array, gain: Array, delta: float) -> float:
    """The t that minimizes Σ huber(e − t·gain), whose derivative is straight between knots."""
    moving = np.abs(gain) > 1e-12
    knots = np.sort(((e[moving] + [[-delta], [delta]]) / gain[moving]).ravel())
    derivative = -huber_slope(e - knots[:, None] * gain, delta) @ gain
    return float(np.interp(0, derivative, knots))


def _lines_through_pairs(x: Array, y: Array) -> Array:
    i, j = np.nonzero(x[:, None] < x)
    if not len(i):
        return np.column_stack([y, np.zeros(len(y))])
    slope = (y[j] - y[i]) / (x[j] - x[i])
    return np.column_stack([y[i] - slope * x[i], slope])


def _distinct(lines: Array) -> Array:
    """The lines, without those that only round-off tells from an earlier one."""
    kept = []
    while len(lines):
        kept.append(lines[0])
        lines = lines[(np.abs(lines - lines[0]) > 1e-6 * (1 + np.abs(lines[0]))).any(axis=1)]
    return np.array(kept)
