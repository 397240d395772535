"""The slope of a loss with one weight, and the steps that follow it."""

from functools import cached_property

import numpy as np

from mathviz.core.descent.curves import CURVES, STEPS, Curve, Walk, secant_slope, walk
from mathviz.core.rounding import snap

from .shared.base import Frames, Model, Values, gesture
from .shared.settings import Choice, Count, Quantity


class Slope(Model):
    """A curve, a start on it, and the walk from there."""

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
    def walk(self) -> Walk:
        return walk(self.shape, self.start, self.rate)

    @cached_property
    def path(self) -> np.ndarray:
        """The walk, cut to a round length that shows both its ending and the step."""
        run = self.walk
        steps = next(n for n in (20, 50, STEPS) if n >= max(run.ending_step, self.step))
        path = snap(run.path[: steps + 1], 1.0)
        if run.ending == "converged":
            return run.minimum + snap(path - run.minimum, 1.0)
        return path

    @property
    def final_step(self) -> int:
        return self.walk.ending_step

    @property
    def ending(self) -> str:
        if self.walk.ending == "converged" and self.walk.minimum != self.shape.minima[-1]:
            return "trapped"
        if self.walk.ending == "converged" and self.walk.path[1] == self.walk.minimum:
            return "landed"
        return self.walk.ending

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
        }

    @cached_property
    def values(self) -> Values:
        return {
            "place": "place",
            "formula": f"formula_{self.curve}",
            "start_slope": self.frames["slope"][0],
            "minimum": self.walk.minimum,
            "limit": self.walk.limit,
            "ending_step": self.final_step,
        }

    @gesture
    def move_start(self, w: float, _height: float) -> None:
        self.start = w
