"""The learning rate: the steps that each rate needs, a race of four, and three ways to stop."""

from dataclasses import replace

from mathviz.models.learning_rate import HORIZON, LearningRate

from ...engine.lesson import Button, Hint, Lesson, Picture, Prediction
from ...marks.plot import Plot
from ...marks.table import Cell, Table
from . import plots

RULES = {"cap": "the steps reach", "change": "loss change is under", "norm": "gradient is under"}
LINE_SETTINGS = ("w0", "w1", "n", "noise", "offset", "spread", "y_scale", "seed")


def stops(m: LearningRate) -> Table:
    def row(number: int, rule: str) -> list[str | Cell]:
        never = f"over {HORIZON:,}" if m.values["horizon"] == HORIZON else "blows up"
        ends = [Cell(never, strong=True), Cell("–", strong=True)]
        if m.stops[rule] is not None:
            left = Cell(f"[[left_{rule}]]%", strong=True, exact=m.values[f"left_{rule}"])
            ends = [Cell(f"[[stop_{rule}]]", strong=True), left]
        threshold = Cell(getattr(m, rule), edit=("set_rule", number))
        return [RULES[rule], threshold, *ends]

    rows = [row(number, rule) for number, rule in enumerate(RULES)]
    header: list[str | Cell] = ["Stop when", "this", "Step", Cell("Way left", exact="Way left, %")]
    return Table("stops", "Three rules", header, rows, "type your own values")


# The customers have three weights, so their bowl cannot be drawn.


def your_rate(m: LearningRate) -> Picture:
    beside = plots.bowl(m) if m.data == "line" else plots.losses(m, ["best", "yours"])
    return Picture([plots.by_rate(m), beside], (f"rates {beside.name}",))


def race(m: LearningRate) -> Picture:
    losses = plots.losses(m, list(plots.RUNNERS))
    if m.data != "line":
        return Picture([losses], ("losses",))
    bowls = [plots.own_bowl(m, name) for name in plots.RUNNERS]
    return Picture([*bowls, losses], ("small best losses", "large yours losses"), "1fr 1fr 1.6fr")


def stopping(m: LearningRate) -> Picture:
    parts: list[Plot | Table] = [plots.way_left(m), stops(m)]
    if m.data != "line":
        return Picture(parts, ("left", "stops"), rows="1fr auto")
    return Picture([plots.bowl(m), *parts], ("bowl left", "bowl stops"), rows="1fr auto")


def draw(m: LearningRate) -> Picture:
    line, limit = m.data == "line", m.bowl.limit
    hints = {
        "rate": Hint(note="diverges above [[safe_limit]]", limit=limit, low=limit / 100),
        **{name: Hint(hidden=m.view != "stop") for name in RULES},
        **{name: Hint(hidden=not line) for name in (*LINE_SETTINGS, "new_data")},
    }
    return replace({"rate": your_rate, "race": race, "stop": stopping}[m.view](m), hints=hints)


def where_it_stops(before: LearningRate, after: LearningRate) -> str:
    ratio = after.values["left_change"] / before.values["left_change"]
    return "Nearer" if ratio < 0.9 else "Further" if ratio > 1.1 else "As near"


def near_the_limit(before: LearningRate, after: LearningRate) -> str:
    old, new = before.entries["yours"].needed or 0, after.entries["yours"].needed
    return "Never" if new is None else "Sooner" if new < old else "Later"


LESSON = Lesson(
    slug="learning-rate",
    name="The learning rate",
    model=LearningRate,
    draw=draw,
    controls=("view", "rate", "scaling", "data"),
    more=("cap", "change", "norm", Button("new_data", "New data"), *LINE_SETTINGS),
    presets={
        "Near the limit": {"rate": 0.37, "step": 40},
        "Stops too soon": {"view": "stop", "rate": 0.025, "cap": 200, "step": 600},
        "Four customers": {"data": "customers", "rate": 5e-5, "change": 1e-7, "step": 1000},
        "Scaled, still slow": {"data": "customers", "scaling": "standardized", "step": 1000},
    },
    predictions=(
        Prediction("limit", {"rate": 0.3}, {"rate": 0.37}, near_the_limit),
        Prediction("stop", {"view": "stop", "rate": 0.3}, {"rate": 0.03}, where_it_stops),
    ),
)
