"""The opening picture: each customer's cost against the chance given to what they did."""

import numpy as np

from mathviz.core.losses import MARGIN_LOSSES
from mathviz.core.special import expit
from mathviz.models.classification_loss import CUSTOMERS, LOSS_LABELS, ClassificationLoss

from ... import marks
from ...marks.plot import Axis, Frame, Handle, Mark, Plot, grown
from .customers import STYLES

MISTAKE = CUSTOMERS.index("C")
PERCENTS = tuple((k / 4, f"{25 * k}%") for k in range(5))


def cost_span(m: ClassificationLoss) -> tuple[float, float]:
    """It holds any cost that a drag can bring about."""
    top = grown(8.4, 1.05 * m.costs[m.loss].max())
    return -top / 16, top


def curve(m: ClassificationLoss, loss: str, top: float) -> list[Mark]:
    """The chosen loss, with log-loss to compare it with."""
    role, dash = STYLES[loss]
    margins = np.r_[(loss == "hinge") - 0.999 * top, np.linspace(-7, 8, 121), 1.0]
    margins = np.sort(margins) if loss in (m.loss, "log") else margins[:0]
    points = np.column_stack([expit(margins), MARGIN_LOSSES[loss].value(margins)])
    named_at = points[margins >= {"log": -5, "squared": -1.2, "hinge": -2.6}[loss]][:1]
    width, alpha = (3, 1) if loss == m.loss else (1.5, 0.6)
    return [
        *marks.curve(points, role, width, dash, name=LOSS_LABELS[loss], line_alpha=alpha),
        *marks.label(
            LOSS_LABELS[loss],
            named_at,
            role,
            sides=("below" if loss == "squared" else "right",),
            gap=14,
        ),
    ]


def customer(m: ClassificationLoss, i: int) -> list[Mark]:
    """A dot that follows the player. Its handle stays at step 0."""
    name, is_mistake = CUSTOMERS[i], i == MISTAKE
    at = np.column_stack([expit(m.margins[:, i]), m.costs[m.loss][:, i]])
    text = f"{name}: [[percents.{i}]]% costs [[cost_{m.loss}.{i}]]" if is_mistake else name
    sides = ("right", "above", "left") if is_mistake else ("above", "right", "left")
    size, (x, y) = 15 if is_mistake else 10, at[:1].T
    return [
        *marks.series(f"Customer {name}", "points", at[:, :1], at[:, 1:], "run", by_step=True),
        *marks.dots(at[0], "surface", 8, line_color="run"),
        marks.layer(
            "Scatter", marks.xy(at), "current", size=size, fill_color="run", line_color="surface"
        ),
        *marks.label(text, at, "run", sides=sides, gap=20 if is_mistake else 10),
        Handle("move_chance", f"Customer {name}", x, y, i, subtle=not is_mistake, along="x"),
    ]


def chances(m: ClassificationLoss) -> Plot:
    frame = Frame((-0.05, 1.05), cost_span(m))
    high = 0.93 * frame.y[1]
    return Plot(
        "chances",
        "What a prediction costs",
        "Cost against the chance given to what happened. The lowest chance is [[worst_percent]]%, "
        "and costs [[worst_cost]].",
        Axis("chance that the model gave to what happened", ticks=PERCENTS),
        Axis("cost"),
        frame,
        [
            marks.band(np.array([0, 0.5]), *frame.y, "bowl", 0.1),
            marks.rule(frame, "rule", y=0),
            marks.label("← wrong", (0.5, high), "muted", sides=("left",), fixed=True),
            marks.label("right →", (0.5, high), "muted", sides=("right",), fixed=True),
            *(curve(m, loss, frame.y[1]) for loss in STYLES),
            *(customer(m, i) for i in range(len(CUSTOMERS))),
        ],
        note="drag C",
        lead=True,
    )


def bars(m: ClassificationLoss) -> Plot:
    x, cost = np.arange(len(CUSTOMERS)), m.costs[m.loss]
    ticks = tuple((i, f"{CUSTOMERS[i]} {did}") for i, did in enumerate(m.outcomes))
    tops = np.stack(np.broadcast_arrays(x, cost), axis=-1)
    return Plot(
        "bars",
        "Each customer's cost",
        "A bar for each customer. [[worst_name]] makes up [[worst_share]]% of the loss.",
        Axis("what happened", ticks=ticks, categories=CUSTOMERS, title="customer"),
        Axis("cost"),
        Frame((-0.6, len(x) - 0.4), cost_span(m)),
        [
            marks.bars(x, cost, 0.62, STYLES[m.loss][0], 0.85, name="Cost"),
            *(
                marks.label(f"[[cost_{m.loss}.{i}]]", tops[:, i], sides=("above",), gap=3)
                for i in x
            ),
        ],
        note="their mean is the loss",
    )
