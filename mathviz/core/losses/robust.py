"""The exact best lines under squared, absolute and Huber loss.

x and y have shape (n,). A line is its intercept and slope. If all x are equal, every slope is as
good as any other, and only level lines are considered. Ties are traced for up to FEW points. For
more, one best line is found, in little more than linear time.
"""

from bisect import bisect_left
from dataclasses import dataclass

import numpy as np

from mathviz.core.arrays import Array

from . import huber_slope

FEW = 100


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
    if len(x) > FEW:
        slope = _least_absolute_slope(x, y) if np.ptp(x) else 0.0
        return BestLines(np.array([[np.median(y - slope * x), slope]]))
    lines = lines_through_pairs(x, y)
    cost = np.abs(residuals(lines, x, y)).sum(axis=1)
    return BestLines(_distinct(lines[cost <= cost.min() + 1e-9]))


def _least_absolute_slope(x: Array, y: Array) -> float:
    """The cutting-plane method (Kelley, 1960), on the least Σ|e| that each slope allows.

    That sum is the upper half of the residuals less the lower half: convex, and straight in pieces.
    """
    half = len(x) // 2

    def tangent(slope: float) -> tuple[float, float]:
        order = np.argpartition(y - slope * x, half)
        upper, lower = order[-half:], order[:half]
        return y[upper].sum() - y[lower].sum(), x[lower].sum() - x[upper].sum()

    # Far out, the order of the residuals is that of x, so these two enclose the minimum.
    steep = 1e9 * (np.ptp(y) or 1) / np.ptp(x)
    sides, slope = [tangent(-steep), tangent(steep)], np.nan
    for _ in range(200):
        (left_height, left_tilt), (right_height, right_tilt) = sides
        slope = (left_height - right_height) / (right_tilt - left_tilt)
        height, tilt = tangent(slope)
        reached, bound = height + tilt * slope, left_height + left_tilt * slope
        if tilt == 0 or reached - bound <= 1e-14 * np.abs(y).sum():
            break
        sides[int(tilt > 0)] = height, tilt
    return float(slope)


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
        if np.abs(pull).max() <= 1e-10 * delta * max(len(x) / FEW, 1):
            break
        inner = X[np.abs(e) <= delta]  # Only these rows curve the loss, and there may be none.
        direction = np.linalg.solve(inner.T @ inner + 1e-9 * np.eye(2), pull)
        direction /= np.abs(direction).max()
        w = w + direction * _line_search(e, X @ direction, delta)
    line = np.array([w[0] - w[1] * center / scale, w[1] / scale])
    if len(x) > FEW:
        return BestLines(line[None])

    # All best lines share their capped residuals, so a tie ends where two of the caps give out.
    capped = np.clip(residuals(line, x, y), -delta, delta)
    lines = lines_through_pairs(x, y - capped)
    tied = np.abs(residuals(lines, x, y).clip(-delta, delta) - capped).max(axis=1) <= 1e-7
    return BestLines(_distinct(lines[tied]) if tied.any() else line[None])


def _line_search(e: Array, gain: Array, delta: float) -> float:
    """The t that minimizes Σ huber(e − t·gain), whose derivative is straight between knots."""
    moving = np.abs(gain) > 1e-12
    knots = np.sort(((e[moving] + [[-delta], [delta]]) / gain[moving]).ravel())

    def derivative(t: float) -> float:
        return float(-huber_slope(e - t * gain, delta) @ gain)

    after = bisect_left(knots, 0.0, 1, len(knots) - 1, key=derivative)
    ends = knots[after - 1 : after + 1]
    return float(np.interp(0, [derivative(t) for t in ends], ends))


def lines_through_pairs(x: Array, y: Array) -> Array:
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
