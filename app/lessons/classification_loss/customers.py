"""Four customers' losses: the table, the curves that they sit on, and the baseline."""

from typing import Any

import numpy as np

from mathviz.core.losses import MARGIN_LOSSES
from mathviz.core.losses.classifier import binary_entropy
from mathviz.core.rounding import significant
from mathviz.core.special import expit
from mathviz.models.classification_loss import (
    CUSTOMERS,
    LOSS_LABELS,
    ClassificationLoss,
    scikit_learn_losses,
)

from ... import marks
from ...marks.plot import Axis, Frame, Handle, Mark, Plot, grown
from ...marks.table import Cell, Table

# The role and dash of each loss.
STYLES = {"log": ("fourth", "solid"), "squared": ("second", "dashed"), "hinge": ("third", "dotted")}
REACH = 5.2
MARGIN_AXIS = Axis("← wrong    margin    right →", title="margin")


def typed_probability(score: float) -> float:
    """The probability, with three digits of its distance from the nearer of 0 and 1."""
    doubt = round(significant(float(expit(-abs(score))), 3), 6)
    return doubt if score < 0 else 1 - doubt


def table(m: ClassificationLoss) -> Table:
    if m.loss == "hinge":  # It has no probabilities, so its predictions are scores.
        head, reading, gesture = "Score z", "z", "set_score"
        starts = [round(z, 2 if abs(z) < 10 else 1) for z in m.scores]
        exact = list(m.scores)
    else:
        head, reading, gesture = "Chance p", "p", "set_probability"
        starts = [typed_probability(z) for z in m.scores]
        exact = expit(m.scores).tolist()
    rows: list[list[str | float | Cell]] = [
        [
            name,
            Cell(m.labels[i], edit=("set_label", i)),
            Cell(starts[i], edit=(gesture, i), exact=exact[i]),
            Cell(f"[[{reading}.{i}]]", "run"),
            Cell(f"[[cost_{m.loss}.{i}]]", spoiler=True),
            Cell(f"[[shares.{i}]]%", spoiler=True),
        ]
        for i, name in enumerate(CUSTOMERS)
    ]
    rows.append(["Mean", "", "", "", Cell(f"[[mean_{m.loss}]]", strong=True, spoiler=True), ""])
    if (library := scikit_learn_losses(m.labels, m.scores)) is None:
        note = "no check: sklearn is not installed"
    else:
        note = f"sklearn at step 0: [[{float(library[list(LOSS_LABELS).index(m.loss)])!r}]]"
    return Table(
        "table",
        "Who left?",
        [
            Cell("", exact="Customer"),
            "Left y",
            head,
            "Now",
            Cell("Cost", STYLES[m.loss][0]),
            "Share",
        ],
        rows,
        note=note,
    )


def margin_reach(m: ClassificationLoss) -> float:
    """How far the margin axis runs to each side. It holds every customer at every step."""
    return grown(REACH, float(np.abs(m.margins).max()), 1.25)


def curves(m: ClassificationLoss, part: str, names: dict[str, tuple[float, str]]) -> list[Mark]:
    """The losses' `value` or `gradient`, the chosen one boldest. Each is named at a margin."""
    zoom, near = margin_reach(m) / REACH, np.linspace(-REACH, REACH, 104)
    # Two points close to either side of 1 make the hinge's slope jump.
    margins = np.unique(np.r_[near, zoom * near, 1 - 1e-6, 1])
    drawn: list[Mark] = []
    for name, (role, dash) in STYLES.items():
        function, (at, side) = getattr(MARGIN_LOSSES[name], part), names[name]
        at *= zoom if at < 0 else 1
        width, alpha = (3, 1) if name == m.loss else (1.5, 0.6)
        points = np.column_stack([margins, function(margins)])
        drawn += marks.curve(points, role, width, dash, name=LOSS_LABELS[name], line_alpha=alpha)
        drawn += marks.label(LOSS_LABELS[name], (at, function(np.array(at))), role, sides=(side,))
    return drawn


def wrong_side(frame: Frame) -> list[Mark]:
    return marks.band(np.array([frame.x[0], 0]), *frame.y, "bowl", 0.1)


def customer_dots(m: ClassificationLoss, heights: np.ndarray, size: int, gap: int) -> list[Mark]:
    """The customers at the current step, named."""
    style: dict[str, Any] = {"size": size, "fill_color": "run", "line_color": "surface"}
    drawn: list[Mark] = [marks.layer("Scatter", {"x": m.margins, "y": heights}, "row", **style)]
    for name, x, y in zip(CUSTOMERS, m.margins.T, heights.T, strict=True):
        at = np.column_stack([x, y])
        drawn += marks.series(
            f"Customer {name}", "points", at[:, :1], at[:, 1:], "run", by_step=True
        )
        drawn += marks.label(name, at, "run", sides=("above", "right", "below"), gap=gap)
    return drawn


def costs(m: ClassificationLoss) -> Plot:
    reach, cost = margin_reach(m), m.costs[m.loss]
    frame = Frame((-reach, reach), (-0.4 * reach / REACH, 1.04 * reach + 1))
    x, y = m.margins[0], cost[0]
    stems = {"left": m.margins, "right": m.margins, "bottom": np.zeros(len(x)), "top": cost}
    thin = marks.stroke("run", 1.5, alpha=0.45)
    hollow: dict[str, Any] = {"fill_color": "surface", "line_color": "run", "line_width": 1.5}
    names = {"log": (-3.4, "left"), "squared": (-4.1, "above"), "hinge": (-3.6, "right")}
    return Plot(
        "costs",
        "What a prediction costs",
        "The three losses against the margin. The lowest margin is [[worst_margin]].",
        MARGIN_AXIS,
        Axis("cost"),
        frame,
        [
            wrong_side(frame),
            marks.rule(frame, "rule", y=0),
            [marks.layer("Quad", stems, "row", False, fill_color=None, **thin)],
            curves(m, "value", names),
            marks.dots(np.column_stack([x, y]), "run", 9, name="Customers at step 0", **hollow),
            customer_dots(m, cost, 13, 18),
            [Handle("move_margin", "Customer", x, y, first_number=0, along="x")],
        ],
        note="drag a customer",
        lead=True,
    )


def slopes(m: ClassificationLoss) -> Plot:
    reach = margin_reach(m)
    frame = Frame((-reach, reach), (-1.2, 0.35))
    names = {"log": (-3.9, "above"), "squared": (-3.9, "above"), "hinge": (0.999, "right")}
    return Plot(
        "slopes",
        "How hard it pulls",
        "The slopes of the three losses. At the lowest margin the slope is [[worst_slope]].",
        MARGIN_AXIS,
        Axis("slope of the cost"),
        frame,
        [wrong_side(frame), curves(m, "gradient", names), customer_dots(m, m.slopes, 9, 8)],
        spoiler=True,
    )


def base_rates(m: ClassificationLoss) -> Plot:
    rate = (1 - np.cos(np.linspace(0, np.pi, 61))) / 2
    chosen, own = (
        (m.base_rate, m.values["baseline"]),
        (m.values["own_rate"], m.values["own_baseline"]),
    )
    theirs = np.column_stack([np.full(m.final_step + 1, own[0]), m.frames["mean_log"]])
    top = grown(1.2, 1.08 * theirs[:, 1].max(), 1.25)
    return Plot(
        "baseline",
        "The log-loss to beat",
        "Always predicting a base rate of [[base_percent]]% has a log-loss of [[baseline]].",
        Axis("base rate, predicted for everyone"),
        Axis("log-loss"),
        Frame((-0.04, 1.04), (-top / 15, top)),
        [
            marks.band(rate, 0, binary_entropy(rate), "bowl", 0.1),
            marks.curve(
                np.column_stack([rate, binary_entropy(rate)]), "fourth", 3, name="Log-loss to beat"
            ),
            marks.ring(own, "fourth", name="The customers' base rate"),
            marks.trail(
                theirs,
                "ink",
                dot=4,
                width=1,
                name="Four customers",
                more={"step": m.frames["step"]},
            ),
            marks.label("Four customers: [[mean_log]]", theirs, gap=11),
            marks.handle("move_base_rate", "Base rate", chosen, along="x"),
            marks.label("At [[base_percent]]%: [[baseline]]", chosen, "run", gap=19),
        ],
        note="get under the curve",
        lead=True,
    )
