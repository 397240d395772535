"""Marks that the lessons on penalties share."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mathviz.core.isotonic import isotonic_regression
from mathviz.core.regularization.cross_validation import Validation
from mathviz.models.shared.sweep import Sweep

from .. import marks
from .plot import Axis, Frame, Handle, Mark, padded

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
LAMBDA = Axis("penalty strength λ", log=True)
MOST_LABELS, LONGEST_LABEL = 10, 14


def short_name(name: str, length: int = LONGEST_LABEL) -> str:
    """A column's name as a label. Its end is kept too, where a category's level stands."""
    name = " ".join(name.split())
    if len(name) > length:
        name = f"{name[: length // 2]}…{name[-((length - 1) // 2) :]}"
    return marks.literal(name)


def weight_span(sweep: Sweep, compared: Sequence[float], *more: float) -> tuple[float, float]:
    ends = [sweep.weights(rho)[:, sweep.drawn] for rho in compared]
    return padded(np.r_[0, more, np.ravel(ends)], 0.1)


def path_frame(sweep: Sweep, span: tuple[float, float], across: int) -> Frame:
    """A frame with room for names on its left, if `across` such plots stand side by side."""
    letters = min(max(len(sweep.table.names[j]) for j in sweep.drawn), LONGEST_LABEL)
    share = min((letters + 3) * 0.0105 * across, 0.5)
    low, high = sweep.lams[0], sweep.lams[-1]
    return Frame((low / (high / low) ** (share / (1 - share)), high * 1.2), span)


def weight_paths(
    sweep: Sweep, kind: str, rho: float, frame: Frame, noise: np.ndarray | None = None
) -> list[Mark]:
    """Each drawn feature's weight against λ, with its name. Those of known `noise` are dashed."""
    lams, weights = sweep.lams, sweep.weights(rho)[:, sweep.drawn]
    noise = np.zeros(len(sweep.drawn), bool) if noise is None else noise
    lines = np.stack(np.broadcast_arrays(lams, weights.T), axis=-1)
    names = [sweep.table.names[j] for j in sweep.drawn]
    roles = ["muted" if is_noise else kind for is_noise in noise]
    dashes = ["dashed" if is_noise else "solid" for is_noise in noise]
    return [
        *(
            part
            for name, path, role, dash in zip(names, weights.T, roles, dashes, strict=True)
            for part in marks.series(marks.literal(name), "line", lams, path, role, dash=dash)
        ),
        *marks.segments((lams[0], 0), (lams[-1], 0), "rule"),
        *marks.curve(marks.apart(lines[~noise]), kind, 2, spoiler=True),
        *marks.curve(marks.apart(lines[noise]), "muted", 1.5, "dashed", spoiler=True),
        *end_labels([short_name(name) for name in names], roles, lams[0], weights[0], frame),
    ]


def error_curves(
    sweep: Sweep, kind: str, rho: float, compared: Sequence[float]
) -> tuple[Frame, list[Mark]]:
    """Training and held-out error against λ, in a frame that suits all the `compared` ρ."""
    lams, training = sweep.lams, sweep.regression.training_error(sweep.weights(rho))
    held = np.concatenate([sweep.validation(other).error for other in compared])
    top = max(held.max(), training[-1]) or 1.0
    # Training error may leave through the bottom, but the lowest held-out error stays in view.
    low = min(max(training[0], top / 300), max(held.min(), top / 1e9))
    frame = Frame((lams[0] / 1.2, lams[-1] * 1.2), (low / 2.2, top * 1.6))
    curve = np.column_stack([lams, training])
    in_view = curve[len(curve) // 7 :][training[len(curve) // 7 :] > frame.y[0]]
    return frame, [
        *marks.curve(curve, "muted", 1.5, "dashed", name="Training error"),
        *validation_curve(sweep.validation(rho), kind),
        *marks.label("training rows", in_view[:1], "muted", sides=("below", "above", "right")),
    ]


def end_labels(
    names: Sequence[str], roles: Sequence[str], x: float, ends: np.ndarray, frame: Frame
) -> list[Mark]:
    """Names to the left of lines that start at x on a log axis, spread just enough to be read."""
    order = np.argsort(-np.abs(ends))[:MOST_LABELS]
    order = order[np.argsort(ends[order])]
    gap = (frame.y[1] - frame.y[0]) / (MOST_LABELS + 0.5)
    ladder = gap * np.arange(len(order))
    spread = isotonic_regression(ends[order] - ladder)
    heights = np.clip(spread, frame.y[0] + gap / 2, frame.y[1] - gap / 2 - ladder[-1]) + ladder
    places = np.column_stack([np.full(len(order), x * (frame.x[0] / frame.x[1]) ** 0.025), heights])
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
    height = bottom * (top / bottom) ** (1 / 14) if log_y else bottom + (top - bottom) / 14
    foot = np.full(len(lams), height)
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
    more = {"standard error": spread}
    return [
        *marks.series("Cross-validation error", "line", lams, error, role, more=more),
        *marks.band(lams, error - spread, error + spread, role),
        *marks.curve(curve, role, 2.5),
        *marks.ring(simplest, role, name="One standard error"),
        *marks.dots(best, role, 10, name="Lowest"),
        *marks.label("lowest", best, role, sides=("above", "left", "below")),
        *marks.label("one standard error", simplest, role, sides=("right", "above", "below")),
    ]
