"""Least squares: the best line is where the residuals balance."""

from collections.abc import Sequence

import numpy as np

from mathviz.data.customers import FEATURES, Y
from mathviz.models.least_squares import LeastSquares
from mathviz.models.shared.wording import written

from ...engine.lesson import Button, Hint, Lesson, Picture, Prediction
from ...marks.plot import Plot
from ...marks.table import Cell, Table
from . import plots
from .equations import crossing

Rows = list[Sequence[str | float | Cell]]
CONTROLS = {
    "line": ("solve", "spread", "w0", "w1", "new_data", "seed"),
    "table": ("show_line",),
    "cloud": ("show_line", "centering", "tilt", "mean1", "mean2", "new_data", "seed"),
    "cost": ("show_line", "rows", "columns", "walk"),
}


def equations(m: LeastSquares, title: str, names: Sequence[str], columns: Sequence[str]) -> Table:
    """One equation a row: its coefficients, its right side, and the weight that solves them."""
    gram, unique = m.values["gram"].reshape(len(names), -1), m.solution[1]
    rows: Rows = [
        [
            name,
            *(Cell(written(entry), exact=entry) for entry in row),
            Cell(written(target, 5), "third", exact=target),
            Cell(w, strong=True, spoiler=True),
        ]
        for name, row, target, w in zip(names, gram, m.values["target"], m.solution[0], strict=True)
    ]
    header: list[str | Cell] = [
        "XᵀX",
        *columns,
        Cell("= Xᵀy", "third", exact="Xᵀy"),
        "solved w" if unique else "one w",
    ]
    note = "one equation a row" if unique else "singular: many solutions"
    return Table("equations", f"{title}XᵀX w = Xᵀy", header, rows, note)


def matrix(m: LeastSquares, name: str, columns: Sequence[str], role: str = "ink") -> Table:
    """XᵀX / n or the covariance. The entry that pairs the first and last feature stands out."""
    entries, last = m.values[name].reshape(len(columns), -1), len(columns) - 1
    rows: Rows = [
        [
            column,
            *(
                Cell(written(v, 4), role, {i, j} == {0, last}, exact=v)
                for j, v in enumerate(entries[i])
            ),
        ]
        for i, column in enumerate(columns)
    ]
    title, note = {"plain": ("XᵀX / n", "not centered")}.get(name, ("Covariance", "centered first"))
    return Table(name, title, ["", *columns], rows, note, role)


def customers(m: LeastSquares) -> Table:
    rows: Rows = [
        [
            str(i + 1),
            *(Cell(x, edit=("edit_cell", 3 * i + j)) for j, x in enumerate(m.X[i])),
            Cell(Y[i], "third"),
            Cell(e, plots.ABOVE if e > 0 else plots.BELOW if e < 0 else "ink"),
        ]
        for i, e in enumerate(m.residuals)
    ]
    rows.append(
        [Cell("Xᵀe", strong=True), *(Cell(s, strong=True) for s in m.values["sums"]), "", ""]
    )
    header: list[str | Cell] = ["customer", *FEATURES, Cell("y", "third"), "residual e"]
    return Table("table", "Four customers", header, rows, "y is 1 if they left", lead=True)


def draw(m: LeastSquares) -> Picture:
    hints = {
        c: Hint(hidden=c not in CONTROLS[m.view]) for names in CONTROLS.values() for c in names
    }
    parts: list[Plot | Table]
    if m.view == "line":
        solved = equations(m, "4. Solve both: ", [f"{s} = 0" for s in plots.SUMS], ("× w₀", "× w₁"))
        parts = [plots.line(m), plots.balance(m), crossing(m), solved]
        steps = ("line crossing", "balance crossing", "balance equations")
        return Picture(parts, steps, "1fr 1fr", "5fr 1fr auto", hints)
    if m.view == "cost":
        return Picture([plots.sizes(m), plots.costs(m)], ("sizes costs",), hints=hints)
    if m.view == "table":
        parts = [customers(m), equations(m, "", FEATURES, FEATURES), plots.signs(m)]
        parts += [matrix(m, "plain", FEATURES), matrix(m, "covariance", FEATURES, "second")]
        layout = ("table table signs", "equations equations signs", "plain covariance signs")
        return Picture(parts, layout, "1fr 1fr 1.2fr", "auto auto auto", hints)
    names, drawn = (
        ("feature 1", "feature 2"),
        "covariance" if m.centering == "centered" else "plain",
    )
    parts = [
        matrix(m, n, names, "second" if n == drawn else "ink") for n in ("covariance", "plain")
    ]
    layout = ("cloud covariance", "cloud plain", "cloud turned")
    return Picture(
        [plots.cloud(m), *parts, plots.turned(m)], layout, "1.8fr 1fr", "1fr 1fr 2.4fr", hints
    )


def can_improve(before: LeastSquares, after: LeastSquares) -> str:
    balanced = before.values["sums"][0] == 0
    return "Yes" if balanced and after.values["loss"] < before.values["loss"] else "No"


def what_changes(before: LeastSquares, after: LeastSquares) -> str:
    names = {"plain": "XᵀX / n", "covariance": "The covariance"}
    changed = [
        text for n, text in names.items() if not np.allclose(before.values[n], after.values[n])
    ]
    return changed[0] if len(changed) == 1 else "Both"


LEVEL = {"w0": round(float(LeastSquares().points.y.mean()), 12), "w1": 0}
BEST = {
    name: round(float(w), 12)
    for name, w in zip(("w0", "w1"), LeastSquares().solution[0], strict=True)
}

LESSON = Lesson(
    slug="least-squares",
    name="Least squares",
    model=LeastSquares,
    draw=draw,
    controls=(
        Button("show_line", "Back to the line"),
        *("spread", "centering", "tilt", "rows", "columns", "walk"),
        Button("solve", "Solve for the best line"),
        Button("new_data", "New data"),
    ),
    more=("view", "w0", "w1", "mean1", "mean2", "seed"),
    presets={
        "Half balanced": LEVEL,
        "All x equal": {"spread": 0},
        "Four customers": {"view": "table"},
        "A wide table": {"view": "cost", "rows": 1e6, "columns": 10_000},
    },
    predictions=(
        Prediction("level", LEVEL, BEST, can_improve),
        Prediction("slide", {"view": "cloud"}, {"mean1": 0, "mean2": 0}, what_changes),
    ),
)
