"""Overfitting: a polynomial through draggable points, beside its errors on fresh ones."""

import numpy as np

from mathviz.models.overfitting import DEGREES, LAMS, SIZES, Overfitting

from ..plots import errors, marks
from ..plots.plot import Axis, Frame, Mark, Plot, padded
from ..plots.table import Cell, Table
from ..shell.lesson import Button, Lesson, Picture, Prediction

DEGREE_SPAN = (-0.5, 15.5)
LAM_AXIS = Axis("ridge λ", True, ((1e-8, "10⁻⁸"), (1e-5, "10⁻⁵"), (0.01, "0.01"), (10, "10")))
ZIGZAG = (1, 3, 0, 4, 2, 5, 1, 4, 6, 2, 5)


def curves(m: Overfitting) -> Plot:
    points, ends = np.column_stack(m.points), m.source.across(2)
    reach = 2.5 + 3 * max(m.noise, 0.6)
    frame = Frame(padded(ends, 0.04), (3 - reach, 3 + reach), keep=points.tolist())
    x = np.linspace(*padded(np.r_[ends, m.points.x], 0.04), 161 if m.view == "refits" else 433)
    truth = np.column_stack([x, m.source.truth(x)])
    shown: list[list[Mark]]
    if m.view == "refits":
        refits, mean = m.refits(x)
        gapped = np.broadcast_arrays(np.r_[x, np.nan], np.c_[refits, np.full(len(refits), np.nan)])
        title, note = "30 fits, each to fresh noise at the same x", ""
        shown = [
            marks.curve(np.stack(gapped, axis=-1), "second", 1, line_alpha=0.35),
            marks.curve(np.column_stack([x, mean]), "run", 2.5),
            marks.label("Average fit", [x[112], mean[112]], "run", sides=("below",), gap=30),
        ]
    else:
        title, note = "Fit of degree [[degree]]", "pale points only test it"
        shown = [
            marks.dots(np.column_stack(m.test), "second", 4, fill_alpha=0.25),
            marks.curve(np.column_stack([x, m.fit(x)]), "run", 2.5),
            marks.data_points(points),
        ]
    return Plot(
        "curves",
        title,
        "A polynomial of degree [[degree]] fitted to [[n]] points, and the true curve.",
        Axis("x"),
        Axis("y"),
        frame,
        [
            *shown[:-1],
            marks.curve(truth, "ink", 1.4, "dashed"),
            shown[-1],
            marks.label("True curve", truth[int(0.42 * len(x))], sides=("right",), gap=18),
        ],
        note=note,
        role="second" if m.view == "refits" else "run",
        lead=True,
    )


def rmse(m: Overfitting) -> Plot:
    frame = Frame(DEGREE_SPAN, (0.05, 20))
    train, test = m.errors_by_degree.T
    return Plot(
        "upper",
        "Typical miss at each degree",
        "RMSE by degree. Here it is [[train_rmse]] in training and [[test_rmse]] on test points.",
        Axis("degree"),
        Axis("RMSE", log=True),
        frame,
        [
            errors.error_curve("Training", DEGREES, train, frame, "ink", near=0.3, side="below"),
            errors.error_curve("Test", DEGREES, test, frame, "second", near=0.85, side="below"),
            errors.error_cursor(m.degree, m.errors_by_degree[m.degree], frame),
            marks.label("" if train[m.degree] else "Training 0", [m.degree, 0.065]),
        ],
        spoiler=True,
    )


def weights(m: Overfitting) -> Plot:
    frame = Frame(DEGREE_SPAN, (-13.5, 13.5))
    return Plot(
        "lower",
        "Weights",
        "The weight of each standardized power. Together they have size [[size]].",
        Axis("power of x"),
        Axis("weight, log scale", ticks=errors.SIGNED_TICKS),
        frame,
        [errors.signed_bars(m.fit.weights, frame)],
        note="size √Σw² = [[size]]",
    )


def sizes(m: Overfitting) -> Table:
    rows: list[list[str | float | Cell]] = [
        [
            Cell(str(n), press=("use_size", n)),
            *(s[key] for key in ("train_rmse", "test_rmse", "size")),
            "yes" if m.lam or s["distinct"] > m.degree else "no",
        ]
        for n, s in zip(SIZES, m.by_size, strict=True)
    ]
    header = ("Points", "Training", "Test", "√Σw²", "Unique")
    lit = SIZES.index(m.n) if m.n in SIZES else None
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
            errors.bias_variance(x, split, m.noise, frame, stiff_end=0 if by_degree else 1),
            errors.error_cursor(now, here, frame),
        ],
        note="at λ = [[lam]]" if by_degree else "at degree [[degree]]",
        holoviews=True,
    )


def draw(m: Overfitting) -> Picture:
    if m.view == "sizes":
        return Picture(
            [curves(m), sizes(m), weights(m)], ("curves sizes", "curves lower"), "3fr 2fr"
        )
    side = (
        [rmse(m), weights(m)] if m.view == "fit" else [tradeoff(m, "upper"), tradeoff(m, "lower")]
    )
    return Picture([curves(m), *side], ("curves upper", "curves lower"), "3fr 2fr")


def compare_errors(before: Overfitting, after: Overfitting) -> str:
    train, test = (after.values[k] < before.values[k] for k in ("train_rmse", "test_rmse"))
    return ("Neither", "Only training", "Only test", "Both")[train + 2 * test]


LESSON = Lesson(
    slug="overfitting",
    name="Overfitting",
    model=Overfitting,
    draw=draw,
    controls=("view", "degree", "lam", "n"),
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
