"""Marks for what spans many powers of ten as a model gets flexible: its errors and weights."""

import numpy as np

from ... import marks
from ...marks.plot import Frame, Mark


def weight_bars(weights: np.ndarray, frame: Frame) -> list[Mark]:
    """A bar for each power, from the first."""
    empty = "" if weights.any() else "Only an intercept"
    return [
        *marks.rule(frame, "rule", y=0),
        *marks.bars(1 + np.arange(len(weights)), weights, 0.7, "run", name="Weights"),
        *marks.label(empty, [sum(frame.x) / 2, 0], "muted", sides=("above",)),
    ]


def error_curve(
    name: str,
    x: np.ndarray,
    errors: np.ndarray,
    frame: Frame,
    role: str,
    *,
    near: float,
    dash: str = "solid",
    side: str = "above",
) -> list[Mark]:
    """A curve, named at the visible point that is nearest the share `near` of its length."""
    points = np.column_stack([x, errors])
    seen = np.flatnonzero((errors > frame.y[0]) & (errors < frame.y[1]))
    spot = seen[np.argsort(np.abs(seen - near * (len(x) - 1)))[:1]]
    return [
        *marks.curve(points, role, 2, dash, name=name),
        *marks.label(name, points[spot], role, sides=(side,), gap=8),
    ]


def error_cursor(x: float, errors: np.ndarray, frame: Frame) -> list[Mark]:
    """The current setting, with a dot on each curve."""
    return [
        *marks.rule(frame, "run", x=x, width=1.5),
        *marks.dots(np.column_stack([np.full(len(errors), x), errors]), "run", 8),
    ]


def bias_variance(
    x: np.ndarray, split: np.ndarray, noise: float, frame: Frame, stiff_end: float
) -> list[Mark]:
    """Squared bias and variance (k, 2), and their sum with the noise. `stiff_end` is 0 or 1."""
    bias, variance = split.T
    total = bias + variance + noise**2
    stiff = abs(stiff_end - 0.3)
    return [
        *error_curve("Test error", x, total, frame, "ink", near=0.35),
        *error_curve("Bias²", x, bias, frame, "third", near=stiff, dash="dashed", side="right"),
        *error_curve("Variance", x, variance, frame, "second", near=0.5, side="below"),
    ]
