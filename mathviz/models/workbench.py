"""Any table: how good its fit is, three ways to find it, and what goes wrong."""

import math
from collections.abc import Callable
from functools import cache, cached_property, lru_cache, partial
from typing import NamedTuple

import numpy as np

from mathviz.core.descent.run import MAX_STEPS
from mathviz.core.descent.training import ENOUGH_DIGITS, Objective, Training
from mathviz.core.descent.troubleshooting import Outcome, Setup, outcome_of, troubleshoot
from mathviz.core.regularization import penalty
from mathviz.core.rounding import round_down, significant, snap
from mathviz.data import customers
from mathviz.data.features import EIGHT_NAMES, Features, eight_features, three_features

from .shared.assessment import assessment, errors, table_findings
from .shared.base import Frames, Values, gesture
from .shared.own_table import TableModel
from .shared.scikit_learn import lasso_rounds, library_weights
from .shared.seeded import Seeded
from .shared.settings import Choice, Count, Quantity
from .shared.sweep import LARGEST_LAM, Sweep, named_sweep

TOLERANCE = 1e-8
# Verdicts that hold from the first step, and in every view.
AT_ONCE = ("too_fast", "too_fast_unscaled", "frozen")


class Solved(NamedTuple):
    """What η does not change. `library` gives scikit-learn's weights, if it is installed."""

    objective: Objective
    library: Callable[[], np.ndarray | None]
    held_out: float
    trial: Callable[[Setup], Outcome]


@lru_cache(32)
def _made_up(data: str, n: int, seed: int) -> Sweep:
    if data == "three":
        return Sweep(Features(*three_features(n, seed), customers.FEATURES), seed)
    return Sweep(Features(*eight_features(n, 0.05, 3, seed), EIGHT_NAMES), seed)


def _library_weights(objective: Objective) -> np.ndarray | None:
    if (theirs := library_weights(objective.regression, objective.lam, objective.rho)) is None:
        return None
    return objective.in_own_units(snap(theirs, np.abs(theirs).max() / 1e3))


class Workbench(TableModel, Seeded):
    """Weights begin with the intercept, and belong to the features as descent sees them."""

    linked_view = "descent"
    neutral_keys = ("table", "target", "features", "reading")

    view = Choice(
        {"fit": "The fit", "descent": "Descend", "choose": "Choose λ"},
        label="View",
        doc="How good the fit is, the run beside scikit-learn, or the paths and cross-validation.",
    )
    rate = Quantity(
        0.1,
        (0, 1000),
        slider=(0.001, 3),
        log=True,
        label="Learning rate η",
        doc="Each step moves the weights by η times the gradient.",
    )
    scaling = Choice(
        {"standardized": "Standardized", "given": "As given"},
        label="Features",
        doc="The units in which descent sees the features.",
    )
    penalty = Choice(
        {"none": "None", "ridge": "Ridge", "lasso": "Lasso"},
        label="Penalty",
        doc="What the standardized weights pay: nothing, λΣw² or λΣ|w|.",
    )
    lam = Quantity(
        0.1,
        (0, LARGEST_LAM),
        slider=(0.001, 100),
        log=True,
        label="Penalty strength λ",
        doc="The price of the weights, if there is a penalty.",
    )
    tolerance = Quantity(
        TOLERANCE,
        (0, 1e12),
        slider=(1e-14, 1),
        log=True,
        label="Stop at a change of",
        doc="The run stops once a step has changed the loss by less than this. 0 never stops it.",
    )
    data = Choice(
        {"three": "Three", "eight": "Eight", "diabetes": "Diabetes", "customers": "Customers"},
        label="Data",
        doc="Three or eight made-up features, 442 diabetes patients, or four customers.",
    )
    n = Count(200, (3, 1000), slider=(3, 300), label="Rows", doc="How many rows are made up.")
    seed = Count(42, (0, 10**6), label="Seed", doc="Picks the made-up rows, and the folds.")
    step = Count(12, (0, MAX_STEPS), label="Step", doc="How many steps have been taken.")

    @property
    def source(self) -> str:
        return str(self.data) if self.dataset is None else "own"

    @cached_property
    def sweep(self) -> Sweep:
        if self.dataset is not None:
            return Sweep.of(self.dataset, self.seed)
        if self.data in ("three", "eight"):
            return _made_up(self.data, self.n, self.seed)
        return named_sweep(self.data, self.seed)

    @property
    def kind(self) -> str:
        """The penalty whose paths are shown. Without one, λ = 0 is on the left of both."""
        return "lasso" if self.penalty == "lasso" else "ridge"

    @property
    def rho(self) -> float:
        return penalty.LASSO if self.kind == "lasso" else penalty.RIDGE

    @property
    def strength(self) -> float:
        return 0.0 if self.penalty == "none" else float(self.lam)

    @cached_property
    def solved(self) -> Solved:
        sweep, lam, rho = self.sweep, self.strength, self.rho if self.strength else penalty.RIDGE

        def solve() -> Solved:
            objective = Objective(sweep.regression, self.scaling == "standardized", lam, rho)
            library = cache(partial(_library_weights, objective))
            held_out = float(np.mean([fold.error(np.array([lam]), rho) for fold in sweep.folds()]))
            trial = lru_cache(8)(partial(outcome_of, sweep.regression))
            return Solved(objective, library, held_out, trial)

        return sweep.latest((self.scaling, lam, rho), solve)

    @property
    def objective(self) -> Objective:
        return self.solved.objective

    @cached_property
    def run(self) -> Training:
        return Training.of(self.objective, self.rate, self.tolerance)

    @property
    def final_step(self) -> int:
        return self.run.steps

    @cached_property
    def diagnosis(self) -> tuple[str, Setup]:
        """The verdict, and the setup that cures the run if it fails."""
        o = self.objective
        setup = Setup(o.standardized, o.lam, o.rho, self.rate, self.tolerance)
        return troubleshoot(self.run, setup, self.sweep.diagnosis, self.solved.trial)

    @property
    def verdict(self) -> str:
        """How the run ends, and if it fails, the first cause to deal with."""
        return self.diagnosis[0]

    @property
    def fails_at_once(self) -> bool:
        return not 0 < self.rate < 0.999 * self.objective.limit and self.verdict in AT_ONCE

    @property
    def _reasons(self) -> tuple[str, str]:
        """What the status says on the way, and at the last step."""
        if self.fails_at_once:
            return self.verdict, self.verdict
        if self.view == "fit":
            advice = self.values["advice"]
            return advice, advice if self.verdict == "converged" else self.verdict
        if self.view == "choose":
            return (f"best_{self.sweep.validation(self.rho).best_lies}",) * 2
        return "on_its_way" if self.verdict == "converged" else "will_fail", self.verdict

    def _finding(self, reason: str) -> str:
        """The first thing that is wrong with the table, unless the status explains a failed run."""
        if reason != "converged" and reason == self.verdict:
            return "blank"
        kinds = ["binary", *["fit"] * (self.view != "choose"), "copies", "constant"]
        return next((self.values[kind] for kind in kinds if self.values[kind] != "blank"), "blank")

    @cached_property
    def frames(self) -> Frames:
        run, digits = self.run, self.objective.digits(self.run.path)
        worst = self.objective.relative_errors(run.path).argmax(axis=1)
        return {
            "step": np.arange(run.steps + 1),
            "loss": snap(run.loss, run.loss[0] * 1e-14),
            "descent": snap(run.path, np.abs(run.path).max(axis=0) / 1e3),
            "digits": digits,
            "worst": np.where(digits < ENOUGH_DIGITS, worst, -1),
            "agreement": np.array(["no_digits", "one_digit", "some_digits"])[digits.clip(max=2)],
            "reason": np.repeat(self._reasons, [run.steps, 1]),
            "finding": np.repeat([*map(self._finding, self._reasons)], [run.steps, 1]),
        }

    @cached_property
    def values(self) -> Values:
        objective, found = self.objective, self.sweep.diagnosis
        r, names = self.sweep.regression, self.sweep.table.names
        values: Values = {
            "source": self.source,
            "legend": f"legend_{self.source}",
            "customers": np.column_stack([customers.X, customers.Y]),
            # A learner's own names are never written into the script.
            "names": np.array(names if self.dataset is None else [], str),
            "descent_names": np.array(["intercept", *names]),
            "rows": r.n,
            "p": len(names),
            "kind": self.kind,
            "strength": self.strength,
            "formula": f"formula_{self.kind if self.strength else 'none'}",
            "alpha": penalty.lasso_alpha(self.strength)
            if self.kind == "lasso"
            else penalty.ridge_alpha(self.strength, r.n),
            "rounds": lasso_rounds(r),
            "limit": round_down(objective.limit),
            "curvature": 2 / objective.limit,
            "last_step": self.run.steps,
            "floor": self.run.floor,
            "exact": objective.exact,
            "kept": np.count_nonzero(objective.weights),
            "condition": found.condition_as_given if self.scaling == "given" else found.condition,
            "condition_standardized": found.condition,
            "summary": "progress",
            **table_findings(self.sweep),
            **errors(self.sweep, objective, self.rho, self.solved.held_out),
        }
        if self.view == "fit":  # It leaves out scikit-learn, whose import takes much memory.
            values |= assessment(self.sweep, objective, self.rho, values)
        elif (library := self.solved.library()) is not None:
            values |= {"library": library, "library_digits": int(objective.digits(library))}
        if self.view != "choose" or self.fails_at_once:
            _, cure = self.diagnosis
            values |= {"cure_rate": cure.rate, "cure_lam": cure.lam}
        if self.view == "choose":
            validation = self.sweep.validation(self.rho)
            values["best"] = validation.lams[validation.best]
            values["simplest"] = validation.lams[validation.simplest]
        return values

    @gesture
    def suit_table(self) -> None:
        """A rate that is safe for these features, and a stopping rule that suits the units of y."""
        objective = self.objective
        self.rate = significant(0.6 * objective.limit, 2)
        self.tolerance = min(TOLERANCE, float(f"1e{round(2 * math.log10(objective.spread)) - 12}"))

    @gesture
    def move_lam(self, lam: float, _: float) -> None:
        self.penalty, self.lam = self.kind, significant(min(lam, LARGEST_LAM), 3)

    @gesture
    def best_lam(self) -> None:
        validation = self.sweep.validation(self.rho)
        self.move_lam(validation.lams[validation.best], 0)
