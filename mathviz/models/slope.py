"""The slope of a loss with one weight, and the steps that follow it."""

import math
from functools import cached_property

import numpy as np

from mathviz.core.descent.curves import CURVES, STEPS, Curve, CurveRun, descend_curve, secant_slope
from mathviz.core.descent.gradient_descent import plain
from mathviz.core.formula.curve import Span, Survey, finite, suitable_span, survey
from mathviz.core.formula.descent import TypedRun, descend_typed
from mathviz.core.formula.function import TypedFunction
from mathviz.core.losses import Loss
from mathviz.core.rounding import significant, snap

from .shared.base import Frames, Values, gesture
from .shared.formula import Formula, FormulaModel, Ranges, definitions, typeset
from .shared.settings import Choice, Count, Quantity
from .shared.typed_runs import curve_ending, curve_remarks
from .shared.wording import compact, digits_to_subtract

EXAMPLES = {
    "Double well": "w^4 - 3w^2 + w",
    "Ripples": "w^2/4 + sin(3w)",
    "A kink": "|w - 1|",
    "A pole": "w^2 + 1/w",
    "Entropy": "w ln(w)",
}


class Slope(FormulaModel):
    """A curve, a start on it, and the run from there."""

    curve = Choice(
        {"parabola": "Parabola", "valleys": "Two valleys"},
        label="Loss curve",
        doc="The parabola (w − 3)², or a curve that is not convex.",
    )
    formula = Formula(
        (("w",), ("x",)),
        "curve",
        EXAMPLES,
        label="Or type a loss in w",
        doc="Your own curve, such as w^4 - 3w, in place of a built-in one.",
    )
    frame = Ranges(1, 1000, label="Frame", doc="The weights between which a typed curve is shown.")
    start = Quantity(-0.5, (-1000, 1000), label="Starting weight", doc="The weight w at step 0.")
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

    @property
    def loss(self) -> Loss:
        """Where a typed loss has no value or no slope, that is NaN."""
        if not (typed := self.typed):
            return self.shape.loss

        def value(w: np.ndarray) -> np.ndarray:
            return finite(typed.value(w[..., None]))

        return Loss(value, lambda w: finite(typed.gradient(w[..., None])[..., 0]) + 0 * value(w))

    @property
    def level_places(self) -> tuple[float, ...]:
        """The weights at which the slope is known to be 0."""
        return () if self.typed else (*self.shape.minima, *self.shape.hilltops)

    @property
    def survey(self) -> Survey:
        """Of the typed curve, in its frame."""
        assert self.typed
        return survey(self.typed, self.span)

    @property
    def span(self) -> Span:
        """The frame of the typed curve, which grows to hold a start outside it."""
        assert self.typed
        left, right = self.frame or suitable_span(self.typed)
        return min(left, self.start), max(right, self.start)

    def suited_to(self, function: TypedFunction) -> Values:
        left, right = frame = self.frame or suitable_span(function)
        gap = significant(min(max((right - left) / 10, 0.001), 4), 1)
        shares = np.array([0.75, 0.25, 0.6, 0.4, 0.9, 0.1])
        starts = np.r_[self.start, (left + shares * (right - left)).round(4)]
        value, slope = self.loss.value(starts), self.loss.gradient(starts)
        found = survey(function, (left, right))
        (low, high), steep = found.heights, np.abs(slope) > found.usual_slope / 2
        good = (left <= starts) & (starts <= right) & (low < value) & (value < high)
        start = starts[(good & steep).argmax()] if good.any() else starts[1]
        return {"frame": frame, "gap": gap, "start": float(start)}

    @cached_property
    def typed_run(self) -> TypedRun:
        assert self.typed
        step = plain(self.rate)
        return descend_typed(self.typed, [self.start], lambda w, g: step(w, np.array(g)), STEPS)

    @cached_property
    def _typed_ending(self) -> tuple[str, int]:
        assert self.typed
        return curve_ending(self.typed, self.survey, self.typed_run, self.rate)

    @cached_property
    def run(self) -> CurveRun:
        return descend_curve(self.shape, self.start, self.rate)

    @cached_property
    def path(self) -> np.ndarray:
        """The run, cut to a round length that shows both its ending and the step."""
        steps = next(n for n in (20, 50, STEPS) if n >= max(self.final_step, self.step))
        if self.typed:
            return self.typed_run.path[: steps + 1, 0]
        run = self.run
        path = snap(run.path[: steps + 1], 1.0)
        if run.ending == "converged":
            return run.minimum + snap(path - run.minimum, 1.0)
        return path

    @property
    def final_step(self) -> int:
        return self._typed_ending[1] if self.typed else self.run.ending_step

    @property
    def ending(self) -> str:
        if self.typed:
            return self._typed_ending[0]
        if self.run.ending == "converged" and self.run.minimum != self.shape.minima[-1]:
            return "trapped"
        if self.run.ending == "converged" and self.run.path[1] == self.run.minimum:
            return "landed"
        return self.run.ending

    @cached_property
    def frames(self) -> Frames:
        w, loss = self.path, self.loss
        value, slope = loss.value(w), loss.gradient(w)
        secant = snap(secant_slope(loss, w, self.gap), 1.0)
        frames = {
            "step": np.arange(len(w)),
            "w": w,
            "loss": value,
            "slope": slope,
            "secant": secant,
            "loss_ahead": loss.value(w + self.gap),
            "secant_error": np.abs(snap(secant - slope, 1.0)),
            "stride": self.rate * np.abs(slope),
            "next_w": snap(w - self.rate * slope, 1.0),
            "tilt": np.select([slope < 0, slope > 0], ["falls", "rises"], "level"),
            "place": np.where(np.isnan(slope), "place_only", "place"),
            **self._operands(w),
        }
        if not self.typed:
            return frames | {"remark": self._remarks(value, slope)}
        return frames | curve_remarks(self.typed, self.survey, frames, *self._typed_ending)

    def _remarks(self, value: np.ndarray, slope: np.ndarray) -> np.ndarray:
        w, step = self.path, np.arange(len(value))
        # What the step that led here did.
        before = np.maximum(step - 1, 0)
        valley = np.searchsorted(self.shape.hilltops, w)
        turned = slope * slope[before] < 0
        change = snap(value - value[before], value)
        return np.select(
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

    def _operands(self, path: np.ndarray) -> Frames:
        """The numbers in the Math tab's sums, with digits enough to give the results shown."""
        loss, level = self.loss, self.level_places
        columns = path, loss.gradient(path), loss.value(path), loss.value(path + self.gap)
        rows = []
        for w, slope, value, ahead in np.column_stack(columns).tolist():
            for_rise = digits_to_subtract(ahead, value)
            for_step = max(digits_to_subtract(w, other) for other in (self.rate * slope, *level))
            rows.append(
                [_in_full(number, for_step) for number in (w, slope)]
                + [_in_full(number, for_rise) for number in (value, ahead)]
            )
        names = ("w_in_full", "slope_in_full", "loss_in_full", "loss_ahead_in_full")
        return dict(zip(names, np.array(rows).T, strict=True))

    @cached_property
    def values(self) -> Values:
        slope = float(self.frames["slope"][0])
        values: Values = {
            "start_slope": "none" if math.isnan(slope) else slope,
            "gap_in_full": compact(self.gap, 6),
            "rate_in_full": compact(self.rate, 15),
            "ending_step": self.final_step,
        }
        if not self.typed:
            return values | {
                "equation": f"formula_{self.curve}",
                "shape": "smooth",
                "functions": f"loss, slope = {self.curve}, {self.curve}_slope",
                "minimum": self.run.minimum,
                "limit": self.run.limit,
            }
        poles = self.survey.poles
        return values | {
            **typeset(self.typed),
            "equation": "formula_typed",
            "shape": self.survey.shape,
            "functions": definitions(self.typed, "loss", "slope"),
            "pole": float(poles[np.abs(poles - self.start).argmin()]) if len(poles) else "none",
        }

    @gesture
    def move_start(self, w: float, _height: float) -> None:
        self.start = w


def _in_full(number: float, digits: int) -> str:
    return "undefined" if math.isnan(number) else compact(number, digits)
