"""Losses of a linear model, each beside its gradient.

X has shape (n, p), y has shape (n,), and the weights w have shape (p,).
"""

import numpy as np


def mse(X: np.ndarray, y: np.ndarray, w: np.ndarray) -> float:
    """The mean squared error J = (1/n) Σ e², where e = y − Xw."""
    residuals = y - X @ w
    return float(np.mean(residuals**2))


def mse_gradient(X: np.ndarray, y: np.ndarray, w: np.ndarray) -> np.ndarray:
    """∇J = −(2/n) Xᵀe, which points uphill."""
    residuals: np.ndarray = y - X @ w
    return -2 / len(y) * (X.T @ residuals)
