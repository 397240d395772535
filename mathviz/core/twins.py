"""Two columns that nearly coincide, and penalized fits of their two weights."""

import numpy as np

from .arrays import Array
from .penalty import soft_threshold
from .solvers import ridge


def twins(n: int, gap: float, rng: np.random.Generator) -> Array:
    """Two standardized columns (n, 2) whose difference has standard deviation `gap`.

    Their correlation is exactly 1 − gap²/2.
    """
    draws = rng.normal(size=(n, 2))
    shared, apart = np.sqrt(n) * np.linalg.qr(draws - draws.mean(axis=0))[0].T
    return np.asarray(np.sqrt(1 - gap**2 / 4) * shared[:, None] + np.outer(apart, [-gap, gap]) / 2)


def fit_pairs(X: Array, Y: Array, lam: float, rho: float) -> Array:
    """The weights (k, 2) that minimize J + λ (ρ Σ|w| + (1 − ρ) Σw²), for each row of Y (k, n).

    Two weights have so few patterns of signs that each can be tried, on all rows at once.
    """
    n, price = len(X), lam * rho
    H, pulls = 2 / n * X.T @ X + 2 * lam * (1 - rho) * np.eye(2), 2 / n * Y @ X
    weights = Y @ ridge(X, np.eye(n), np.array([lam * (1 - rho)]))  # Ridge is linear in y.
    if price < 1e-11 * H.max():  # No L1 part, or one that is lost in round-off.
        return weights
    smooth, inverse = weights.copy(), np.linalg.pinv(H)
    for signs in ([1, 1], [1, -1], [-1, 1], [-1, -1]):  # Neither weight is 0.
        both = smooth - price * inverse @ signs
        right = (np.sign(both) == signs).all(axis=1)
        weights[right] = both[right]
    for j, other in ((1, 0), (0, 1)):  # The other is 0. Of exact copies, the first is kept.
        alone = soft_threshold(pulls[:, j], price) / H[j, j]
        right = np.abs(pulls[:, other] - H[other, j] * alone) <= price + 1e-14 * np.abs(pulls[:, j])
        weights[right, j], weights[right, other] = alone[right], 0.0
    return weights


def condition_number(X: Array, lam: float) -> float:
    """The largest eigenvalue of XᵀX + nλI over the smallest; infinite if that is 0."""
    large, small = np.linalg.svd(X, compute_uv=False) ** 2 + len(X) * lam
    return float(large / small) if small > 1e-26 * large else np.inf
