"""The plots of the lesson on the learning rate."""

import numpy as np

from mathviz.core.descent.closed_form import steps_by_rate
from mathviz.core.descent.convergence import TOLERANCE
from mathviz.models.learning_rate import LearningRate

from ... import marks
from ...marks import descent
from ...marks.plot import Axis, Frame, Mark, Plot
from ...marks.race import Runner

RUNNERS = {
    "small": Runner("Small", "third", "dotted", 2.2),
    "best": Runner("Best", "second", "dashed"),
    "large": Runner("Too large", "fourth", width=1.2),
    "yours": Runner("Yours", "run", width=2.5),
}
# Each stopping rule's name and marker.
STOPS = {
    "cap": ("Step cap", "square"),
    "change": ("Loss rule", "diamond"),
    "norm": ("Gradient rule", "triangle"),
}


def by_rate(m: LearningRate) -> Plot:
    (swept, steps), limit = m.sweep, m.bowl.limit
    brink = limit - (limit - swept[-1]) * np.geomspace(0.5, 1e-4, 8)
    brink_steps = steps_by_rate(m.bowl, m.fit[2], brink) * (not m.at_minimum)
    swept, steps = np.r_[swept, brink], np.maximum(np.r_[steps, brink_steps], 1)
    frame = Frame((0, 1.3 * limit), (steps.min() / 2.5, max(steps.min() * 30, 300)))
    top, low = frame.y[1] / 1.4, frame.y[0] * 1.25

    def place(name: str) -> tuple[float, float]:
        entry = m.entries[name]
        steps = top if entry.needed is None else np.clip(entry.needed, 1, top)
        return min(entry.rate, 0.99 * frame.x[1]), float(steps)

    yours, best = place("yours"), place("best")
    return Plot(
        "rates",
        "How many steps each rate needs",
        "Steps against the learning rate. Yours: [[outcome_yours]]. The best rate, [[rate_best]], "
        "takes [[outcome_best]]. Above [[limit]] descent diverges.",
        Axis("learning rate η"),
        Axis("steps to converge", log=True),
        frame,
        [
            marks.band(np.array([limit, frame.x[1]]), *frame.y, "danger", 0.35),
            marks.band(swept, frame.y[0], np.minimum(steps, frame.y[1]), "bowl", spoiler=True),
            marks.curve(np.column_stack([swept, steps]), "bowl", 2.5, spoiler=True),
            marks.rule(frame, x=limit, dash="dashed"),
            marks.ring(best, "second", spoiler=True),
            marks.handle("move_rate", "Your rate", yours, along="x"),
            marks.label("Drag me: [[outcome_yours]]", yours, "run", sides=("above",), gap=20),
            marks.label("Best: [[outcome_best]]", best, "second", sides=("below",), spoiler=True),
            marks.label("diverges", (1.15 * limit, top / 3), sides=("center",), gap=0),
            marks.label("limit [[limit]]", (limit, low), sides=("left",), gap=4),
        ],
        lead=True,
    )


def losses(m: LearningRate, names: list[str]) -> Plot:
    step, first = m.frames["step"], m.excess["yours"][0] or 1
    frame = Frame((-0.02 * step[-1], 1.03 * step[-1]), (1e-6, 100))
    return Plot(
        "losses",
        "The loss still to shed",
        "Loss above the lowest possible, by step. Your loss is [[loss]].",
        Axis("step"),
        Axis("share left", log=True),
        frame,
        [
            marks.rule(frame, y=TOLERANCE, dash="dashed"),
            *(
                RUNNERS[k].on_chart(
                    step, m.excess[k] / first, frame, m.entries[k].rate > m.bowl.limit
                )
                for k in names
            ),
            marks.label("converged", (frame.x[1], TOLERANCE), "muted", sides=("above",), gap=2),
        ],
        facts={f"{RUNNERS[k].name} η": f"[[rate_{k}]]" for k in names if m.data != "line"},
        lead=m.data != "line" and m.view == "race",
    )


def _stop_marks(m: LearningRate, points: np.ndarray) -> list[Mark]:
    """Where each rule ends a run that has a point for each step."""
    drawn: list[Mark] = []
    for rule, (name, marker) in STOPS.items():
        step = m.stops[rule]
        at = marks.NOWHERE if step is None else points[step : step + 1]
        drawn += marks.dots(at, "ink", 13, marker=marker, line_color="surface")
        drawn += marks.label(name, at, sides=("right", "above", "left"), gap=11)
    return drawn


def bowl(m: LearningRate) -> Plot:
    frame = descent.bowl_frame(m, m.problem, m.scaling)
    ground, yours = descent.bowl_map(m, m.problem, frame), m.paths["yours"]
    stopping = m.view == "stop"
    return Plot(
        "bowl",
        "Where each rule stops" if stopping else "Your run",
        "Contour map of the loss, with the descent up to step [[step]]. Your loss is [[loss]].",
        Axis("intercept w₀"),
        Axis("slope w₁"),
        frame,
        [
            ground,
            marks.dots(yours[: m.final_step + 1], "run", 4, fill_alpha=0.4),
            marks.trail(yours, dot=5, width=1.5),
            _stop_marks(m, yours) if stopping else marks.step_label(yours),
            descent.start_handle(m, m.problem),
            marks.label("Start", m.fit[2], sides=("below", "left"), gap=19),
        ],
        note="" if stopping else "a dot for each step",
        lead=stopping,
    )


def lane(m: LearningRate, name: str) -> Plot:
    """One runner in a bowl of its own, since four paths in one are a tangle."""
    frame, runner = descent.bowl_frame(m, m.problem, m.scaling), RUNNERS[name]
    return Plot(
        name,
        runner.name,
        f"The descent at the rate [[rate_{name}]]: [[outcome_{name}]].",
        Axis(visible=False),
        Axis(visible=False),
        frame,
        [
            marks.loss_contours(m.bowl, frame),
            marks.trail(m.paths[name], runner.role, dot=4, width=1),
            marks.ring(m.problem.best_weights(m.start)),
            descent.start_handle(m, m.problem) if name == "yours" else [],
        ],
        role=runner.role,
        note=f"[[outcome_{name}]]",
        facts={"η": f"[[rate_{name}]]"},
        lead=True,
        half=True,
    )


def way_left(m: LearningRate) -> Plot:
    end = max(m.final_step, *(step or 0 for step in m.stops.values()), 10)
    points = np.column_stack([np.arange(len(m.way_left)), m.way_left.clip(max=1000)])
    ahead = points[: end + 1 : 1 + end // 400]
    return Plot(
        "left",
        "The way left to the best fit",
        "Your run's distance from the best fit, by step, and where each rule stops it.",
        Axis("step"),
        Axis("% of the way"),
        Frame((-0.03 * end, 1.08 * end), (-6, 108)),
        [
            marks.curve(ahead, "run", 1.5, "dotted"),
            marks.trail(points[: len(m.frames["step"])], dot=2),
            _stop_marks(m, points),
        ],
        lead=m.data != "line",
    )
