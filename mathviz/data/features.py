"""Tables with several features, for the lessons on penalties."""

from functools import cache
from typing import NamedTuple

import numpy as np

from mathviz.core.linalg.scaling import standardize

TRUE_WEIGHTS = np.array([5.0, -4, 3, 0, 0, 0, 2, 2])
EIGHT_NAMES = ("r1", "r2", "r3", "n1", "n2", "n3", "c1", "c2")  # real signals, noise, near-copies


class Features(NamedTuple):
    X: np.ndarray
    y: np.ndarray
    names: tuple[str, ...]


def eight_features(n: int, gap: float, noise: float, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Three signals, three useless columns, and two that differ by only `gap` of noise."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, 8))
    X[:, 7] = X[:, 6] + gap * X[:, 7]
    X = standardize(X)
    return X, X @ [5, -4, 3, 0, 0, 0, 2, 2] + noise * rng.normal(size=n)


def three_features(n: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Months as a customer, hours of use and support tickets, and a score that they explain."""
    rng = np.random.default_rng(seed)
    X = np.column_stack([rng.uniform(1, 60, n), rng.normal(40, 15, n), rng.poisson(0.5, n)])
    return X, X @ [-0.02, -0.03, 0.15] + rng.normal(0, 0.1, n)


# A browser has no scikit-learn, so a static site brings the data sets that come from there.
handed_over: dict[str, Features] = {}


@cache
def diabetes() -> Features:
    """The 442 patients of Efron, Hastie, Johnstone and Tibshirani (2004), from scikit-learn."""
    if "diabetes" in handed_over:
        return handed_over["diabetes"]
    from sklearn.datasets import load_diabetes  # slow

    table = load_diabetes()
    return Features(table.data, table.target, tuple(table.feature_names))
