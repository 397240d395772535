"""Overfitting: a polynomial through draggable points, beside its errors on fresh ones."""

import numpy as np

from mathviz.core.regularization.flexibility import DEGREES
from mathviz.models.overfitting import LAMS, Overfitting
from mathviz.models.shared.holdout_split import HoldoutSplit

from ... import marks
from ...engine.lesson import Button, Hint, Lesson, Picture, Prediction
from ...marks import columns
from ...marks.plot import Axis, Frame, Mark, Plot, padded
from ...marks.table import Cell, Table
from . import plots

DEGREE_SPAN = (-0.5, 15.5)
LAM_AXIS = Axis("ridge λ", True, ((1e-8, "10⁻⁸"), (1e-5, "10⁻⁵"), (0.01, "0.01"), (10, "10")))
ZIGZAG = (1, 3, 0, 4, 2, 5, 1, 4, 6, 2, 5)


def fan_of(x: np.ndarray, refits: np.ndarray) -> list[Mark]:
    fits = np.stack(np.broadcast_arrays(x, refits), axis=-1)
    return marks.curve(marks.apart(fits), "second", 1, name="Refits", line_alpha=0.35)


def table_curves(m: Overfitting, own: HoldoutSplit) -> Plot:
    frame = Frame(padded(own.span.x, 0.04), padded(own.span.y, 0.25))
    x = np.linspace(*frame.x, 161 if m.view == "refits" else 433)
    tested = marks.dots(np.column_stack(m.test), "second", 4, name="Test", fill_alpha=0.4)
    drawn, rows = len(m.points.x) + len(m.test.x), m.count + len(own.test)
    facts = {"drawn": f"{drawn} of {rows:,} rows"} if drawn < rows else {}
    return Plot(
        "curves",
        "30 fits, each to a draw of [[count]] rows"
        if m.view == "refits"
        else "Degree [[degree]] on [[count]] rows",
        "A polynomial of degree [[degree]] fitted to [[count]] rows, and tested on [[tested]].",
        *columns.axes(m, own.span, 30),
        frame,
        [
            fan_of(x, m.refits(x)[0]) if m.view == "refits" else [],
            tested,
            marks.dots(np.column_stack(m.points), size=5, name="Training", fill_alpha=0.7),
            marks.curve(np.column_stack([x, m.fit(x)]), "run", 2.5, name="Fit"),
        ],
        facts={"blue dots": "held out", **facts},
        role="second" if m.view == "refits" else "run",
        lead=True,
    )


def curves(m: Overfitting) -> Plot:
    if m.own:
        return table_curves(m, m.own)
    points, ends = np.column_stack(m.points), m.source.evenly_spaced(2)
    reach = 2.5 + 3 * max(m.noise, 0.6)
    frame = Frame(padded(ends, 0.04), (3 - reach, 3 + reach), keep=points.tolist())
    x = np.linspace(*padded(np.r_[ends, m.points.x], 0.04), 161 if m.view == "refits" else 433)
    truth = np.column_stack([x, m.source.truth(x)])
    shown: list[list[Mark]]
    if m.view == "refits":
        refits, mean = m.refits(x)
        title, note = "30 fits, each to fresh noise at the same x", ""
        shown = [
            fan_of(x, refits),
            marks.curve(np.column_stack([x, mean]), "run", 2.5, name="Average fit"),
            marks.label("Average fit", [x[112], mean[112]], "run", sides=("below",), gap=30),
        ]
    else:
        title, note = "Fit of degree [[degree]]", "pale points only test it"
        shown = [
            marks.dots(np.column_stack(m.test), "second", 4, name="Test", fill_alpha=0.25),
            marks.curve(np.column_stack([x, m.fit(x)]), "run", 2.5, name="Fit"),
            marks.data_points(points),
        ]
    return Plot(
        "curves",
        title,
        "A polynomial of degree [[degree]] fitted to a sample of size [[n]], and the true curve.",
        Axis("x"),
        Axis("y"),
        frame,
        [
            *shown[:-1],
            marks.curve(truth, "ink", 1.4, "dashed", name="True curve"),
            shown[-1],
            marks.label("True curve", truth[int(0.42 * len(x))], sides=("right",), gap=18),
        ],
        note=note,
        role="second" if m.view == "refits" else "run",
        lead=True,
    )


def rmse(m: Overfitting) -> Plot:
    frame = Frame(DEGREE_SPAN, (0.05, 20))
    if m.own:  # Without λ, so that the frame holds still while λ moves.
        free, usual = m.own.fits(m.count).tried[:, 0], m.own.deviation
        low = np.clip(free.min(), usual / 100, usual) / 1.3
        frame = Frame(DEGREE_SPAN, (low, 1.3 * np.clip(free.max(), usual, 20 * usual)))
    train, test = m.errors_by_degree.T
    side = "above" if m.own and train[4] > test[4] else "below"
    return Plot(
        "upper",
        "Typical miss at each degree",
        "RMSE by degree. Here it is [[train_rmse]] in training and [[test_rmse]] on test points.",
        Axis("degree"),
        Axis("RMSE", log=True),
        frame,
        [
            plots.error_curve("Training", DEGREES, train, frame, "ink", near=0.3, side=side),
            plots.error_curve("Test", DEGREES, test, frame, "second", near=0.85, side="below"),
            plots.error_cursor(m.degree, m.errors_by_degree[m.degree], frame),
            marks.label("" if train[m.degree] else "Training 0", [m.degree, 1.3 * frame.y[0]]),
        ],
        spoiler=True,
    )


def weights(m: Overfitting) -> Plot:
    frame = Frame(DEGREE_SPAN, (-4e5, 4e5))
    title = "weight ÷ s.d. of y" if m.own else "weight"
    label = title if m.own else "weight, log scale"
    return Plot(
        "lower",
        "Weights",
        "The weight of each standardized power. Together they have size [[size]].",
        Axis("power of x"),
        Axis(label, symlog=True, title=title),
        frame,
        [plots.weight_bars(m.fit.weights / (m.own.deviation if m.own else 1), frame)],
        note="size √Σw² = [[size]]",
    )


def sizes(m: Overfitting) -> Table:
    rows: list[list[str | float | Cell]] = [
        [
            Cell(str(n), press=("use_size", n), exact=n),
            *(s[key] for key in ("train_rmse", "test_rmse", "size")),
            "yes" if m.lam or s["distinct"] > m.degree else "no",
        ]
        for n, s in zip(m.sizes, m.by_size, strict=True)
    ]
    header = ("Points", "Training", "Test", "√Σw²", "Unique")
    lit = m.sizes.index(m.count) if m.count in m.sizes else None
    return Table("sizes", "RMSE of degree [[degree]]", header, rows, "press a number", lit=lit)


def tradeoff(m: Overfitting, name: str) -> Plot:
    if by_degree := name == "upper":
        x, now, axis, span = DEGREES.astype(float), float(m.degree), Axis("degree"), DEGREE_SPAN
        split = np.vstack([m.tradeoff(degree, m.lam) for degree in DEGREES.tolist()])
    else:
        x, now, axis, span = LAMS, max(m.lam, LAMS[0]), LAM_AXIS, (6e-9, 16)
        split = m.tradeoff(m.degree, *LAMS.tolist())
    frame = Frame(span, (0.003, 30))
    here = np.array([m.values[key] for key in ("bias_squared", "variance", "expected")])
    return Plot(
        name,
        "By degree" if by_degree else "By λ",
        "Squared bias, now [[bias_squared]], variance, now [[variance]], and the test error.",
        axis,
        Axis("squared error", log=True),
        frame,
        [
            plots.bias_variance(x, split, m.noise, frame, stiff_end=0 if by_degree else 1),
            plots.error_cursor(now, here, frame),
        ],
        note="at λ = [[lam]]" if by_degree else "at degree [[degree]]",
    )


def draw(m: Overfitting) -> Picture:
    side: list[Plot | Table]
    if m.view == "refits" and not m.own:
        side = [tradeoff(m, "upper"), tradeoff(m, "lower")]
    else:
        side = [sizes(m) if m.view == "sizes" else rmse(m), weights(m)]
    chooses = bool(m.own) and m.view != "refits"
    hints = {
        **dict.fromkeys(("noise", "offset", "spread", "new_data"), Hint(hidden=bool(m.own))),
        "fitted": Hint(hidden=not chooses),
        "n": Hint(hidden=chooses and m.fitted == "all"),
    }
    layout = (f"curves {side[0].name}", "curves lower")
    return Picture([curves(m), *side], layout, "3fr 2fr", hints=hints)


def compare_errors(before: Overfitting, after: Overfitting) -> str:
    train, test = (after.values[k] < before.values[k] for k in ("train_rmse", "test_rmse"))
    return ("Neither", "Only training", "Only test", "Both")[train + 2 * test]


LESSON = Lesson(
    slug="overfitting",
    name="Overfitting",
    model=Overfitting,
    draw=draw,
    controls=("view", "degree", "lam", "fitted", "n"),
    more=(Button("new_data", "New data"), "noise", "offset", "spread", "seed"),
    presets={
        "Too stiff": {"degree": 1},
        "Just right": {"degree": 3},
        "Any 11 points": {"moved": tuple((i, 3 * i / 10, y) for i, y in enumerate(ZIGZAG))},
        "Tamed": {"lam": 0.003},
    },
    predictions=(
        Prediction("degree", {"degree": 3}, {"degree": 10}, compare_errors),
        Prediction("ridge", {}, {"lam": 0.003}, compare_errors),
    ),
)
