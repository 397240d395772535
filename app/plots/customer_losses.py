"""Four customers' losses: the table, the curves that they sit on, and the baseline."""

import numpy as np
from scipy.special import expit

from mathviz.core.classifier import baseline
from mathviz.core.losses import MARGIN_LOSSES
from mathviz.core.rounding import significant
from mathviz.models.classification_loss import (
    CUSTOMERS,
    LOSS_LABELS,
    ClassificationLoss,
    library_losses,
)

from . import marks
from .plot import Axis, Frame, Handle, Mark, Plot
from .table import Cell, Table

# The role and dash of each loss.
STYLES = {"log": ("fourth", "solid"), "squared": ("second", "dashed"), "hinge": ("third", "dotted")}
SPAN = (-5.2, 5.2)
# Two points close to either side of 1 make the hinge's slope jump.
MARGINS = np.sort(np.r_[np.linspace(*SPAN, 104), 1 - 1e-6, 1])
MARGIN_AXIS = Axis("← wrong    margin    right →")


def typed_probability(score: float) -> float:
    """The probability, with three digits of its distance from the nearer of 0 and 1."""
    doubt = round(significant(expit(-abs(score)), 3), 6)
    return doubt if score < 0 else 1 - doubt


def table(m: ClassificationLoss) -> Table:
    def losses(values: list[str]) -> list[Cell]:
        pairs = zip(values, LOSS_LABELS, strict=True)
        return [Cell(value, strong=name == m.loss, spoiler=True) for value, name in pairs]

    rows: list[list[str | float | Cell]] = [
        [
            name,
            Cell(m.labels[i], edit=("set_label", i)),
            Cell(typed_probability(m.scores[i]), edit=("set_probability", i)),
            Cell(round(m.scores[i], 2 if abs(m.scores[i]) < 10 else 1), edit=("set_score", i)),
            Cell(f"[[p.{i}]]", "run"),
            *losses([f"[[cost_{loss}.{i}]]" for loss in LOSS_LABELS]),
            Cell(f"[[shares.{i}]]%", spoiler=True),
        ]
        for i, name in enumerate(CUSTOMERS)
    ]
    rows.append(["Mean", *[""] * 4, *losses([f"[[mean_{loss}]]" for loss in LOSS_LABELS]), ""])
    library = (Cell(v, "muted", spoiler=True) for v in library_losses(m.labels, m.scores).tolist())
    rows.append([Cell("sklearn", "muted"), "", "", "", Cell("at start", "muted"), *library, ""])
    heads = [Cell(LOSS_LABELS[name].replace("-", "‑"), role) for name, (role, _) in STYLES.items()]
    return Table(
        "table",
        "Who left?",
        [
            "Name",
            "Left, y",
            "Start p",
            "Start z",
            "p now",
            *heads,
            Cell("Share", STYLES[m.loss][0]),
        ],
        rows,
        note="y is 1 if they did; p is the predicted chance, z its score",
    )


def curves(part: str, labels_at: dict[str, float]) -> list[Mark]:
    """The three losses' `value` or `gradient`."""
    drawn: list[Mark] = []
    for name, (role, dash) in STYLES.items():
        function = getattr(MARGIN_LOSSES[name], part)
        at = np.array(labels_at[name], dtype=float)
        drawn += marks.curve(np.column_stack([MARGINS, function(MARGINS)]), role, 2, dash)
        log_side = "left" if part == "value" else "above"
        sides = ({"log": log_side, "squared": "above", "hinge": "right"}[name],)
        drawn += marks.label(LOSS_LABELS[name], (at, function(at)), role, sides=sides, gap=7)
    return drawn


def riders(m: ClassificationLoss, heights: np.ndarray, spoiler: bool = False) -> list[Mark]:
    """The customers at the current step, named."""
    data = {"x": m.margins, "y": heights}
    style = {"size": 10, "fill_color": "run", "line_color": "surface"}
    drawn: list[Mark] = [marks.layer("Scatter", data, "row", spoiler, **style)]
    for name, x, y in zip(CUSTOMERS, m.margins.T, heights.T, strict=True):
        at = np.column_stack([x, y])
        drawn += marks.label(name, at, "run", sides=("above", "below"), gap=10, spoiler=spoiler)
    return drawn


def costs(m: ClassificationLoss) -> Plot:
    frame, cost = Frame(SPAN, (-0.5, 4.2)), m.costs[m.loss]
    start = np.column_stack([m.margins[0], cost[0]])
    return Plot(
        "costs",
        "What a prediction costs",
        "The three losses against the margin. The lowest margin is [[worst_margin]].",
        MARGIN_AXIS,
        Axis("loss"),
        frame,
        [
            marks.area([(SPAN[0], -1), (0, -1), (0, 5), (SPAN[0], 5)], "bowl", 0.1),
            curves("value", {"log": -2.9, "squared": -4, "hinge": -2}),
            marks.dots(start, "surface", 9, line_color="run", line_width=1.5),
            riders(m, cost),
            [
                Handle(
                    "move_margin",
                    "Customer",
                    m.margins[0],
                    cost[0],
                    first_number=0,
                    subtle=True,
                    along="x",
                )
            ],
        ],
        note="drag a customer",
        lead=True,
    )


def slopes(m: ClassificationLoss) -> Plot:
    return Plot(
        "slopes",
        "How hard it pulls",
        "The slopes of the three losses. At the lowest margin the slope is [[worst_slope]].",
        MARGIN_AXIS,
        Axis("slope"),
        Frame(SPAN, (-1.15, 0.3)),
        [
            marks.area([(SPAN[0], -2), (0, -2), (0, 1), (SPAN[0], 1)], "bowl", 0.1),
            curves("gradient", {"log": -3.4, "squared": -3.4, "hinge": 0.999}),
            riders(m, m.slopes),
        ],
        note="the loss's slope",
        spoiler=True,
    )


def base_rates(m: ClassificationLoss) -> Plot:
    rate = (1 - np.cos(np.linspace(0, np.pi, 61))) / 2
    chosen, own = (
        (m.base_rate, m.values["baseline"]),
        (m.values["own_rate"], m.values["own_baseline"]),
    )
    return Plot(
        "baseline",
        "The log-loss to beat",
        "Always predicting a base rate of [[base_percent]]% has a log-loss of [[baseline]].",
        Axis("base rate: the share of customers who leave"),
        Axis("log-loss"),
        Frame((-0.04, 1.04), (-0.08, 0.95)),
        [
            marks.curve(np.column_stack([rate, baseline(rate)]), "fourth"),
            marks.ring(own),
            marks.label("These four: [[own_baseline]]", own, sides=("above",)),
            marks.handle("move_base_rate", "Base rate", chosen, along="x"),
            marks.label("At [[base_percent]]%: [[baseline]]", chosen, "run", gap=19),
        ],
        note="from giving everyone the base rate",
    )
