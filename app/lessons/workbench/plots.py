"""Plots of a run on a whole table: its loss, and its predictions."""

import numpy as np

from mathviz.core.descent.convergence import TOLERANCE
from mathviz.core.descent.run import length_for
from mathviz.core.descent.training import Training
from mathviz.data.features import Features

from ... import marks
from ...marks.plot import Axis, Frame, Plot, padded

# The exact fit is drawn for a sample of the rows, and descent is followed on a few of those.
SAMPLE, FOLLOWED = 300, 20


def excess_loss(run: Training, tolerance: float) -> Plot:
    first = run.excess[0] or run.loss[0] or 1.0
    top = first * (1e7 if run.excess.max() > 4 * first else 4)
    steps = length_for(run.steps)
    bottom = float(np.clip(tolerance / 10, first * 1e-16, first * 1e-12))
    frame = Frame((-0.03 * steps, 1.03 * steps), (bottom, top))
    points = np.column_stack([np.arange(run.steps + 1), run.excess])
    level = (frame.x[1], TOLERANCE * first)
    return Plot(
        "loss",
        "How far from the exact solution?",
        "Loss above the lowest possible, by step. At step [[step]] the loss is [[loss]], and the "
        "lowest is [[floor]].",
        Axis("step"),
        Axis("loss above the lowest", log=True),
        frame,
        [
            marks.rule(frame, y=level[1], dash="dashed"),
            marks.label("99.99% of the way", (0.8 * steps, level[1]), "muted", sides=("above",)),
            marks.curve(points, "run", 1, "dotted", spoiler=True),
            marks.trail(points, dot=4, name="Descent"),
            marks.step_label(points),
        ],
        lead=True,
    )


def predictions(run: Training, table: Features) -> Plot:
    objective, r = run.objective, run.objective.regression
    rows = np.linspace(0, r.n - 1, min(r.n, SAMPLE)).astype(int)
    rows = rows[np.argsort(table.y[rows], kind="stable")]
    actual, Z = table.y[rows], (table.X[rows] - r.mean) / r.deviation
    exact = r.intercept + Z @ objective.weights
    few = np.linspace(0, len(rows) - 1, min(len(rows), FOLLOWED)).astype(int)
    followed = run.path @ (np.insert(Z[few], 0, 1, axis=1) @ objective.units).T

    span = padded(np.r_[actual, exact], 0.1)
    # Predictions outside the frame wait at its edge, as triangles that point to them.
    low, high = padded(np.r_[actual, exact], 0.07)
    above, below = followed > high, followed < low
    inside = {"x": actual[few], "y": np.where(above | below, np.nan, followed)}
    outside = [
        marks.layer(
            "Scatter",
            {"x": actual[few], "y": np.where(beyond, edge, np.nan)[: _last_change(beyond) + 1]},
            "row",
            marker=marker,
            size=9,
            fill_color="surface",
            line_color="run",
        )
        for beyond, edge, marker in ((above, high, "triangle"), (below, low, "inverted_triangle"))
    ]
    sample = f"a sample of {len(rows)} rows" if len(rows) < r.n else "every row"
    return Plot(
        "predictions",
        "Predicted against actual",
        f"The exact fit's predictions for {sample}, and descent's at step [[step]] for {len(few)}.",
        Axis(
            f"actual y, for {SAMPLE} of the rows" if r.n > SAMPLE else "actual y", title="actual y"
        ),
        Axis("predicted ŷ"),
        Frame(span, span),
        [
            marks.curve(np.column_stack([span, span]), "muted", 1, "dashed"),
            marks.dots(np.column_stack([actual, exact]), "kept", 4, name="Exact", fill_alpha=0.55),
            marks.series("Descent", "points", actual[few], followed, "run", by_step=True),
            [marks.layer("Scatter", inside, "row", size=9, fill_color="run", line_color="surface")],
            outside,
            marks.label("ŷ = y", (high, high), "muted", sides=("left",), gap=36),
        ],
        note="small dots exact, large descent",
    )


def _last_change(states: np.ndarray) -> int:
    """The last row that differs from the one before. The player repeats a column's last row."""
    return int(np.flatnonzero(np.r_[True, (states[1:] != states[:-1]).any(axis=1)])[-1])
