"""Losses of a linear model, each beside its gradient.

X has shape (n, p), y has shape (n,), and the weights w have shape (p,).
"""

import numpy as np

from .arrays import Array


def mse(X: Array, y: Array, w: Array) -> float:
    """The mean squared error J = (1/n) Σ e², where e = y − Xw."""
    residuals = y - X @ w
    return float(np.mean(residuals**2))


def mse_gradient(X: Array, y: Array, w: Array) -> Array:
    """∇J = −(2/n) Xᵀe, which points uphill."""
    residuals = y - X @ w
    return -2 / len(y) * (X.T @ residuals)
