"""Collinearity: the bowl of two near-copies, and where four methods land on fresh noise."""

import numpy as np

from mathviz.models.collinearity import Collinearity

from ..plots import marks
from ..plots.plot import Axis, Frame, Mark, Plot
from ..plots.table import Cell, Table
from ..shell.lesson import Button, Hint, Lesson, Picture, Prediction

NAMES = {"plain": "Least squares", "lasso": "Lasso", "ridge": "Ridge", "net": "Elastic net"}
WHOLE = tuple((w, str(w).replace("-", "−")) for w in range(-12, 13))
WORKED = {"data": "four", "lam": 0.0025}


def role(name: str) -> str:
    return "ink" if name == "plain" else name


def landing(m: Collinearity, name: str, frame: Frame) -> list[Mark]:
    """The refits, and on top of them the fit to the data on show."""
    return [
        *marks.rule(frame, x=0, y=0, line_alpha=0.5),
        *marks.dots(m.fits[name][1:], role(name), 5, fill_alpha=0.35, spoiler=True),
        *marks.trail(m.fits[name][[0, 0]], role(name), dot=5),
    ]


def bowl(m: Collinearity) -> Plot:
    frame = Frame.square(np.full(2, 0.5 if m.worked else 1), 5.5, keep=[tuple(m.truth)])
    truth = marks.handle("move_truth", "True weights", m.truth)
    return Plot(
        "plain",
        "Least squares",
        "Contours of the loss, and 100 refits. This fit is ([[plain.0]], [[plain.1]]).",
        Axis("w₁"),
        Axis("w₂"),
        frame,
        [
            marks.loss_contours(m.bowl, frame),
            landing(m, "plain", frame),
            marks.ring(m.truth, "run") if m.worked else truth,
            marks.label("At y = 4" if m.worked else "Truth: drag me", m.truth, "run", gap=19),
            marks.label("This fit", m.fits["plain"][[0, 0]], sides=("left", "below"), gap=11),
        ],
        note="small dots are refits",
        lead=True,
    )


def penalized(m: Collinearity, name: str) -> Plot:
    center, half = (0.5, 0.9) if m.worked else (1, 1.6)
    around = np.clip(m.fits[name][0], -3 * half, 3 * half) + np.array([[-half], [half]]) / 3
    frame = Frame.square(np.full(2, center), half, keep=around.tolist())
    ticks = WHOLE if m.worked else WHOLE[::2]
    return Plot(
        name,
        NAMES[name],
        f"A closer view of 100 refits. This fit is ([[{name}.0]], [[{name}.1]]).",
        Axis("w₁", ticks=ticks),
        Axis("w₂", ticks=ticks),
        frame,
        [landing(m, name, frame)],
        note="close up",
        role=name,
        half=True,
    )


def columns(m: Collinearity) -> Plot:
    frame = Frame.square(np.full(2, 2.5), 2) if m.worked else Frame.square(np.zeros(2), 3)
    return Plot(
        "columns",
        "The two columns",
        "Each row's x₂ against its x₁. Their correlation is [[correlation]].",
        Axis("x₁", ticks=WHOLE[::2]),
        Axis("x₂", ticks=WHOLE[::2]),
        frame,
        [marks.curve([[-20, -20], [20, 20]], "muted", 1, "dashed"), marks.dots(m.X, "ink", 4)],
        half=True,
    )


def table(m: Collinearity) -> Table:
    rows: list[list[str | float | Cell]] = [
        [
            Cell(title, role(name), strong=True),
            *m.values[name].tolist(),
            m.values[f"{name}_sum"],
            *(Cell(m.values[f"{name}_{key}"], spoiler=True) for key in ("swing", "sum_swing")),
        ]
        for name, title in NAMES.items()
    ]
    header = ("", "w₁", "w₂", "Sum", "± w₁", "± sum")
    return Table("table", "This fit", header, rows, "± is the standard deviation of the refits")


def draw(m: Collinearity) -> Picture:
    twins_only = ("gap", "true1", "true2", "n", "noise")
    return Picture(
        [bowl(m), *(penalized(m, name) for name in list(NAMES)[1:]), columns(m), table(m)],
        layout=("plain lasso ridge net", "plain columns table table"),
        columns="1.8fr 1fr 1fr 1fr",
        hints={"last_y": Hint(hidden=not m.worked)}
        | {n: Hint(hidden=m.worked) for n in twins_only},
    )


def what_scatters(before: Collinearity, after: Collinearity) -> str:
    one, total = (
        after.values[k] > 2 * before.values[k] for k in ("plain_swing", "plain_sum_swing")
    )
    return ("Neither", "Only w₁", "Only the sum", "Both")[int(one) + 2 * int(total)]


def how_far(before: Collinearity, after: Collinearity) -> str:
    move = abs(after.values["plain"][1] - before.values["plain"][1])
    return "Under 0.1" if move < 0.1 else "0.1 to 1" if move <= 1 else "Over 1"


LESSON = Lesson(
    slug="collinearity",
    name="Twin features",
    model=Collinearity,
    draw=draw,
    controls=("data", "gap", "last_y", "lam", Button("new_data", "Fresh data")),
    more=("rho", "true1", "true2", "n", "noise", "seed"),
    presets={
        "Distinct": {"gap": 1.2},
        "Near copies": {"gap": 0.04},
        "Exact copies": {"gap": 0},
        "Nudge one y": WORKED,
    },
    predictions=(
        Prediction("scatter", {"gap": 1.2}, {"gap": 0.08}, what_scatters),
        Prediction("nudge", {**WORKED, "last_y": 4}, {"last_y": 4.01}, how_far),
    ),
)
