"""Descent on the loss bowl of a line."""

from collections.abc import Mapping
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from mathviz.core.descent.line import LineSummary
from mathviz.core.descent.run import Run
from mathviz.core.rounding import round_down, significant, snap

from .shared import narration
from .shared.base import Frames, Values, gesture
from .shared.line_fit import SCALING_LABELS, START, LineFit, LineProblem
from .shared.settings import Choice, Quantity, Words
from .shared.table_line import TableLine, weight
from .shared.wording import compact, written_limit

DATA_SETTINGS = ("n", "offset", "spread", "noise", "y_scale", "seed", "moved")


@lru_cache(maxsize=64)
def _summary_of(text: str) -> LineSummary:
    """Of the points that these values of DATA_SETTINGS make. Raises ValueError."""
    data, fields = LineFit(), text.split(",", len(DATA_SETTINGS) - 1)
    if notices := data.read(dict(zip(DATA_SETTINGS, fields, strict=True))):
        raise ValueError(notices[0])
    return LineSummary.of(*data.points)


class DataSettings(Words):
    """The values of DATA_SETTINGS in one text, or nothing: `20,1.2,2,0.4,1,7,3:1.5:4`."""

    __slots__ = ()

    def _validate(self, val: Any) -> None:
        super()._validate(val)
        if val:
            _summary_of(val)

    @property
    def expects(self) -> str:
        return f"the values of {', '.join(DATA_SETTINGS)}, each but the last followed by a comma"


class LossBowl(TableLine):
    """One run from a starting line, and optionally an earlier run to compare it with."""

    scaling = Choice(
        SCALING_LABELS, label="Feature x", doc="The units of x. The starting line stays the same."
    )
    view = Choice(
        {"contours": "Contours", "3d": "3D bowl"},
        label="View",
        doc="The bowl from above, or in 3D.",
    )
    kept = Choice(
        {"none": "None", **SCALING_LABELS},
        label="Kept run",
        doc="The units of x in the kept run, if there is one.",
    )
    kept_w0 = weight(START[0], "Kept intercept", "The kept run's w0.")
    kept_w1 = weight(START[1], "Kept slope", "The kept run's w1.")
    kept_rate = Quantity(0.32, (0, 1000), label="Kept rate", doc="The kept run's η.")
    kept_data = DataSettings(
        6000, label="Kept data", doc="The kept run's made-up points, if not those of this link."
    )

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self._hold_kept_data()

    def read(self, texts: Mapping[str, str]) -> list[str]:
        notices = super().read(texts)
        self._hold_kept_data()
        return notices

    def _hold_kept_data(self) -> None:
        """A kept run that names no data is on the present data, and stays on them."""
        if self.kept != "none" and not self.kept_data:
            spelled = (self.settings()[name].spell(getattr(self, name)) for name in DATA_SETTINGS)
            self.kept_data = ",".join(spelled)

    @cached_property
    def problem(self) -> LineProblem:
        return self.problem_in(self.scaling)

    @cached_property
    def run(self) -> Run:
        return self.problem.run(self.start, self.rate, self.step)

    @cached_property
    def kept_problem(self) -> LineProblem:
        if self.dataset is None and self.kept_data:
            return LineProblem.reduced(_summary_of(self.kept_data), self.kept)
        return self.problem_in(self.kept)

    @cached_property
    def kept_run(self) -> Run | None:
        if self.kept == "none":
            return None
        return self.kept_problem.run(np.array([self.kept_w0, self.kept_w1]), self.kept_rate)

    @property
    def final_step(self) -> int:
        return self.run.verdict_step

    @cached_property
    def frames(self) -> Frames:
        run = self.run
        following = snap(run.path - self.rate * run.gradient, np.abs(run.path))
        return {
            "step": np.arange(run.steps + 1),
            "intercept": run.path[:, 0],
            "slope": run.path[:, 1],
            "gradient0": run.gradient[:, 0],
            "gradient1": run.gradient[:, 1],
            "next_intercept": following[:, 0],
            "next_slope": following[:, 1],
            "loss": run.loss,
            "loss_before": np.r_[run.loss[0], run.loss[:-1]],
            "change": np.abs(np.diff(run.excess, prepend=run.excess[0])),
            "progress": narration.progress(run),
            "reason": narration.reasons(run),
        }

    @cached_property
    def values(self) -> Values:
        run, bowl, scaling = self.run, self.problem.bowl, self.problem.scaling
        best = self.problem.best_weights(self.start)
        constant = self.scaling == "standardized" and not self.summary.deviation
        return {
            "x": self.points.x,
            "y": self.points.y,
            "rows": self.rows,
            "shift": float(snap(np.array(scaling.shift), self.summary.deviation)),
            "exact_shift": scaling.shift,
            "scale": scaling.scale,
            "units": "units_constant" if constant else f"units_{self.scaling}",
            "best_intercept": best[0],
            "best_slope": best[1],
            "floor": bowl.floor,
            "curvature": bowl.curvatures[0],
            "limit": bowl.limit,
            "safe_limit": written_limit(bowl.limit, self.rate),
            "curvature_in_full": compact(bowl.curvatures[0], 7),
            "limit_in_full": compact(round_down(bowl.limit, 5), 5),
            "widening": max(200 * (self.rate / bowl.limit - 1), 0),
            "verdict": run.verdict.value,
            "outcome": narration.outcome(run),
            "shape": "trough" if bowl.is_trough else "bowl",
        }

    @gesture
    def suit_table(self) -> None:
        """Keep x as given only if descent can then be seen to arrive."""
        self.start_as_usual()
        if "scaling" not in self._named:
            gentle = self.problem_in("given").bowl.condition_number < 60
            self.scaling = "given" if gentle else "standardized"
        share = 0.15 if self.scaling == "standardized" else 0.8
        self.rate = significant(share * self.problem.bowl.limit, 2)

    @gesture
    def move_start(self, intercept: float, slope: float) -> None:
        """Start from this point of the map."""
        self.start_from(self.problem, np.array([intercept, slope]))

    @gesture
    def continue_from_here(self) -> None:
        self.move_start(*self.run.path[min(self.step, self.run.steps)])
        self.step = 0

    @gesture
    def keep_run(self) -> None:
        self.param.update(kept=self.scaling, kept_w0=self.w0, kept_w1=self.w1, kept_rate=self.rate)
        self.kept_data = ""
        self._hold_kept_data()

    @gesture
    def forget_run(self) -> None:
        self.param.update(kept="none", kept_data="")
