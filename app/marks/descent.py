"""Marks and frames that the lessons on descent share."""

import math
from collections.abc import Iterable

import numpy as np

from mathviz.core.descent.run import Run, Verdict
from mathviz.models.shared.line_fit import LineFit, LineProblem
from mathviz.models.shared.table_line import TableLine

from .. import marks
from .plot import Frame, Mark, Span


def pair(point: np.ndarray) -> Span:
    return float(point[0]), float(point[1])


def bowl_frame(model: LineFit, problem: LineProblem, kind: str) -> Frame:
    """A frame for a line's weights that holds still while the start or a point is dragged."""
    seeded = LineProblem.of(model.seeded, kind) if model.moves else problem
    usual = model.usual_start
    best = seeded.best_weights(usual)
    toward = seeded.scaling.to_weights(usual) - best
    center = best + 0.2 * toward
    half = max(2.9 * model.y_unit, 0.98 * np.abs(toward).max())
    keep = np.array([problem.scaling.to_weights(model.start), problem.best_weights(model.start)])
    while np.abs(keep - center).max() > 2 * half:
        half *= 2
    return Frame.square(center, half, [pair(point) for point in keep])


def bowl_map(model: LineFit, problem: LineProblem, frame: Frame) -> list[Mark]:
    """The contours and the best fit; in a trough, the whole line of best fits."""
    bowl, best = problem.bowl, problem.best_weights(model.start)
    along = 6 * (frame.y[1] - frame.y[0]) * bowl.axes[1]
    floor = np.array([best - along, best + along]) if bowl.is_trough else marks.NOWHERE
    return [
        *marks.loss_contours(bowl, frame),
        *marks.curve(floor, "ink", 1, "dashed", name="Equally good fits"),
        *marks.ring(best, name="Best fit"),
        *marks.label("Nearest best fit" if bowl.is_trough else "Best fit", best),
    ]


def start_handle(model: LineFit, problem: LineProblem, number: int | None = None) -> list[Mark]:
    return marks.handle(
        "move_start",
        "Start",
        problem.scaling.to_weights(model.start),
        first_number=number,
        drops=True,
        snaps_to=[pair(problem.best_weights(model.start))],
    )


def data_frame(model: LineFit, *more_x: float) -> Frame:
    """A frame for the points that holds still while one is dragged."""
    (x, y), unit = model.unmoved, model.y_unit
    room = [y.min() - unit] if _has_table(model) else [-unit, y.max() + unit]
    return Frame.around(np.r_[x, more_x], np.r_[y, room], keep=model.moves)


def data_points(model: LineFit) -> list[Mark]:
    """Made-up points can be dragged. A table's cannot, and may be many."""
    points = np.column_stack(model.points)
    if _has_table(model):
        return marks.dots(points, size=5, name="Data", fill_alpha=0.55)
    return marks.data_points(points)


def _has_table(model: LineFit) -> bool:
    return isinstance(model, TableLine) and model.dataset is not None


def loss_frame(runs: Iterable[Run]) -> Frame:
    """A frame with a log axis, from the floor to the highest loss worth showing."""
    runs = list(runs)
    first = max(run.loss[0] for run in runs) or 1.0
    diverges = any(run.verdict is Verdict.DIVERGED for run in runs)
    top = 10 ** (math.ceil(2 * math.log10(first * (3e3 if diverges else 1.5))) / 2)
    bottom = max(min(run.bowl.floor for run in runs), first * 1e-6) / 2.5
    steps = max(max(run.steps for run in runs), 1)
    return Frame((-0.03 * steps, 1.03 * steps), (bottom, top))


def loss_points(run: Run) -> np.ndarray:
    """Step and loss."""
    return np.column_stack([np.arange(run.steps + 1), run.loss])


def loss_floor(floor: float, frame: Frame, words: str = "lowest possible") -> list[Mark]:
    """The lowest possible loss. If the log axis ends above it, the label says so."""
    text = f"{words} [[{float(floor)!r}]]{', further down' if floor < frame.y[0] else ''}"
    place = (0.8 * frame.x[1], max(floor, frame.y[0] * 1.3))
    return [
        *marks.rule(frame, y=floor, dash="dashed", name="Lowest possible loss"),
        *marks.label(text, place, sides=("above",), gap=7),
    ]
