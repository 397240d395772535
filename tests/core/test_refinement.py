"""The refined fit against the normal equations, solved in exact fractions."""

from fractions import Fraction

import numpy as np
import pytest

from mathviz.core.linalg.refinement import least_squares
from mathviz.core.regularization.path import Regression


def exact_fit(X, y):
    table = np.vectorize(Fraction)(np.column_stack([np.ones(len(y)), X, y]))
    gram = table.T @ table
    for k in range(len(gram) - 1):
        pivot = gram[k] / gram[k, k]
        gram -= np.outer(gram[:, k], pivot)
        gram[k] = pivot
    return gram[:-1, -1].astype(float), float(gram[-1, -1] / len(y))


@pytest.mark.parametrize(
    ("rows", "degree", "low", "high", "noise"),
    [
        (30, 1, 0, 1, 0.1),
        (21, 5, 0, 20, 1e7),
        (80, 10, -9, -3, 0.01),
        (50, 3, 1990, 2020, 1),
        (50, 1, 1.7e15, 1.7e15 + 20, 1),
        (8001, 4, 100, 110, 1),
    ],
)
def test_an_ill_conditioned_polynomial_gets_twelve_digits(rows, degree, low, high, noise):
    rng = np.random.default_rng(0)
    x = rng.uniform(low, high, rows)
    X, y = x[:, None] ** np.arange(1, degree + 1), np.sin(x) + noise * rng.normal(size=rows)
    intercept, coefficients, mse = least_squares(X, y, Regression.of(X, y))
    weights, lowest = exact_fit(X, y)
    assert [intercept, *coefficients] == pytest.approx(weights, rel=1e-12, abs=0)
    assert mse == pytest.approx(lowest, rel=1e-12, abs=0)
