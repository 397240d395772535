"""Four customers' losses: the table, the curves that they sit on, and the baseline."""

from typing import Any

import numpy as np

from mathviz.core.losses import MARGIN_LOSSES
from mathviz.core.losses.classifier import baseline
from mathviz.core.rounding import significant
from mathviz.core.special import expit
from mathviz.models.classification_loss import (
    CUSTOMERS,
    LOSS_LABELS,
    ClassificationLoss,
    library_losses,
)

from ... import marks
from ...marks.plot import Axis, Frame, Handle, Mark, Plot
from ...marks.table import Cell, Table

# The role and dash of each loss.
STYLES = {"log": ("fourth", "solid"), "squared": ("second", "dashed"), "hinge": ("third", "dotted")}
SPAN = (-5.2, 5.2)
# Two points close to either side of 1 make the hinge's slope jump.
MARGINS = np.sort(np.r_[np.linspace(*SPAN, 104), 1 - 1e-6, 1])
MARGIN_AXIS = Axis("← wrong    margin    right →")


def typed_probability(score: float) -> float:
    """The probability, with three digits of its distance from the nearer of 0 and 1."""
    doubt = round(significant(float(expit(-abs(score))), 3), 6)
    return doubt if score < 0 else 1 - doubt


def table(m: ClassificationLoss) -> Table:
    if m.loss == "hinge":  # It has no probabilities, so its predictions are scores.
        head, reading, gesture = "Score z", "z", "set_score"
        starts = [round(z, 2 if abs(z) < 10 else 1) for z in m.scores]
    else:
        head, reading, gesture = "Chance p", "p", "set_probability"
        starts = [typed_probability(z) for z in m.scores]
    rows: list[list[str | float | Cell]] = [
        [
            name,
            Cell(m.labels[i], edit=("set_label", i)),
            Cell(starts[i], edit=(gesture, i)),
            Cell(f"[[{reading}.{i}]]", "run"),
            Cell(f"[[cost_{m.loss}.{i}]]", spoiler=True),
            Cell(f"[[shares.{i}]]%", spoiler=True),
        ]
        for i, name in enumerate(CUSTOMERS)
    ]
    rows.append(["Mean", "", "", "", Cell(f"[[mean_{m.loss}]]", strong=True, spoiler=True), ""])
    if (library := library_losses(m.labels, m.scores)) is None:
        note = "no check: sklearn is not installed"
    else:
        note = f"sklearn at step 0: [[{float(library[list(LOSS_LABELS).index(m.loss)])!r}]]"
    return Table(
        "table",
        "Who left?",
        ["", "Left y", head, "Now", Cell("Cost", STYLES[m.loss][0]), "Share"],
        rows,
        note=note,
    )


def curves(m: ClassificationLoss, part: str, names: dict[str, tuple[float, str]]) -> list[Mark]:
    """The losses' `value` or `gradient`, the chosen one boldest. Each is named at a margin."""
    drawn: list[Mark] = []
    for name, (role, dash) in STYLES.items():
        function, (at, side) = getattr(MARGIN_LOSSES[name], part), names[name]
        width, alpha = (3, 1) if name == m.loss else (1.5, 0.6)
        points = np.column_stack([MARGINS, function(MARGINS)])
        drawn += marks.curve(points, role, width, dash, line_alpha=alpha)
        drawn += marks.label(LOSS_LABELS[name], (at, function(np.array(at))), role, sides=(side,))
    return drawn


def wrong_side(frame: Frame) -> list[Mark]:
    return marks.band(np.array([SPAN[0], 0]), *frame.y, "bowl", 0.1)


def riders(m: ClassificationLoss, heights: np.ndarray, size: int, gap: int) -> list[Mark]:
    """The customers at the current step, named."""
    style: dict[str, Any] = {"size": size, "fill_color": "run", "line_color": "surface"}
    drawn: list[Mark] = [marks.layer("Scatter", {"x": m.margins, "y": heights}, "row", **style)]
    for name, x, y in zip(CUSTOMERS, m.margins.T, heights.T, strict=True):
        at = np.column_stack([x, y])
        drawn += marks.label(name, at, "run", sides=("above", "right", "below"), gap=gap)
    return drawn


def costs(m: ClassificationLoss) -> Plot:
    frame, cost = Frame(SPAN, (-0.4, 5.4)), m.costs[m.loss]
    x, y = m.margins[0], cost[0]
    stems = {"left": m.margins, "right": m.margins, "bottom": np.zeros(len(x)), "top": cost}
    thin = marks.stroke("run", 1.5, alpha=0.45)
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
            marks.dots(np.column_stack([x, y]), "surface", 9, line_color="run", line_width=1.5),
            riders(m, cost, 13, 18),
            [Handle("move_margin", "Customer", x, y, first_number=0, along="x")],
        ],
        note="drag a customer",
        lead=True,
    )


def slopes(m: ClassificationLoss) -> Plot:
    frame = Frame(SPAN, (-1.2, 0.35))
    names = {"log": (-3.9, "above"), "squared": (-3.9, "above"), "hinge": (0.999, "right")}
    return Plot(
        "slopes",
        "How hard it pulls",
        "The slopes of the three losses. At the lowest margin the slope is [[worst_slope]].",
        MARGIN_AXIS,
        Axis("slope of the cost"),
        frame,
        [wrong_side(frame), curves(m, "gradient", names), riders(m, m.slopes, 9, 8)],
        spoiler=True,
    )


def base_rates(m: ClassificationLoss) -> Plot:
    rate = (1 - np.cos(np.linspace(0, np.pi, 61))) / 2
    chosen, own = (
        (m.base_rate, m.values["baseline"]),
        (m.values["own_rate"], m.values["own_baseline"]),
    )
    theirs = np.column_stack([np.full(m.final_step + 1, own[0]), m.frames["mean_log"]])
    return Plot(
        "baseline",
        "The log-loss to beat",
        "Always predicting a base rate of [[base_percent]]% has a log-loss of [[baseline]].",
        Axis("base rate, predicted for everyone"),
        Axis("log-loss"),
        Frame((-0.04, 1.04), (-0.08, 1.2)),
        [
            marks.band(rate, 0, baseline(rate), "bowl", 0.1),
            marks.curve(np.column_stack([rate, baseline(rate)]), "fourth", 3),
            marks.ring(own, "fourth"),
            marks.trail(theirs, "ink", dot=4, width=1),
            marks.label("Four customers: [[mean_log]]", theirs, gap=11),
            marks.handle("move_base_rate", "Base rate", chosen, along="x"),
            marks.label("At [[base_percent]]%: [[baseline]]", chosen, "run", gap=19),
        ],
        note="get under the curve",
        lead=True,
    )
