"""Fitting a polynomial by ridge, and the bias and variance of doing so.

Raw powers of x are nearly copies of each other. So x is first mapped to [−1, 1], and each power
of the result is standardized. The weights that are shown and penalized belong to those columns.
"""

from dataclasses import dataclass

import numpy as np

from mathviz.core.arrays import Array
from mathviz.core.linalg.scaling import moments
from mathviz.core.rounding import snap
from mathviz.core.solvers import ridge, ridge_factors


def powers(x: Array, low: float, high: float, degree: int) -> Array:
    """The columns t, t², … (n, degree), where t runs from −1 at x = low to 1 at x = high."""
    t = 2 * (x - low) / (high - low) - 1 if high > low else x - low
    return np.vander(t, degree + 1, increasing=True)[:, 1:]


@dataclass(frozen=True)
class Basis:
    """Standardized powers. The training x fix every constant, for all other x as well."""

    low: float
    high: float
    mean: Array
    deviation: Array

    @classmethod
    def of(cls, x: Array, degree: int) -> Basis:
        low, high = float(x.min()), float(x.max())
        return cls(low, high, *moments(powers(x, low, high, degree)))

    def __call__(self, x: Array) -> Array:
        return (powers(x, self.low, self.high, len(self.mean)) - self.mean) / self.deviation

    def training(self, x: Array) -> Array:
        """The columns at the training x, centered again: a mean of round-off would pass as rank."""
        Z = self(x)
        return np.asarray(Z - Z.mean(axis=0))


@dataclass(frozen=True)
class Polynomial:
    """intercept + basis(x) @ weights. Weights (degree, k) make it k polynomials at once."""

    basis: Basis
    intercept: float | Array
    weights: Array

    def __call__(self, x: Array) -> Array:
        return np.asarray(self.intercept + self.basis(x) @ self.weights)

    def rmse(self, x: Array, y: Array) -> Array:
        """The root mean squared error. Large weights cancel, and so leave more round-off."""
        size = np.abs(y).max()
        scale = size + np.minimum(1e-4 * np.abs(self.weights).sum(axis=0), 1e5 * size)
        return snap(np.sqrt(np.mean((y - self(x).T) ** 2, axis=-1)), scale)

    @property
    def coefficients(self) -> Array:
        """The same polynomial as c₀ + c₁x + c₂x² + …, in the data's own units."""
        basis = self.basis
        half = (basis.high - basis.low) / 2
        t = [-basis.low / half - 1, 1 / half] if half else [-basis.low, 1.0]
        slopes = self.weights / basis.deviation
        in_t = np.r_[self.intercept - slopes @ basis.mean, slopes]
        in_x = in_t[-1:]
        for coefficient in in_t[-2::-1]:  # Horner's rule, with polynomials in place of numbers
            in_x = np.convolve(in_x, t)
            in_x[0] += coefficient
        return np.asarray(in_x)


def fit_polynomial(x: Array, y: Array, degree: int, lam: float = 0.0) -> Polynomial:
    """Minimize J + λ Σw². If many polynomials tie, this is the one with the smallest weights.

    Several samples of y (k, n) at the same x give k polynomials at once.
    """
    basis = Basis.of(x, degree)
    weights = ridge(basis.training(x), y - y.mean(axis=-1, keepdims=True), np.array([lam]))
    return Polynomial(basis, y.mean(axis=-1), weights.reshape(*y.shape[:-1], degree).T)


def fit_each_degree(x: Array, y: Array, highest: int, lams: Array) -> Polynomial:
    """The fits of degree 0 to `highest`, each at every λ, as the columns of one matrix."""
    basis = Basis.of(x, highest)
    Z, centered = basis.training(x), y - y.mean()
    weights = np.zeros((highest, highest + 1, len(lams)))
    for degree in range(1, highest + 1):
        weights[:degree, degree] = ridge(Z[:, :degree], centered, lams).T
    return Polynomial(basis, float(y.mean()), weights.reshape(highest, -1))


def bias_and_variance(
    Z: Array, true_y: Array, Z_at: Array, true_at: Array, noise: float, lams: Array
) -> Array:
    """Squared bias and variance (λ, 2) over endless refits of columns Z to true_y + fresh noise.

    Both are exact, and are averaged over the places whose columns are `Z_at`. The fit is linear
    in y, so its average is the fit to the truth, and the noise along each axis adds its own share.
    """
    U, gains, Vt = ridge_factors(Z, lams)
    along, level = Z_at @ Vt.T, true_y.mean()
    average = level + (gains * ((true_y - level) @ U)) @ along.T
    miss = snap(average - true_at, np.abs(true_at).max())
    variance = noise**2 * (1 / len(Z) + gains**2 @ np.mean(along**2, axis=0))
    return np.column_stack([np.mean(miss**2, axis=1), variance])
