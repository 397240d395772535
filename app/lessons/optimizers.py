"""Optimizers: a race of batch sizes on a line's bowl, and a race of update rules."""

from dataclasses import replace

import numpy as np

from mathviz.core.surfaces import SURFACES
from mathviz.models.optimizers import Optimizers
from mathviz.models.standings import NAMES

from ..plots import descent, marks
from ..plots.plot import Axis, Frame, Plot, padded
from ..plots.race import Runner, lit_points
from ..plots.solid import Surface
from ..plots.surfaces import FRAMES, surface_map
from ..plots.table import Cell, Table
from ..shell.lesson import Button, Hint, Lesson, Picture, Prediction

RUNNERS = {
    "full": Runner(NAMES["full"], "second", "dashed"),
    "mini": Runner(NAMES["mini"], "run", width=2.2),
    "single": Runner(NAMES["single"], "third", width=1),
    "plain": Runner(NAMES["plain"], "second", "dashed"),
    "momentum": Runner(NAMES["momentum"], "run", width=2.2),
    "rmsprop": Runner(NAMES["rmsprop"], "third", width=1),
    "adam": Runner(NAMES["adam"], "fourth", "dotted", 2.2),
}
BATCHES_ONLY = (
    "batch",
    "rate",
    "reshuffle",
    "new_data",
    "w0",
    "w1",
    "n",
    "noise",
    "seed",
    "shuffle",
)
RULES_ONLY = ("surface", "pace", "beta", "length")


def landscape(m: Optimizers) -> Plot:
    if m.view == "batches":
        frame = descent.bowl_frame(m, m.problem, "given")
        ground, start = descent.bowl_map(m, m.problem, frame), descent.start_handle(m, m.problem)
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
        note="bluer is lower",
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


def losses(m: Optimizers, by: str) -> Plot:
    """The loss above its lowest, by "step" or by "rows" read."""
    batches = m.view == "batches"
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
        by,
        "By rows read" if by == "rows" else "By step",
        ", ".join(f"{NAMES[name]} has loss [[loss_{name}]]" for name in m.lanes) + ".",
        Axis("rows read" if by == "rows" else "step"),
        Axis("loss above lowest" if batches else "loss", log=True),
        frame,
        curves,
        half=batches,
    )


def standings(m: Optimizers) -> Table:
    rows: list[list[str | Cell]] = [
        [Cell(NAMES[k], RUNNERS[k].role, True), f"[[rate_{k}]]", f"[[loss_{k}]]", f"[[state_{k}]]"]
        for k in m.lanes
    ]
    return Table("standings", "At step [[step]]", ["Rule", "Rate η", "Loss", "State"], rows)


def draw(m: Optimizers) -> Picture:
    hints = {
        name: Hint(hidden=True) for name in (RULES_ONLY if m.view == "batches" else BATCHES_ONLY)
    }
    if m.view == "rules":
        if m.surface == "valley":
            hints["pace"] = Hint(note="plain descent diverges above [[plain_limit]]")
        plots: list[Plot | Table] = [landscape(m), losses(m, "step"), standings(m)]
        return Picture(plots, ("map step", "map standings"), "3fr 2fr", "1.75fr 1fr", hints)
    hints["batch"] = Hint(note="of [[n]] rows")
    plots = [landscape(m), data(m), losses(m, "step"), losses(m, "rows")]
    return Picture(plots, ("map data data", "map step rows"), "1.6fr 1fr 1fr", "1fr 1.15fr", hints)


def lowest_after_one_epoch(before: Optimizers, after: Optimizers) -> str:
    def excess(name: str) -> float:
        return float(after.lanes[name].excess[after.frames[f"rows_{name}"] == after.n][0])

    ratio = excess("mini") / excess("full")
    return NAMES["mini"] if ratio < 0.8 else NAMES["full"] if ratio > 1.25 else "A tie"


def who_escapes(before: Optimizers, after: Optimizers) -> str:
    left = [name for name, lane in after.lanes.items() if lane.excess[-1] < 2]
    return {0: "None", 4: "All four"}.get(len(left), "Some")


LESSON = Lesson(
    slug="optimizers",
    name="Optimizers",
    model=Optimizers,
    draw=draw,
    controls=("view", "batch", "rate", "surface", "pace", "beta", "look"),
    more=(
        Button("reshuffle", "Reshuffle"),
        Button("new_data", "New data"),
        *("length", "w0", "w1", "n", "noise", "seed", "shuffle"),
    ),
    presets={
        "Jitter": {"rate": 0.15, "batch": 3, "step": 80},
        "Valley": {"view": "rules", "step": 40},
        "Slow saddle": {"view": "rules", "surface": "saddle", "step": 28},
        "Two wells": {"view": "rules", "surface": "wells", "step": 60},
    },
    predictions=(
        Prediction("epoch", {}, {}, lowest_after_one_epoch),
        Prediction(
            "ridge", {"view": "rules", "surface": "saddle", "starts": ((2, 0, 2),)}, {}, who_escapes
        ),
    ),
    heavy=True,
)
