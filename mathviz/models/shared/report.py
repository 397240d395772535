"""The least-squares fit of a learner's data set, in its own units, with a diagnosis in words."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mathviz.core.regularization.cross_validation import cross_validate
from mathviz.core.regularization.diagnosis import Diagnosis, is_overfit
from mathviz.core.regularization.path import Regression
from mathviz.core.regularization.penalty import RIDGE
from mathviz.data.dataset import Dataset
from mathviz.data.tables.wording import quoted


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
        intercept, coefficients = regression.in_table_units(regression.least_squares)
        mse = float(regression.training_error(regression.least_squares))
        held_out = float(cross_validate(dataset.X, dataset.y, np.zeros(1), RIDGE, 0).error[0])
        return cls(
            rows_used=regression.n,
            intercept=intercept,
            coefficients=dict(zip(dataset.names, coefficients.tolist(), strict=True)),
            mse=mse,
            r_squared=max(1 - mse / regression.variance, 0.0) if regression.variance else None,
            cross_validated_mse=held_out,
            diagnosis=list(_findings(dataset.names, regression, mse, held_out)),
        )


def _findings(
    names: tuple[str, ...], regression: Regression, mse: float, held_out: float
) -> Iterator[Finding]:
    found = Diagnosis.of(regression)
    copy, original = quoted(names[found.copy]), quoted(names[found.original])
    tie = "Many fits tie, so the fit is not unique; this one has the smallest standardized weights."
    if not regression.variance:
        yield Finding("constant_target", "The target is constant: there is nothing to fit.", "")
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
    if is_overfit(mse, held_out, regression.variance):
        message = f"Overfit: the error is {mse:.3g} here, but {held_out:.3g} on unseen rows."
        yield Finding("overfit", message, "overfitting")
