"""A line fit that a learner's table can drive."""

import math
from functools import cached_property

import numpy as np

from mathviz.core.descent.line import LineSummary
from mathviz.core.rounding import significant
from mathviz.data.dataset import Dataset
from mathviz.data.points import Points

from .line_fit import START, LineFit, LineProblem
from .own_table import TableModel
from .settings import Quantity

MADE_UP = ("n", "noise", "offset", "spread", "y_scale", "seed", "new_data")
MOST_DRAWN = 200


def weight(default: float, label: str, doc: str) -> Quantity:
    """An intercept or a slope, with room for a table's units."""
    return Quantity(default, (-1e40, 1e40), label=label, doc=doc)


class TableLine(TableModel, LineFit):
    """With a table, `points` are a sample to draw, and `summary` stands for every row."""

    one_feature = True

    w0 = weight(START[0], LineFit.param.w0.label, LineFit.param.w0.doc)
    w1 = weight(START[1], LineFit.param.w1.label, LineFit.param.w1.doc)

    @cached_property
    def points(self) -> Points:
        if (data := self.dataset) is None:
            return self.made_up_points()
        return points_to_draw(data)

    @property
    def rows(self) -> int:
        return int(self.n) if self.dataset is None else len(self.dataset.y)

    @cached_property
    def summary(self) -> LineSummary:
        if (data := self.dataset) is None:
            return LineSummary.of(*self.points)
        summary: LineSummary = data.cached("line", lambda: LineSummary.of(data.X[:, 0], data.y))
        return summary

    def problem_in(self, kind: str) -> LineProblem:
        return LineProblem.reduced(self.summary, kind)

    @property
    def unmoved(self) -> Points:
        return self.seeded if self.dataset is None else self.points

    @property
    def moves(self) -> list[tuple[float, float]]:
        return super().moves if self.dataset is None else []

    @property
    def y_unit(self) -> float:
        if self.dataset is None:
            return super().y_unit
        return 0.7 * (self.summary.y_deviation or abs(self.summary.height) or 1.0)

    @property
    def usual_start(self) -> np.ndarray:
        """For a table, a line that is too low and leans the wrong way."""
        if self.dataset is None:
            return super().usual_start
        s, unit = self.summary, self.y_unit
        slope = significant(-math.copysign(unit, s.slope) / (s.deviation or math.inf), 2)
        intercept = s.height - 2 * unit - slope * s.mean
        return np.array([round(intercept, 1 - math.floor(math.log10(unit))), slope])

    def start_from(self, problem: LineProblem, weights: np.ndarray, digits: int = 12) -> None:
        """Far from x = 0, a table's line needs every digit of its intercept."""
        super().start_from(problem, weights, digits if self.dataset is None else 17)

    def start_as_usual(self) -> None:
        w0, w1 = self.usual_start.tolist()
        self.param.update(w0=w0, w1=w1)


def points_to_draw(data: Dataset) -> Points:
    rows = data.cached("drawn", lambda: _sample(data.X[:, 0], data.y))
    return Points(data.X[rows, 0], data.y[rows])


def _sample(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Row numbers: the extremes, so that the plot spans the table, and others at random."""
    order = np.random.default_rng(0).permutation(len(x))
    inside = ~np.isin(order, [x.argmin(), x.argmax(), y.argmin(), y.argmax()])
    return np.sort(np.r_[order[~inside], order[inside]][:MOST_DRAWN])
