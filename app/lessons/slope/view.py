"""The slope: a tangent and a secant on a loss curve, and steps against the tangent's tilt."""

import numpy as np

from mathviz.models.slope import Slope

from ... import marks
from ...engine.lesson import Hint, Lesson, Picture, Prediction
from ...marks.plot import Axis, Frame, Plot, padded
from .tangents import LOSSES, WEIGHTS, secant, spans, tangent

MINIMA = {"parabola": ["Minimum"], "valleys": ["Local minimum", "Global minimum"]}


def weight_grid(m: Slope) -> np.ndarray:
    """Where to draw a curve, with room for the margin that a growing frame adds."""
    return np.linspace(*padded(spans(m)[0], 0.15), 241)


def curve(m: Slope) -> Plot:
    value, grid = m.shape.loss.value, weight_grid(m)
    w, loss, slope = (m.frames[name] for name in ("w", "loss", "slope"))
    path = np.column_stack([w, loss])
    level = np.array([*m.shape.minima, *m.shape.hilltops], dtype=float)
    flats = np.column_stack([level, value(level)])
    names = zip([*MINIMA[m.curve], "Hilltop"], flats, strict=False)
    stub = np.array([1, slope[0]]) * 0.9 / np.hypot(1, slope[0] / 3)
    return Plot(
        "curve",
        "The slope is the tilt of the tangent",
        "The loss curve. At w = [[w]] the loss is [[loss]], the tangent's slope is [[slope]] and "
        "the secant's is [[secant]].",
        Axis("weight w"),
        Axis("loss J"),
        Frame(WEIGHTS, LOSSES[m.curve], keep=[(m.start, loss[0])]),
        [
            marks.band(grid, -999 - loss[0], value(grid), "bowl", 0.12),
            marks.curve(np.column_stack([grid, value(grid)]), "bowl", 2.5, name="Loss"),
            marks.ring(flats, name="Slope is 0"),
            marks.curve([path[0] - stub, path[0] + stub], "run", 2, line_alpha=0.5),
            secant(m),
            tangent(m),
            marks.next_step(path),
            marks.trail(path, width=1, name="Steps"),
            marks.handle(
                "move_start", "Start", path[0], along="x", drops=True, snaps_to=flats.tolist()
            ),
            marks.label(
                "Drag me: slope [[start_slope]]", path[0], sides=("right", "above"), gap=19
            ),
            *(marks.label(name, at, "muted", sides=("below", "above")) for name, at in names),
        ],
        lead=True,
    )


def slopes(m: Slope) -> Plot:
    grid = weight_grid(m)
    slope = m.shape.loss.gradient(grid)
    # Growing for every steep start would rescale this plot during a drag.
    beyond = [] if spans(m)[0] == WEIGHTS else [(m.start, m.frames["slope"][0])]
    frame = Frame(WEIGHTS, (-10, 10), keep=beyond)
    path = np.column_stack([m.path, m.frames["slope"]])
    return Plot(
        "slopes",
        "The slope at every weight",
        "The slope against the weight. At w = [[w]] it is [[slope]].",
        Axis("weight w"),
        Axis("slope"),
        frame,
        [
            marks.band(grid, 0, slope, "bowl", 0.12),
            marks.segments((grid[0], 0), (grid[-1], 0), "muted"),
            marks.curve(np.column_stack([grid, slope]), "bowl", 2, name="Slope"),
            marks.dots(path, "run", 5, name="Steps", reveal="trail"),
            marks.dots(path, "run", 11, reveal="current"),
            marks.label("positive: go left", (WEIGHTS[0], 8), "muted"),
            marks.label("negative: go right", (WEIGHTS[1], -8), "muted", sides=("left",)),
        ],
    )


def weights(m: Slope) -> Plot:
    steps = max(len(m.path) - 1, 20)
    frame = Frame((-0.03 * steps, 1.03 * steps), WEIGHTS, keep=[(0, m.start)])
    return Plot(
        "walk",
        "The weight so far",
        "The weight by step. At step [[step]] it is [[w]].",
        Axis("step"),
        Axis("weight w"),
        frame,
        [
            marks.rule(frame, y=m.shape.minima, dash="dashed", name="Minimum"),
            marks.trail(
                np.column_stack([m.frames["step"], m.path]), dot=4, width=1.5, name="Steps"
            ),
        ],
        note="dashed is a minimum",
    )


def draw(m: Slope) -> Picture:
    limit = Hint(note="diverges above [[limit]]", limit=m.run.limit)
    return Picture(
        [curve(m), slopes(m), weights(m)],
        layout=("curve slopes", "curve walk"),
        columns="5fr 3fr",
        hints={
            "rate": limit if m.curve == "parabola" else Hint(note="each valley has its own limit"),
            "gap": Hint(note="the secant’s slope is off by [[secant_error]]"),
        },
    )


def first_landing(_: Slope, after: Slope) -> str:
    past = after.path[1] - after.run.minimum
    return "Past it" if past > 0 else "Short of it" if past < 0 else "Exactly on it"


def fate(_: Slope, after: Slope) -> str:
    return {"bouncing": "Bounces for ever", "diverged": "Flies off"}.get(after.ending, "Settles")


def valley(_: Slope, after: Slope) -> str:
    return {"trapped": "In the shallow valley", "converged": "In the deep valley"}[after.ending]


LESSON = Lesson(
    slug="slope",
    name="The slope",
    model=Slope,
    draw=draw,
    controls=("curve", "gap", "rate"),
    more=("start",),
    presets={
        "One step": {"start": 0, "rate": 0.5, "step": 1},
        "Bounces": {"start": 0, "rate": 1, "step": 10},
        "Diverges": {"start": 2, "rate": 1.1, "step": 7},
        "Trapped": {"curve": "valleys", "start": -0.3, "rate": 0.05, "gap": 1, "step": 20},
    },
    predictions=(
        Prediction("half", {"start": 0, "rate": 0.5, "gap": 0.1}, {}, first_landing),
        Prediction("one", {"start": 0, "rate": 0.5, "gap": 0.1}, {"rate": 1}, fate),
        Prediction("valley", {"curve": "valleys", "start": 2.6, "gap": 0.1}, {}, valley),
    ),
)
