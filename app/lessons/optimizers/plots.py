"""The plots of the lesson on optimizers."""

from dataclasses import replace

import numpy as np

from mathviz.core.descent.surfaces import SURFACES
from mathviz.models.optimizers import Optimizers
from mathviz.models.shared.standings import NAMES

from ... import marks
from ...marks import descent
from ...marks.plot import Axis, Frame, Plot, padded
from ...marks.race import Runner, lit_points
from ...marks.surface import Surface
from .surfaces import FRAMES, surface_map

RUNNERS = {
    "full": Runner(NAMES["full"], "second", "dashed"),
    "mini": Runner(NAMES["mini"], "run", width=2.2),
    "single": Runner(NAMES["single"], "third", width=1),
    "plain": Runner(NAMES["plain"], "second", "dashed"),
    "momentum": Runner(NAMES["momentum"], "run", width=2.2),
    "rmsprop": Runner(NAMES["rmsprop"], "third", width=1),
    "adam": Runner(NAMES["adam"], "fourth", "dotted", 2.2),
}


def landscape(m: Optimizers) -> Plot:
    if m.view == "batches":
        frame = descent.bowl_frame(m, m.problem, "given")
        ground = descent.bowl_map(m, m.problem, frame) if m.look == "contours" else []
        start = descent.start_handle(m, m.problem)
        frame = replace(frame, x=padded(frame.x, -0.12), y=padded(frame.y, -0.12))
        x, y = "intercept w₀", "slope w₁"
    else:
        surface = SURFACES[m.surface]
        frame = replace(FRAMES[m.surface], keep=[descent.pair(m.origin)])
        level = [*surface.minima, *surface.saddles, *surface.traps]
        ground = list(surface_map(m.surface))
        start = marks.handle("move_start", "Start", m.origin, drops=True, snaps_to=level)
        x, y = "weight a", "weight b"
    paths = [RUNNERS[name].on_map(lane.path) for name, lane in m.lanes.items()]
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
    if m.look == "contours":
        return flat
    if m.view == "batches":
        solid = Surface.of_bowl(m.problem.bowl, m.origin, frame)
    else:
        solid = Surface.over(frame, m.loss)
    return solid.plot(flat, [marks.label("Start", m.origin), *paths], "The height is the loss")


def data(m: Optimizers) -> Plot:
    points = np.column_stack(m.points)
    return Plot(
        "data",
        "The rows just read",
        "The [[n]] data points, those that step [[step]] read, and the three runners' lines.",
        Axis("x"),
        Axis("y"),
        descent.data_frame(m),
        [
            *(
                marks.fitted_line(
                    lane.path, RUNNERS[name].role, RUNNERS[name].width, RUNNERS[name].dash
                )
                for name, lane in m.lanes.items()
            ),
            marks.data_points(points),
            lit_points(points, m.batches["mini"], size=13, fill_color="run", line_color="surface"),
            lit_points(
                points,
                m.batches["single"],
                marker="square",
                size=20,
                fill_color=None,
                line_color="third",
                line_width=2,
            ),
        ],
        note="● mini-batch, □ single row",
    )


def losses(m: Optimizers) -> Plot:
    """The loss above its lowest, by step or by rows read."""
    batches = m.view == "batches"
    by = m.against if batches else "step"
    first = max(next(iter(m.lanes.values())).excess[0], m.values["floor"] if batches else 0.01) or 1
    end = max(m.final_step, 4 * m.n) if by == "rows" else m.frames["step"][-1]
    frame = Frame((-0.03 * end, 1.04 * end), (first * 1e-5, first * 10))
    curves = [
        RUNNERS[name].on_chart(
            m.frames[f"rows_{name}" if by == "rows" else "step"],
            lane.excess,
            frame,
            m.diverged[name][-1],
        )
        for name, lane in m.lanes.items()
    ]
    return Plot(
        "losses",
        "Loss for the work done" if by == "rows" else "Loss by step",
        ", ".join(f"{NAMES[name]} has loss [[loss_{name}]]" for name in m.lanes) + ".",
        Axis("rows read" if by == "rows" else "step"),
        Axis("loss above lowest" if batches else "loss", log=True),
        frame,
        curves,
        note=f"the first {end} rows" if by == "rows" else "",
    )
