"""Four learning rates race from one start, and three rules say when to stop one of them."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from types import MappingProxyType
from typing import Self

import numpy as np

from mathviz.core.descent.bowl import Bowl
from mathviz.core.descent.closed_form import ErrorHistory, steps_by_rate, weights_after
from mathviz.core.descent.run import Verdict, predict_verdict
from mathviz.core.rounding import round_down, significant
from mathviz.data import customers

from .shared.base import Frames, Values, gesture
from .shared.line_fit import LineFit, LineProblem
from .shared.settings import Choice, Count, Quantity
from .shared.wording import compact, plural, written, written_limit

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
            return plural(self.needed, "step")
        return {Verdict.DIVERGED: "diverges", Verdict.CRAWLING: "over 10¹⁵ steps"}.get(
            self.verdict, "never converges"
        )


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

    @classmethod
    def from_query(cls, query: str) -> tuple[Self, list[str]]:
        """A link that names no rate has the default one, whatever its data."""
        return super().from_query(f"rate={cls.defaults['rate']}&{query}")

    def read(self, texts: Mapping[str, str]) -> list[str]:
        """The customers' limit is far from the others, so the rate keeps its share of the limit."""
        if "rate" in texts or not texts.keys() & {"data", "scaling"}:
            return super().read(texts)
        before, share = (self.data, self.scaling), self.rate / self.bowl.limit
        notices = super().read(texts)
        if before != (self.data, self.scaling) and "customers" in (before[0], self.data):
            self.rate = significant((share if 0 < share < 0.99 else 0.4) * self.bowl.limit, 3)
        return notices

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

        def counted(exact: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            rates = np.unique([significant(rate, 3) for rate in exact.tolist()])
            rates = rates[rates < self.bowl.limit * (1 - 1e-9)]
            return rates, steps_by_rate(self.bowl, self.fit[2], rates) * (not self.at_minimum)

        # The count has one dip, so the best rate lies between the best sample's neighbors.
        rates, steps = counted(self.bowl.limit * _SWEEP)
        low, high = np.r_[rates[0], rates, self.bowl.limit][steps.argmin() + np.array([0, 2])]
        return counted(np.r_[rates, np.linspace(low, high, 40)])

    @cached_property
    def entries(self) -> dict[str, Entry]:
        bowl, (rates, steps) = self.bowl, self.sweep
        best = round_down(bowl.best_rate) if self.at_minimum else float(rates[steps.argmin()])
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
    def errors(self) -> ErrorHistory:
        start = self.bowl.minimum if self.at_minimum else self.fit[2]
        return ErrorHistory.of(self.bowl, start, self.rate, HORIZON)

    @cached_property
    def way_left(self) -> np.ndarray:
        """At each step, the percentage of the distance to the best fit that remains."""
        return np.asarray(100 * self.errors.distance / (self.errors.distance[0] or 1))

    @cached_property
    def stops(self) -> dict[str, int | None]:
        """The step at which each rule would stop the learner's run, if it does."""
        return {
            "cap": self.cap if self.cap < len(self.errors.excess) else None,
            "change": self.errors.small_change(self.change),
            "norm": self.errors.small_gradient(self.norm),
        }

    @cached_property
    def frames(self) -> Frames:
        yours, excess = self.entries["yours"], self.excess["yours"]
        step = np.arange(len(excess))
        pace = np.full(len(step), self._pace())
        arrived = (step >= (yours.needed or np.inf)) & (self.view != "stop")
        arrived &= self._pace() != "beats_best"
        return {
            "step": step,
            "taken": np.minimum(step, yours.last),
            "loss": self.bowl.floor
            + np.where(excess > 1e-20 * np.mean(self.fit[1] ** 2), excess, 0),
            "pace": np.where(arrived, "converged", pace),
        }

    def _pace(self) -> str:
        yours, best = self.entries["yours"], self.entries["best"]
        if yours.verdict not in (Verdict.CONVERGED, Verdict.CRAWLING):
            return yours.verdict.value
        if self.view == "stop":
            return "never_stops" if self.stops["change"] is None else "stops"
        if yours.needed is None:
            return "endless"
        if best.needed is None or yours.needed < best.needed:
            return "beats_best"
        if yours.needed == best.needed:
            return "unbeaten"
        return "too_small" if yours.rate < best.rate else "too_large"

    def _remark(self) -> str:
        """What most needs saying after that, if anything."""
        if self.at_minimum:
            return "nothing"
        if self.bowl.is_trough:
            return "trough"
        if self._pace() == "stops" and (stop := self.stops["change"]):
            before, left = self.way_left[stop - 1 : stop + 1]
            if left <= 25:
                return "nothing"
            short = self.rate < self.bowl.limit / 2 and left > 0.9 * before
            return "fooled" if short else "stops_short"
        if self.data == "customers" and self.scaling == "standardized":
            return "correlated"
        return "widening" if self.entries["yours"].verdict is Verdict.DIVERGED else "nothing"

    @cached_property
    def values(self) -> Values:
        (X, y, start), bowl, away = self.fit, self.bowl, self.way_left
        steepest, flattest = bowl.curvatures[bowl.curvatures > 0][[0, -1]].tolist()
        values: Values = {
            "X": X,
            "y": y,
            "start": start,
            "floor": bowl.floor,
            "limit": bowl.limit,
            "safe_limit": written_limit(bowl.limit, self.rate),
            "steepest": steepest,
            "flattest": flattest,
            "condition": "infinite" if bowl.is_trough else bowl.condition_number,
            "steep_factor": round(1 - self.rate * steepest, 12),
            "flat_factor": round(1 - self.rate * flattest, 12),
            "balanced_rate": bowl.best_rate,
            "correlation": np.corrcoef(customers.X[:, 0], customers.X[:, 1])[0, 1],
            "horizon": len(away) - 1,
            "remark": self._remark(),
        }
        for name in ("steepest", "flattest"):
            values[f"{name}_in_full"] = compact(values[name], 6)
        for name in ("steep_factor", "flat_factor"):
            values[f"{name}_in_full"] = written(round(values[name], 5))
        for name in ("limit", "balanced_rate"):
            values[f"{name}_in_full"] = compact(round_down(values[name], 5), 5)
        for name, entry in self.entries.items():
            values |= {f"rate_{name}": entry.rate, f"outcome_{name}": entry.outcome}
        for rule, at in self.stops.items():
            values[f"stop_{rule}"] = len(away) - 1 if at is None else at
            values[f"left_{rule}"] = round(float(away[values[f"stop_{rule}"]]), 6)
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
