"""The opening view: how good the fit is, and which features matter."""

from dataclasses import replace

import numpy as np

from mathviz.models.workbench import Workbench

from ... import marks
from ...marks.counting import boxes
from ...marks.penalties import short_name
from ...marks.plot import Axis, Frame, Mark, Plot, grown
from ...marks.table import Cell, Table
from .plots import predictions

MOST_BARS = 8


def quality(m: Workbench) -> Plot:
    facts = {
        "R² on its own rows": "[[r_squared]]",
        "on unseen rows": "[[unseen_r_squared]]",
        "typical miss": "[[typical_miss]]",
    }
    return replace(
        predictions(m.run, m.sweep.table),
        title="How good is the fit?",
        note="orange is descent",
        facts=facts if m.values["variance"] else {},
        lead=True,
    )


def sizes(m: Workbench) -> Plot:
    """A bar for each of the largest standardized weights, and a dot where descent has got to."""
    objective, p = m.objective, m.values["p"]
    drawn = np.argsort(-np.abs(objective.weights), kind="stable")[:MOST_BARS]
    weights, names = objective.weights[drawn], [m.sweep.table.names[j] for j in drawn]
    reach, y = grown(objective.spread, 1.25 * abs(weights[0]), 1.5), np.arange(len(drawn))[::-1]
    frame = Frame((-reach, reach), (-0.6, len(drawn) - 0.4))
    so_far = (m.run.path[:, 1:] * objective.units.diagonal()[1:])[:, drawn]
    in_view = {"x": np.where(np.abs(so_far) < reach, so_far, np.nan), "y": y}
    labels: list[Mark] = []
    for name, w, row in zip(names, weights.tolist(), y.tolist(), strict=True):
        inner, outer = ("right", "left") if w < 0 else ("left", "right")
        labels += marks.label(short_name(name, 20), (0, row), sides=(inner,), gap=8, fixed=True)
        labels += marks.label(f"[[{w!r}]]", (w, row), "muted", sides=(outer,), fixed=True)
    return Plot(
        "sizes",
        "Which features matter?",
        "A bar for each standardized weight. None is larger than that of [[leader]].",
        Axis("change in ŷ per standard deviation", title="standardized weight"),
        Axis(title="feature", visible=False, categories=[marks.literal(n) for n in names[::-1]]),
        frame,
        [
            marks.series("Exact", "points", weights, y, "bowl"),
            marks.series("Descent", "points", so_far, y, "run", by_step=True),
            boxes(weights.clip(max=0), weights.clip(min=0), y - 0.33, y + 0.33, "bowl", 0.8),
            marks.rule(frame, x=0),
            [
                marks.layer(
                    "Scatter", in_view, "row", size=8, fill_color="run", line_color="surface"
                )
            ],
            labels,
        ],
        note=f"the {MOST_BARS} largest of {p}" if p > MOST_BARS else "",
    )


def weights(m: Workbench) -> Table:
    """Every exact weight by its full name, in the table's own units and standardized."""
    given, scaled = (replace(m.objective, standardized=flag).exact for flag in (False, True))
    names = ["intercept", *map(marks.literal, m.sweep.table.names)]
    rows: list[list[str | Cell]] = [
        [name, *(Cell(float(w), form="six digits") for w in both)]
        for name, *both in zip(names, given, scaled, strict=True)
    ]
    note = f"all {len(rows) - 1} features, in the table's order" if len(rows) > 5 else ""
    return Table("weights", "Every weight", ["weight", "per unit", "standardized"], rows, note)
