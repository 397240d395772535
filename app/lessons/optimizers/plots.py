"""The plots of the lesson on optimizers."""

from dataclasses import replace
from typing import Any

import numpy as np

from mathviz.core.descent.surfaces import SURFACES
from mathviz.models.optimizers import Optimizers
from mathviz.models.shared.rule_race import NAMES

from ... import marks
from ...marks import descent
from ...marks.plot import Axis, Frame, Mark, Plot, padded
from ...marks.race import Runner, merged_labels
from ...marks.surface import Surface
from .surfaces import FRAMES, surface_map, typed_frame, typed_map, typed_solid

RUNNERS = {
    "full": Runner(NAMES["full"], "second", "dashed"),
    "mini": Runner(NAMES["mini"], "run", width=2.2),
    "single": Runner(NAMES["single"], "third", width=1),
    "plain": Runner(NAMES["plain"], "second", "dashed"),
    "momentum": Runner(NAMES["momentum"], "run", width=2.2),
    "rmsprop": Runner(NAMES["rmsprop"], "third", width=1),
    "adam": Runner(NAMES["adam"], "fourth", "dotted", 2.2),
}
_LOWERED = str.maketrans("12", "₁₂")


def _steps(m: Optimizers, name: str) -> slice:
    """The steps that are shown and that the run took."""
    return slice(min(len(m.frames["step"]), m.runs[name].taken + 1))


def _paths(m: Optimizers, frame: Frame) -> list[list[Mark]]:
    """Each run's path, named at its head once it has left the start."""
    heads = {}
    for name, run in m.runs.items():
        path = run.path[: len(m.frames["step"])]
        heads[NAMES[name]] = np.where((path == path[0]).all(axis=1, keepdims=True), np.nan, path)
    near = 0.09 * (frame.y[1] - frame.y[0])
    return [
        *(RUNNERS[name].on_map(run.path[_steps(m, name)]) for name, run in m.runs.items()),
        merged_labels(heads, {r.name: r.role for r in RUNNERS.values()}, (near, near)),
    ]


def _rows_read(m: Optimizers, name: str, **style: Any) -> list[Mark]:
    """Marks on the points that a run's step has just read."""
    batches, (x, y) = m.batches[name][: m.runs[name].taken], m.points
    lit = np.zeros((len(m.frames["step"]), len(x)), bool)
    steps = np.repeat(np.arange(len(batches)) + 1, list(map(len, batches)))
    lit[steps, np.concatenate(batches)] = True
    read, role = np.where(lit, y, np.nan), RUNNERS[name].role
    data = {"x": x, "y": y, "lit": lit}
    return [
        *marks.series(f"{NAMES[name]}: just read", "points", x, read, role, by_step=True),
        marks.layer("Scatter", data, "row", fill_alpha="lit", line_alpha="lit", **style),
    ]


def landscape(m: Optimizers) -> Plot:
    if m.view == "batches":
        frame = descent.bowl_frame(m, m.problem, "given")
        ground = descent.bowl_map(m, m.problem, frame) if m.look == "contours" else []
        start = descent.start_handle(m, m.problem)
        frame = replace(frame, x=padded(frame.x, -0.12), y=padded(frame.y, -0.12))
        x, y = "intercept w₀", "slope w₁"
    elif m.own:
        frame = replace(typed_frame(m.box), keep=[descent.pair(m.origin)])
        ground = list(typed_map(m.own, m.box))
        start = marks.handle("move_start", "Start", m.origin, drops=True)
        x, y = (f"weight {name.translate(_LOWERED)}" for name in m.own.names)
    else:
        surface = SURFACES[m.surface]
        frame = replace(FRAMES[m.surface], keep=[descent.pair(m.origin)])
        level = [*surface.minima, *surface.saddles, *surface.local_minima]
        ground = list(surface_map(m.surface))
        start = marks.handle("move_start", "Start", m.origin, drops=True, snaps_to=level)
        x, y = "weight a", "weight b"
    paths = _paths(m, frame)
    flat = Plot(
        "map",
        "One start, " + ("three batch sizes" if m.view == "batches" else "four rules"),
        "Contour map of the loss, with each runner's path up to step [[step]].",
        Axis(x),
        Axis(y),
        frame,
        [
            ground,
            *paths,
            start,
            marks.label("Start: drag me", m.origin, sides=("below", "above"), gap=19),
        ],
        lead=True,
    )
    if m.look == "contours" or (m.own and m.survey.shape == "nowhere"):
        return flat
    if m.view == "batches":
        solid = Surface.of_bowl(m.problem.bowl, m.origin, frame)
    elif m.own:
        solid = typed_solid(m.own, m.box)
    else:
        solid = Surface.over(frame, m.loss)
    return solid.plot(flat, [marks.label("Start", m.origin), *paths], "The height is the loss")


def data(m: Optimizers) -> Plot:
    points, frame = np.column_stack(m.points), descent.data_frame(m)
    runners = [(RUNNERS[name], run.path) for name, run in m.runs.items()]
    return Plot(
        "data",
        "Just read",
        "The data, the points that step [[step]] read, and the three runners' lines.",
        Axis("x"),
        Axis("y"),
        frame,
        [
            *(
                marks.fitted_line(path, r.role, r.width, r.dash, name=r.name, across=frame.x)
                for r, path in runners
            ),
            marks.data_points(points),
            _rows_read(m, "mini", size=13, fill_color="run", line_color="surface"),
            _rows_read(
                m,
                "single",
                marker="square",
                size=20,
                fill_color=None,
                line_color="third",
                line_width=2,
            ),
        ],
        note="● mini, □ single",
        half=True,
    )


def noise(m: Optimizers) -> Plot:
    """The gradient's noise against the batch size, beside the gradient's own length."""
    sizes, curves, length = np.arange(1.0, m.n + 1), m.noise_by_size, m.frames["steepness"]
    # The run spends most steps near its end, so the frame suits that more than the start.
    end = 0 if m.diverged["mini"].any() else curves[-1, 0]
    top = max(1.8 * end, 0.4 * curves[0, 0]) or length[0] or 1.0
    frame = Frame((0, m.n + 1), (-0.04 * top, 1.15 * top))
    yours = np.column_stack([np.full(len(length), m.values["size"]), m.frames["batch_noise"]])
    level = np.column_stack([length, 0 * length])
    return Plot(
        "noise",
        "Gradient noise",
        "Noise against batch size, where the mini-batch run stands. It is [[row_noise]] for one "
        "row and [[batch_noise]] for [[size]]. The gradient's length is [[steepness]].",
        Axis("batch size"),
        Axis("noise"),
        frame,
        [
            marks.fitted_line(level, "second", 1.5, "dashed", name="Gradient", across=frame.x),
            marks.series("Noise", "line", sizes, curves, by_step=True),
            [marks.layer("Line", {"x": sizes, "y": curves}, "row", **marks.stroke("ink", 2))],
            marks.dots(yours, "run", 11, reveal="current"),
            marks.label("[[batch_noise]]", yours, "run", sides=("above", "right")),
            marks.label(
                "gradient’s length", level[:, ::-1] + (0.7 * m.n, 0), "second", sides=("above",)
            ),
        ],
        half=True,
    )


def losses(m: Optimizers) -> Plot:
    """The loss above its lowest, by step or by rows read."""
    batches = m.view == "batches"
    by = m.against if batches else "step"
    first = max(next(iter(m.runs.values())).excess[0], m.values["floor"] if batches else 0.01) or 1
    end = max(m.final_step, 4 * m.n) if by == "rows" else m.frames["step"][-1]
    frame = Frame((-0.03 * end, 1.04 * end), (first * (1e-5 if batches else 1e-8), first * 10))
    curves = [
        RUNNERS[name].on_chart(
            m.frames[f"rows_{name}" if by == "rows" else "step"][_steps(m, name)],
            run.excess[_steps(m, name)],
            frame,
            m.diverged[name][_steps(m, name)],
        )
        for name, run in m.runs.items()
    ]
    return Plot(
        "losses",
        "Loss for the work done" if by == "rows" else "Loss by step",
        ", ".join(f"{NAMES[name]} has loss [[loss_{name}]]" for name in m.runs) + ".",
        Axis("rows read" if by == "rows" else "step"),
        Axis("loss above lowest" if batches else "loss", log=True),
        frame,
        curves,
        note=f"the first {end} rows" if by == "rows" else "",
    )


def typed_chart(m: Optimizers) -> Plot:
    """A log axis cannot show a negative loss, so then the chart is of the steepness."""
    lowest = min(np.nan_to_num(run.loss).min() for run in m.typed_runs.values())
    of_loss = m.survey.never_negative and lowest >= 0
    column, title = ("loss", "Loss") if of_loss else ("steepness", "Gradient’s length")
    first = np.nan_to_num(m.frames[f"{column}_plain"][0]) or 1.0
    end = m.frames["step"][-1]
    frame = Frame((-0.03 * end, 1.04 * end), (max(first, 1e-99) * 1e-7, max(first, 1e-99) * 30))
    curves = []
    for name in m.runs:
        rows = _steps(m, name)
        step, heights = m.frames["step"][rows], m.frames[f"{column}_{name}"][rows]
        curves.append(RUNNERS[name].on_chart(step, heights, frame, m.diverged[name][rows]))
    description = ", ".join(f"{NAMES[name]} has [[{column}_{name}]]" for name in m.runs) + "."
    axes = Axis("step"), Axis(title.lower(), log=True)
    return Plot("losses", f"{title} by step", description, *axes, frame, curves)
