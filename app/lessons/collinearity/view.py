"""Collinearity: the bowl of two near-copies, and where a method lands on fresh noise."""

import numpy as np

from mathviz.models.collinearity import Collinearity

from ... import marks
from ...engine.lesson import Button, Hint, Lesson, Picture, Prediction
from ...marks import penalties
from ...marks.plot import Axis, Frame, Mark, Plot

NAMES = {"plain": "Least squares", **penalties.NAMES}
WORKED = {"data": "four", "lam": 0.0025}
HALF = 4.2


def role(method: str) -> str:
    return "ink" if method == "plain" else method


def fit_and_refits(m: Collinearity, method: str, color: str, side: str) -> list[Mark]:
    """One method's refits, and on top of them its fit to the data on show."""
    fit, loud = m.fits[method][[0, 0]], method == m.method
    name = f"{NAMES[method]} ([[{method}.0]], [[{method}.1]])"
    return [
        *marks.dots(
            m.fits[method][1:],
            color,
            7 if loud else 4,
            name=f"{NAMES[method]} refits",
            fill_alpha=0.4,
            spoiler=m.worked,
        ),
        *marks.series(NAMES[method], "points", fit[:1, 0], fit[:1, 1], color),
        *marks.trail(fit, color),
        *marks.label(name, fit, color, sides=(side, "above", "below"), gap=13),
    ]


def bowl(m: Collinearity) -> Plot:
    frame = Frame.square(np.array([0, 1] if m.worked else [1, 1]), HALF, keep=[tuple(m.truth)])
    truth = marks.handle("move_truth", "True weights", m.truth)
    return Plot(
        "bowl",
        "Each small dot is a refit on fresh noise",
        "Contours of the loss, and 100 refits. This fit is ([[fit.0]], [[fit.1]]).",
        Axis("w₁"),
        Axis("w₂"),
        frame,
        [
            marks.loss_contours(m.bowl, frame),
            marks.rule(frame, x=0, y=0, line_alpha=0.5),
            [] if m.method == "plain" else fit_and_refits(m, "plain", "muted", "left"),
            fit_and_refits(m, m.method, role(m.method), "right"),
            marks.ring(m.truth, "run", name="True weights") if m.worked else truth,
            marks.label(
                "Truth" if m.worked else "Truth: drag me",
                m.truth,
                "run",
                sides=("right", "below"),
                gap=10 if m.worked else 19,
            ),
        ],
        lead=True,
    )


def columns(m: Collinearity) -> Plot:
    frame = Frame.square(np.full(2, 2.5), 2) if m.worked else Frame.square(np.zeros(2), 3)
    return Plot(
        "columns",
        "Columns",
        "Each row's x₂ against its x₁. Their correlation is [[correlation]].",
        Axis("x₁"),
        Axis("x₂"),
        frame,
        [
            marks.curve([[-20, -20], [20, 20]], "muted", 1, "dashed"),
            marks.dots(m.X, "ink", 5, name="Rows"),
        ],
        note="correlation [[correlation]]",
    )


def spreads(m: Collinearity) -> Plot:
    """The refits again, as a strip of dots for each weight and one for their sum."""
    refits = m.fits[m.method][1:]
    strips = np.array([refits.sum(axis=1), refits[:, 1], refits[:, 0]])
    levels = np.indices(strips.shape)[0]
    heights = levels + np.linspace(-0.2, 0.2, len(refits))
    truths = np.column_stack([[m.truth.sum(), *m.truth[::-1]], np.arange(3)])
    frame = Frame((1 - HALF, 1 + HALF), (-0.6, 2.6), keep=truths.tolist())
    tick = np.array([0, 0.34])
    return Plot(
        "spreads",
        "The refits",
        f"Over the refits, w₁ varies by ±[[swing]] and the sum by ±[[{m.method}_sum_swing]].",
        Axis("weight"),
        Axis(categories=("sum", "w₂", "w₁"), title="quantity"),
        frame,
        [
            marks.rule(frame, "rule", x=0),
            marks.series("Refits", "points", strips.ravel(), levels.ravel(), role(m.method)),
            marks.series("Truth", "points", truths[:, 0], truths[:, 1], "run"),
            marks.dots(np.stack([strips, heights], axis=-1), role(m.method), 5, fill_alpha=0.4),
            marks.segments(truths - tick, truths + tick, "run", 2),
        ],
        note="lines mark the truth",
        spoiler=m.worked,
    )


def draw(m: Collinearity) -> Picture:
    hidden = {
        **dict.fromkeys(("gap", "true1", "true2", "n", "noise"), m.worked),
        "last_y": not m.worked,
        "lam": m.method == "plain",
        "rho": m.method != "net",
    }
    return Picture(
        [bowl(m), columns(m), spreads(m)],
        layout=("bowl columns", "bowl spreads"),
        columns="3fr 2fr",
        hints={name: Hint(hidden=is_hidden) for name, is_hidden in hidden.items()},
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
    controls=("gap", "last_y", "method", "lam", Button("new_data", "New data")),
    more=("data", "rho", "true1", "true2", "n", "noise", "seed"),
    presets={
        "Distinct": {"gap": 1.2},
        "Lasso picks": {"method": "lasso", "gap": 0.02},
        "Exact copies": {"gap": 0},
        "Nudge one y": {**WORKED, "method": "ridge"},
    },
    predictions=(
        Prediction("scatter", {"gap": 1.2}, {"gap": 0.1}, what_scatters),
        Prediction("nudge", {**WORKED, "last_y": 4}, {"last_y": 4.01, "method": "ridge"}, how_far),
    ),
)
