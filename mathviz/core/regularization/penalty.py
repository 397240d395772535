"""The one definition of λ, and scikit-learn's spelling of it.

Every penalized fit minimizes J + λ (ρ Σ|w| + (1 − ρ) Σw²), where J is the mean loss.
ρ = 1 is lasso and ρ = 0 is ridge. The intercept is never penalized.
"""

import numpy as np

from mathviz.core.arrays import Array

LASSO, RIDGE = 1.0, 0.0


def penalty(w: Array, rho: float) -> Array:
    """ρ Σ|w| + (1 − ρ) Σw², for weights (..., p). Times λ, it is what a fit pays."""
    return np.asarray(np.sum(rho * np.abs(w) + (1 - rho) * w**2, axis=-1))


def soft_threshold(w: Array, amount: float | Array) -> Array:
    """Move each weight toward 0 by `amount`, and stop at exactly 0."""
    shrunk: Array = w - np.clip(w, -amount, amount)
    return shrunk


def ridge_alpha(lam: float, n: int) -> float:
    """`Ridge` sums the squared errors of its n rows, where J averages them."""
    return n * lam


def lasso_alpha(lam: float) -> float:
    """`Lasso` minimizes half of J."""
    return lam / 2


def elastic_net_alpha(lam: float, rho: float) -> float:
    """`ElasticNet` halves J and the squares, but not the absolute values."""
    return lam * (1 - rho / 2)


def elastic_net_l1_ratio(rho: float) -> float:
    return rho / (2 - rho)


def logistic_alpha(lam: float, n: int, rho: float) -> float:
    """`LogisticRegression` sums its n losses and halves the squares. `SVC`'s C is 1 / alpha."""
    return n * lam * (2 - rho)
