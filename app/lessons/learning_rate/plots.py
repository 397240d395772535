"""The plots of the lesson on the learning rate."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from mathviz.core.descent.closed_form import steps_by_rate, weights_after
from mathviz.core.descent.convergence import from_here_on, target_excess
from mathviz.core.descent.run import Verdict
from mathviz.models.learning_rate import LearningRate

from ... import marks
from ...marks import descent
from ...marks.plot import Axis, Frame, Mark, Plot, Series
from ...marks.race import Runner, merged_labels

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
    swept, steps = np.r_[swept, brink], np.ceil(np.r_[steps, brink_steps])
    fewest = max(steps.min(), 1)
    frame = Frame((0, 1.3 * limit), (fewest / 2.5, max(fewest * 30, 300)))
    top, low = frame.y[1] / 1.4, frame.y[0] * 1.25

    def place(name: str) -> tuple[float, float]:
        entry = m.entries[name]
        steps = top if entry.needed is None else np.clip(entry.needed, low, top)
        return min(entry.rate, 0.99 * frame.x[1]), float(steps)

    def true_place(name: str, title: str) -> list[Mark]:
        entry = m.entries[name]
        steps = np.nan if entry.needed is None else entry.needed
        return marks.series(title, "points", [entry.rate], [steps], RUNNERS[name].role)

    # A rate that is off the chart waits at its edge, where it can still be dragged.
    yours, best = place("yours"), place("best")
    grip = marks.handle("move_rate", "Your rate", yours, along="x")
    return Plot(
        "rates",
        "How many steps each rate needs",
        "Steps against the learning rate. Yours: [[outcome_yours]]. The best rate, [[rate_best]], "
        "takes [[outcome_best]]. Above [[safe_limit]] descent diverges.",
        Axis("learning rate η"),
        Axis("steps to converge", log=True),
        frame,
        [
            marks.band(np.array([limit, frame.x[1]]), *frame.y, "danger", 0.35),
            marks.band(swept, frame.y[0], steps.clip(*frame.y), "bowl", spoiler=True),
            marks.curve(
                np.column_stack([swept, steps]), "bowl", 2.5, name="Steps needed", spoiler=True
            ),
            marks.rule(frame, x=limit, dash="dashed", name="Stability limit"),
            marks.ring(best, "second", spoiler=True),
            [part for part in grip if not isinstance(part, Series)],
            true_place("best", "Best rate"),
            true_place("yours", "Your rate"),
            marks.label("Drag me: [[outcome_yours]]", yours, "run", sides=("above",), gap=20),
            marks.label("Best: [[outcome_best]]", best, "second", sides=("below",), spoiler=True),
            marks.label("diverges", (1.15 * limit, top / 3), sides=("center",), gap=0),
            marks.label("limit [[safe_limit]]", (limit, low), sides=("left",), gap=4),
        ],
        lead=True,
    )


def _taken(m: LearningRate, name: str) -> slice:
    """The steps for which a run is followed."""
    return slice(m.entries[name].last + 1)


def losses(m: LearningRate, names: list[str]) -> Plot:
    step, first = m.frames["step"], m.excess["yours"][0] or 1
    target = target_excess(first, m.bowl.spread) / first
    frame = Frame((-0.02 * step[-1], 1.03 * step[-1]), (min(1e-6, target / 10), 100))

    def curve(name: str) -> list[Mark]:
        share = m.excess[name][_taken(m, name)] / first
        gone = from_here_on(share > frame.y[1]) & (m.entries[name].verdict is Verdict.DIVERGED)
        return RUNNERS[name].on_chart(step[_taken(m, name)], share, frame, gone)

    return Plot(
        "losses",
        "The loss still to shed",
        "Loss above the lowest possible, by step. Your loss is [[loss]].",
        Axis("step"),
        Axis("share left", log=True, title="share of the excess loss left"),
        frame,
        [
            marks.rule(frame, y=target, dash="dashed", name="Converged below"),
            *map(curve, names),
            marks.label("converged", (frame.x[1], target), "muted", sides=("above",), gap=2),
        ],
        facts={f"{RUNNERS[k].name} η": f"[[rate_{k}]]" for k in names if m.data != "line"},
        lead=m.data != "line" and m.view == "race",
    )


def _stop_marks(places: Mapping[str, ArrayLike]) -> list[Mark]:
    """A marker for each rule, at its place if it has one."""
    drawn: list[Mark] = []
    for rule, (name, marker) in STOPS.items():
        at = places.get(rule, marks.NOWHERE)
        drawn += marks.dots(at, "ink", 13, name=name, marker=marker, line_color="surface")
    return drawn


def _steps(path: np.ndarray) -> dict[str, np.ndarray]:
    return {"step": np.arange(len(path))}


def bowl(m: LearningRate) -> Plot:
    frame = descent.bowl_frame(m, m.problem, m.scaling)
    ground, yours = descent.bowl_map(m, m.problem, frame), m.paths["yours"][_taken(m, "yours")]
    stopping, rate = m.view == "stop", 0 if m.at_minimum else m.rate
    stops = {
        rule: weights_after(m.bowl, m.fit[2], rate, np.array([step], float))
        for rule, step in (m.stops.items() if stopping else ())
        if step is not None
    }
    return Plot(
        "bowl",
        "The stops" if stopping else "Your run",
        "Contour map of the loss, with the descent up to step [[step]]. Your loss is [[loss]].",
        Axis("intercept w₀"),
        Axis("slope w₁"),
        frame,
        [
            ground,
            marks.dots(yours[: m.final_step + 1], "run", 4, fill_alpha=0.4),
            marks.trail(yours, dot=5, width=1.5, name="Your run", more=_steps(yours)),
            _stop_marks(stops) if stopping else marks.step_label(yours),
            descent.start_handle(m, m.problem),
            marks.label("Start", m.fit[2], sides=("below", "left"), gap=19),
        ],
        note="■ cap, ◆ loss, ▲ gradient" if stopping else "a dot for each step",
        lead=stopping,
    )


def own_bowl(m: LearningRate, name: str) -> Plot:
    """One runner in a bowl of its own, since four paths in one are a tangle."""
    frame, runner = descent.bowl_frame(m, m.problem, m.scaling), RUNNERS[name]
    path = m.paths[name][_taken(m, name)]
    return Plot(
        name,
        runner.name,
        f"The descent at the rate [[rate_{name}]]: [[outcome_{name}]].",
        Axis(visible=False, title="intercept w₀"),
        Axis(visible=False, title="slope w₁"),
        frame,
        [
            marks.loss_contours(m.bowl, frame),
            marks.trail(path, runner.role, dot=4, width=1, name=runner.name, more=_steps(path)),
            marks.ring(m.problem.best_weights(m.start), name="Best fit"),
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
    points = np.column_stack([np.arange(len(m.way_left)), m.way_left])
    ahead = points[: end + 1 : 1 + end // 400]
    stops = {rule: points[step : step + 1] for rule, step in m.stops.items() if step is not None}
    named = {name: stops.get(rule, np.full((1, 2), np.nan)) for rule, (name, _) in STOPS.items()}
    return Plot(
        "left",
        "The way left to the best fit",
        "Your run's distance from the best fit, by step, and where each rule stops it.",
        Axis("step"),
        Axis("% of the way"),
        Frame((-0.03 * end, 1.08 * end), (-6, 108)),
        [
            marks.curve(ahead, "run", 1.5, "dotted", name="Your run"),
            marks.trail(points[: len(m.frames["step"])], dot=2),
            _stop_marks(stops),
            merged_labels(named, {}, (0.12 * end, 14)),
        ],
        lead=m.data != "line",
    )
