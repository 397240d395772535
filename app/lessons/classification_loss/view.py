"""Classification losses: four customers on three curves, then a boundary that descends them."""

import numpy as np

from mathviz.models.classification_loss import CUSTOMERS, ClassificationLoss, scores_for

from ... import marks
from ...engine.lesson import Button, Hint, Lesson, Picture, Prediction
from ...marks.plot import Axis, Frame, Plot, grown
from ...marks.table import Table
from . import boundary, chances, customers

ODDS = float(np.log(4))
# The scores at which dashed lines are drawn, and their names.
PROBABILITIES = {ODDS: "p = 0.8", -ODDS: "p = 0.2"}
MARGINS = {1.0: "margin: z = 1", -1.0: "margin: z = −1"}

SCIKIT_LEARN_SETTING = {
    "log": "scikit-learn: alpha = [[alpha]]",
    "hinge": "scikit-learn: C = [[C]]",
}


def plane(m: ClassificationLoss) -> Plot:
    points = m.problem["X"][:, 1:]
    levels = MARGINS if m.loss == "hinge" else PROBABILITIES
    return Plot(
        "plane",
        "Filled points belong in the shade",
        "[[n]] points and the boundary at step [[step]], with [[wrong]] on the wrong side.",
        Axis("x₁"),
        Axis("x₂"),
        Frame.square(np.zeros(2), 3, points.tolist()),
        [
            boundary.boundary(m.path),
            *(boundary.contour(m.path, z, name, np.sign(z) * 2.3) for z, name in levels.items()),
            boundary.labeled_points(points, m.problem["y"], np.abs(m.slopes)),
        ],
        note="halos show who pulls",
        lead=True,
    )


def history(m: ClassificationLoss, name: str, title: str, axis: str, least: float) -> Plot:
    """One reading by step. The frame doubles from `least` until it holds the run."""
    values = m.frames[name]
    top = grown(least, 1.05 * values.max())
    path = np.column_stack([m.frames["step"], values])
    return Plot(
        name,
        title,
        f"{title}, by step. At step [[step]] it is [[{name}]].",
        Axis("step"),
        Axis(axis),
        Frame((-0.03 * m.final_step, 1.03 * m.final_step), (-0.05 * top, top)),
        [
            marks.trail(path, dot=3, width=1.5, name=title),
            marks.label(f"[[{name}]]", path, "run", sides=("above", "right")),
        ],
    )


def draw(m: ClassificationLoss) -> Picture:
    if m.view == "boundary":
        plots: list[Plot | Table] = [
            plane(m),
            history(m, "size", "Size of the weights", "√(w₁² + w₂²)", 6),
            history(m, "total", "Loss plus penalty" if m.penalty else "Loss so far", "loss", 0.75),
        ]
    elif m.view == "chances":
        plots = [chances.chances(m), chances.bars(m)]
    elif m.view == "customers":
        plots = [customers.costs(m), customers.table(m), customers.slopes(m)]
    else:
        plots = [customers.base_rates(m)]
    main, *beside = (plot.name for plot in plots)
    on_plane = m.view == "boundary"
    in_library = SCIKIT_LEARN_SETTING.get(m.loss, "") if m.values["strength"] == "penalized" else ""
    return Picture(
        plots,
        layout=[f"{main} {name}" for name in beside] or [main],
        columns={"chances": "5fr 3fr", "baseline": ""}.get(m.view, "6fr 5fr"),
        rows="auto 1fr" if m.view == "customers" else "",
        hints={
            **dict.fromkeys(("classes", "seed", "new_data"), Hint(hidden=not on_plane)),
            "penalty": Hint(not on_plane, in_library),
            "flip": Hint(hidden=on_plane),
            "base_rate": Hint(hidden=m.view != "baseline"),
        },
    )


def hardest_pull(_: ClassificationLoss, after: ClassificationLoss) -> str:
    return CUSTOMERS[np.abs(after.slopes[0]).argmax()]


def growth(_: ClassificationLoss, after: ClassificationLoss) -> str:
    size = after.frames["size"]
    since = size[np.argmax(after.frames["wrong"] == 0) :]
    if (np.diff(since) > 1e-3).all():
        return "Keep growing"
    return "Shrink" if since[-1] < since[0] else "Stop changing"


SEPARABLE = {"view": "boundary", "classes": "separable"}
MARGINS_VIEW = {"view": "customers"}
SURE_AND_UNSURE = {
    **MARGINS_VIEW,
    "labels": (1, 1, 1, 1),
    "scores": scores_for(0.01, 0.1, 0.51, 0.99),
}

LESSON = Lesson(
    slug="classification-loss",
    name="Classification losses",
    model=ClassificationLoss,
    draw=draw,
    controls=("view", "loss", "classes", "penalty", Button("flip", "Flip the predictions")),
    more=("rate", "base_rate", Button("new_data", "New data"), "seed"),
    presets={
        "All right": {"scores": scores_for(0.85, 0.3, 0.6, 0.1)},
        "All wrong": {"labels": (0, 1, 0, 1), "scores": scores_for(0.9, 0.2, 0.8, 0.3)},
        "Hinge by hand": {
            **MARGINS_VIEW,
            "loss": "hinge",
            "labels": (0, 1, 0, 1),
            "scores": (-2, 1.5, -0.5, 0.3),
        },
        "A clean split": {**SEPARABLE, "step": 100},
    },
    predictions=(
        Prediction("pull", SURE_AND_UNSURE, {"loss": "squared"}, hardest_pull),
        Prediction("separable", SEPARABLE, {}, growth),
    ),
    heavy=True,  # The table of the margins imports scikit-learn.
)
