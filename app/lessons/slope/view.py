"""The slope: a tangent and a secant on a loss curve, and steps against the tangent's tilt."""

import numpy as np

from mathviz.models.slope import Slope

from ... import marks
from ...engine.lesson import Hint, Lesson, Picture, Prediction
from ...marks.plot import Axis, Frame, Label, Mark, Plot, padded
from .tangents import LOSSES, WEIGHTS, secant, spans, tangent, weights_shown

MINIMA = {"parabola": ["Minimum"], "valleys": ["Local minimum", "Global minimum"]}


def weight_grid(m: Slope) -> np.ndarray:
    """Where to draw a curve, with room for the margin that a growing frame adds."""
    return np.linspace(*padded(spans(m)[0], 0.15), 241)


def graph(w: np.ndarray, y: np.ndarray, frame: Frame, name: str, base: float) -> list[Mark]:
    """A curve, shaded from a base. Far beyond the frame it is cut, for the canvas's sake."""
    drawn = y.clip(*padded(frame.y, 1000)) if not frame.keep else y
    filled = np.maximum.accumulate(np.nan_to_num(w, nan=w[0]))
    return [
        *marks.band(filled, base, np.nan_to_num(drawn, nan=base), "bowl", 0.12),
        *marks.series(name, "line", w, y, "bowl"),
        *marks.curve(np.column_stack([w, drawn]), "bowl", 2.5),
    ]


def built_in_ground(m: Slope, start: np.ndarray) -> tuple[Frame, list[Mark]]:
    value, grid = m.shape.loss.value, weight_grid(m)
    level = np.array(m.level_places, dtype=float)
    flats = np.column_stack([level, value(level)])
    frame = Frame(WEIGHTS, LOSSES[m.curve], keep=[(m.start, start[1])])
    drawn = graph(grid, value(grid), frame, "Loss", -999 - start[1])
    drawn += marks.ring(flats, name="Slope is 0")
    for name, at in zip([*MINIMA[m.curve], "Hilltop"], flats, strict=False):
        drawn += marks.label(name, at, "muted", sides=("below", "above"))
    return frame, drawn


def typed_ground(m: Slope) -> tuple[Frame, list[Mark]]:
    survey = m.survey
    frame, kinks = Frame(m.span, survey.heights), survey.kinks
    drawn = graph(survey.w, survey.value, frame, "Loss", padded(frame.y, 1)[0])
    drawn += marks.rule(frame, x=survey.poles, dash="dashed")
    for pole in survey.poles[:2]:
        drawn += marks.label("Pole", (pole, padded(frame.y, -0.06)[0]), "muted")
    for at in np.column_stack([kinks, m.loss.value(kinks)])[:2]:
        drawn += marks.label("Kink", at, "muted", sides=("below", "above"))
    return frame, drawn


def curve(m: Slope) -> Plot:
    w, loss, slope = (m.frames[name] for name in ("w", "loss", "slope"))
    path = np.column_stack([w, loss])
    frame, ground = typed_ground(m) if m.typed else built_in_ground(m, path[0])
    width, height = np.ptp(spans(m), axis=1)
    stub = np.array([1, slope[0]]) * 0.1 / np.hypot(1 / width, slope[0] / height)
    level = np.array(m.level_places, dtype=float)
    held, flats = path[0], np.column_stack([level, m.loss.value(level)]).tolist()
    if m.typed:  # A start with no height in the frame can still be dragged.
        low, high = padded(frame.y, -0.03)
        held = np.array([m.start, np.nan_to_num(loss[0], nan=low).clip(low, high)])
    return Plot(
        "curve",
        "The slope is the tilt of the tangent",
        "The loss curve. At w = [[w]] the loss is [[loss]], the tangent's slope is [[slope]] and "
        "the secant's is [[secant]].",
        Axis("weight w"),
        Axis("loss J"),
        frame,
        [
            [mark for mark in ground if not isinstance(mark, Label)],
            marks.curve([path[0] - stub, path[0] + stub], "run", 2, line_alpha=0.5),
            secant(m),
            tangent(m),
            marks.next_step(path),
            marks.trail(path, width=1, name="Steps"),
            marks.series("Start", "points", w[:1], loss[:1], "run"),
            marks.grip("move_start", "Start", held, along="x", drops=True, snaps_to=flats),
            marks.label("Drag me: slope [[start_slope]]", held, sides=("right", "above"), gap=19),
            [mark for mark in ground if isinstance(mark, Label)],
        ],
        lead=True,
    )


def slopes(m: Slope) -> Plot:
    if m.typed:
        grid, slope, frame = m.survey.w, m.survey.slope, Frame(m.span, m.survey.slopes)
    else:
        grid = weight_grid(m)
        slope = m.loss.gradient(grid)
        # Growing for every steep start would rescale this plot during a drag.
        beyond = [] if spans(m)[0] == WEIGHTS else [(m.start, m.frames["slope"][0])]
        frame = Frame(WEIGHTS, (-10, 10), keep=beyond)
    path = np.column_stack([m.path, m.frames["slope"]])
    (left, right), (low, high) = frame.x, padded(frame.y, -0.1)
    return Plot(
        "slopes",
        "The slope at every weight",
        "The slope against the weight. At w = [[w]] it is [[slope]].",
        Axis("weight w"),
        Axis("slope"),
        frame,
        [
            graph(grid, slope, frame, "Slope", 0),
            marks.segments((grid[0], 0), (grid[-1], 0), "muted"),
            marks.dots(path, "run", 5, name="Steps", reveal="trail"),
            marks.dots(path, "run", 11, reveal="current"),
            marks.label("positive: go left", (left, high), "muted") if high > 0 else [],
            marks.label("negative: go right", (right, low), "muted", sides=("left",))
            if low < 0
            else [],
        ],
    )


def weights(m: Slope) -> Plot:
    steps = max(len(m.path) - 1, 20)
    frame = Frame((-0.03 * steps, 1.03 * steps), weights_shown(m), keep=[(0, m.start)])
    return Plot(
        "walk",
        "The weight so far",
        "The weight by step. At step [[step]] it is [[w]].",
        Axis("step"),
        Axis("weight w"),
        frame,
        [
            marks.rule(frame, y=() if m.typed else m.shape.minima, dash="dashed", name="Minimum"),
            marks.trail(
                np.column_stack([m.frames["step"], m.path]), dot=4, width=1.5, name="Steps"
            ),
        ],
        note="" if m.typed else "dashed is a minimum",
    )


def draw(m: Slope) -> Picture:
    rate = Hint(note="" if m.typed else "each valley has its own limit")
    if m.curve == "parabola" and not m.typed:
        rate = Hint(note="diverges above [[limit]]", limit=m.run.limit)
    has_secant = not np.isnan(m.frames["secant_error"]).any()
    return Picture(
        [curve(m), slopes(m), weights(m)],
        layout=("curve slopes", "curve walk"),
        columns="5fr 3fr",
        hints={
            "rate": rate,
            "frame": Hint(hidden=not m.typed),
            "gap": Hint(note="the secant’s slope is off by [[secant_error]]" * has_secant),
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
    controls=("curve", "formula", "gap", "rate"),
    more=("start", "frame"),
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
