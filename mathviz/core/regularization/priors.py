"""The posterior of one weight, when the prior is the one that a penalty stands for.

With n rows, a standardized feature and Gaussian noise σ, the likelihood of w is a bell around the
least-squares estimate, with standard deviation `error` = σ/√n. Minus the log of the posterior is
then (J + λ · penalty) / (2 error²), plus a constant.
"""

import numpy as np

from mathviz.core.arrays import Array
from mathviz.core.special import erfcx, ndtr

from .penalty import soft_threshold

_ROOT_TWO_PI = np.sqrt(2 * np.pi)


def gaussian_variance(lam: float, n: int, sigma: float) -> float:
    """The variance of the Gaussian prior whose posterior peaks at the ridge fit."""
    return sigma**2 / (n * lam)


def laplace_scale(lam: float, n: int, sigma: float) -> float:
    """The scale of the Laplace prior whose posterior peaks at the lasso fit."""
    return 2 * sigma**2 / (n * lam)


def gaussian(w: Array, mean: float, deviation: float) -> Array:
    return np.asarray(np.exp(-(((w - mean) / deviation) ** 2) / 2) / (deviation * _ROOT_TWO_PI))


def laplace(w: Array, scale: float) -> Array:
    return np.exp(-np.abs(w) / scale) / (2 * scale)


def ridge_mode(estimate: Array, lam: float) -> Array:
    """The peak of the posterior under the Gaussian prior. It is also the mean."""
    return estimate / (1 + lam)


def lasso_mode(estimate: Array, lam: float) -> Array:
    """The peak of the posterior under the Laplace prior."""
    return soft_threshold(estimate, lam / 2)


def gaussian_posterior(w: Array, estimate: float, error: float, lam: float) -> Array:
    return gaussian(w, estimate / (1 + lam), error / np.sqrt(1 + lam))


def laplace_posterior(w: Array, estimate: float, error: float, lam: float) -> Array:
    """Two pieces of bell that meet in a kink at 0."""
    mode = lasso_mode(np.array(estimate), lam)
    excess = (w - mode) * (w + mode - 2 * estimate) + lam * (np.abs(w) - np.abs(mode))
    # The area on the estimate's side of 0, under a curve whose peak has height 1.
    z = (abs(estimate) - lam / 2) / error
    near = error * _ROOT_TWO_PI * (ndtr(z) if z > 0 else erfcx(-z / np.sqrt(2)) / 2)
    area = near * (1 + _odds_of_other_sign(np.array(estimate), error, lam))
    return np.asarray(np.exp(-excess / (2 * error**2)) / area)


def laplace_mean(estimate: Array, error: float, lam: float) -> Array:
    """The posterior mean: the estimate, less λ/2 times the posterior mean of the sign of w."""
    odds = _odds_of_other_sign(estimate, error, lam)
    mean = estimate - lam / 2 * np.sign(estimate) * (1 - odds) / (1 + odds)
    # Under a very narrow prior that difference is lost in round-off. The posterior is then two
    # exponentials that meet at 0, and its mean is the difference of their scales.
    narrow = lam / 2 - np.abs(estimate) > 1000 * error
    return np.where(
        narrow, 2 * error**2 * estimate / np.where(narrow, lam**2 / 4 - estimate**2, 1), mean
    )


def _odds_of_other_sign(estimate: Array, error: float, lam: float) -> Array:
    """The odds that w and the estimate differ in sign. Plain tail areas would give 0/0."""
    size, unit = np.abs(estimate), error * np.sqrt(2)
    return np.asarray(erfcx((lam / 2 + size) / unit) / erfcx((lam / 2 - size) / unit))
