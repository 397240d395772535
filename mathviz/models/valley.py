"""One fit in three bowls: x as given, centered and standardized."""

from functools import cached_property
from types import MappingProxyType

import numpy as np

from mathviz.core.descent.closed_form import fastest_rate
from mathviz.core.descent.run import Run, Verdict, predict_verdict
from mathviz.core.linalg.scaling import SCALINGS
from mathviz.core.rounding import round_down, significant, snap

from .shared import narration
from .shared.base import Frames, Values, gesture
from .shared.line_fit import LineProblem
from .shared.settings import Choice
from .shared.table_line import TableLine
from .shared.wording import compact, written_limit


class Valley(TableLine):
    """Three runs from one starting line, stepped together. Dictionaries are keyed by scaling."""

    rates = Choice(
        {"best": "Each at its best", "shared": "One for all"},
        label="Learning rates",
        doc="Give each bowl the η that needs the fewest steps, or all three the same η.",
    )
    defaults = MappingProxyType({"rate": 0.05, "offset": 3, "spread": 6, "step": 10})

    @cached_property
    def problems(self) -> dict[str, LineProblem]:
        return {kind: self.problem_in(kind) for kind in SCALINGS}

    @cached_property
    def runs(self) -> dict[str, Run]:
        rates, ends = {}, []
        for kind, problem in self.problems.items():
            bowl, start = problem.bowl, problem.scaling.to_weights(self.start)
            rates[kind] = self.rate if self.rates == "shared" else fastest_rate(bowl, start)
            ends.append(predict_verdict(bowl, start, rates[kind])[1])
        return {
            kind: problem.run(self.start, rates[kind], max(self.step, *ends))
            for kind, problem in self.problems.items()
        }

    @property
    def final_step(self) -> int:
        return max(run.verdict_step for run in self.runs.values())

    @cached_property
    def frames(self) -> Frames:
        step = np.arange(max(run.steps for run in self.runs.values()) + 1)
        frames: Frames = {"step": step}
        for kind, run in self.runs.items():
            row = np.minimum(step, run.steps)  # A run that blew up stays where it was stopped.
            frames[f"steps_{kind}"] = row
            frames[f"loss_{kind}"] = run.loss[row]
            frames[f"state_{kind}"] = _states(run, step)
        frames["comparison"] = self._comparisons(step)
        return frames

    def _comparisons(self, step: np.ndarray) -> np.ndarray:
        """What the three runs show together."""
        given, centered, _ = self.runs.values()
        verdicts = {run.verdict for run in self.runs.values()}
        if verdicts <= {Verdict.AT_MINIMUM, Verdict.FROZEN}:
            return np.full(len(step), given.verdict.value)
        if given.bowl.is_trough:
            return np.full(len(step), "trough")
        if verdicts & {Verdict.DIVERGED, Verdict.BOUNCING}:
            return np.full(len(step), "limits")
        tilted = given.bowl.condition_number > 1.01 * centered.bowl.condition_number
        agreed = (verdicts == {Verdict.CONVERGED}) & (step >= self.final_step)
        shape = "tilted" if tilted else "untilted"
        if self.dataset is not None and centered.bowl.condition_number > 100:
            shape = "stripes"
        return np.where(agreed, np.where(self._coincide(step), "same_line", "near_line"), shape)

    @property
    def far_from_zero(self) -> bool:
        """Whether a plot that reached back to x = 0 would squeeze a table's data into a sliver."""
        return self.dataset is not None and abs(self.summary.mean) > 12 * self.summary.deviation > 0

    def _coincide(self, step: np.ndarray) -> np.ndarray:
        """Whether all lines stay within 1% of the range of y of the best one, across the plot."""
        x, y = self.points
        ends = np.array([x.min(), x.max(), x.min() if self.far_from_zero else 0])
        gaps = []
        for kind, run in self.runs.items():
            errors = run.path[np.minimum(step, run.steps)] - run.bowl.minimum
            gaps.append(np.abs(self.problems[kind].scaling.design(ends) @ errors.T))
        return np.asarray(np.vstack(gaps).max(axis=0) <= 0.01 * (np.ptp(y) or self.y_unit))

    @cached_property
    def values(self) -> Values:
        best = self.problems["given"].best_line(self.start)
        mean, deviation = self.summary.mean, self.summary.deviation
        values: Values = {
            "x": self.points.x,
            "y": self.points.y,
            "mean": significant(float(snap(np.array(mean), deviation)), 14),
            "deviation": significant(deviation, 10),
            "mean_square": mean**2 + deviation**2,
            "variance": significant(deviation**2, 10),
            "unit_variance": int(deviation > 0),
            "best_intercept": best[0],
            "best_slope": best[1],
        }
        for kind, run in self.runs.items():
            bowl = run.bowl
            values[f"condition_{kind}"] = "infinite" if bowl.is_trough else bowl.condition_number
            values[f"limit_{kind}"] = bowl.limit
            values[f"rate_{kind}"] = run.rate
            # A fastest rate can lie so near the limit that only further digits tell them apart.
            values[f"safe_limit_{kind}"] = written_limit(bowl.limit)
            values[f"limit_in_full_{kind}"] = written_limit(bowl.limit, run.rate)
            values[f"rate_in_full_{kind}"] = compact(round_down(run.rate, 8), 8)
            values[f"outcome_{kind}"] = narration.outcome(run)
        return values

    @gesture
    def suit_table(self) -> None:
        self.start_as_usual()
        self.rate = significant(0.8 * min(p.bowl.limit for p in self.problems.values()), 2)

    @gesture
    def move_start(self, intercept: float, slope: float, bowl: float) -> None:
        """Start from this point of the first, second or third map."""
        self.start_from(self.problems[SCALINGS[int(bowl)]], np.array([intercept, slope]))


def _states(run: Run, step: np.ndarray) -> np.ndarray:
    """Where one run stands at each step."""
    if run.verdict in (Verdict.CONVERGED, Verdict.CRAWLING):
        return np.where(step >= run.verdict_step, f"run_{run.verdict}", "run_going")
    return np.full(len(step), f"run_{run.verdict}")
