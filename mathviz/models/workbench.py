"""Any table, fitted three ways, with a diagnosis of what goes wrong."""

import math
from collections.abc import Callable
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

import numpy as np

from mathviz.core.descent.run import MAX_STEPS
from mathviz.core.descent.training import ENOUGH_DIGITS, Objective, Training
from mathviz.core.descent.troubleshooting import Outcome, Setup, outcome_of, troubleshoot
from mathviz.core.regularization import penalty
from mathviz.core.regularization.diagnosis import WIDE_GAP, is_binary, is_overfit
from mathviz.core.rounding import round_down, significant, snap
from mathviz.data import customers
from mathviz.data.features import EIGHT_NAMES, Features, eight_features, three_features

from .shared.base import Frames, Values, gesture
from .shared.own_table import TableModel
from .shared.scikit_learn import lasso_rounds, library_weights
from .shared.seeded import Seeded
from .shared.settings import Choice, Count, Quantity
from .shared.sweep import LARGEST_LAM, Sweep, named_sweep

TOLERANCE = 1e-8
# Verdicts that hold from the first step, and in both views.
AT_ONCE = ("too_fast", "too_fast_unscaled", "frozen")


class Solved(NamedTuple):
    """What η does not change. `library` holds scikit-learn's weights, if it is installed."""

    objective: Objective
    library: np.ndarray | None
    held_out: float
    has_binary_target: bool
    trial: Callable[[Setup], Outcome]


@lru_cache(32)
def _made_up(data: str, n: int, seed: int) -> Sweep:
    if data == "three":
        return Sweep(Features(*three_features(n, seed), customers.FEATURES), seed)
    return Sweep(Features(*eight_features(n, 0.05, 3, seed), EIGHT_NAMES), seed)


class Workbench(TableModel, Seeded):
    """Weights begin with the intercept, and belong to the features as descent sees them."""

    view = Choice(
        {"descent": "Descend", "choose": "Choose λ"},
        label="View",
        doc="The run and its predictions, or the paths and cross-validation.",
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
            if (theirs := library_weights(sweep.regression, lam, rho)) is not None:
                theirs = objective.in_own_units(snap(theirs, np.abs(theirs).max() / 1e3))
            held_out = float(np.mean([fold.error(np.array([lam]), rho) for fold in sweep.folds()]))
            trial = lru_cache(8)(partial(outcome_of, sweep.regression))
            return Solved(objective, theirs, held_out, is_binary(sweep.table.y), trial)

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
        if self.view == "choose":
            return (f"best_{self.sweep.validation(self.rho).best_lies}",) * 2
        return "on_its_way" if self.verdict == "converged" else "will_fail", self.verdict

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
        }

    @cached_property
    def values(self) -> Values:
        objective, library = self.objective, self.solved.library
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
            **self._table_findings,
            **self._errors,
        }
        if library is not None:
            values |= {"library": library, "library_digits": int(objective.digits(library))}
        if self.view == "descent" or self.fails_at_once:
            _, cure = self.diagnosis
            values |= {"cure_rate": cure.rate, "cure_lam": cure.lam}
        if self.view == "choose":
            validation = self.sweep.validation(self.rho)
            values["best"] = validation.lams[validation.best]
            values["simplest"] = validation.lams[validation.simplest]
        return values

    @property
    def _table_findings(self) -> Values:
        r, found, names = self.sweep.regression, self.sweep.diagnosis, self.sweep.table.names
        copies = "near" if found.has_near_copies else "blank"
        if found.is_tied:
            copies = "few_rows" if r.n <= r.varies.sum() else "exact_copies"
        return {
            "condition": found.condition_as_given if self.scaling == "given" else found.condition,
            "condition_standardized": found.condition,
            "copies": copies,
            "copy": names[found.copy],
            "original": names[found.original],
            "constant": "blank" if r.varies.all() else "constant",
            "binary": "binary_target" if self.solved.has_binary_target else "blank",
        }

    @property
    def _errors(self) -> Values:
        """The exact fit's two errors, and a stronger penalty if that would do clearly better."""
        r, held_out = self.sweep.regression, self.solved.held_out
        error = float(r.training_error(self.objective.weights))
        values: Values = {"error": error, "held_out": held_out, "fit": "both_errors"}
        if held_out > WIDE_GAP * error:
            validation = self.sweep.validation(self.rho)
            lam, lowest = validation.lams[validation.best], validation.error[validation.best]
            if lam > self.strength and is_overfit(error, held_out, lowest, r.variance):
                values |= {"fit": "overfit", "better_lam": lam, "better_error": lowest}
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
