"""Least squares by the normal equations XᵀX w = Xᵀy, and what else XᵀX can tell.

X has shape (n, p), y has shape (n,), and the weights w have shape (p,).
"""

import numpy as np

from mathviz.core.arrays import Array
from mathviz.core.rounding import snap


def solve_normal_equations(X: Array, y: Array) -> tuple[Array, bool]:
    """Ordinary least squares: the best weights, and whether they are the only best ones."""
    lengths = np.linalg.norm(X, axis=0)  # A column's units must not decide the rank.
    rank = np.linalg.matrix_rank(X / np.where(lengths > 0, lengths, 1), rtol=1e-6)
    if rank == X.shape[1]:
        w = np.linalg.solve(X.T @ X, X.T @ y)  # by elimination; no inverse is formed
        return w.astype(float), True
    U, s, Vt = np.linalg.svd(X, full_matrices=False)
    shortest = Vt[:rank].T @ (U[:, :rank].T @ y / s[:rank])
    return shortest, False


def cross_products(X: Array, Y: Array) -> Array:
    """XᵀY, with exact zeros where the terms cancel."""
    return snap(X.T @ Y, np.abs(X).T @ np.abs(Y))


def covariance(X: Array) -> Array:
    """XᵀX / n, after each column's mean is taken away."""
    centered = snap(X - X.mean(axis=0), np.abs(X))
    return cross_products(centered, centered) / len(X)


def principal_axes(matrix: Array) -> tuple[Array, Array]:
    """A symmetric matrix's eigenvalues (p,), largest first, and its eigenvectors as rows (p, p)."""
    values, columns = np.linalg.eigh(matrix)
    axes = columns.T[::-1]
    # An eigenvector's sign is arbitrary. Fixing it keeps an arrow from flipping as data moves.
    return snap(values[::-1], values[-1]), np.where(axes[:, :1] < 0, -axes, axes)


def cost_of_solving(n: float, p: Array) -> Array:
    """Multiplications and divisions: one triangle of XᵀX, then Xᵀy, then Gaussian elimination."""
    return n * p * (p + 1) / 2 + n * p + (p**3 + 3 * p**2 - p) / 3


def cost_of_descent(n: float, p: Array, steps: float) -> Array:
    """Multiplications of gradient descent: each step forms Xw, then Xᵀe, and scales that."""
    return steps * (2 * n * p + p)


def break_even(n: Array, steps: float) -> Array:
    """The p at which both cost the same. Their difference over p is a quadratic in p."""
    b = 3 + 1.5 * n
    c = 4.5 * n - 1 - 3 * steps * (2 * n + 1)
    return np.asarray(-2 * c / (b + np.sqrt(b**2 - 4 * c)))
