"""Any table, fitted three ways, with a diagnosis of what goes wrong."""

from functools import cached_property, lru_cache

import numpy as np

from mathviz.core.descent.run import MAX_STEPS
from mathviz.core.descent.training import Objective, Training
from mathviz.core.regularization import penalty
from mathviz.core.regularization.diagnosis import NARROW, is_overfit
from mathviz.core.rounding import significant, snap
from mathviz.data import customers
from mathviz.data.features import EIGHT_NAMES, Features, eight_features, three_features

from .shared.base import Frames, Values, gesture
from .shared.own_table import TableModel
from .shared.scikit_learn import lasso_rounds, library_weights
from .shared.seeded import Seeded
from .shared.settings import Choice, Count, Quantity
from .shared.sweep import LARGEST_LAM, Sweep, named_sweep

MOST_WEIGHTS = 6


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
        1e-8,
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
    def solved(self) -> tuple[Objective, np.ndarray, float]:
        """What η does not change: the problem, scikit-learn's weights, and the held-out error."""
        sweep, lam, rho = self.sweep, self.strength, self.rho if self.strength else penalty.RIDGE

        def solve() -> tuple[Objective, np.ndarray, float]:
            objective = Objective(sweep.regression, self.scaling == "standardized", lam, rho)
            theirs = library_weights(sweep.regression, lam, rho)
            theirs = objective.in_own_units(snap(theirs, np.abs(theirs).max() / 1e3))
            errors = [fold.error(np.array([lam]), rho) for fold in sweep.folds()]
            return objective, theirs, float(np.mean(errors))

        return sweep.latest((self.scaling, lam, rho), solve)

    @property
    def objective(self) -> Objective:
        return self.solved[0]

    @cached_property
    def run(self) -> Training:
        return Training.of(self.objective, self.rate, self.tolerance)

    @cached_property
    def shown(self) -> np.ndarray:
        """The places of the intercept and of the weights that the page lists."""
        return np.append(0, 1 + self.sweep.regression.strongest(MOST_WEIGHTS))

    @property
    def final_step(self) -> int:
        return self.run.steps

    @cached_property
    def verdict(self) -> str:
        """How the run ends, and if it fails, the first cause to deal with."""
        run, found, limit = self.run, self.sweep.diagnosis, self.objective.limit
        unscaled = self.scaling == "given" and found.is_unscaled
        if run.has_arrived:
            return "converged"
        if self.rate == 0:
            return "frozen"
        if self.rate >= limit * (1 - 1e-12) and not run.fits_as_well:
            return "too_fast_unscaled" if unscaled else "too_fast"
        squares = self.strength * (1 - self.rho)
        is_trough = self.sweep.regression.rank < len(self.sweep.table.names) and not squares
        if run.fits_as_well and is_trough:
            return "tied"
        if unscaled:
            return "unscaled"
        is_narrow = found.has_near_copies and 1 / found.condition + squares < 1 / NARROW
        tried_hard = self.rate > limit / 20 and (run.fits_as_well or not run.stopped_by_rule)
        if is_narrow and tried_hard:
            return "near_copies"
        if run.stopped_by_rule:
            return "stopped_early"
        return "only_the_loss" if run.fits_as_well else "out_of_steps"

    @property
    def _reasons(self) -> tuple[str, str]:
        """What the status says on the way, and at the last step."""
        if self.verdict in ("too_fast", "too_fast_unscaled", "frozen"):
            return self.verdict, self.verdict
        if self.view == "choose":
            return "validated", "validated"
        return "on_its_way" if self.verdict == "converged" else "will_fail", self.verdict

    @cached_property
    def frames(self) -> Frames:
        run = self.run
        descent = snap(run.path, np.abs(run.path).max(axis=0) / 1e3)[:, self.shown]
        return {
            "step": np.arange(run.steps + 1),
            "loss": snap(run.loss, run.loss[0] * 1e-14),
            "descent": descent,
            "digits": (digits := self.objective.digits(run.path)),
            "agreement": np.array(["no_digits", "one_digit", "some_digits"])[digits.clip(max=2)],
            "reason": np.repeat(self._reasons, [run.steps, 1]),
        }

    @cached_property
    def values(self) -> Values:
        objective, library, held_out = self.solved
        r, found, names = self.sweep.regression, self.sweep.diagnosis, self.sweep.table.names
        error = float(r.training_error(objective.weights))
        condition = found.condition if self.scaling == "standardized" else found.condition_as_given
        copies = "near" if found.has_near_copies else "blank"
        if found.is_tied:
            copies = "few_rows" if r.n <= r.varies.sum() else "exact_copies"
        values: Values = {
            "source": self.source,
            "legend": f"legend_{self.source}",
            "customers": np.column_stack([customers.X, customers.Y]),
            "rows": r.n,
            "p": len(names),
            "shown": self.shown,
            "kind": self.kind,
            "strength": self.strength,
            "formula": f"formula_{self.kind if self.strength else 'none'}",
            "alpha": penalty.lasso_alpha(self.strength)
            if self.kind == "lasso"
            else penalty.ridge_alpha(self.strength, r.n),
            "rounds": lasso_rounds(r),
            "limit": objective.limit,
            "curvature": 2 / objective.limit,
            "condition": condition,
            "condition_standardized": found.condition,
            "last_step": self.run.steps,
            "floor": self.run.floor,
            "exact": objective.exact[self.shown],
            "library": library[self.shown],
            "library_digits": int(objective.digits(library)),
            "error": error,
            "held_out": held_out,
            "fit": "overfit" if is_overfit(error, held_out, r.variance) else "generalizes",
            "copies": copies,
            "constant": "blank" if r.varies.all() else "constant",
            "copy": names[found.copy][:40],
            "original": names[found.original][:40],
        }
        if self.view == "choose":
            validation = self.sweep.validation(self.rho)
            values["best"] = validation.lams[validation.best]
            values["simplest"] = validation.lams[validation.simplest]
        return values

    @gesture
    def suit_table(self) -> None:
        """A rate that is safe however correlated the features are."""
        self.rate = significant(0.6 * self.objective.limit, 2)

    @gesture
    def move_lam(self, lam: float, _: float) -> None:
        self.penalty, self.lam = self.kind, significant(min(lam, LARGEST_LAM), 3)

    @gesture
    def best_lam(self) -> None:
        validation = self.sweep.validation(self.rho)
        self.move_lam(validation.lams[validation.best], 0)
