"""The tangent and the secant at each step of a run on a curve."""

import numpy as np

from mathviz.models.slope import Slope

from ... import marks
from ...marks.plot import Mark, Span, padded

# What the plot of the curve shows.
WEIGHTS = (-1.4, 7.8)
LOSSES = {"parabola": (-3.5, 17.0), "valleys": (-2.0, 9.5)}


def spans(m: Slope) -> tuple[Span, Span]:
    """The weights and losses in view. The frame grows to hold a start outside it."""
    if m.typed:
        return m.span, m.survey.heights
    (left, right), (bottom, top) = WEIGHTS, LOSSES[m.curve]
    return (min(left, m.start), max(right, m.start)), (bottom, max(top, m.frames["loss"][0]))


def weights_shown(m: Slope) -> Span:
    return m.span if m.typed else WEIGHTS


def in_frame(m: Slope, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The points, with those outside the curve's frame left blank."""
    (left, right), (bottom, top) = spans(m)
    inside = (left < x) & (x < right) & (bottom < y) & (y < top)
    return np.where(inside[:, None], np.column_stack([x, y]), np.nan)


def along(m: Slope, slope: np.ndarray, share: np.ndarray | float) -> np.ndarray:
    """Places on lines through the path's points, a share of the frame away however steep."""
    width, height = np.ptp(spans(m), axis=1)
    run = share / np.hypot(1 / width, slope / height)
    return in_frame(m, m.path + run, m.frames["loss"] + run * slope)


def tangent(m: Slope) -> list[Mark]:
    w, loss, slope = (m.frames[name] for name in ("w", "loss", "slope"))
    downhill = along(m, slope, np.where(slope > 0, -0.2, 0.2))
    return [
        *marks.fitted_line(
            np.column_stack([loss - slope * w, slope]),
            width=2,
            name="Tangent",
            across=weights_shown(m),
        ),
        *marks.label("tangent: [[slope]]", downhill, "run", sides=("below", "left", "right")),
    ]


def secant(m: Slope) -> list[Mark]:
    """The line through two points of the curve, with its run and its rise."""
    w, loss, ahead, slope = (m.frames[name] for name in ("w", "loss", "loss_ahead", "secant"))
    corners = {
        "x": np.column_stack([w, w + m.gap, w + m.gap]).clip(*padded(spans(m)[0], 10)),
        "y": np.column_stack([loss, loss, ahead]).clip(*padded(spans(m)[1], 50)),
    }
    second = in_frame(m, w + m.gap, ahead)
    named = np.where(np.isnan(second), along(m, slope, 0.2), second)
    return [
        marks.layer("Line", corners, "row", **marks.stroke("second", 1, "dotted")),
        *marks.fitted_line(
            np.column_stack([loss - slope * w, slope]),
            "second",
            1.5,
            "dashed",
            name="Secant",
            across=weights_shown(m),
        ),
        *marks.dots(second, "second", 8, reveal="current"),
        *marks.label("secant: [[secant]]", named, "second", sides=("right", "above"), gap=14),
    ]
