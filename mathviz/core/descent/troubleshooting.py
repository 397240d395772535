"""Why a run on a table fell short. A cause is named only if removing it gives a better run."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from mathviz.core.regularization.diagnosis import NARROW, Diagnosis
from mathviz.core.regularization.path import Regression
from mathviz.core.regularization.penalty import RIDGE
from mathviz.core.rounding import significant

from .training import Objective, Training


class Setup(NamedTuple):
    """All that decides a run, but the table."""

    standardized: bool
    lam: float
    rho: float
    rate: float
    tolerance: float


class Outcome(NamedTuple):
    """Where a run ends."""

    has_arrived: bool
    excess: float
    digits: int


def outcome_of(regression: Regression, setup: Setup) -> Outcome:
    objective = Objective(regression, setup.standardized, setup.lam, setup.rho)
    run = Training.of(objective, setup.rate, setup.tolerance)
    return Outcome(run.has_arrived, float(run.excess[-1]), run.digits)


def troubleshoot(
    run: Training, setup: Setup, table: Diagnosis, trial: Callable[[Setup], Outcome]
) -> tuple[str, Setup]:
    """The verdict on a run, and the setup that cures it. `trial` is `outcome_of` on its table."""
    if run.has_arrived:
        return "converged", setup
    if setup.rate == 0:
        return "frozen", setup
    for is_cure in (_gains_much, _gains):
        for cause, cure in _suspects(run, setup, table):
            if is_cure(run, trial(cure)):
                return cause, cure
    return "unfinished", setup


def _gains_much(run: Training, after: Outcome) -> bool:
    """Once the loss has converged, only the weights count."""
    if run.has_converged:
        return after.digits > run.digits
    return after.has_arrived or after.excess < 0.1 * run.excess[-1]


def _gains(run: Training, after: Outcome) -> bool:
    return after.digits > run.digits or after.excess < 0.8 * run.excess[-1]


def _suspects(run: Training, setup: Setup, table: Diagnosis) -> Iterator[tuple[str, Setup]]:
    """Possible causes with their cures, in the order in which to deal with them."""
    objective, regression = run.objective, run.objective.regression
    good_rate = setup._replace(rate=objective.good_rate)
    scaled = Objective(regression, True, setup.lam, setup.rho)
    is_unscaled = not setup.standardized and table.is_unscaled
    if setup.rate >= objective.limit * (1 - 1e-12):
        if is_unscaled and setup.rate < scaled.limit:
            yield "too_fast_unscaled", setup._replace(standardized=True)
        yield "too_fast", good_rate
        return
    if run.stopped_by_rule:
        yield "stopped_early", setup._replace(tolerance=0)
    if setup.rate < objective.good_rate:
        yield "too_slow", good_rate
    elif setup.rate > 0.9 * objective.limit:
        yield "near_limit", good_rate
    if is_unscaled:
        yield "unscaled", setup._replace(standardized=True, rate=scaled.good_rate)
    elif table.has_near_copies and 1 / table.condition + setup.lam * (1 - setup.rho) < 1 / NARROW:
        yield "near_copies", _with_ridge(regression, setup)
    elif table.is_tied and not setup.lam * (1 - setup.rho):
        yield "tied", _with_ridge(regression, setup)


def _with_ridge(regression: Regression, setup: Setup) -> Setup:
    """Enough ridge to bring the standardized condition number down to about 25."""
    lam = significant(regression.spectrum[0][0] ** 2 / 25, 1)
    rate = Objective(regression, setup.standardized, lam, RIDGE).good_rate
    return setup._replace(lam=lam, rho=RIDGE, rate=rate)
