"""Two columns that nearly coincide, and penalized fits of their two weights."""

import numpy as np

from mathviz.core.arrays import Array
from mathviz.core.solvers import fit_pair, ridge


def correlated_columns(n: int, gap: float, rng: np.random.Generator) -> Array:
    """Two standardized columns (n, 2) whose difference has standard deviation `gap`.

    Their correlation is exactly 1 − gap²/2.
    """
    draws = rng.normal(size=(n, 2))
    shared, difference = np.sqrt(n) * np.linalg.qr(draws - draws.mean(axis=0))[0].T
    return np.asarray(
        np.sqrt(1 - gap**2 / 4) * shared[:, None] + np.outer(difference, [-gap, gap]) / 2
    )


def refit(X: Array, Y: Array, lam: float, rho: float) -> Array:
    """The weights (k, 2) that minimize J + λ (ρ Σ|w| + (1 − ρ) Σw²), for each row of Y (k, n)."""
    n = len(X)
    if lam * rho < 1e-10:  # No L1 part, or one that is lost in round-off. Ridge is linear in y.
        return np.asarray(Y @ ridge(X, np.eye(n), np.array([lam * (1 - rho)])))
    G = (X.T @ X / n).tolist()
    return np.array([fit_pair(G, c, lam, rho) for c in (Y @ X / n).tolist()])


def condition_number(X: Array, lam: float) -> float:
    """The largest eigenvalue of XᵀX + nλI over the smallest; infinite if that is 0."""
    large, small = np.linalg.svd(X, compute_uv=False) ** 2 + len(X) * lam
    return float(large / small) if small > 1e-26 * large else np.inf
