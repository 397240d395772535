"""One weight, its likelihood, and the two priors that ridge and lasso stand for."""

import math
from functools import cached_property

import numpy as np

from mathviz.core.regularization import priors
from mathviz.core.regularization.penalty import lasso_alpha, ridge_alpha

from .shared.base import Model, Values, gesture
from .shared.settings import Count, Quantity
from .shared.wording import enough_digits, written

MAX_ESTIMATE = 20
FLAT_BELOW = 1e-100  # The width of a prior with a smaller λ could overflow.


class Priors(Model):
    """The data enter only through the least-squares estimate and its standard error."""

    estimate = Quantity(
        0.85,
        (-MAX_ESTIMATE, MAX_ESTIMATE),
        slider=(-3, 3),
        label="Least-squares weight ŵ",
        doc="The weight that fits the data best, with no prior.",
    )
    lam = Quantity(
        2,
        (0, 100),
        slider=(0.01, 10),
        log=True,
        label="Penalty strength λ",
        doc="Narrows both priors.",
    )
    n = Count(8, (2, 1000), slider=(2, 200), label="Rows n", doc="How many rows the data have.")
    noise = Quantity(
        2, (0.1, 10), slider=(0.1, 5), label="Noise σ", doc="The standard deviation of the noise."
    )

    @property
    def error(self) -> float:
        """The standard deviation of the likelihood."""
        return self.noise / math.sqrt(self.n)

    @property
    def flat(self) -> bool:
        return self.lam < FLAT_BELOW

    def likelihood(self, w: np.ndarray) -> np.ndarray:
        return priors.gaussian(w, self.estimate, self.error)

    def prior(self, kind: str, w: np.ndarray) -> np.ndarray:
        """The density of the prior that "ridge" or "lasso" stands for."""
        if self.flat:
            return np.zeros(len(w))
        if kind == "ridge":
            return priors.gaussian(w, 0, math.sqrt(self.values["prior_variance"]))
        return priors.laplace(w, self.values["prior_scale"])

    def posterior(self, kind: str, w: np.ndarray) -> np.ndarray:
        density = priors.gaussian_posterior if kind == "ridge" else priors.laplace_posterior
        return density(w, self.estimate, self.error, self.lam)

    @cached_property
    def max_density(self) -> float:
        """The most that either posterior can reach, which it does when the estimate is 0."""
        densities = (priors.gaussian_posterior, priors.laplace_posterior)
        return max(float(density(np.array(0.0), 0, self.error, self.lam)) for density in densities)

    def point_estimates(self, estimates: np.ndarray) -> dict[str, np.ndarray]:
        """What each summary of the posterior would be, for these least-squares estimates."""
        return {
            "ridge": priors.ridge_mode(estimates, self.lam),
            "lasso": priors.lasso_mode(estimates, self.lam),
            "mean": priors.laplace_mean(estimates, self.error, self.lam),
        }

    @cached_property
    def values(self) -> Values:
        point_estimates = {
            name: float(w) for name, w in self.point_estimates(np.array(self.estimate)).items()
        }
        size, threshold = abs(self.estimate), self.lam / 2
        digits = enough_digits([size, threshold], lambda a, b: (a > b) == (size > threshold))
        values: Values = {
            **point_estimates,
            "error": self.error,
            "threshold": threshold,
            # With the digits that tell them apart, so that 1.01 is never beyond 1.01.
            "estimate_text": written(self.estimate, digits),
            "threshold_text": written(threshold, digits),
            "ridge_alpha": ridge_alpha(self.lam, self.n),
            "lasso_alpha": lasso_alpha(self.lam),
        }
        if self.flat:
            return {**values, "outcome": "flat", "widths": "no_widths"}
        moved = "free" if point_estimates["lasso"] else "stuck"
        return {
            **values,
            "prior_variance": priors.gaussian_variance(self.lam, self.n, self.noise),
            "prior_scale": priors.laplace_scale(self.lam, self.n, self.noise),
            "outcome": moved if self.estimate else "agreed",
            "widths": "widths",
        }

    @gesture
    def move_estimate(self, x: float, y: float) -> None:
        self.estimate = min(max(x, -MAX_ESTIMATE), MAX_ESTIMATE)
