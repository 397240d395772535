"""The gradient: a table of each row's pull, the pulls as arrows, and the residuals behind them."""

from functools import partial

import numpy as np

from mathviz.models.gradient import Gradient

from ...engine.lesson import Button, Hint, Lesson, Picture, Prediction
from ...marks.table import Cell, Table
from .plots import BELOW, pull_arrows, residuals


def table(m: Gradient) -> Table:
    X, _ = m.table
    n, p = X.shape
    errors = [] if 0 in m.columns else ["e"]  # The column of ones shows e itself.
    number = partial(Cell, form="two decimals")

    def row(i: int) -> list[str | Cell]:
        role = "run" if i == m.selected else "ink"
        return [
            Cell(f"Row {i + 1}", role, press=("select", i)),
            *(Cell(f"{x + 0:.1f}".replace("-", "−"), "muted", exact=x) for x in X[i, -3:].tolist()),
            *(number(f"[[errors.{i}]]", role) for _ in errors),
            *(number(f"[[products.{i * p + j}]]", role) for j in range(p)),
        ]

    def total(name: str, reading: str, role: str = "ink", strong: bool = False) -> list[str | Cell]:
        cells = (number(f"[[{reading}.{j}]]", role, strong, spoiler=True) for j in range(p))
        return [Cell(name, role, strong), *[""] * (3 + len(errors)), *cells]

    products = (f"e·x{BELOW[j]}" if j else "e·1\xa0=\xa0e" for j in m.columns)
    return Table(
        "table",
        "Residual e times each feature",
        ["", *(Cell(f"x{j}", "muted") for j in BELOW[1:]), *errors, *products],
        [
            *(row(i) for i in range(n)),
            total("Sum", "sums", strong=True),
            total(f"× −2/{n} = ∇J", "gradient", "second", strong=True),
            total("By nudging", "check"),
        ],
        note="rounded; pick a row",
        lit=m.selected,
        lead=True,
    )


def draw(m: Gradient) -> Picture:
    limit = m.bowl.limit
    return Picture(
        [pull_arrows(m), table(m), residuals(m)],
        layout=("table pulls", "table residuals"),
        columns="1.25fr 1fr",
        rows="1.65fr 1fr",
        hints={
            "rate": Hint(note="the limit is [[limit]]", limit=limit, low=limit / 30),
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
        "At the bottom": {"rate": 0.2, "step": 30},
        "One outlier": {"moved": ((2, 3, -12),), "pick": 3, "step": 0},
        "Four customers": {"data": "customers", "rate": 0.0004, "pick": 4, "step": 0},
    },
    predictions=(
        Prediction("cancel", {}, {}, at_the_best_fit),
        Prediction("double", {"rate": 0}, {"moved": ((0, 1, 5.6),)}, growth),
    ),
)
