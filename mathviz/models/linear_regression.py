"""A line that is fitted by hand to a dozen deliveries, and a map of the lines tried."""

from collections.abc import Mapping
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from mathviz.core.arrays import Array
from mathviz.core.descent.line import LineSummary
from mathviz.core.rounding import snap
from mathviz.data.deliveries import deliveries
from mathviz.data.points import Points

from .shared.base import Values, gesture
from .shared.bit_set import BitSet
from .shared.seeded import Seeded
from .shared.settings import Choice, Count, Numbers, Quantity
from .shared.wording import factor, operands, plural, written

START = (26.0, -0.4)
REACH = 1000
ENDS = np.array([0.0, 10.0])  # the distances at which the line is held
# A line that is tried lights the nearest of these dots, so the tally takes one bit for each.
INTERCEPTS, SLOPES = np.linspace(-6, 34, 21), np.linspace(-1.2, 6.4, 20).round(1)
DOTS = np.array([(w0, w1) for w1 in SLOPES for w0 in INTERCEPTS])
_SPACING = np.array([2, 0.4])


class LinearRegression(Seeded):
    """A line is a pair: its intercept in minutes, and its slope in minutes per kilometer."""

    view = Choice(
        {"fit": "Try lines", "best": "Best line", "r2": "R²"},
        label="View",
        doc="Fit by hand, predict with the best line, or compare with the flat line at the mean.",
    )
    w0 = Quantity(
        START[0],
        (-REACH, REACH),
        slider=(-6, 34),
        label="Intercept w₀",
        doc="The line's minutes at 0 km.",
    )
    w1 = Quantity(
        START[1],
        (-REACH, REACH),
        slider=(-1.2, 6.4),
        label="Slope w₁",
        doc="The minutes that each kilometer adds.",
    )
    distance = Quantity(
        3, (0, 100), slider=(0, 10), label="New order, km", doc="The distance to predict for."
    )
    noise = Quantity(
        3,
        (0, 20),
        slider=(0, 8),
        label="Chance delays, minutes",
        doc="How far the times scatter around the line that made them.",
    )
    seed = Count(6, (0, 10**6), label="Seed", doc="Picks the deliveries.")
    tried = BitSet(
        len(DOTS), label="Lines tried", doc="The dots of the map that earlier lines lit."
    )
    record = Numbers(
        START, (-REACH, REACH), label="Your best line", doc="The best of the earlier lines."
    )

    @classmethod
    def from_query(cls, query: str) -> tuple[Self, list[str]]:
        return super().from_query(f"tried=&{query}")  # Opening a link tries no earlier line.

    def read(self, texts: Mapping[str, str]) -> list[str]:
        if "tried" not in texts and texts.keys() & {"w0", "w1"}:
            self._remember()
        return super().read(texts)

    @cached_property
    def points(self) -> Points:
        return deliveries(self.noise, self.seed)

    @cached_property
    def summary(self) -> LineSummary:
        return LineSummary.of(*self.points)

    @property
    def line(self) -> Array:
        return np.array([self.w0, self.w1], dtype=float)

    @property
    def best(self) -> Array:
        s = self.summary
        return np.array([s.height - s.slope * s.mean, s.slope])

    @property
    def flat(self) -> Array:
        """The best that can be done without looking at the distance."""
        return np.array([self.summary.height, 0.0])

    def residuals(self, lines: ArrayLike) -> Array:
        """y − ŷ (..., n) for lines (..., 2)."""
        x, y = self.points
        return snap(y - np.asarray(lines) @ [np.ones_like(x), x], 100)

    def loss_of(self, lines: ArrayLike) -> Array:
        return np.asarray(np.mean(self.residuals(lines) ** 2, axis=-1))

    @cached_property
    def lit(self) -> tuple[int, ...]:
        """The dots of the lines tried, this one included. A line off the map has none."""
        away = np.abs((DOTS - self.line) / _SPACING).max(axis=1)
        nearest = [int(away.argmin())] if away.min() < 0.501 else []
        return tuple(sorted({*self.tried, *nearest}))

    @cached_property
    def own_best(self) -> Array:
        """The best of the lines tried, this one included."""
        holds = self.tried and self.loss_of(self.record) < self.loss_of(self.line)
        return np.array(self.record, dtype=float) if holds else self.line

    @cached_property
    def values(self) -> Values:
        (x, y), e, best = self.points, self.residuals(self.line), self.best
        lines = [self.line, self.own_best, best, self.flat]
        loss, own, floor, flat = self.loss_of(lines).tolist()
        r2, far = float(snap(np.array(1 - loss / flat), 1)), int(np.abs(e).argmax())
        prediction = float(best @ [1, self.distance])
        shown = operands(lambda a, b, km: a + b * km, *best.tolist(), self.distance)
        return {
            "x": x,
            "y": y,
            "loss": loss,
            "own_best": own,
            "floor": floor,
            "flat_loss": flat,
            "mean": self.summary.height,
            "typical_miss": floor**0.5,
            "best_intercept": best[0],
            "best_slope": best[1],
            "prediction": prediction,
            "prediction_terms": np.array(shown),
            "r2": r2,
            "r2_percent": 100 * r2,
            "r2_terms": np.array(operands(lambda a, b: 1 - a / (b or 1), loss, flat, result=r2)),
            "best_r2": 1 - floor / flat,
            "rule": f"{written(self.w0, 4)} {'−' if self.w1 < 0 else '+'} "
            + written(abs(self.w1), 4),
            "far_x": x[far],
            "far_y": written(y[far]),
            "far_predicted": factor(y[far] - e[far]),
            "far_residual": written(e[far]),
            "dots": len(self.lit),
            "dots_lit": plural(len(self.lit), "dot"),
            "headline": self._headline(loss, own),
            "reason": self._reason(loss, floor, r2),
        }

    def _headline(self, loss: float, own: float) -> str:
        if self.view != "fit":
            return "predicts" if self.view == "best" else "compares"
        if not self.tried:
            return "first"
        return "record" if loss <= own else "behind"

    def _reason(self, loss: float, floor: float, r2: float) -> str:
        if self.view == "r2":
            return "explains" if r2 > 0 else "worse_than_flat" if r2 < 0 else "as_flat"
        if self.view == "best":
            x = self.points.x
            return "within_data" if x.min() <= self.distance <= x.max() else "beyond_data"
        if loss <= 1.05 * floor:
            return "unbeatable" if loss <= floor * (1 + 1e-9) else "close"
        # The loss above the lowest is the sum of these two squares: one for height, one for tilt.
        too_low = float(self.residuals(self.line).mean())
        too_flat = (self.summary.slope - self.w1) * self.summary.deviation
        if abs(too_low) > abs(too_flat):
            return "raise_it" if too_low > 0 else "lower_it"
        return "tilt_up" if too_flat > 0 else "tilt_down"

    def _remember(self) -> None:
        self.param.update(tried=self.lit, record=tuple(self.own_best.tolist()))

    @gesture
    def move_line(self, w0: float, w1: float) -> None:
        self._remember()
        self.param.update(w0=w0, w1=w1)

    @gesture
    def move_end(self, x: float, y: float, end: float) -> None:
        """Put one end of the line at this height, and leave the other where it is."""
        heights = self.w0 + self.w1 * ENDS
        heights[1 if end else 0] = round(y, 1)
        left, right = heights.tolist()
        self.move_line(left, round((right - left) / float(ENDS[1]), 9))

    @gesture
    def move_order(self, x: float, y: float) -> None:
        self.distance = round(max(x, 0), 1)

    @gesture
    def take_best(self) -> None:
        self.move_line(*self.best.tolist())

    @gesture
    def take_flat(self) -> None:
        self.move_line(*self.flat.tolist())

    @gesture
    def light_all(self) -> None:
        on_map = self.loss_of(DOTS)
        self._remember()
        if on_map.min() < self.loss_of(self.record):
            self.record = tuple(DOTS[on_map.argmin()].tolist())
        self.tried = tuple(range(len(DOTS)))

    @gesture
    def clear_tally(self) -> None:
        self.param.update(tried=(), record=START)

    @gesture
    def new_data(self) -> None:
        super().new_data()
        self.clear_tally()
