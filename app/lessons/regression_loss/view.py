"""Regression losses: a line's misses as true squares, and the best line under each loss."""

import math

import numpy as np

from mathviz.core.formula.curve import survey
from mathviz.core.formula.function import TypedFunction
from mathviz.models.regression_loss import HEIGHTS, LOSS_LABELS, RegressionLoss

from ... import marks
from ...engine.lesson import Button, Hint, Lesson, Picture, Prediction
from ...marks import columns
from ...marks.plot import Axis, Frame, Plot, grown, padded
from ...marks.table import Cell, Table
from . import plots
from .plots import STYLES

TITLES = {
    "squared": "A miss costs its square",
    "absolute": "A miss costs its length",
    "huber": "A miss costs its square, notched beyond δ",
}


def data(m: RegressionLoss) -> Plot:
    points, grips, made_up = np.column_stack(m.points), m.grips, m.dataset is None
    if made_up:
        frame = Frame((-3, 93), HEIGHTS, equal=True, keep=[*points.tolist(), *grips.tolist()])
    else:  # x and y have different units, so there are no squares to draw.
        frame = Frame.around(*m.points, keep=grips.tolist())
    return Plot(
        "data",
        TITLES[m.loss] if made_up and not m.typed else "Your line and the best lines",
        "[[rows]] points, your line with its misses, and the best lines under squared, absolute "
        "and Huber loss, whose slopes are [[slopes.0]], [[slopes.1]] and [[slopes.2]].",
        *columns.axes(m, m.points),
        frame,
        [
            plots.cost_areas(m, points) if made_up and not m.typed else [],
            *(plots.best_line(m, name, frame) for name in LOSS_LABELS),
            plots.typed_line(m, frame) if m.typed else [],
            marks.residuals(m.line, points[:: 1 + len(points) // 50]),
            marks.fitted_line(m.line, name="Your line", across=plots.across(m)),
            marks.data_points(points)
            if made_up
            else marks.dots(points, size=5, name="Data", fill_alpha=0.55),
            marks.grip("move_line", "Your line's end", grips, first_number=0, along="y"),
            marks.label("Your line", grips[0], "run", sides=("above", "below"), gap=19),
        ],
        note=columns.sample_note(len(points), m.values["rows"], "thin lines are best fits"),
        lead=True,
    )


def cost_frame(m: RegressionLoss, worst: np.ndarray) -> Frame:
    """It grows to hold the worst miss, and the parabola keeps its shape in it."""
    if m.dataset is None:
        zoom = grown(1, max(abs(worst[0]) / 35, np.sqrt(worst[1] / 780)), 1.25)
        return Frame((-36 * zoom, 36 * zoom), (-30 * zoom**2, 800 * zoom**2))
    reach = grown(2 * m.fits.spread[1], 1.03 * abs(worst[0]), 1.25)
    top = 1.05 * float(m.costs[m.loss].value(np.array(reach)))
    return Frame((-reach, reach), (-0.04 * top, top))


def cost(m: RegressionLoss) -> Plot:
    yours = np.column_stack([m.residuals[0], m.costs[m.loss].value(m.residuals[0])])
    worst = yours[np.abs(yours[:, 0]).argmax()]
    frame = cost_frame(m, worst)
    e = np.linspace(-1, 1, 145) * frame.x[1]
    curves = {name: np.column_stack([e, loss.value(e)]) for name, loss in m.costs.items()}
    # Each label stands where its curve is still inside the frame.
    tops = {name: curve[curve[:, 1] < 0.775 * frame.y[1]] for name, curve in curves.items()}
    ends = {name: top[0 if name == "squared" else -min(8, len(top))] for name, top in tops.items()}
    return Plot(
        "cost",
        "What one miss costs",
        "Cost against residual for the three losses. Your largest residual is [[worst_residual]].",
        Axis("residual e = y − ŷ"),
        Axis("cost"),
        frame,
        [
            *(
                marks.curve(curves[name], role, 2, dash, name=f"{LOSS_LABELS[name]} loss")
                for name, (role, dash) in STYLES.items()
            ),
            marks.dots(yours, "run", name="Your misses"),
            # The frame holds still during a drag, so point at a miss that has left it.
            [marks.layer("Line", marks.xy(worst), "edge", **marks.stroke("run", 3))],
            *(
                marks.label(
                    LOSS_LABELS[name],
                    ends[name],
                    role,
                    sides=("right",) if name == "squared" else ("above",),
                )
                for name, (role, _) in STYLES.items()
            ),
        ],
        note="dots are your misses",
    )


def typed_cost(m: RegressionLoss, function: TypedFunction) -> Plot:
    """The typed loss alone, since its scale may be far from that of the others."""
    e = m.residuals[0]
    reach = grown(2 * m.fits.spread[1], 1.03 * np.abs(e).max(), 1.25)
    left, right = m.frame or (-reach, reach)
    curve = survey(function, (left, right))
    low, high = curve.heights
    if curve.shape == "smooth" and not np.isnan(curve.value).any():
        low, high = padded(curve.value[(left <= curve.w) & (curve.w <= right)], 0.06)
    frame = Frame((left, right), (low, high))
    return Plot(
        "cost",
        "What one miss costs",
        "Cost against residual for the typed loss. Your largest residual is [[worst_residual]].",
        Axis("residual e = y − ŷ"),
        Axis("cost"),
        frame,
        [
            marks.series("Typed loss", "line", curve.w, curve.value),
            marks.curve(np.column_stack([curve.w, curve.value.clip(*padded(frame.y, 99))]), "ink"),
            marks.rule(frame, x=curve.poles, dash="dashed"),
            marks.dots(np.column_stack([e, m.typed_cost.value(e)]), "run", name="Your misses"),
        ],
        note="dots are your misses",
    )


def scores(m: RegressionLoss) -> Table:
    losses = [(LOSS_LABELS[name], role) for name, (role, _) in STYLES.items()]
    losses += [("Typed", "ink")] if m.typed else []
    names = [Cell("Your line", "run", True), *(Cell(f"{name} fit", role) for name, role in losses)]
    rows = (m.typed_scores if m.typed else m.scores).tolist()
    return Table(
        "scores",
        "Mean loss of each line",
        [Cell("", exact="Line"), *(Cell(name, role) for name, role in losses)],
        [
            [
                name,
                *(
                    Cell("none") if math.isnan(score) else Cell(score, strong=i == j + 1)
                    for j, score in enumerate(row)
                ),
            ]
            for i, (name, row) in enumerate(zip(names, rows, strict=True))
        ],
        note="bold is the lowest " + ("found" if m.typed else "possible"),
        spoiler=True,
    )


def draw(m: RegressionLoss) -> Picture:
    made_up = m.dataset is None
    return Picture(
        [data(m), typed_cost(m, m.typed) if m.typed else cost(m), scores(m)],
        layout=("data cost", "data scores"),
        columns="8fr 5fr",
        rows="7fr 6fr" if m.typed else "8fr 5fr",
        hints={
            **dict.fromkeys(("new_data", "n", "noise", "seed"), Hint(hidden=not made_up)),
            "frame": Hint(hidden=not m.typed),
            "delta": Hint(not made_up, "misses beyond δ all pull equally hard"),
            "relative_delta": Hint(made_up, "δ = [[threshold]]"),
        },
    )


def lines_that_move(before: RegressionLoss, after: RegressionLoss) -> str:
    moves = (np.abs(after.lines - before.lines)[1:].max(axis=1) > 1e-6).tolist()
    return (
        "All three" if all(moves) else "Only squared" if moves == [True, False, False] else "None"
    )


def huber_joins(_: RegressionLoss, after: RegressionLoss) -> str:
    joined = [np.allclose(line, after.lines[3]) for line in after.lines[1:3]]
    return "Squared" if joined[0] else "Absolute" if joined[1] else "Neither"


LESSON = Lesson(
    slug="regression-loss",
    name="Regression losses",
    model=RegressionLoss,
    draw=draw,
    controls=(
        "loss",
        "formula",
        "delta",
        "relative_delta",
        Button("fit_line", "Move my line to the best"),
    ),
    more=(Button("new_data", "New data"), "frame", "w0", "w1", "n", "noise", "seed"),
    presets={
        "No outlier": {"moved": ()},
        "Huber's notch": {"moved": ((6, 58, 0),), "w0": 10, "w1": 0.6, "loss": "huber"},
        "Four by hand": {
            **{"n": 4, "w0": 8, "w1": 0.625},
            "moved": ((0, 54.4, 45), (1, 16, 12), (2, 80, 62), (3, 11.2, 8)),
        },
        "A tie": {
            **{"n": 4, "w0": 18, "w1": 0.3, "loss": "absolute", "delta": 12},
            "moved": ((0, 20, 15), (1, 20, 33), (2, 65, 32), (3, 65, 50)),
        },
    },
    predictions=(
        Prediction("further", {"moved": ((7, 66, 28),)}, {"moved": ((7, 66, 3),)}, lines_that_move),
        Prediction("threshold", {}, {"delta": 50}, huber_joins),
    ),
)
