"""The posteriors are checked against SciPy's densities, multiplied and summed on a grid."""

import numpy as np
import pytest
from scipy import stats

from mathviz.models.priors import Priors

from .registry import Claims

claims = Claims(
    links=[
        "estimate=1.01&lam=2.019",
        "estimate=1&lam=1.9999",
        "estimate=-1&lam=2",
        "estimate=0.001&lam=100&n=1000&noise=0.1",
        "estimate=0.000001&lam=100&n=1000&noise=0.1",
        "estimate=20&lam=100&n=1000&noise=0.1",
    ],
    random=120,
    solutions={"unstick": [("move_estimate", 1.5, 0)], "weaken": [("lam", 0.5)]},
)
# Finest at its middle, for a posterior much narrower than the likelihood.
GRID = np.sinh(np.linspace(-12, 12, 4001)) / np.sinh(12)


def log_prior(m, kind, w):
    if m.lam == 0:
        return 0 * w
    if kind == "ridge":
        return stats.norm.logpdf(w, 0, m.values["prior_variance"] ** 0.5)
    return stats.expon.logpdf(np.abs(w), 0, m.values["prior_scale"]) - np.log(2)


def log_product(m, kind, w):
    """Of likelihood and prior, less a constant."""
    return m.n * w * (m.estimate - w / 2) / m.noise**2 + log_prior(m, kind, w)


def summed(m, kind):
    """The posterior's peak, its mean, and its density as a function."""
    w = m.values[kind] + 9 * m.error * GRID
    log = log_product(m, kind, w)
    heights = np.exp(log - log.max())
    area = np.trapezoid(heights, w)
    return (
        w[log.argmax()],
        np.trapezoid(w * heights, w) / area,
        lambda x: np.exp(log_product(m, kind, x) - log.max()) / area,
    )


def read(text):
    return float(text.replace("−", "-"))


@claims.always
def the_peaks_and_the_mean(m):
    for kind in ("ridge", "lasso"):
        peak, mean, _ = summed(m, kind)
        assert m.values[kind] == pytest.approx(peak, abs=1e-3 * m.error)
    assert m.values["mean"] == pytest.approx(mean, rel=1e-3, abs=1e-16 + 1e-14 * (m.estimate == 0))


@claims.phrase("stuck", "free")
def the_numbers_shown_compare_as_said(m, row):
    estimate, threshold = read(m.values["estimate_text"]), read(m.values["threshold_text"])
    assert (estimate, threshold) == pytest.approx((m.estimate, m.lam / 2), rel=5e-3)
    assert (abs(estimate) <= threshold) == (m.values["outcome"] == "stuck")


@claims.phrase("stuck")
def only_the_laplace_peak_is_0(m, row):
    assert log_product(m, "lasso", np.array([0, -1e-5, 1e-5]) * m.error).argmax() == 0
    assert m.values["lasso"] == 0
    assert min(m.values["mean"] / m.estimate, m.values["ridge"] / m.estimate) > 0


@claims.phrase("free")
def lasso_takes_an_amount_and_ridge_a_share(m, row):
    other = Priors(**{**m.state, "estimate": np.copysign(20, m.estimate)})
    assert m.values["lasso"] / m.estimate > 0
    assert m.estimate - m.values["lasso"] == pytest.approx(other.estimate - other.values["lasso"])
    assert m.values["ridge"] / m.estimate == pytest.approx(other.values["ridge"] / other.estimate)


@claims.phrase("agreed")
def all_are_0(m, row):
    assert [m.estimate, *(m.values[name] for name in ("ridge", "lasso", "mean"))] == [0] * 4


@claims.phrase("flat", "no_widths")
def each_posterior_is_the_likelihood(m, row):
    w = m.estimate + m.error * np.linspace(-3, 3, 7)
    assert m.lam == 0
    for kind in ("ridge", "lasso"):
        assert m.posterior(kind, w) == pytest.approx(stats.norm.pdf(w, m.estimate, m.error))


@claims.phrase("widths")
def each_prior_is_its_penalty(m, row):
    for kind, penalty in [("ridge", 4), ("lasso", 2)]:  # at w = 2
        fall = log_prior(m, kind, 0) - log_prior(m, kind, 2)
        assert fall == pytest.approx(m.n * m.lam * penalty / (2 * m.noise**2))


def follows(function):
    return lambda x, y: np.testing.assert_allclose(y, function(x), rtol=1e-3, atol=1e-9)


@claims.plotted
def expected(m):
    likelihood = stats.norm(m.estimate, m.noise / np.sqrt(m.n)).pdf

    def densities(kind):
        posterior = summed(m, kind)[2]

        def at(place):
            def check(x, y):
                assert [*x, *y] == pytest.approx([place, posterior(place)], rel=1e-3)

            return check

        return {
            "Prior": follows(lambda w: np.exp(log_prior(m, kind, w))),
            "Likelihood": follows(likelihood),
            "Likelihood peak": (m.estimate, likelihood(m.estimate)),
            "Posterior": follows(posterior),
            "Posterior peak": at(m.values[kind]),
            "Posterior mean": at(m.values["mean"]),
        }

    def responds(reading):
        def check(x, y):
            near = np.abs(x) <= 20
            for estimate, weight in list(zip(x[near], y[near], strict=True))[::30]:
                other = Priors(**{**m.state, "estimate": float(estimate)})
                assert weight == pytest.approx(other.readings()[reading])

        return check

    names = {"No prior": "estimate", "Ridge": "ridge", "Lasso": "lasso", "Laplace mean": "mean"}
    response = {name: responds(reading) for name, reading in names.items()}
    response |= {f"{name} at this ŵ": (m.estimate, m.readings()[r]) for name, r in names.items()}
    return {"ridge": densities("ridge"), "lasso": densities("lasso"), "response": response}


@claims.tried
def a_weaker_prior_frees_the_peak(before, after):
    assert (before["lasso"], after["lasso"]) == (0, 0.35)
