"""What the lessons that fit a line by descent share: the points and the starting line."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mathviz.core.descent.bowl import Bowl
from mathviz.core.descent.line import LineSummary
from mathviz.core.descent.run import MAX_STEPS, Run, run_descent
from mathviz.core.linalg.scaling import Scaling
from mathviz.core.rounding import significant, snap_weights
from mathviz.data.points import Points, noisy_line

from .seeded import SeededPoints
from .settings import Count, Moves, Quantity

SCALING_LABELS = {"given": "As given", "centered": "Centered", "standardized": "Standardized"}
START = (-2.0, 0.5)
MAX_WEIGHT = 1e12


@dataclass(frozen=True)
class LineProblem:
    """Fitting a line to points, with x in the units of one scaling."""

    scaling: Scaling
    bowl: Bowl
    summary: LineSummary

    @classmethod
    def of(cls, points: Points, kind: str) -> LineProblem:
        return cls.reduced(LineSummary.of(*points), kind)

    @classmethod
    def reduced(cls, summary: LineSummary, kind: str) -> LineProblem:
        scaling = summary.scaling(kind)
        return cls(scaling, summary.bowl(scaling), summary)

    def run(self, line: np.ndarray, rate: float, at_least: int = 0) -> Run:
        """Descend from a line that is given in the data's own units."""
        return run_descent(self.bowl, self.scaling.to_weights(line), rate, at_least)

    def best_weights(self, line: np.ndarray) -> np.ndarray:
        """The minimum that descent from this line heads for."""
        best = self.bowl.nearest_minimum(self.scaling.to_weights(line))
        return _snapped(best, self.bowl.column_sizes)

    def best_line(self, line: np.ndarray) -> np.ndarray:
        """That minimum in the data's own units."""
        best = self.scaling.to_line(self.best_weights(line))
        return _snapped(best, np.array([1, np.hypot(self.summary.mean, self.summary.deviation)]))


def _snapped(weights: np.ndarray, columns: np.ndarray) -> np.ndarray:
    return snap_weights(weights, columns, np.abs(weights * columns).max() / 10)


class LineFit(SeededPoints):
    """Seeded points, some of them moved by hand, and a line to start from."""

    sample_settings = ("n", "offset", "spread", "y_scale", "seed")

    w0 = Quantity(
        START[0],
        (-MAX_WEIGHT, MAX_WEIGHT),
        label="Starting intercept",
        doc="The starting line's height at x = 0, in the data's own units.",
    )
    w1 = Quantity(
        START[1],
        (-MAX_WEIGHT, MAX_WEIGHT),
        label="Starting slope",
        doc="The starting line's slope, in the data's own units.",
    )
    rate = Quantity(
        0.32,
        (0, 1000),
        slider=(0.001, 2),
        log=True,
        label="Learning rate η",
        doc="Each step moves by η times the gradient.",
    )
    n = Count(20, (1, 100), slider=(1, 100), label="Points", doc="How many points there are.")
    offset = Quantity(
        1.2, (-200, 200), slider=(-10, 10), label="Offset of x", doc="The middle of the x values."
    )
    spread = Quantity(
        2, (0, 200), slider=(0, 20), label="Spread of x", doc="The largest x minus the smallest."
    )
    noise = Quantity(
        0.4,
        (0, 100),
        slider=(0, 3),
        label="Noise",
        doc="The standard deviation of the points around y = 1 + 1.2x.",
    )
    y_scale = Quantity(
        1, (0.001, 1e6), slider=(1, 1e6), log=True, label="Scale of y", doc="Multiplies every y."
    )
    seed = Count(7, (0, 10**6), label="Seed", doc="Picks the noise.")
    moved = Moves(100, (1e3, 1e10), label="Moved points", doc="Points that were dragged.")
    step = Count(5, (0, MAX_STEPS), label="Step", doc="The step that is shown.")

    @cached_property
    def seeded(self) -> Points:
        """The points before any was moved."""
        x, y = noisy_line(self.n, self.offset, self.spread, self.noise, self.seed)
        return Points(x, np.round(y * self.y_scale, 7))

    @cached_property
    def points(self) -> Points:
        return self.made_up_points()

    def made_up_points(self) -> Points:
        x, y = self.seeded.with_moves(self.moved)
        return Points(np.round(x, 4), np.round(y, 7))  # Two x are equal, or clearly differ.

    @property
    def unmoved(self) -> Points:
        """The points that frames are fitted to."""
        return self.seeded

    @property
    def moves(self) -> list[tuple[float, float]]:
        """Where points were dragged to."""
        return [(x, y) for index, x, y in self.moved if index < self.n]

    @property
    def y_unit(self) -> float:
        """A typical distance in y."""
        return float(self.y_scale)

    @property
    def usual_start(self) -> np.ndarray:
        return np.multiply(START, self.y_unit)

    @property
    def start(self) -> np.ndarray:
        """The starting line, in the data's own units."""
        return np.array([self.w0, self.w1], dtype=float)

    def start_from(self, problem: LineProblem, weights: np.ndarray, digits: int = 12) -> None:
        """Make the starting line the one that has these weights in `problem`."""
        w0, w1 = problem.scaling.to_line(weights)
        self.param.update(w0=significant(w0, digits), w1=significant(w1, digits))
