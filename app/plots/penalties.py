"""Marks that the lessons on penalties share."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.optimize import isotonic_regression

from mathviz.core.validation import Validation

from . import marks
from .plot import Frame, Handle, Mark

NAMES = {"lasso": "Lasso", "net": "Elastic net", "ridge": "Ridge"}
# Bars differ in pattern as well as in color.
FILLS: dict[str, dict[str, Any]] = {
    "lasso": {},
    "net": {"alpha": 0.35, "line_color": "net"},
    "ridge": {
        "hatch_pattern": "/",
        "hatch_color": "surface",
        "hatch_scale": 6,
        "hatch_weight": 1.2,
    },
}
MOST_LABELS = 12


def end_labels(
    names: Sequence[str], roles: Sequence[str], x: float, ends: np.ndarray, frame: Frame
) -> list[Mark]:
    """Names to the left of lines that start at x on a log axis, spread just enough to be read."""
    order = np.argsort(-np.abs(ends))[:MOST_LABELS]
    order = order[np.argsort(ends[order])]
    gap = (frame.y[1] - frame.y[0]) / (MOST_LABELS + 1)
    ladder = gap * np.arange(len(order))
    spread = isotonic_regression(ends[order] - ladder).x
    heights = np.clip(spread, frame.y[0] + gap / 2, frame.y[1] - gap / 2 - ladder[-1]) + ladder
    places = np.column_stack([np.full(len(order), x / 1.35), heights])
    leaders = marks.segments(
        places, np.column_stack([np.full(len(order), x), ends[order]]), "muted", 0.6
    )
    return leaders + [
        mark
        for j, place in zip(order, places, strict=True)
        for mark in marks.label(names[j], place, roles[j], sides=("left",), gap=2, fixed=True)
    ]


def lambda_cursor(lams: np.ndarray, frame: Frame, log_y: bool = False) -> list[Mark]:
    """An upright line at the current λ, with a handle at its foot. `lams` must be on the axis."""
    bottom, top = frame.y
    foot = np.full(len(lams), (np.geomspace if log_y else np.linspace)(bottom, top, 15)[1])
    line = {"x": np.column_stack([lams, lams]), "y": np.array([bottom, top])}
    return [
        marks.layer("Line", line, "row", **marks.stroke("run", 1.8)),
        marks.layer(
            "Scatter", {"x": lams, "y": foot}, "current", size=14, fill_color="run", line_color=None
        ),
        Handle("", "Cursor for λ", lams, foot, drops=True),
    ]


def validation_curve(validation: Validation, role: str) -> list[Mark]:
    """The held-out error within one standard error, its minimum, and the simplest λ near it."""
    lams, error, spread = validation.lams, validation.error, validation.standard_error
    curve = np.column_stack([lams, error])
    best, simplest = curve[validation.best], curve[validation.simplest]
    return [
        *marks.band(lams, np.maximum(error - spread, error / 100), error + spread, role),
        *marks.curve(curve, role, 2.5),
        *marks.ring(simplest, role),
        *marks.dots(best, role, 10),
        *marks.label("lowest", best, role, sides=("above", "left")),
        *marks.label("one standard error", simplest, role, sides=("right", "above")),
    ]
