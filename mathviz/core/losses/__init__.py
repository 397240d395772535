"""Losses, each beside its gradient.

X has shape (n, p), y has shape (n,), and the weights w have shape (p,). The cost of one row is a
function of its residual e = y − ŷ or, for a class label, of its margin m: the score z, signed so
that positive is right. Costs and their slopes work on each element of an array.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mathviz.core.arrays import Array
from mathviz.core.special import expit


class Loss(NamedTuple):
    """A value, paired with its gradient."""

    value: Callable[[Array], Array]
    gradient: Callable[[Array], Array]


def mse(X: Array, y: Array, w: Array) -> float:
    """The mean squared error J = (1/n) Σ e², where e = y − Xw."""
    residuals = y - X @ w
    return float(np.mean(residuals**2))


def mse_gradient(X: Array, y: Array, w: Array) -> Array:
    """∇J = −(2/n) Xᵀe, which points uphill."""
    residuals = y - X @ w
    gradient: Array = -2 / len(y) * (X.T @ residuals)
    return gradient


def huber(e: Array, delta: float) -> Array:
    """Huber loss: e² up to |e| = δ, and the tangent to e² from there on.

    This is twice the usual form, so that it agrees with squared error on small residuals.
    """
    inner = np.minimum(np.abs(e), delta)
    cost: Array = inner * (2 * np.abs(e) - inner)
    return cost


def huber_slope(e: Array, delta: float) -> Array:
    """2e, capped at ±2δ."""
    return 2 * np.clip(e, -delta, delta)


def residual_losses(delta: float) -> dict[str, Loss]:
    """The costs of a residual. At its corner, |e| is given the slope 0."""
    return {
        "squared": Loss(np.square, lambda e: 2 * e),
        "absolute": Loss(np.abs, np.sign),
        "huber": Loss(lambda e: huber(e, delta), lambda e: huber_slope(e, delta)),
    }


def log_loss(m: Array) -> Array:
    """Cross-entropy: −ln(probability of the true label) = ln(1 + e⁻ᵐ), without overflow."""
    return np.logaddexp(0, -m)


def log_loss_slope(m: Array) -> Array:
    """Minus the probability of the wrong label: near −1 on a confident mistake."""
    return -expit(-m)


def brier(m: Array) -> Array:
    """The Brier score: squared error on the probability, (y − p)²."""
    return expit(-m) ** 2


def brier_slope(m: Array) -> Array:
    """Near 0 on a confident mistake, as on a confident success."""
    wrong = expit(-m)
    return -2 * wrong**2 * (1 - wrong)


def hinge(m: Array) -> Array:
    """How far the margin falls short of 1."""
    return np.maximum(1 - m, 0)


def hinge_slope(m: Array) -> Array:
    """−1 short of the corner at m = 1, and 0 from there on. Round-off is not short of it."""
    return np.where(hinge(m) > 1e-10, -1.0, 0.0)


MARGIN_LOSSES = {
    "log": Loss(log_loss, log_loss_slope),
    "squared": Loss(brier, brier_slope),
    "hinge": Loss(hinge, hinge_slope),
}
