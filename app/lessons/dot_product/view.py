"""The dot product: of two arrows, of each row of a table, and of a matrix with a grid's points."""

from collections.abc import Sequence

import numpy as np

from mathviz.data.customers import FEATURES
from mathviz.models.dot_product import IN_FULL, DotProduct
from mathviz.models.shared.wording import written

from ...engine.lesson import Button, Hint, Lesson, Picture, Prediction
from ...marks.plot import Plot
from ...marks.table import Cell, Table
from . import grid, plots

CONTROLS = {
    "arrows": ("w1", "w2", "x1", "x2"),
    "table": ("product", "next_row", "row"),
    "matrix": ("make_identity",),
}


def recipe(m: DotProduct) -> Table:
    rows: list[Sequence[str | Cell]] = [
        [
            f"feature {j + 1}",
            Cell(m.w[j], "run", edit=("edit_part", j)),
            Cell(m.x[j], "second", edit=("edit_part", j + 2)),
            Cell(written(m.w[j] * m.x[j], IN_FULL), spoiler=True, exact=m.w[j] * m.x[j]),
        ]
        for j in range(2)
    ]
    rows.append(
        ["sum, w · x", "", "", Cell("[[total]]", strong=True, spoiler=True, exact=m.values["dot"])]
    )
    return Table(
        "sum", "Multiply, then add", ["", Cell("w", "run"), Cell("x", "second"), "w × x"], rows
    )


def customers(m: DotProduct) -> Table:
    weights = [Cell(w, "run", edit=("edit_weight", j)) for j, w in enumerate(m.factors[1])]
    rows: list[Sequence[str | Cell]] = [
        [
            Cell(str(i + 1), press=("pick_row", i + 1)),
            *(Cell(x, "second", edit=("edit_cell", 3 * i + j)) for j, x in enumerate(row)),
            Cell("none", strong=True, spoiler=True)
            if m.scores is None
            else Cell(written(m.scores[i]), strong=True, spoiler=True, exact=m.scores[i]),
        ]
        for i, row in enumerate(m.X)
    ]
    rows.append([Cell("weights w", "run", True), *weights, *[""] * (4 - len(weights))])
    header, lit = ["customer", *FEATURES, "score"], None if m.scores is None else m.row - 1
    return Table("table", "The table X", header, rows, "type in any cell", lit=lit, lead=True)


def transpose(m: DotProduct) -> Table:
    rows: list[Sequence[str | Cell]] = [
        [name, *(Cell(written(x), "second", i + 1 == m.row, exact=x) for i, x in enumerate(column))]
        for name, column in zip(FEATURES, m.X.T, strict=True)
    ]
    note = "rows become columns: shape (3, 4)"
    return Table("transpose", "Its transpose Xᵀ", ["customer", *"1234"], rows, note)


def draw(m: DotProduct) -> Picture:
    hints = {c: Hint(hidden=view != m.view) for view, names in CONTROLS.items() for c in names}
    parts: list[Plot | Table]
    if m.view == "arrows":
        parts = [plots.plane(m), recipe(m), plots.by_angle(m)]
        return Picture(parts, ("plane sum", "plane turn"), "3fr 2fr", "auto 1fr", hints)
    if m.view == "matrix":
        parts = [grid.moved(m), grid.matrices(m), grid.moved_back(m)]
        return Picture(parts, ("moved matrices", "moved back"), "3fr 2fr", "auto 1fr", hints)
    terms = [] if m.scores is None else [plots.terms(m, m.scores)]
    parts = [customers(m), *terms, plots.shapes(m), transpose(m)]
    layout = ("table terms" if terms else "table shapes", "transpose shapes")
    return Picture(parts, layout, "1.15fr 1fr", "1.15fr 1fr", hints)


def sign(_: DotProduct, after: DotProduct) -> str:
    return ("Zero", "Positive", "Negative")[int(np.sign(after.values["dot"]))]


def fits(_: DotProduct, after: DotProduct) -> str:
    return "No result" if after.scores is None else f"{len(after.scores)} numbers"


LESSON = Lesson(
    slug="dot-product",
    name="The dot product",
    model=DotProduct,
    draw=draw,
    controls=(
        "view",
        "product",
        Button("next_row", "Next customer"),
        Button("make_identity", "Make M the identity"),
    ),
    more=("w1", "w2", "x1", "x2", "row"),
    presets={
        "Right angle": {"x1": -1, "x2": 4},
        "Four customers": {"view": "table"},
        "Shapes clash": {"view": "table", "product": "transposed"},
        "Parallel columns": {"view": "matrix", "matrix": (2, -1, 1, -0.5)},
    },
    predictions=(
        Prediction("square", {}, {"x1": -1, "x2": 4}, sign),
        Prediction("transpose", {"view": "table"}, {"product": "transposed"}, fits),
    ),
)
