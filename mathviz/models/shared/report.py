"""The least-squares fit of a learner's data set, in its own units, with a diagnosis in words."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mathviz.core.linalg.refinement import Fit, least_squares
from mathviz.core.regularization.cross_validation import Validation, cross_validate
from mathviz.core.regularization.diagnosis import Diagnosis, is_binary, is_overfit
from mathviz.core.regularization.path import Regression
from mathviz.core.regularization.penalty import RIDGE
from mathviz.data.dataset import Dataset
from mathviz.data.tables.wording import quoted

RIDGE_LAMS = np.array([0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 100])


class Finding(NamedTuple):
    state: str
    message: str
    lesson: str


@dataclass(frozen=True)
class Report:
    """`r_squared` is None if the target is constant."""

    rows_used: int
    intercept: float
    coefficients: dict[str, float]
    mse: float
    r_squared: float | None
    cross_validated_mse: float
    diagnosis: list[Finding]

    @classmethod
    def of(cls, dataset: Dataset) -> Report:
        regression = Regression.of(dataset.X, dataset.y)
        intercept, coefficients, mse = fit = least_squares(dataset.X, dataset.y, regression)
        validation = cross_validate(dataset.X, dataset.y, RIDGE_LAMS, RIDGE, 0)
        return cls(
            rows_used=regression.n,
            intercept=intercept,
            coefficients=dict(zip(dataset.names, coefficients.tolist(), strict=True)),
            mse=mse,
            r_squared=max(1 - mse / regression.variance, 0.0) if regression.variance else None,
            cross_validated_mse=float(validation.error[0]),
            diagnosis=list(_findings(dataset, regression, fit, validation)),
        )


def _findings(
    dataset: Dataset, regression: Regression, fit: Fit, validation: Validation
) -> Iterator[Finding]:
    names, found = dataset.names, Diagnosis.of(regression)
    copy, original = quoted(names[found.copy]), quoted(names[found.original])
    tie = "Many fits tie, so the fit is not unique; this one has the smallest standardized weights."
    if not regression.variance:
        yield Finding("constant_target", "The target is constant: there is nothing to fit.", "")
    if is_binary(dataset.y):
        yield Finding("binary_target", _binary_target(dataset, fit), "logistic-regression")
    if not regression.varies.all():
        message = "A constant feature cannot be told from the intercept, and gets the weight 0."
        yield Finding("constant_feature", message, "collinearity")
    if found.is_tied and regression.n <= regression.varies.sum():
        message = f"{regression.n} rows cannot settle {len(names)} weights and an intercept. {tie}"
        yield Finding("few_rows", message, "overfitting")
    elif found.is_tied:
        message = f"{copy} follows exactly from other features, such as {original}. {tie}"
        yield Finding("tied", message, "collinearity")
    elif found.has_near_copies:
        message = (
            f"{copy} is a near-copy: other features, above all {original}, explain "
            f"at least {int(100 * found.explained)}% of it. Their weights are unstable."
        )
        yield Finding("near_copies", message, "collinearity")
    if found.is_unscaled:
        message = (
            f"As given, the condition number is {found.condition_as_given:.3g}; standardized, it "
            f"is {found.condition:.3g}. This exact fit is unharmed, but descent would need scaling."
        )
        yield Finding("unscaled", message, "valley")
    held_out, best = validation.error[0], validation.best
    if is_overfit(fit.mse, held_out, validation.error[best], regression.variance):
        message = (
            f"Signs of overfitting: the error is {fit.mse:.3g} here, but {held_out:.3g} on unseen "
            f"rows. Ridge with λ = {validation.lams[best]:g} lowers that to "
            f"{validation.error[best]:.3g}."
        )
        yield Finding("overfit", message, "overfitting")


def _binary_target(dataset: Dataset, fit: Fit) -> str:
    low, high = dataset.y.min(), dataset.y.max()
    chances = (fit.intercept + dataset.X @ fit.coefficients - low) / (high - low)
    outside = np.count_nonzero(np.abs(chances - 0.5) > 0.5 + 1e-9)
    return (
        "The target has only two values, so this is a linear probability model: a prediction's "
        f"place between {low:.10g} and {high:.10g} estimates the chance of {high:.10g}. Nothing "
        f"keeps it in that range, and it is outside for {outside:,} of {len(chances):,} rows. "
        "Logistic regression, which minimizes log-loss, is the usual choice."
    )
