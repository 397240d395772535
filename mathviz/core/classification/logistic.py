"""Logistic regression: p = sigmoid(Xw), fitted by minimizing cross-entropy.

X has shape (n, p), and its first column is all ones. The labels y (n,) are 0 or 1. The penalty is
that of `regularization.penalty`: ρ = 1 is L1, ρ = 0 is L2, and the intercept w[0] goes free.
"""

from typing import Literal

import numpy as np

from mathviz.core.arrays import Array
from mathviz.core.losses import log_loss
from mathviz.core.regularization.penalty import penalty, soft_threshold
from mathviz.core.solvers import feature_sign_search
from mathviz.core.special import expit

# Why no finite weights are best. Touching classes are separable but for rows on the boundary.
Unbounded = Literal["one_class", "separable", "touching"]
_DAMPING = 1e-13  # keeps the Hessian of dependent columns invertible


def cross_entropy(logits: Array, y: Array) -> Array:
    """The mean of −ln(probability given to the true label), for logits (..., n)."""
    return np.asarray(log_loss((2 * y - 1) * logits).mean(axis=-1))


def objective(X: Array, y: Array, w: Array, lam: float, rho: float) -> Array:
    """Cross-entropy plus the penalty, for weights (..., p)."""
    return cross_entropy(w @ X.T, y) + lam * penalty(w[..., 1:], rho)


def logistic_descent(X: Array, y: Array, rate: float, lam: float, rho: float, steps: int) -> Array:
    """Proximal gradient descent from w = 0. Row k holds the weights after k steps."""
    path = np.zeros((steps + 1, X.shape[1]))
    for k in range(steps):
        w = path[k] - rate * X.T @ (expit(X @ path[k]) - y) / len(y)
        if lam:  # The penalty shrinks every weight but the intercept.
            w[1:] = soft_threshold(w[1:], rate * lam * rho) / (1 + 2 * rate * lam * (1 - rho))
        path[k + 1] = w
    return path


def best_weights(X: Array, y: Array, lam: float, rho: float) -> Array | Unbounded:
    """The minimum by proximal Newton steps (Lee, Sun and Saunders, 2014), or why there is none."""
    if np.ptp(y) == 0:
        return "one_class"
    w = np.zeros(X.shape[1])
    value = objective(X, y, w, lam, rho)
    for _ in range(100):
        step = _newton_step(X, y, w, lam, rho)
        for _ in range(30):
            if (lower := objective(X, y, w + step, lam, rho)) <= value + 1e-15:
                break
            step = step / 2
        w, gain, value = w + step, value - lower, lower
        if not lam and ((2 * y - 1) * (X @ w)).min() > 1e-9:
            return "separable"
        if gain < 1e-11:
            break
    # Near a minimum the steps vanish. Without one they stay long, although they gain nothing.
    return "touching" if not lam and np.abs(X @ step).max() > 0.3 else w


def _newton_step(X: Array, y: Array, w: Array, lam: float, rho: float) -> Array:
    """The way to the minimum of the L1 term plus a quadratic model of the rest."""
    p, ridge = expit(X @ w), np.r_[0, np.full(len(w) - 1, 2 * lam * (1 - rho))]
    gradient = X.T @ (p - y) / len(y) + ridge * w
    H = X.T * (p * (1 - p)) @ X / len(y) + np.diag(ridge + _DAMPING)
    if not lam * rho:
        return np.asarray(np.linalg.solve(H, -gradient), float)
    # The best intercept follows from the other weights, which leaves a lasso problem in those.
    c, share = H @ w - gradient, H[0, 1:] / H[0, 0]
    reduced = H[1:, 1:] - np.outer(H[0, 1:], share) + 1e-9 * np.eye(len(share))
    rest = feature_sign_search(reduced, c[1:] - c[0] * share + 1e-9 * w[1:], lam * rho, w[1:])
    return np.asarray(np.r_[c[0] / H[0, 0] - share @ rest, rest] - w)
