"""Optimizers: a race of batch sizes on a line's bowl, and a race of update rules."""

from mathviz.models.optimizers import Optimizers
from mathviz.models.shared.rule_race import NAMES

from ...engine.lesson import Button, Hint, Lesson, Picture, Prediction
from ...marks.plot import Plot
from ...marks.table import Cell, Table
from .plots import RUNNERS, data, landscape, losses, noise, typed_chart

LINE_SETTINGS = ("w0", "w1", "n", "noise", "seed", "shuffle")
BATCHES_ONLY = ("batch", "rate", "against", "reshuffle", "new_data", *LINE_SETTINGS)
RULES_ONLY = ("surface", "formula", "pace", "beta", "length")


def standings(m: Optimizers) -> Table:
    rows: list[list[str | Cell]] = [
        [Cell(NAMES[k], RUNNERS[k].role, True), f"[[rate_{k}]]", f"[[loss_{k}]]", f"[[state_{k}]]"]
        for k in m.runs
    ]
    return Table("standings", "At step [[step]]", ["Rule", "Rate η", "Loss", "State"], rows)


def draw(m: Optimizers) -> Picture:
    hints = {
        name: Hint(hidden=True) for name in (RULES_ONLY if m.view == "batches" else BATCHES_ONLY)
    }
    hints["frame"] = Hint(hidden=not m.own)
    if m.view == "rules":
        if m.surface == "valley" and not m.own:
            hints["pace"] = Hint(note="plain descent diverges above [[plain_limit]]")
        plots: list[Plot | Table] = [
            landscape(m),
            (typed_chart if m.own else losses)(m),
            standings(m),
        ]
        return Picture(plots, ("map losses", "map standings"), "3fr 2fr", "1.75fr 1fr", hints)
    hints["batch"] = Hint(note="of 1 row" if m.n == 1 else "of [[n]] rows")
    plots = [landscape(m), data(m), noise(m), losses(m)]
    layout = ("map data noise", "map losses losses")
    return Picture(plots, layout, "1.6fr 1fr 1fr", "1fr 1.1fr", hints)


def lowest_after_one_epoch(before: Optimizers, after: Optimizers) -> str:
    def excess(name: str) -> float:
        return float(after.runs[name].excess[after.frames[f"rows_{name}"] == after.n][0])

    ratio = excess("mini") / excess("full")
    return NAMES["mini"] if ratio < 0.8 else NAMES["full"] if ratio > 1.25 else "A tie"


def who_escapes(before: Optimizers, after: Optimizers) -> str:
    left = [name for name, run in after.runs.items() if run.excess[after.final_step] < 2]
    return {0: "None", 4: "All four"}.get(len(left), "Some")


LESSON = Lesson(
    slug="optimizers",
    name="Optimizers",
    model=Optimizers,
    draw=draw,
    controls=("view", "batch", "rate", "against", "surface", "formula", "pace", "beta", "look"),
    more=(
        Button("reshuffle", "Reshuffle"),
        Button("new_data", "New data"),
        *("frame", "length", *LINE_SETTINGS),
    ),
    path=lambda model: model.runs["full" if model.view == "batches" else "plain"].path,
    heavy=True,
    display=["look"],
    presets={
        "Jitter": {"rate": 0.15, "batch": 3, "against": "step", "step": 80},
        "Valley": {"view": "rules", "step": 40},
        "Saddle": {"view": "rules", "surface": "saddle", "step": 28},
        "Wells": {"view": "rules", "surface": "wells", "step": 60},
    },
    predictions=(
        Prediction("epoch", {}, {}, lowest_after_one_epoch),
        Prediction(
            "crest", {"view": "rules", "surface": "saddle", "starts": ((2, 0, 2),)}, {}, who_escapes
        ),
    ),
)
