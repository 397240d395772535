"""Lasso, ridge and elastic net as constraints on two weights (Tibshirani, 1996, figure 2).

Minimize (w − ŵ)ᵀR(w − ŵ) within the budget penalty(w, ρ) ≤ ρt + (1 − ρ)t².
ŵ is the best fit without a budget, and R = [[1, r], [r, 1]] the features' correlation matrix.
Whatever ρ is, the budget's edge crosses the axes at ±t. Those points are its corners.
"""

import numpy as np

from mathviz.core.arrays import Array
from mathviz.core.solvers import fit_pair

from .penalty import penalty


def within_budget(best: Array, t: float, rho: float) -> np.ndarray:
    """Whether best fits (..., 2) are within the budget already."""
    return penalty(best, rho) <= (rho * t + (1 - rho) * t**2) * (1 + 1e-12)


def corner_multipliers(best: Array, r: float, t: float, rho: float) -> tuple[Array, Array]:
    """The corners (4, 2), and for best fits (..., 2) the λ (..., 4) at which each is the answer.

    These are the Karush–Kuhn–Tucker conditions, with λ the Lagrange multiplier: the loss pulls
    outward at the corner, and sideways by at most λρ. A corner that fails them gets λ = −1.
    """
    directions = np.array([[1, 0], [-1, 0], [0, 1], [0, -1]])
    pull = 2 * (best[..., None, :] - t * directions) @ np.array([[1, r], [r, 1]])
    lam = np.sum(pull * directions, axis=-1) / (rho + 2 * (1 - rho) * t)
    sideways = np.abs(np.sum(pull * directions[:, ::-1], axis=-1))
    return t * directions + 0.0, np.where((lam > 0) & (sideways <= lam * rho + 1e-12), lam, -1.0)


def constrained_fit(best: Array, r: float, t: float, rho: float) -> tuple[Array, float]:
    """The best weights within the budget, and the λ whose penalized fit is the same point."""
    R = np.array([[1, r], [r, 1]])
    if within_budget(best, t, rho):
        return best, 0.0
    if t == 0:  # No finite λ takes ridge all the way to 0.
        return np.zeros(2), 2 * np.abs(R @ best).max() / rho if rho else np.inf
    corners, multipliers = corner_multipliers(best, r, t, rho)
    if multipliers.max() > 0:
        return corners[multipliers.argmax()], multipliers.max()

    # Then both weights are non-zero. Find the λ whose penalized fit spends the budget exactly.
    G, c = R.tolist(), (R @ best).tolist()

    def overspent(lam: float) -> float:
        w1, w2 = fit_pair(G, c, lam, rho)
        return rho * (abs(w1) + abs(w2) - t) + (1 - rho) * (w1 * w1 + w2 * w2 - t * t)

    low, high = 0.0, 4 * (abs(c[0]) + abs(c[1])) / max(rho, (1 - rho) * t)
    while low < (lam := (low + high) / 2) < high:  # Bisection, to the last digit.
        low, high = (lam, high) if overspent(lam) > 0 else (low, lam)
    return np.array(fit_pair(G, c, high, rho)), high


def gives_zero(best: Array, r: float, t: float, rho: float) -> np.ndarray:
    """Whether the budget sets a weight to exactly 0, for best fits (..., 2)."""
    on_corner = True if t == 0 else corner_multipliers(best, r, t, rho)[1].max(axis=-1) > 0
    return np.asarray(~within_budget(best, t, rho) & on_corner)


def budget_boundary(t: float, rho: float) -> Array:
    """Points (m, 2) around the budget's edge."""
    angle = np.linspace(0, 2 * np.pi, 129)
    unit = np.column_stack([np.cos(angle), np.sin(angle)])
    linear, spend = rho * np.abs(unit).sum(axis=1), rho * t + (1 - rho) * t**2
    root = linear + np.sqrt(linear**2 + 4 * (1 - rho) * spend)
    radius: Array = np.divide(2 * spend, root, out=np.zeros(len(unit)), where=root > 0)
    return np.asarray(radius[:, None] * unit)


def zero_regions(r: float, t: float, rho: float, reach: float) -> Array:
    """The best fits that end on each corner: four wedges (4, 4, 2). Ridge's are mere rays."""
    wedges = []
    for out in np.array([[1, 0], [-1, 0], [0, 1], [0, -1]]):
        pulls = (rho + 2 * (1 - rho) * t) * out + rho * np.outer([1, -1], out[::-1])
        left, right = _unit(np.linalg.solve([[1, r], [r, 1]], pulls.T).T)
        wedges.append(t * out + reach * np.array([[0, 0], left, _unit(left + right), right]))
    return np.array(wedges)


def _unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-300))
