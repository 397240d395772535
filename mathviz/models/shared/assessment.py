"""How good a table's exact fit is, what is wrong with the table, and what to try next."""

import math

import numpy as np

from mathviz.core.descent.training import Objective
from mathviz.core.regularization.diagnosis import WIDE_GAP, is_overfit

from .base import Values
from .sweep import Sweep

# Another λ is worth trying if it leaves less than this share of the error on unseen rows.
WORTH_TRYING = 0.9
# The features are of little use if the best λ leaves more than this share of the variance.
LITTLE_USE = 0.95


def table_findings(sweep: Sweep) -> Values:
    r, found, names = sweep.regression, sweep.diagnosis, sweep.table.names
    copies = "near" if found.has_near_copies else "blank"
    if found.is_tied:
        copies = "few_rows" if r.n <= r.varies.sum() else "exact_copies"
    return {
        "copies": copies,
        "copy": names[found.copy],
        "original": names[found.original],
        "constant": "blank" if r.varies.all() else "constant",
        "binary": "binary_target" if sweep.has_binary_target else "blank",
    }


def errors(sweep: Sweep, objective: Objective, rho: float, held_out: float) -> Values:
    """The fit's two errors, and a stronger penalty of this ρ if the fit is overfit."""
    r = sweep.regression
    error = float(r.training_error(objective.weights))
    values: Values = {"error": error, "held_out": held_out, "fit": "blank"}
    if held_out > WIDE_GAP * error:
        lam, lowest = _best(sweep, rho)
        if lam > objective.lam and is_overfit(error, held_out, lowest, r.variance):
            values |= {"fit": "overfit", "better_lam": lam, "better_error": lowest}
    return values


def assessment(sweep: Sweep, objective: Objective, rho: float, found: Values) -> Values:
    """R², the feature with the largest weight, and advice. `found` has the findings and errors."""
    variance, sizes = sweep.regression.variance, np.abs(objective.weights)
    error, held_out = found["error"], found["held_out"]
    lam, lowest = _best(sweep, rho)
    is_shared = np.count_nonzero(sizes > (1 - 1e-6) * sizes.max()) > 1
    advice = {
        "next_target": not variance,
        "next_classifier": sweep.has_binary_target,
        "next_features": lowest > LITTLE_USE * variance,
        "next_best": found["fit"] == "overfit",
        "next_lam": lowest < min(WORTH_TRYING * held_out, held_out - variance / 1e3),
        "next_ridge": found["copies"] != "blank" and not objective.lam,
        "next_more": True,
    }
    return {
        "summary": "quality" if variance else "constant_target",
        "variance": variance,
        "r_squared": max(1 - error / variance, 0.0) if variance else 0.0,
        "unseen_r_squared": 1 - held_out / variance if variance else "?",
        "typical_miss": math.sqrt(held_out),
        "leader": sweep.table.names[sizes.argmax()],
        "leading": "leads_jointly" if is_shared else "leads" if sizes.any() else "all_zero",
        "advice": next(name for name, holds in advice.items() if holds),
        "better_lam": lam,
        "better_error": lowest,
    }


def _best(sweep: Sweep, rho: float) -> tuple[float, float]:
    """The λ with the lowest error on unseen rows, and that error."""
    validation = sweep.validation(rho)
    return validation.lams[validation.best], validation.error[validation.best]
