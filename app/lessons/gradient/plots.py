"""The plots of the lesson on the gradient."""

import numpy as np

from mathviz.core.descent.gradient_terms import tip_to_tail
from mathviz.models.gradient import Gradient

from ... import marks
from ...marks.plot import Axis, Frame, Handle, Mark, Plot, padded

BELOW = "₀₁₂₃"


def pull_arrows(m: Gradient) -> Plot:
    across, up = (int(j) for j in m.plane)
    arrows = m.pulls[..., [across - 4, up - 4]]
    tails = tip_to_tail(arrows)
    tips, total = tails + arrows, arrows.sum(axis=1, keepdims=True)
    calm = tips[m.frames["loss"] <= m.frames["loss"][0]].reshape(-1, 2)
    x, y = (padded(np.r_[0, calm[:, axis]], 0.1) for axis in range(2))
    frame = Frame(x, y, equal=True)
    mine = np.s_[:, [m.selected]]
    return Plot(
        "pulls",
        "The rows’ pulls, tip to tail",
        "Each row's pull as an arrow. At step [[step]], [[uncanceled]]% is not canceled.",
        Axis(f"pull on w{BELOW[across]}"),
        Axis(f"pull on w{BELOW[up]}"),
        frame,
        [
            marks.rule(frame, "rule", x=0, y=0),
            marks.ring((0, 0), "second"),
            marks.arrows(0 * total, total, frame, "second", 3, name="Total pull"),
            marks.arrows(tails, tips, frame, "muted", 1.5, name="Pulls of the rows"),
            marks.arrows(tails[mine], tips[mine], frame, "run", 3, name="Selected row"),
            marks.label("Row [[chosen]]", (tails[mine] + tips[mine]) / 2, "run", gap=16),
            marks.label("Total: −∇J", total, "second", sides=("above", "left"), gap=10),
        ],
        lead=True,
    )


def residuals(m: Gradient) -> Plot:
    _, y = m.table
    rows = np.arange(1.0, len(y) + 1)
    predicted = y - m.residuals
    calm = predicted[m.frames["loss"] <= m.frames["loss"][0]]
    frame = Frame((0.4, len(y) + 0.6), padded(np.r_[y, calm.ravel()], 0.18))
    mine = [m.selected]

    def gaps(which: list[int] | slice, role: str, width: float) -> list[Mark]:
        at = {"x": rows[which], "y": predicted[:, which]}
        ends = {"x0": at["x"], "x1": at["x"], "y0": y[which], "y1": at["y"]}
        return [
            marks.layer("Segment", ends, "row", **marks.stroke(role, width)),
            marks.layer("Scatter", at, "row", marker="dash", size=16, **marks.stroke(role, 2.5)),
            *marks.dots(np.column_stack([rows, y])[which], role, 9),
        ]

    return Plot(
        "residuals",
        "Residuals",
        "Each row's target and its prediction at step [[step]]. Row [[chosen]] is off by [[gap]].",
        Axis("row", ticks=tuple((row, f"{row:g}") for row in rows.tolist())),
        Axis("y"),
        frame,
        [
            marks.series("Target", "points", rows, y, "muted"),
            marks.series("Prediction", "points", rows, predicted, "run", by_step=True),
            gaps(slice(None), "muted", 1.5),
            gaps(mine, "run", 3),
            [Handle("move_target", "Target", rows, y, first_number=0, subtle=True, along="y")],
            marks.label("drag", (rows[m.selected], y[m.selected]), "run", gap=14),
        ],
        note="▬ predicted, ● target",
    )
