"""Four learning rates race from one start, and three rules say when to stop one of them."""

from dataclasses import dataclass
from functools import cached_property
from types import MappingProxyType

import numpy as np

from mathviz.core.descent.bowl import Bowl
from mathviz.core.descent.closed_form import ErrorHistory, steps_by_rate, weights_after
from mathviz.core.descent.run import Verdict, predict_verdict
from mathviz.core.rounding import significant
from mathviz.data import customers

from .shared.base import Frames, Values, gesture
from .shared.line_fit import LineFit, LineProblem
from .shared.settings import Choice, Count, Quantity

LENGTHS = (60, 120, 250, 500, 1000)  # A race lasts for the shortest of these that shows its end.
HORIZON = 10_000  # how far ahead the stopping rules are followed
RUNNERS = ("small", "best", "large", "yours")
# Shares of the limit, crowded where the count of steps changes fastest.
_SWEEP = np.r_[np.geomspace(0.01, 0.1, 14), np.linspace(0.11, 0.97, 87), np.linspace(0.972, 1, 15)]


@dataclass(frozen=True)
class Entry:
    """One rate in the race. `last` is the step after which a diverging run is not followed."""

    rate: float
    verdict: Verdict
    needed: int | None
    last: int

    @property
    def outcome(self) -> str:
        if self.needed is not None:
            return f"{self.needed:,} step{'' if self.needed == 1 else 's'}"
        return "diverges" if self.verdict is Verdict.DIVERGED else "never converges"


class LearningRate(LineFit):
    """The learner's rate against a small one, the best one and one above the limit."""

    view = Choice(
        {"rate": "Your rate", "race": "A race", "stop": "Stopping"},
        label="Look at",
        doc="The steps that each rate needs, four rates side by side, or three stopping rules.",
    )
    data = Choice(
        {"line": "A line", "customers": "Four customers"},
        label="Data",
        doc="The loss bowl's points, or four customers with three features and weights from 0.",
    )
    scaling = Choice(
        {"given": "As given", "standardized": "Standardized"},
        label="Features",
        doc="The units of the features. Standardized customers get an intercept.",
    )
    cap = Count(40, (1, HORIZON), label="Step cap", doc="The first rule stops after so many steps.")
    change = Quantity(
        0.01,
        (1e-12, 1000),
        slider=(1e-8, 1),
        log=True,
        label="Stop if the loss changes by under",
        doc="The second rule stops once a step changes the loss by less than this.",
    )
    norm = Quantity(
        0.01,
        (1e-9, 1000),
        slider=(1e-6, 1),
        log=True,
        label="Stop if the gradient is under",
        doc="The third rule stops once the gradient is shorter than this.",
    )
    step = Count(20, (0, LENGTHS[-1]), label="Step", doc="The step that is shown.")
    defaults = MappingProxyType({"rate": 0.15})

    @cached_property
    def problem(self) -> LineProblem:
        return LineProblem.of(self.points, self.scaling)

    @cached_property
    def fit(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """X, y and the starting weights."""
        if self.data == "line":
            scaling, (x, y) = self.problem.scaling, self.points
            return scaling.design(x), y, scaling.to_weights(self.start)
        X = customers.X
        if self.scaling == "standardized":  # Centered features cannot fit the mean of y.
            X = np.column_stack([np.ones(len(X)), (X - X.mean(axis=0)) / X.std(axis=0)])
        return X, customers.Y, np.zeros(X.shape[1])

    @cached_property
    def bowl(self) -> Bowl:
        return self.problem.bowl if self.data == "line" else Bowl.of(*self.fit[:2])

    @cached_property
    def at_minimum(self) -> bool:
        return predict_verdict(self.bowl, self.fit[2], 0)[0] is Verdict.AT_MINIMUM

    @cached_property
    def sweep(self) -> tuple[np.ndarray, np.ndarray]:
        """Rates of three digits below the limit, and the steps that each needs, not rounded up."""
        exact = np.r_[self.bowl.limit * _SWEEP, self.bowl.best_rate]
        rates = np.unique([significant(rate, 3) for rate in exact.tolist()])
        rates = rates[rates < self.bowl.limit * (1 - 1e-9)]
        return rates, steps_by_rate(self.bowl, self.fit[2], rates) * (not self.at_minimum)

    @cached_property
    def entries(self) -> dict[str, Entry]:
        bowl, (rates, steps) = self.bowl, self.sweep
        best = bowl.best_rate if self.at_minimum else float(rates[steps.argmin()])
        field = (significant(best / 8, 1), best, significant(1.08 * bowl.limit, 2), self.rate)
        entries = {}
        for name, rate in zip(RUNNERS, field, strict=True):
            verdict, _, needed = predict_verdict(bowl, self.fit[2], rate)
            decades = 2 * np.log10(max(2 * rate / bowl.limit - 1, 1.001))
            last = 0 if self.at_minimum else int(100 / decades)
            entries[name] = Entry(rate, verdict, needed, last)
        return entries

    @property
    def final_step(self) -> int:
        yours, best = self.entries["yours"], self.entries["best"]
        rivals = self.stops.values() if self.view == "stop" else [best.needed]
        needed = max(steps or 0 for steps in (yours.needed, *rivals))
        return 0 if self.at_minimum else min(max(needed, 0 if yours.needed else 30), LENGTHS[-1])

    @cached_property
    def paths(self) -> dict[str, np.ndarray]:
        """The weights (steps + 1, p) of each runner. One that has blown up stays where it is."""
        steps = next(length for length in LENGTHS if length >= max(self.final_step, self.step))
        step = np.arange(steps + 1.0)
        return {
            name: weights_after(self.bowl, self.fit[2], entry.rate, np.minimum(step, entry.last))
            for name, entry in self.entries.items()
        }

    @cached_property
    def excess(self) -> dict[str, np.ndarray]:
        """Each runner's loss above the lowest possible."""
        return {
            name: self.bowl.excess(path) * (not self.at_minimum)
            for name, path in self.paths.items()
        }

    @cached_property
    def outlook(self) -> ErrorHistory:
        start = self.bowl.minimum if self.at_minimum else self.fit[2]
        return ErrorHistory.of(self.bowl, start, self.rate, HORIZON)

    @cached_property
    def way_left(self) -> np.ndarray:
        """At each step, the percentage of the distance to the best fit that remains."""
        return np.asarray(100 * self.outlook.distance / (self.outlook.distance[0] or 1))

    @cached_property
    def stops(self) -> dict[str, int | None]:
        """The step at which each rule would stop the learner's run, if it does."""
        return {
            "cap": self.cap if self.cap < len(self.outlook.excess) else None,
            "change": self.outlook.small_change(self.change),
            "norm": self.outlook.small_gradient(self.norm),
        }

    @cached_property
    def frames(self) -> Frames:
        yours, excess = self.entries["yours"], self.excess["yours"]
        step = np.arange(len(excess))
        pace = np.full(len(step), self._pace())
        arrived = (step >= (yours.needed or np.inf)) & (self.view != "stop")
        loss = self.bowl.floor + excess
        return {
            "step": step,
            "taken": np.minimum(step, yours.last),
            "loss": np.where(loss > 1e-20 * loss[0], loss, 0.0),
            "pace": np.where(arrived, "converged", pace),
        }

    def _pace(self) -> str:
        yours, best = self.entries["yours"], self.entries["best"]
        if yours.verdict not in (Verdict.CONVERGED, Verdict.CRAWLING):
            return yours.verdict.value
        if self.view == "stop":
            return "never_stops" if self.stops["change"] is None else "stops"
        if yours.needed is None or best.needed is None:
            return "endless"
        if yours.needed <= best.needed:
            return "unbeaten"
        return "too_small" if yours.rate < best.rate else "too_large"

    def _moral(self) -> str:
        """What most needs saying after that, if anything."""
        if self.at_minimum:
            return "nothing"
        if self.bowl.is_trough:
            return "trough"
        if self._pace() == "stops":
            if self.way_left[self.stops["change"]] <= 25:
                return "nothing"
            return "fooled" if self.rate < self.bowl.limit / 2 else "stops_short"
        if self.data == "customers" and self.scaling == "standardized":
            return "correlated"
        return "widening" if self.entries["yours"].verdict is Verdict.DIVERGED else "nothing"

    @cached_property
    def values(self) -> Values:
        (X, y, start), bowl, away = self.fit, self.bowl, self.way_left
        values: Values = {
            "X": X,
            "y": y,
            "start": start,
            "floor": bowl.floor,
            "limit": bowl.limit,
            "steepest": bowl.curvatures[0],
            "flattest": bowl.curvatures[bowl.curvatures > 0][-1],
            "condition": "infinite" if bowl.is_trough else bowl.condition_number,
            "steep_factor": round(1 - self.rate * bowl.curvatures[0], 12),
            "flat_factor": round(1 - self.rate * bowl.curvatures[bowl.curvatures > 0][-1], 12),
            "balanced_rate": bowl.best_rate,
            "correlation": np.corrcoef(customers.X.T)[0, 1],
            "horizon": len(away) - 1,
            "moral": self._moral(),
        }
        for name, entry in self.entries.items():
            values |= {f"rate_{name}": entry.rate, f"outcome_{name}": entry.outcome}
        for rule, at in self.stops.items():
            values[f"stop_{rule}"] = len(away) - 1 if at is None else at
            values[f"left_{rule}"] = round(float(away[values[f"stop_{rule}"]]), 8)
        return values

    @gesture
    def move_start(self, intercept: float, slope: float) -> None:
        self.start_from(self.problem, np.array([intercept, slope]))

    @gesture
    def move_rate(self, rate: float, _: float) -> None:
        self.rate = max(significant(rate, 3), 0)

    @gesture
    def set_rule(self, value: float, rule: float) -> None:
        """Set the threshold of the first, second or third stopping rule."""
        whole = int(value) if value.is_integer() else value
        setattr(self, ("cap", "change", "norm")[int(rule)], value if rule else whole)
