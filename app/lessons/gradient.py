"""The gradient: a table of each row's pull, the pulls as arrows, and the residuals behind them."""

import numpy as np

from mathviz.core.pulls import tip_to_tail
from mathviz.models.gradient import Gradient

from ..plots import marks
from ..plots.plot import Axis, Frame, Handle, Mark, Plot, padded
from ..plots.table import Cell, Table
from ..shell.lesson import Button, Hint, Lesson, Picture, Prediction

BELOW = "₀₁₂₃"


def table(m: Gradient) -> Table:
    X, _ = m.table
    n, p = X.shape
    errors = [] if 0 in m.columns else ["e"]  # The column of ones shows e itself.

    def row(i: int) -> list[str | Cell]:
        role = "run" if i == m.selected else "ink"
        return [
            Cell(f"Row {i + 1}", role, press=("select", i)),
            *(Cell(f"{x + 0:.1f}".replace("-", "−"), "muted") for x in X[i, -3:].tolist()),
            *(Cell(f"[[error_cells.{i}]]", role) for _ in errors),
            *(Cell(f"[[product_cells.{i * p + j}]]", role) for j in range(p)),
        ]

    def total(name: str, reading: str, role: str = "ink", strong: bool = False) -> list[str | Cell]:
        cells = (Cell(f"[[{reading}.{j}]]", role, strong, spoiler=True) for j in range(p))
        return [Cell(name, role, strong), *[""] * (3 + len(errors)), *cells]

    products = (f"e·x{BELOW[j]}" if j else "e·1\xa0=\xa0e" for j in m.columns)
    return Table(
        "table",
        "Residual e times each feature",
        ["", *(Cell(f"x{j}", "muted") for j in BELOW[1:]), *errors, *products],
        [
            *(row(i) for i in range(n)),
            total("Sum", "sum_cells", strong=True),
            total(f"× −2/{n} = ∇J", "gradient_cells", "second", strong=True),
            total("By nudging", "check_cells"),
        ],
        note="a column for each weight",
        lit=m.selected,
    )


def pulls(m: Gradient) -> Plot:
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
            marks.arrows(0 * total, total, frame, "second", 3),
            marks.arrows(tails, tips, frame, "muted", 1.5),
            marks.arrows(tails[mine], tips[mine], frame, "run", 3),
            marks.label("Row [[chosen]]", (tails[mine] + tips[mine]) / 2, "run"),
            marks.label("Total: −∇J", total / 2, "second", sides=("above", "left"), gap=14),
        ],
        lead=True,
    )


def misses(m: Gradient) -> Plot:
    _, y = m.table
    rows = np.arange(1.0, len(y) + 1)
    predicted = y - m.residuals
    calm = predicted[m.frames["loss"] <= m.frames["loss"][0]]
    frame = Frame((0.4, len(y) + 0.6), padded(np.r_[y, calm.ravel()], 0.18))
    predicted = np.clip(predicted, *padded(frame.y, 2))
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
        "misses",
        "Residuals",
        "Each row's target and its prediction at step [[step]]. Row [[chosen]] is off by [[gap]].",
        Axis("row", ticks=tuple((row, f"{row:g}") for row in rows.tolist())),
        Axis("y"),
        frame,
        [
            gaps(slice(None), "muted", 1.5),
            gaps(mine, "run", 3),
            [Handle("move_target", "Target", rows, y, first_number=0, subtle=True, along="y")],
            marks.label("drag", (rows[m.selected], y[m.selected]), "run", gap=14),
        ],
        note="from prediction ▬ to target ●",
    )


def draw(m: Gradient) -> Picture:
    limit = m.bowl.limit
    return Picture(
        [pulls(m), table(m), misses(m)],
        layout=("table pulls", "table misses"),
        columns="1.25fr 1fr",
        rows="1.9fr 1fr",
        hints={
            "rate": Hint(note="diverges above [[limit]]", limit=limit, low=limit / 30),
            **{name: Hint(hidden=m.data != "ten") for name in ("w0", "seed", "new_data")},
        },
    )


def at_the_best_fit(before: Gradient, after: Gradient) -> str:
    end = after.readings(after.final_step)
    if end["loss"] < 1e-3 * before.readings()["loss"]:
        return "Each is near 0"
    return "They cancel" if end["uncanceled"] < 5 else "They line up"


def growth(before: Gradient, after: Gradient) -> str:
    old, new = (np.linalg.norm(m.pulls[0, m.selected]) for m in (before, after))
    return {1: "The same", 2: "Twice", 4: "Four times"}[round(new / old)]


LESSON = Lesson(
    slug="gradient",
    name="The gradient",
    model=Gradient,
    draw=draw,
    controls=(
        "rate",
        "plane",
        Button("solve", "Jump to the best fit"),
        Button("start_at_zero", "Start at 0"),
    ),
    more=(
        Button("continue_from_here", "Continue from here"),
        Button("new_data", "New data"),
        *("data", "pick", "w0", "w1", "w2", "w3", "seed"),
    ),
    presets={
        "Pulls cancel": {"rate": 0.2, "step": 30},
        "One outlier": {"moved": ((2, 3, -12),), "pick": 3, "step": 0},
        "Four customers": {"data": "customers", "rate": 0.0004, "pick": 4, "step": 0},
    },
    predictions=(
        Prediction("cancel", {}, {}, at_the_best_fit),
        Prediction("double", {"rate": 0}, {"moved": ((0, 1, 5.6),)}, growth),
    ),
)
