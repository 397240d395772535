"""Marks that show what a line's misses cost."""

import numpy as np

from mathviz.models.regression_loss import LOSS_LABELS, RegressionLoss

from ... import marks
from ...marks.plot import Frame, Mark, Span, padded

# The role and dash of each loss.
STYLES = {
    "squared": ("second", "dashed"),
    "absolute": ("third", "dotted"),
    "huber": ("fourth", "solid"),
}
# How far across the frame each best line is named.
LABEL_AT = {"squared": 0.93, "absolute": 0.85, "huber": 0.74}


def across(m: RegressionLoss) -> Span:
    """The x between which lines are exported."""
    return (0.0, 90.0) if m.dataset is None else tuple(m.grips[:, 0].tolist())


def squares(points: np.ndarray, e: np.ndarray, cap: float, lean: float) -> np.ndarray:
    """Outlines (n, 6, 2): a square on each residual, less the corner beyond `cap`.

    What remains has the area e² − (|e| − cap)², the Huber loss. For a line of slope `lean`, each
    square stands on the side where the line does not cut it. The frame needs equal units.
    """
    side = np.minimum(np.abs(e), 1e4)
    rim, none = np.minimum(side, cap), np.zeros(len(e))
    across = np.column_stack([none, none, rim, rim, side, side])
    up = np.column_stack([none, side, side, rim, rim, none])
    sign = np.sign(e)[:, None]
    x = points[:, :1] + across * sign * (-1 if lean >= 0 else 1)
    y = points[:, 1:] + (up - side[:, None]) * sign
    return np.stack([x, y], axis=-1)


def tiles(outlines: np.ndarray) -> list[Mark]:
    """Shapes (n, corners, 2) that darken where they overlap."""
    data = {"xs": outlines[..., 0], "ys": outlines[..., 1]}
    edge = marks.stroke("run", 1, alpha=0.45)
    return [marks.layer("Patches", data, fill_color="run", fill_alpha=0.12, **edge)]


def tie(lines: np.ndarray, frame: Frame, role: str) -> list[Mark]:
    """The region that the blends of several lines (k, 2) sweep; nothing for a single line."""
    width = frame.x[1] - frame.x[0]
    x = np.linspace(frame.x[0] - width, frame.x[1] + width, 271 if len(lines) > 1 else 0)
    heights = (lines[:, :1] + lines[:, 1:] * x).clip(*padded(frame.y, 100))
    return marks.band(x, heights.min(axis=0), heights.max(axis=0), role, 0.12)


def on_line(line: np.ndarray, x: float, frame: Frame) -> np.ndarray:
    """The line's point at x or, if that is above or below the frame, where the line leaves."""
    w0, w1 = line
    y = np.clip(w0 + w1 * x, *frame.y)
    return np.array([(y - w0) / w1, y] if w1 else [x, w0])


def best_line(m: RegressionLoss, name: str, frame: Frame) -> list[Mark]:
    best, (role, dash) = m.best[name], STYLES[name]
    text = f"{LOSS_LABELS[name]}{': a tie' if best.is_tie else ''}"
    at = on_line(best.line, float(np.interp(LABEL_AT[name], (0, 1), frame.x)), frame)
    sides = ("above", "left") if name == "huber" else ("below", "right")
    fit, width = f"{LOSS_LABELS[name]} fit", 1.3 if dash == "solid" else 2
    ends = across(m)
    tied = best.corners @ [[1, 1], ends]
    return [
        *marks.series(f"{fit}: limits of the tie" if best.is_tie else "", "line", ends, tied, role),
        *tie(best.corners, frame, role),
        *marks.fitted_line(best.line, role, width, dash, name=fit, across=ends),
        *marks.label(text, at, role, sides=sides, gap=10),
    ]


def cost_areas(m: RegressionLoss, points: np.ndarray) -> list[Mark]:
    """The areas that the misses cost, with the cost of the worst, or of each if they are few."""
    e = m.residuals[0]
    cap = {"squared": np.inf, "absolute": 0, "huber": m.delta}[m.loss]
    outlines = squares(points, e, cap, m.w1)
    costs = m.costs[m.loss].value(e).tolist()
    drawn = tiles(outlines)
    for i in range(m.n) if m.n <= 5 else [int(np.argmax(costs))]:
        # Beside the residual, on the side that the square leaves free.
        side = "right" if (e[i] > 0) == (m.w1 >= 0) else "left"
        at = points[i] - (0, e[i] / 2)
        roomy = min(cap, abs(e[i])) > 9
        drawn += marks.label(
            f"[[{costs[i]!r}]]",
            outlines[i, [0, 2]].mean(axis=0) if roomy else at,
            "run",
            sides=("center" if roomy else side,),
            gap=0 if roomy else 7,
        )
    return drawn


def typed_line(m: RegressionLoss, frame: Frame) -> list[Mark]:
    line = m.typed_fit.line
    if line is None:
        return marks.fitted_line(marks.NOWHERE, "ink", 2)
    at = on_line(line, float(np.interp(0.55, (0, 1), frame.x)), frame)
    return [
        *marks.fitted_line(line, "ink", 2, name="Typed fit", across=across(m)),
        *marks.label("Typed", at, "ink", sides=("above", "left"), gap=10),
    ]
