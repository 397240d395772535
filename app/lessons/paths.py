"""Weights against λ, with one cursor through all the plots."""

import numpy as np

from mathviz.data.features import TRUE_WEIGHTS
from mathviz.models.paths import Paths

from ..plots import marks, penalties
from ..plots.penalties import NAMES
from ..plots.plot import Axis, Frame, Plot, padded
from ..shell.lesson import Button, Hint, Lesson, Picture, Prediction

LAMBDA = Axis("penalty strength λ", log=True)


def on_axis(m: Paths) -> np.ndarray:
    """Each row's λ. One that a log axis cannot reach, such as 0, stands at the nearest end."""
    return m.lams.clip(float(m.sweep.lams[0]), float(m.sweep.lams[-1]))


def truth(m: Paths) -> np.ndarray:
    """The weights to compare with: the true ones if they are known, or else least squares."""
    return TRUE_WEIGHTS if m.data == "eight" else m.sweep.regression.knots[1][-1]


def weight_span(m: Paths) -> tuple[float, float]:
    return padded(np.r_[0, truth(m), np.ravel([m.sweep.weights(rho) for rho in (0, 1)])], 0.1)


def path(m: Paths, kind: str) -> Plot:
    lams, weights = m.sweep.lams, m.sweep.weights(m.mixes[kind])
    room = 1.75 ** (min(max(map(len, m.names)), 9) + len(m.mixes) - 1.4)
    frame = Frame((lams[0] / room, lams[-1] * 1.2), weight_span(m))
    lines = np.stack(np.broadcast_arrays(lams, weights.T), axis=-1)
    noise = truth(m) == 0
    roles = ["muted" if is_noise else kind for is_noise in noise]
    at_cursor = {"x": np.repeat(on_axis(m)[:, None], len(m.names), 1), "y": m.weights[kind]}
    return Plot(
        kind,
        NAMES[kind],
        f"Each weight against λ. At λ = [[lam]], [[{kind}_kept]] of [[p]] are not zero.",
        LAMBDA,
        Axis("weight"),
        frame,
        [
            marks.segments((lams[0], 0), (lams[-1], 0), "rule"),
            marks.curve(marks.apart(lines[~noise]), kind, 2, spoiler=True),
            marks.curve(marks.apart(lines[noise]), "muted", 1.5, "dashed", spoiler=True),
            penalties.end_labels(m.names, roles, lams[0], weights[0], frame),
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
    validation = m.sweep.validation(m.mixes[kind])
    lams = m.sweep.lams
    training = m.sweep.regression.training_error(m.sweep.weights(m.mixes[kind]))
    both = np.r_[tuple(m.sweep.validation(rho).error for rho in (0, 1))]
    low = max(min(training[0], both.min()), both.max() / 300, 1e-12)
    frame = Frame((lams[0] / 1.2, lams[-1] * 1.2), (low / 1.6, max(both.max(), low) * 1.6))
    curve = np.column_stack([lams, np.maximum(training, low / 1.5)])
    return Plot(
        kind,
        NAMES[kind],
        f"Error against λ. On held-out rows it is lowest at λ = [[{kind}_best]].",
        LAMBDA,
        Axis("squared error", log=True),
        frame,
        [
            marks.curve(curve, "muted", 1.5, "dashed"),
            penalties.validation_curve(validation, kind),
            marks.label("training rows", curve[len(curve) // 7], "muted", sides=("below", "above")),
            penalties.lambda_cursor(on_axis(m), frame, log_y=True),
        ],
        note="error on unseen rows",
        role=kind,
        facts={
            "lowest at λ": f"[[{kind}_best]]",
            "one standard error at λ": f"[[{kind}_simplest]]",
        },
        lead=True,
        spoiler=True,
        holoviews=True,
    )


def bars(m: Paths) -> Plot:
    places, width = np.arange(len(m.names)), 0.8 / len(m.mixes)
    offsets = {kind: (i - (len(m.mixes) - 1) / 2) * width for i, kind in enumerate(m.mixes)}
    frame = Frame((-0.6, len(places) - 0.4), weight_span(m))
    zeros = {"x": places + offsets["lasso"], "y": np.where(m.weights["lasso"] == 0, 0, np.nan)}
    return Plot(
        "bars",
        "Weights at λ = [[lam]]",
        "The weights as bars. Lasso keeps [[lasso_kept]], and ridge [[ridge_kept]].",
        Axis(ticks=tuple(enumerate(m.names)), visible=len(places) <= 20),
        Axis("weight"),
        frame,
        [
            marks.rule(frame, "rule", y=0),
            marks.bars(places, truth(m), 0.88, "ink", 0, **marks.stroke("ink", 1)),
            *(
                marks.bars(places + offsets[kind], w, 0.9 * width, kind, **penalties.FILLS[kind])
                for kind, w in m.weights.items()
            ),
            [marks.layer("Scatter", zeros, "row", marker="x", size=9, **marks.stroke("lasso", 2))],
        ],
        note=f"lasso solid, ridge hatched, {'true' if m.data == 'eight' else 'λ = 0'} outlined",
    )


def draw(m: Paths) -> Picture:
    made_up = {name: Hint(hidden=m.data != "eight") for name in ("n", "noise", "gap", "constant")}
    return Picture(
        [*((errors if m.view == "choose" else path)(m, kind) for kind in m.mixes), bars(m)],
        layout=(" ".join(m.mixes), " ".join(["bars"] * len(m.mixes))),
        rows="2fr 1fr",
        hints={"rho": Hint(hidden=m.view != "net"), **made_up},
    )


def first_to_go(before: Paths, after: Paths) -> str:
    return {"s": "A signal", "n": "Noise", "c": "A twin"}[after.values["first_out"][0]]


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
        Prediction("first", {"lam": 0.01}, {"lam": 0.2}, first_to_go),
        Prediction("ridge", {"lam": 0.01}, {"lam": 20}, ridge_keeps),
    ),
    heavy=True,
)
