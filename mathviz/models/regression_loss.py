"""A line placed by hand, beside the best lines under three losses."""

from functools import cached_property, lru_cache

import numpy as np

from mathviz.core.losses import Loss, residual_losses, robust
from mathviz.core.rounding import significant, snap
from mathviz.data.points import Points

from .shared.base import Values, gesture
from .shared.seeded import SeededPoints
from .shared.settings import Choice, Count, Moves, Quantity

LOSS_LABELS = {"squared": "Squared", "absolute": "Absolute", "huber": "Huber"}
MAX_POINTS = 30
# The x at which the line is held.
GRIPS = (2.0, 88.0)
# The heights that the plot always shows, and how far it grows to show a grip.
HEIGHTS, GRIP_REACH = (0.0, 70.0), 400


@lru_cache(maxsize=64)  # Dragging the line leaves these as they are.
def best_lines(
    x: tuple[float, ...], y: tuple[float, ...], delta: float
) -> dict[str, robust.BestLines]:
    points = np.array(x), np.array(y)
    return {
        "squared": robust.least_squares(*points),
        "absolute": robust.least_absolute_deviations(*points),
        "huber": robust.huber_regression(*points, delta),
    }


class RegressionLoss(SeededPoints):
    """Seeded points, some of them moved by hand, and the learner's line."""

    defaults = {"moved": ((7, 66.0, 6.0),)}  # noqa: RUF012
    sample_settings = ("n", "seed")

    loss = Choice(LOSS_LABELS, label="Loss", doc="The loss that is drawn for your line.")
    delta = Quantity(
        6,
        (0.1, 100),
        slider=(0.5, 50),
        log=True,
        label="Huber's threshold δ",
        doc="Residuals up to this size are squared; beyond it the cost grows in a straight line.",
    )
    w0 = Quantity(26, (-1e7, 1e7), label="Your intercept", doc="Your line's height at x = 0.")
    w1 = Quantity(0.04, (-1e5, 1e5), label="Your slope", doc="Your line's slope.")
    n = Count(
        9, (1, MAX_POINTS), slider=(1, MAX_POINTS), label="Points", doc="How many points there are."
    )
    noise = Quantity(
        3,
        (0, 20),
        slider=(0, 10),
        label="Noise",
        doc="The standard deviation of the points around y = 10 + 0.6x.",
    )
    seed = Count(5, (0, 10**6), label="Seed", doc="Picks the noise.")
    moved = Moves(MAX_POINTS, (300, 300), label="Moved points", doc="Points that were dragged.")

    @cached_property
    def points(self) -> Points:
        rng = np.random.default_rng(self.seed)
        # Evenly spaced x would make ties under absolute loss the rule.
        x = (np.linspace(10, 74, self.n) + rng.uniform(-1, 1, self.n)).round(1)
        y = 10 + 0.6 * x + self.noise * rng.normal(size=self.n)
        x, y = Points(x, y).with_moves(self.moved)
        return Points(x.round(2), y.round(3))  # Two x are equal, or clearly differ.

    @property
    def line(self) -> np.ndarray:
        return np.array([self.w0, self.w1], dtype=float)

    @property
    def grips(self) -> np.ndarray:
        """Where your line is held: (2, 2). An end too far off to show is held at the edge."""
        y = self.w0 + self.w1 * np.array(GRIPS)
        return np.column_stack([GRIPS, np.where(np.abs(y) <= GRIP_REACH, y, y.clip(*HEIGHTS))])

    @cached_property
    def costs(self) -> dict[str, Loss]:
        return residual_losses(self.delta)

    @cached_property
    def best(self) -> dict[str, robust.BestLines]:
        return best_lines(tuple(self.points.x), tuple(self.points.y), self.delta)

    @cached_property
    def lines(self) -> np.ndarray:
        """Your line, then the best line under each loss: (4, 2)."""
        return snap(np.array([self.line, *(best.line for best in self.best.values())]), 1.0)

    @cached_property
    def residuals(self) -> np.ndarray:
        """The residuals of each of those lines: (4, n)."""
        return snap(robust.residuals(self.lines, *self.points), 100.0)

    @cached_property
    def scores(self) -> np.ndarray:
        """Each of those lines under each loss: (4, 3)."""
        return np.column_stack([c.value(self.residuals).mean(axis=1) for c in self.costs.values()])

    @cached_property
    def comparison(self) -> str:
        """How the three best lines relate."""
        squared, absolute, huber = np.abs(self.residuals[1:])
        if not np.ptp(self.points.x):
            return "upright" if self.n > 1 else "single"
        if not squared.any():
            return "collinear"
        if self.best["huber"].is_tie and self.loss == "huber":
            return "huber_tie"
        if self.best["absolute"].is_tie:
            return "absolute_tie"
        far = absolute.argmax()
        stands_out = self.n > 4 and absolute[far] > 2.5 * np.sort(absolute)[-2]
        if stands_out and squared[far] < 0.9 * absolute[far]:
            return "chases" if squared[far] < huber[far] - 1e-6 else "chases_with_huber"
        return "apart"

    @cached_property
    def values(self) -> Values:
        column = list(LOSS_LABELS).index(self.loss)
        yours, lowest = self.scores[0], self.scores[1:].diagonal()
        worst = np.abs(self.residuals[0]).argmax()
        excess = yours[column] - lowest[column]
        standing = "beaten" if excess > 0.02 * yours[column] else "close"
        return {
            "x": self.points.x,
            "y": self.points.y,
            "losses": yours,
            "lowest": lowest,
            "yours": yours[column],
            "floor": lowest[column],
            "excess": float(snap(excess, yours[column])),
            "slopes": self.lines[1:, 1],
            "worst_residual": self.residuals[0, worst],
            "apart": float(snap(np.ptp(self.residuals[1:], axis=0).max(), 1e4)),
            "measure": f"measure_{self.loss}",
            "standing": standing if excess > 1e-9 * yours[column] else "best",
            "comparison": self.comparison,
        }

    @gesture
    def move_line(self, _x: float, y: float, grip: float) -> None:
        """Bring the line to this height at one grip, while it pivots on the other."""
        (held, _), (pivot, height) = (self.grips[::-1] if grip else self.grips).tolist()
        slope = (y - height) / (held - pivot)
        self.param.update(w0=round(y - slope * held, 4), w1=round(slope, 6))

    @gesture
    def fit_line(self) -> None:
        w0, w1 = self.lines[1 + list(LOSS_LABELS).index(self.loss)]
        self.param.update(w0=significant(w0, 13), w1=significant(w1, 13))
