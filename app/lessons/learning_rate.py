"""The learning rate: a race of four rates, steps against rate, and three ways to stop."""

from dataclasses import replace

import numpy as np

from mathviz.core.bowl import TOLERANCE
from mathviz.core.foresight import steps_by_rate
from mathviz.models.learning_rate import HORIZON, LearningRate

from ..plots import descent, marks
from ..plots.plot import Axis, Frame, Plot, padded
from ..plots.race import Runner, milestone
from ..plots.table import Cell, Table
from ..shell.lesson import Button, Hint, Lesson, Picture, Prediction

RUNNERS = {
    "small": Runner("Small", "third", "dotted"),
    "best": Runner("Best", "second", "dashed"),
    "large": Runner("Too large", "kept", width=1),
    "yours": Runner("Yours", "run", width=2.5),
}
RULES = {"cap": "Steps reach", "change": "Loss change under", "norm": "Gradient under"}
STOPS = {"cap": "cap", "change": "loss rule", "norm": "gradient rule"}
LINE_SETTINGS = ("w0", "w1", "n", "noise", "offset", "spread", "y_scale", "seed")


def rates(m: LearningRate) -> Plot:
    (swept, steps), limit = m.sweep, m.bowl.limit
    brink = limit - (limit - swept[-1]) * np.geomspace(0.5, 1e-4, 8)
    swept = np.r_[swept, brink]
    brink_steps = steps_by_rate(m.bowl, m.fit[2], brink) * (not m.at_minimum)
    steps = np.maximum(np.ceil(np.r_[steps, brink_steps]), 1)
    frame = Frame((0, 1.35 * limit), (steps.min() / 5, max(steps.min() * 50, 300)))
    top = frame.y[1] / 1.5

    def place(name: str) -> tuple[float, float]:
        entry = m.entries[name]
        steps = top if entry.needed is None else np.clip(entry.needed, 1, top)
        return min(entry.rate, 0.99 * frame.x[1]), float(steps)

    named = {name: f"{runner.name}: [[outcome_{name}]]" for name, runner in RUNNERS.items()}
    return Plot(
        "rates",
        "Steps to converge",
        "Steps against the learning rate. Yours: [[outcome_yours]]. The best rate, [[rate_best]], "
        "takes [[outcome_best]]. Above [[limit]] descent diverges.",
        Axis("learning rate η"),
        Axis("steps", log=True),
        frame,
        [
            marks.band(np.array([limit, frame.x[1]]), *frame.y, "danger", 0.35),
            marks.curve(np.column_stack([swept, steps]), "ink", 1.5, spoiler=True),
            *(
                marks.ring(place(name), RUNNERS[name].role, spoiler=True)
                for name in ("small", "best", "large")
            ),
            marks.handle("move_rate", "Your rate", place("yours"), along="x"),
            marks.label(
                named["yours"],
                place("yours"),
                "run",
                sides=("above", "below"),
                gap=18,
                spoiler=True,
            ),
            marks.label(named["best"], place("best"), "second", sides=("below",), spoiler=True),
            marks.label(named["small"], place("small"), "third", spoiler=True),
            marks.label("Too large", place("large"), "kept", spoiler=True),
            marks.label("limit [[limit]]", (limit, frame.y[0] * 1.5), sides=("right",), gap=4),
        ],
        note="drag your rate",
        lead=True,
    )


def race(m: LearningRate) -> Plot:
    step, first = m.frames["step"], m.excess["yours"][0] or 1
    yours = m.excess["yours"] / first
    frame = Frame((-0.02 * step[-1], 1.03 * step[-1]), (1e-6, 100))
    return Plot(
        "race",
        "The race",
        "Loss above the lowest possible, by step, for four rates. Your loss is [[loss]].",
        Axis("step"),
        Axis("share of loss left", log=True),
        frame,
        [
            marks.rule(frame, y=TOLERANCE, dash="dashed"),
            *(
                r.on_chart(step, m.excess[name] / first, frame, m.entries[name].rate > m.bowl.limit)
                for name, r in RUNNERS.items()
            ),
            marks.label("converged", (frame.x[1], TOLERANCE), "muted", sides=("above",), gap=2),
            *(milestone(name, m.stops[rule], yours, frame) for rule, name in STOPS.items()),
        ],
        facts={
            runner.name: f"[[rate_{name}]]" for name, runner in RUNNERS.items() if name != "yours"
        },
        lead=True,
    )


def bowl(m: LearningRate) -> Plot:
    frame = descent.bowl_frame(m, m.problem, m.scaling)
    ground, frame = descent.bowl_map(m, m.problem, frame), replace(frame, y=padded(frame.y, -0.1))
    faint = marks.stroke("kept", 1, alpha=0.35)
    return Plot(
        "bowl",
        "The same race in the bowl",
        "Contour map of the loss, with the paths of the four rates up to step [[step]].",
        Axis("intercept w₀"),
        Axis("slope w₁"),
        frame,
        [
            ground,
            [marks.layer("Line", marks.xy(m.paths["large"]), "trail", **faint)],
            *(
                marks.trail(m.paths[k], r.role, r.dash, 3, r.width)
                for k, r in RUNNERS.items()
                if k != "large"
            ),
            descent.start_handle(m, m.problem),
            marks.label("Start", m.fit[2], sides=("left", "below"), gap=19),
        ],
    )


def stops(m: LearningRate) -> Table:
    def row(number: int, rule: str) -> list[str | Cell]:
        never = f"not by {HORIZON:,}" if m.values["horizon"] == HORIZON else "blows up first"
        ends = (never, "–") if m.stops[rule] is None else (f"[[stop_{rule}]]", f"[[left_{rule}]]%")
        threshold = Cell(getattr(m, rule), edit=("set_rule", number))
        return [RULES[rule], threshold, *(Cell(e, "run", True, spoiler=True) for e in ends)]

    return Table(
        "stops",
        "Three ways to stop your run",
        ["Stop when", "this value", "Stops at step", "Way left to the best fit"],
        [row(number, rule) for number, rule in enumerate(RULES)],
    )


def draw(m: LearningRate) -> Picture:
    line, limit = m.data == "line", m.bowl.limit
    return Picture(
        [rates(m), race(m), *([bowl(m)] if line else []), stops(m)],
        layout=("rates race", "bowl stops" if line else "rates stops"),
        rows="1.2fr 1fr" if line else "1.9fr 1fr",
        hints={
            "rate": Hint(note="diverges above [[limit]]", limit=limit, low=limit / 100),
            **{name: Hint(hidden=not line) for name in (*LINE_SETTINGS, "new_data")},
        },
    )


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
    controls=("rate", "scaling", "data"),
    more=("cap", "change", "norm", Button("new_data", "New data"), *LINE_SETTINGS),
    presets={
        "Stops too soon": {"rate": 0.025, "cap": 200, "step": 600},
        "Near the limit": {"rate": 0.37, "step": 40},
        "Four customers": {
            "data": "customers",
            "rate": 5e-5,
            "change": 1e-7,
            "cap": 1000,
            "step": 1000,
        },
        "Scaled, still slow": {"data": "customers", "scaling": "standardized", "step": 1000},
    },
    predictions=(
        Prediction("limit", {"rate": 0.3}, {"rate": 0.37}, near_the_limit),
        Prediction("stop", {"rate": 0.3}, {"rate": 0.03}, where_it_stops),
    ),
    heavy=True,
)
