"""The diamond and the circle under the same contours."""

from typing import Any

import numpy as np

from mathviz.core.descent.contours import contours
from mathviz.core.regularization.constrained import budget_boundary, gives_zero, zero_regions
from mathviz.models.l1_l2 import L1L2, REACH

from ... import marks
from ...engine.lesson import Button, Hint, Lesson, Picture, Prediction
from ...marks.penalties import NAMES
from ...marks.plot import Axis, Frame, Mark, Plot

BUDGETS = {"lasso": "|w₁| + |w₂| ≤ t", "net": "between the two", "ridge": "w₁² + w₂² ≤ t²"}


def frame_for(m: L1L2) -> Frame:
    half = 1.04 * REACH
    while max(m.t, *np.abs(m.best) / 2) > half:
        half *= 2
    if m.overlay == "none" and half < 2 * REACH:  # Only an overlay needs all four sides.
        keep = [(m.w1, m.w2), (-m.t, -m.t), (m.t, m.t)]
        return Frame((-1.8, 2.9), (-1.7, 2.2), equal=True, keep=keep)
    return Frame.square(np.zeros(2), half, [(m.w1, m.w2)])


def zero_marks(m: L1L2, shape: str, frame: Frame) -> list[Mark]:
    """The best fits that give a zero: shaded wedges, and filled dots among hollow ones."""
    wedges = zero_regions(m.correlation, m.t, m.mixes[shape], 8 * frame.x[1])
    if m.t == 0:
        wedges = 8 * frame.x[1] * np.array([[[1, 1], [1, -1], [-1, -1], [-1, 1]]])
    shaded = marks.apart(wedges) if m.overlay == "shade" else marks.NOWHERE
    zeros = m.zeros(shape)
    edge = marks.stroke(shape, 1, "dashed")
    hollow: dict[str, Any] = {"fill_color": "surface", "line_color": "muted", "spoiler": True}
    return [
        *marks.area(shaded, shape, 0.2, name="Best fits that give a zero", spoiler=True, **edge),
        *marks.dots(m.trials[zeros], shape, 7, name="Tried: a zero", spoiler=True),
        *marks.dots(m.trials[~zeros], "muted", 6, name="Tried: no zero", **hollow),
    ]


def budget(m: L1L2, shape: str) -> Plot:
    frame = frame_for(m)
    w, _ = m.fits[shape]
    boundary = budget_boundary(m.t, m.mixes[shape])
    touching = contours(m.bowl, np.array([m.values[f"{shape}_loss"]]), m.best, 1e4)[0]
    rimmed: dict[str, Any] = {"line_color": "surface", "line_width": 2, "spoiler": True}
    away = ("left", "below") if w[0] < m.w1 else ("right", "below")
    return Plot(
        shape,
        NAMES[shape],
        f"Contours around the best fit ([[w1]], [[w2]]). The best weights within the budget are "
        f"([[{shape}.0]], [[{shape}.1]]).",
        Axis("w₁"),
        Axis("w₂"),
        frame,
        [
            marks.loss_contours(m.bowl, frame),
            marks.rule(frame, x=0, y=0),
            marks.area(boundary, shape, 0.22, name="Budget", **marks.stroke(shape, 2.2)),
            zero_marks(m, shape, frame),
            marks.curve(touching, "ink", 1.7, name="Touching contour", spoiler=True),
            marks.dots(w, shape, 14, name="Best fit within the budget", **rimmed),
            marks.handle("move_best", "Best fit", m.best, settled="count"),
            marks.label(f"([[{shape}.0]], [[{shape}.1]])", w, sides=away, gap=11, spoiler=True),
            marks.label("Best fit: drag me", m.best, sides=("above", "below"), gap=19),
        ],
        note=BUDGETS[shape],
        role=shape,
        facts={
            "matching λ": f"[[{shape}_lam]]",
            "zeros": f"[[{shape}_zeros]] of [[{shape}_tried]] tried",
        },
        lead=shape != "net",
    )


def draw(m: L1L2) -> Picture:
    shapes = ["lasso", "net", "ridge"] if m.shapes == "three" else ["lasso", "ridge"]
    return Picture(
        [budget(m, shape) for shape in shapes],
        layout=[" ".join(shapes)],
        hints={"rho": Hint(hidden=m.shapes == "two")},
    )


def zeros_of(before: L1L2, after: L1L2) -> str:
    lasso, ridge = (
        gives_zero(after.best, after.correlation, after.t, after.mixes[shape])
        for shape in ("lasso", "ridge")
    )
    return ("Both" if ridge else "Lasso only") if lasso else "Ridge only" if ridge else "Neither"


LESSON = Lesson(
    slug="l1-l2",
    name="Diamond and circle",
    model=L1L2,
    draw=draw,
    controls=("budget", "correlation", "overlay"),
    more=("shapes", "rho", "w1", "w2", "seed", Button("clear_tally", "Clear the tally")),
    presets={
        "Corner": {"w1": 2, "w2": 0.5, "budget": 1, "correlation": 0},
        "Edge": {"w1": 2, "w2": 1.5, "budget": 1, "correlation": 0},
        "Inside": {"w1": 0.5, "w2": -0.3, "budget": 1.6},
        "Elastic net": {"w1": 2.6, "w2": 0.3, "shapes": "three", "overlay": "shade"},
    },
    predictions=(
        Prediction("near", {"w1": -0.4, "w2": 1.8, "correlation": 0}, {}, zeros_of),
        Prediction(
            "diagonal", {"w1": 2.2, "w2": 1.8, "correlation": 0}, {"overlay": "shade"}, zeros_of
        ),
    ),
)
