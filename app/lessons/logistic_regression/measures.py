"""How the model is judged: its confusion matrix, its ROC curve and its calibration."""

from typing import Any

import numpy as np

from mathviz.core.classification.metrics import BINS
from mathviz.core.classification.run import Ranking
from mathviz.core.special import expit
from mathviz.models.logistic_regression import SURE, LogisticRegression

from ... import marks
from ...marks.counting import boxes
from ...marks.plot import Axis, Frame, Mark, Plot, grown
from .fits import ROLES, class_names

UNIT = Frame((-0.03, 1.03), (-0.04, 1.04))
TICKS = ((0, "0"), (0.5, "0.5"), (1, "1"))
PERCENT = tuple((k / 4, f"{25 * k}%") for k in range(5))


def _centered(text: str, x: float, y: float, role: str, scale: float = 1) -> list[Mark]:
    return marks.label(text, (x, y), role, sides=("center",), fixed=True, scale=scale)


def confusion_matrix(m: LogisticRegression) -> Plot:
    names = class_names(m)
    parts = [
        _centered("flagged", 0.5, 2.17, "run"),
        _centered("not flagged", 1.5, 2.17, "muted"),
        *(
            marks.label(name, (0, row + 0.5), ROLES[row], sides=("left",), fixed=True, gap=4)
            for row, name in enumerate(names)
        ),
    ]
    for k, (reading, counts) in enumerate(m.confusion._asdict().items()):
        x, label, is_right = k % 2, 1 - k // 2, k in (0, 3)
        role, words = ROLES[label], reading.replace("_", " ")
        middle, more = ([x + 0.5], [label + 0.5]), {"count": counts[:, None]}
        edges = x + 0.02, x + 0.98, label + 0.04, label + 0.96
        parts += [
            marks.series(words.capitalize(), "points", *middle, role, more=more, by_step=True),
            boxes(*edges, role, 0.14 * is_right, line_color=None if is_right else role),
            _centered(f"[[{reading}]]", x + 0.5, label + 0.65, "ink", 1.6),
            _centered(words, x + 0.5, label + 0.27, role),
        ]
    return Plot(
        "confusion",
        "Confusion matrix",
        "[[true_positives]] true positives, [[false_negatives]] false negatives, "
        "[[false_positives]] false positives and [[true_negatives]] true negatives.",
        Axis(visible=False, title="column"),
        Axis(visible=False, title="row"),
        Frame((-0.62, 2.04), (-0.06, 2.36)),
        parts,
        note="on held-out rows" if m.on_held_out else "at this threshold",
        facts={name: f"[[{name}]]" for name in ("precision", "recall", "accuracy")},
    )


def _curve(roc: Ranking, name: str, role: str, dash: str = "solid") -> list[Mark]:
    """The solid curve has its area shaded."""
    x, y = roc.curves
    under = {"x": np.c_[x, x[:, -1]], "y": np.c_[y, y[:, 0]]}
    shade = marks.layer("Patch", under, "row", fill_color="bowl", fill_alpha=0.16, line_color=None)
    return [
        *([shade] if dash == "solid" else []),
        *marks.series(name, "line", x, y, role, dash=dash, by_step=True),
        marks.layer("Line", {"x": x, "y": y}, "row", **marks.stroke(role, 2, dash)),
    ]


def roc_curve(m: LogisticRegression) -> Plot:
    roc, training = m.judged.roc, m.run.training.roc
    name = "Held-out" if m.on_held_out else "Training"
    auc = f"{'held-out ' * m.on_held_out}AUC [[auc]]" if roc.is_defined else "No AUC: one class"
    parts = [
        marks.curve([(0, 0), (1, 1)], "muted", 1, "dotted", name="Guessing"),
        _curve(roc, name, "ink"),
        marks.label(auc, (1, 0.1), sides=("left",), fixed=True),
    ]
    if m.view == "threshold":
        counts, totals = (
            m.confusion,
            (m.values["negatives"] or np.nan, m.values["positives"] or np.nan),
        )
        at = np.column_stack([counts.false_positives, counts.true_positives]) / totals
        dot: dict[str, Any] = {
            "size": 12,
            "fill_color": "run",
            "line_color": "surface",
            "line_width": 1.5,
        }
        if m.on_held_out:
            words = "training AUC [[training_auc]], dashed" if training.is_defined else ""
            parts += [
                _curve(training, "Training", "third", "dashed"),
                marks.label(words, (1, 0.26), "third", sides=("left",), fixed=True),
            ]
        parts += [
            marks.series("This threshold", "points", at[:, :1], at[:, 1:], "run", by_step=True),
            [marks.layer("Scatter", marks.xy(at), "current", **dot)],
        ]
    return Plot(
        "roc",
        "ROC curve",
        f"Recall against the false positive rate, for every threshold. {auc}.",
        Axis("false positive rate", ticks=TICKS),
        Axis("recall", ticks=TICKS),
        UNIT,
        parts,
        note="every threshold at once",
    )


def calibration_curve(m: LogisticRegression) -> Plot:
    bins, (given, share) = m.calibration, m.calibration.curve
    curve, more = {"x": given, "y": share}, {"rows": bins.rows}
    dots = {**curve, "size": 6 + 32 * np.sqrt(bins.rows / m.values["held_out_rows"])}
    knob, positive = (float(expit(m.kept_share * SURE)), 0.04), class_names(m)[1]
    return Plot(
        "calibration",
        "Did it come true?",
        "The share of 1s against the probability given, in ten bins of held-out rows. They are "
        "[[calibration_error]] points apart on average.",
        Axis("probability given", ticks=PERCENT),
        Axis(f"share labeled “{positive}”" if m.dataset else "share who churned", ticks=PERCENT),
        UNIT,
        [
            marks.curve([(0, 0), (1, 1)], "muted", 1.2, "dashed", name="Perfectly calibrated"),
            marks.label(
                "dashed: perfectly calibrated", (0, 0.99), "muted", sides=("right",), gap=0
            ),
            marks.segments((0.5, knob[1]), (0.95, knob[1]), "rule", 4, line_cap="round"),
            marks.series("Bin", "points", given, share, "second", more=more, by_step=True),
            [
                marks.layer("Line", curve, "row", **marks.stroke("second", 2)),
                marks.layer(
                    "Scatter", dots, "row", size="size", fill_color="second", line_color="surface"
                ),
            ],
            marks.grip("move_squeeze", "Squeeze", knob, along="x"),
            marks.label("Squeeze: drag me", knob, "run", sides=("above",), gap=19),
        ],
        note="off by [[calibration_error]] points",
        lead=True,
    )


def histogram(m: LogisticRegression) -> Plot:
    bins, names = m.calibration, class_names(m)
    middles, top = (
        (np.arange(BINS) + 0.5) / BINS,
        grown(0.6 * bins.rows[0].sum(), bins.rows[-1].max(), 1.3),
    )
    parts = []
    for label, counts in enumerate((bins.rows - bins.ones, bins.ones)):
        name = f"Class {label}: {marks.literal(m.classes[label])}"
        place = (1, top * (0.76 + 0.14 * label))
        parts += [
            marks.bars(middles, counts, 0.04, ROLES[label], name=name, shift=0.042 * (label - 0.5)),
            marks.label(names[label], place, ROLES[label], sides=("left",), gap=2),
        ]
    return Plot(
        "histogram",
        "Probabilities given",
        "How many held-out rows of each class fall into each bin of probability.",
        Axis("probability given", ticks=PERCENT),
        Axis("rows" if m.dataset else "customers"),
        Frame(UNIT.x, (0, top)),
        parts,
        note="[[held_out_rows]] held out",
    )
