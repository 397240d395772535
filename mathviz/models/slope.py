"""The slope of a loss with one weight, and the steps that follow it."""

from functools import cached_property

import numpy as np

from mathviz.core.descent.curves import CURVES, STEPS, Curve, CurveRun, descend_curve, secant_slope
from mathviz.core.rounding import snap

from .shared.base import Frames, Model, Values, gesture
from .shared.settings import Choice, Count, Quantity
from .shared.wording import compact, digits_to_subtract


class Slope(Model):
    """A curve, a start on it, and the run from there."""

    curve = Choice(
        {"parabola": "Parabola", "valleys": "Two valleys"},
        label="Loss curve",
        doc="The parabola (w − 3)², or a curve that is not convex.",
    )
    start = Quantity(-0.5, (-20, 20), label="Starting weight", doc="The weight w at step 0.")
    rate = Quantity(
        0.12,
        (0, 10),
        slider=(0, 1.2),
        label="Learning rate η",
        doc="Each step moves by η times the slope.",
    )
    gap = Quantity(
        3,
        (0.001, 4),
        slider=(0.001, 4),
        log=True,
        label="Secant gap h",
        doc="How far to the right the secant's second point is.",
    )
    step = Count(2, (0, STEPS), label="Step", doc="The step that is shown.")

    @property
    def shape(self) -> Curve:
        return CURVES[self.curve]

    @cached_property
    def run(self) -> CurveRun:
        return descend_curve(self.shape, self.start, self.rate)

    @cached_property
    def path(self) -> np.ndarray:
        """The run, cut to a round length that shows both its ending and the step."""
        run = self.run
        steps = next(n for n in (20, 50, STEPS) if n >= max(run.ending_step, self.step))
        path = snap(run.path[: steps + 1], 1.0)
        if run.ending == "converged":
            return run.minimum + snap(path - run.minimum, 1.0)
        return path

    @property
    def final_step(self) -> int:
        return self.run.ending_step

    @property
    def ending(self) -> str:
        if self.run.ending == "converged" and self.run.minimum != self.shape.minima[-1]:
            return "trapped"
        if self.run.ending == "converged" and self.run.path[1] == self.run.minimum:
            return "landed"
        return self.run.ending

    @cached_property
    def frames(self) -> Frames:
        w, loss = self.path, self.shape.loss
        step = np.arange(len(w))
        value, slope = loss.value(w), loss.gradient(w)
        secant = snap(secant_slope(loss, w, self.gap), 1.0)
        # What the step that led here did.
        before = np.maximum(step - 1, 0)
        valley = np.searchsorted(self.shape.hilltops, w)
        turned = slope * slope[before] < 0
        change = snap(value - value[before], value)
        remark = np.select(
            [
                step >= self.final_step,
                step == 0,
                valley != valley[before],
                turned & (change > 0),
                turned & (change == 0),
                turned,
                np.abs(slope) < np.abs(slope[before]),
            ],
            [self.ending, "ready", "leaped", "climbed", "mirrored", "overshot", "flatter"],
            "steeper",
        )
        return {
            "step": step,
            "w": w,
            "loss": value,
            "slope": slope,
            "secant": secant,
            "loss_ahead": loss.value(w + self.gap),
            "secant_error": np.abs(snap(secant - slope, 1.0)),
            "stride": self.rate * np.abs(slope),
            "next_w": snap(w - self.rate * slope, 1.0),
            "tilt": np.select([slope < 0, slope > 0], ["falls", "rises"], "level"),
            "remark": remark,
            **self._operands(w),
        }

    def _operands(self, path: np.ndarray) -> Frames:
        """The numbers in the Math tab's sums, with digits enough to give the results shown."""
        loss, level = self.shape.loss, (*self.shape.minima, *self.shape.hilltops)
        columns = path, loss.gradient(path), loss.value(path), loss.value(path + self.gap)
        rows = []
        for w, slope, value, ahead in np.column_stack(columns).tolist():
            for_rise = digits_to_subtract(ahead, value)
            for_step = max(digits_to_subtract(w, other) for other in (self.rate * slope, *level))
            rows.append(
                [compact(number, for_step) for number in (w, slope)]
                + [compact(number, for_rise) for number in (value, ahead)]
            )
        names = ("w_in_full", "slope_in_full", "loss_in_full", "loss_ahead_in_full")
        return dict(zip(names, np.array(rows).T, strict=True))

    @cached_property
    def values(self) -> Values:
        return {
            "place": "place",
            "formula": f"formula_{self.curve}",
            "start_slope": self.frames["slope"][0],
            "gap_in_full": compact(self.gap, 6),
            "rate_in_full": compact(self.rate, 15),
            "minimum": self.run.minimum,
            "limit": self.run.limit,
            "ending_step": self.final_step,
        }

    @gesture
    def move_start(self, w: float, _height: float) -> None:
        self.start = w
