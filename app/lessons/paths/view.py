"""Weights against λ, with one cursor through all the plots."""

import numpy as np

from mathviz.data.features import TRUE_WEIGHTS
from mathviz.models.paths import Paths

from ... import marks
from ...engine.lesson import Button, Hint, Lesson, Picture, Prediction
from ...marks import penalties
from ...marks.penalties import LAMBDA, NAMES
from ...marks.plot import Axis, Frame, Plot

MOST_BARS = 8  # of a learner's table, whose names need room


def on_axis(m: Paths) -> np.ndarray:
    """Each row's λ. One that a log axis cannot reach, such as 0, stands at the nearest end."""
    return m.lams.clip(float(m.sweep.lams[0]), float(m.sweep.lams[-1]))


def truth(m: Paths) -> np.ndarray:
    """The weights to compare with: the true ones if they are known, or else least squares."""
    return TRUE_WEIGHTS if m.source == "eight" else m.sweep.regression.least_squares


def weight_span(m: Paths) -> tuple[float, float]:
    return penalties.weight_span(m.sweep, (0, 1), *(() if m.source == "own" else truth(m)))


def path(m: Paths, kind: str) -> Plot:
    frame = penalties.path_frame(m.sweep, weight_span(m), len(m.mixes))
    noise = truth(m) == 0 if m.source == "eight" else None
    at_cursor = {"x": np.repeat(on_axis(m)[:, None], len(m.sweep.drawn), 1), "y": m.frames[kind]}
    return Plot(
        kind,
        NAMES[kind],
        f"Each weight against λ. At λ = [[lam]], [[{kind}_kept]] of [[p]] are not zero.",
        LAMBDA,
        Axis("weight"),
        frame,
        [
            penalties.weight_paths(m.sweep, kind, m.mixes[kind], frame, noise),
            penalties.lambda_cursor(on_axis(m), frame),
            [
                marks.layer(
                    "Scatter", at_cursor, "row", size=7, fill_color=kind, line_color="surface"
                )
            ],
        ],
        note=f"keeps [[{kind}_kept]] of [[p]]",
        role=kind,
        lead=kind != "net",
    )


def errors(m: Paths, kind: str) -> Plot:
    frame, curves = penalties.error_curves(m.sweep, kind, m.mixes[kind], compared=(0, 1))
    return Plot(
        kind,
        NAMES[kind],
        f"Error against λ. On held-out rows it is lowest at λ = [[{kind}_best]].",
        LAMBDA,
        Axis("squared error", log=True, title="mean squared error"),
        frame,
        [curves, penalties.lambda_cursor(on_axis(m), frame, log_y=True)],
        note="error on unseen rows",
        role=kind,
        facts={
            "lowest at λ": f"[[{kind}_best]]",
            "one standard error at λ": f"[[{kind}_simplest]]",
        },
        lead=True,
        spoiler=True,
    )


def bars(m: Paths) -> Plot:
    own = m.source == "own"
    shown = m.sweep.regression.strongest(MOST_BARS) if own else m.sweep.drawn
    weights = {kind: w[:, shown] for kind, w in m.weights.items()}
    categories = [marks.literal(m.names[j]) for j in shown]
    places, width = np.arange(len(shown)), 0.8 / len(m.mixes)
    offsets = {kind: (i - (len(m.mixes) - 1) / 2) * width for i, kind in enumerate(m.mixes)}
    low, high = weight_span(m)
    frame = Frame((-0.6, len(places) - 0.4), (low - own * 0.25 * (high - low), high))
    # Ticks are part of a figure, and figures are shared, so a learner's names are labels.
    names = [
        marks.label(penalties.short_name(m.names[j]), (place, low), sides=("below",), gap=0)
        for place, j in enumerate(shown if own else ())
    ]
    some = f"the {len(shown)} largest; " if len(shown) < len(m.names) else ""
    key = "r: real signal · n: noise · c: twin" if m.source == "eight" else ""
    net = "elastic net pale, " if m.view == "net" else ""
    outlined = "true" if m.source == "eight" else "λ = 0"
    reference = "True weights" if m.source == "eight" else "Least squares"
    outline = marks.stroke("ink", 1)
    zeros = {"x": places + offsets["lasso"], "y": np.where(weights["lasso"] == 0, 0, np.nan)}
    return Plot(
        "bars",
        "Weights",
        "The weights as bars. Lasso keeps [[lasso_kept]], and ridge [[ridge_kept]].",
        Axis(
            key, ticks=() if own else None, visible=not own, categories=categories, title="feature"
        ),
        Axis("weight"),
        frame,
        [
            marks.rule(frame, "rule", y=0),
            marks.bars(places, truth(m)[shown], 0.88, "ink", 0, name=reference, **outline),
            *(
                marks.bars(
                    places,
                    w,
                    0.9 * width,
                    kind,
                    name=NAMES[kind],
                    shift=offsets[kind],
                    **penalties.FILLS[kind],
                )
                for kind, w in weights.items()
            ),
            *names,
            [marks.layer("Scatter", zeros, "row", marker="x", size=9, **marks.stroke("lasso", 2))],
        ],
        note=f"{some}lasso solid, {net}ridge hatched, {outlined} outlined",
        spoiler=True,
    )


def draw(m: Paths) -> Picture:
    made_up = {name: Hint(hidden=m.source != "eight") for name in ("n", "noise", "gap", "constant")}
    built_in = {name: Hint(hidden=m.source == "own") for name in ("data", "new_data")}
    return Picture(
        [*((errors if m.view == "choose" else path)(m, kind) for kind in m.mixes), bars(m)],
        layout=(" ".join(m.mixes), " ".join(["bars"] * len(m.mixes))),
        rows="5fr 3fr",
        hints={"rho": Hint(hidden=m.view != "net"), **made_up, **built_in},
    )


def first_to_go(before: Paths, after: Paths) -> str:
    return {"r": "A signal", "n": "Noise", "c": "A twin"}[after.values["first_out"][0]]


def ridge_keeps(before: Paths, after: Paths) -> str:
    return {8: "All 8", 0: "None"}.get(after.readings()["ridge_kept"], "Some")


LESSON = Lesson(
    slug="paths",
    name="Lasso and ridge paths",
    model=Paths,
    draw=draw,
    controls=("lam", "view", "rho"),
    more=(Button("new_data", "New data"), "data", "n", "noise", "gap", "constant", "seed"),
    presets={
        "Noise dropped": {"lam": 2},
        "Exact twins": {"gap": 0, "lam": 2},
        "20 rows": {"n": 20, "view": "choose", "seed": 3},
        "Diabetes": {"data": "diabetes", "lam": 10},
    },
    predictions=(
        Prediction("first", {"lam": 0.012}, {"lam": 0.2}, first_to_go),
        Prediction("ridge", {"lam": 0.012}, {"lam": 20}, ridge_keeps),
    ),
    heavy=True,
)
