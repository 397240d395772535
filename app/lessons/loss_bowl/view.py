"""The loss bowl: a contour map of a line's loss, linked to the line and the loss curve."""

import numpy as np

from mathviz.core.descent.run import Verdict
from mathviz.models.loss_bowl import LossBowl
from mathviz.models.shared.narration import outcome
from mathviz.models.shared.table_line import MADE_UP

from ... import marks
from ...engine.lesson import Button, Hint, Lesson, Picture, Prediction
from ...marks import columns, descent
from ...marks.plot import Axis, Plot
from ...marks.surface import Surface

SLOPE_AXIS = {"given": "slope w₁", "centered": "slope w₁", "standardized": "slope w₁ per s.d."}


def bowl(m: LossBowl) -> Plot:
    frame = descent.bowl_frame(m, m.problem, m.scaling)
    kept = marks.NOWHERE
    if m.kept_run:  # The same lines, wherever they lie on today's map.
        kept = m.problem.scaling.to_weights(m.kept_problem.scaling.to_line(m.kept_run.path))
    paths = [
        marks.whole_path(kept, "kept", name="Kept run"),
        marks.label("Kept run", kept[min(2, len(kept) - 1) :][:1], "kept"),
        marks.next_step(m.run.path),
        marks.trail(m.run.path, name="This run"),
        marks.step_label(m.run.path),
    ]
    flat = Plot(
        "bowl",
        "Every line is a point",
        "Contour map of the loss. At step [[step]] the intercept is [[intercept]] and the slope "
        "[[slope]]. The best fit has [[best_intercept]] and [[best_slope]].",
        Axis("intercept w₀" if m.scaling == "given" else "intercept w₀, at the mean of x"),
        Axis(SLOPE_AXIS[m.scaling]),
        frame,
        [
            descent.bowl_map(m, m.problem, frame),
            *paths,
            descent.start_handle(m, m.problem),
            marks.label("Start: drag me", m.run.path[0], sides=("below", "above"), gap=19),
        ],
        note="stronger blue is lower loss",
        lead=True,
    )
    if m.view == "contours":
        return flat
    start, best = m.run.path[0], m.problem.best_weights(m.start)
    ends = [
        marks.ring(best, name="Best fit"),
        marks.label("Best fit", best),
        marks.label("Start", start),
    ]
    surface = Surface.of_bowl(m.problem.bowl, start, frame)
    return surface.plot(flat, [*ends, *paths], "The height is the loss")


def line(m: LossBowl) -> Plot:
    points = np.column_stack(m.points)
    lines, best = m.problem.scaling.to_line(m.run.path), m.problem.best_line(m.start)
    frame = descent.data_frame(m)
    return Plot(
        "line",
        "The line at this step",
        "The data, the line at step [[step]] with its residuals, and the best line.",
        *columns.axes(m, m.points),
        frame,
        [
            marks.fitted_line(best, "ink", 1.2, "dashed", name="Best fit", across=frame.x),
            marks.residuals(lines, points[:: 1 if m.dataset is None else 1 + len(points) // 50]),
            marks.fitted_line(lines, name="Line at this step", across=frame.x),
            descent.data_points(m),
        ],
        note=columns.sample_note(len(points), m.rows, "dashed is the best fit"),
    )


def loss(m: LossBowl) -> Plot:
    frame = descent.loss_frame([m.run, *([m.kept_run] if m.kept_run else [])])
    kept = descent.loss_points(m.kept_run) if m.kept_run else marks.NOWHERE
    kept_name = f"Kept: {outcome(m.kept_run)}" if m.kept_run else ""
    if m.kept_run and m.kept_problem.summary != m.summary:
        kept_name += ", on its own data"
    return Plot(
        "loss",
        "Loss so far",
        "Loss by step. It is [[loss]] at step [[step]]; the lowest possible is [[floor]].",
        Axis("step"),
        Axis("loss", log=True),
        frame,
        [
            descent.loss_floor(m.problem.bowl.floor, frame),
            marks.whole_path(kept, "kept", dot=0, name="Kept run"),
            marks.label(kept_name, kept[len(kept) // 12 :][:1], "kept"),
            marks.trail(descent.loss_points(m.run), dot=4, name="This run"),
        ],
    )


def draw(m: LossBowl) -> Picture:
    limit = m.problem.bowl.limit
    return Picture(
        [bowl(m), line(m), loss(m)],
        layout=("bowl line", "bowl loss"),
        columns="3fr 2fr",
        rows="1.1fr 1fr",
        hints={
            "rate": Hint(note="diverges above [[safe_limit]]", limit=limit, low=limit / 100),
            "forget_run": Hint(hidden=m.kept == "none"),
            **dict.fromkeys(MADE_UP, Hint(hidden=m.dataset is not None)),
        },
    )


def compare_steps(before: LossBowl, after: LossBowl) -> str:
    old, new = before.run.steps_needed or np.inf, after.run.steps_needed or np.inf
    return "More" if new > old else "Fewer" if new < old else "As many"


def compare_fate(before: LossBowl, after: LossBowl) -> str:
    if after.run.verdict is Verdict.DIVERGED:
        return "Never"
    return "Sooner" if compare_steps(before, after) == "Fewer" else "Later"


LESSON = Lesson(
    slug="loss-bowl",
    name="The loss bowl",
    model=LossBowl,
    draw=draw,
    controls=(
        "rate",
        "scaling",
        "view",
        Button("keep_run", "Keep this run"),
        Button("forget_run", "Forget"),
    ),
    more=(
        Button("continue_from_here", "Continue from here"),
        Button("new_data", "New data"),
        *("w0", "w1", "n", "noise", "offset", "spread", "y_scale", "seed"),
    ),
    path=lambda model: model.run.path,
    display=["view"],
    presets={
        "Too small": {"rate": 0.004, "step": 40},
        "Just right": {"rate": 0.32, "step": 12},
        "Diverges": {"rate": 0.4, "w0": -1.2, "w1": 2.3, "step": 12},
    },
    predictions=(
        Prediction("center", {}, {"scaling": "centered", "kept": "given"}, compare_steps),
        Prediction("double", {"rate": 0.2}, {"rate": 0.4}, compare_fate),
    ),
)
