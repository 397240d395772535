"""Logistic regression: fit a probability, choose a threshold, and check the calibration."""

from mathviz.models.logistic_regression import LogisticRegression

from ...engine.lesson import Button, Hint, Lesson, Picture, Prediction
from . import fits, measures

MADE_UP = ("n", "base_rate", "gap", "seed", "new_data")
RARE = {"base_rate": 0.082, "n": 122, "rate": 8, "step": 100}


def draw(m: LogisticRegression) -> Picture:
    needs_penalty = m.inputs == "many" or m.run.verdicts[0] in ("separable", "touching")
    hints = {
        "threshold": Hint(hidden=m.view == "calibration"),
        "squeeze": Hint(hidden=m.view != "calibration"),
        "lam": Hint(hidden=not (needs_penalty or m.lam)),
        **dict.fromkeys(MADE_UP, Hint(hidden=m.dataset is not None)),
    }
    if m.view == "calibration":
        main, side = measures.calibration_curve(m), measures.histogram(m)
    else:
        few = fits.sigmoid if len(m.names) == 1 else fits.probability_map
        main, side = (fits.weights if m.inputs == "many" else few)(m), measures.confusion_matrix(m)
    layout = (f"{main.name} {side.name}", f"{main.name} roc")
    return Picture([main, side, measures.roc_curve(m)], layout, "1.4fr 1fr", "1fr 1.08fr", hints)


def accuracy(before: LogisticRegression, after: LogisticRegression) -> str:
    counts = after.confusion
    right = counts.true_positives[-1] + counts.true_negatives[-1]
    return f"{right / len(after.judged.y):.0%}"


def compare_auc(before: LogisticRegression, after: LogisticRegression) -> str:
    old, new = (m.frames["auc"][-1] for m in (before, after))
    return "Falls" if new < old else "Rises" if new > old else "Stays the same"


LESSON = Lesson(
    slug="logistic-regression",
    name="Logistic regression",
    model=LogisticRegression,
    draw=draw,
    controls=("rate", "inputs", "view", "threshold", "squeeze", "lam"),
    more=("penalty", Button("new_data", "New data"), "n", "base_rate", "gap", "seed"),
    display=["inputs", "view"],
    presets={"Overlap": {"step": 100}, "Rare event": RARE, "Separable": {"gap": 6, "step": 30}},
    predictions=(
        Prediction("nobody", RARE, {"threshold": 1}, accuracy),
        Prediction("squeeze", {"view": "calibration", "step": 100}, {"squeeze": 0.75}, compare_auc),
    ),
    heavy=True,
)
