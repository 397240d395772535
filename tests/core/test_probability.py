"""The distributions against SciPy's, over the range of every setting and far into the tails."""

import numpy as np
import pytest
from scipy import stats

from mathviz.core.probability.distributions import Binomial, Cauchy, Erlang, Normal, Poisson

DRAWN = [
    *((Normal(m, s), stats.norm(m, s)) for m, s in [(45, 12), (-1000, 0.001), (1000, 1000)]),
    *(
        (Binomial(m, q), stats.binom(m, q))
        for m in (1, 7, 100, 5000, 10**6)
        for q in (0, 1e-12, 0.082, 0.5, 0.999, 1)
    ),
    *((Poisson(r), stats.poisson(r)) for r in (0, 1e-12, 0.3, 3, 25, 50, 1000, 10**5)),
]
AVERAGES = [
    *((Erlang(k, k), stats.gamma(k, scale=1 / k)) for k in (1, 2, 5, 30, 50)),
    (Cauchy(), stats.cauchy()),
]


def assert_same_tails(ours, theirs, x):
    x = np.r_[-np.inf, x, np.inf]
    for got, want in zip(ours.tails(x), (theirs.cdf(x), theirs.sf(x)), strict=True):
        np.testing.assert_allclose(got, want, rtol=1e-8, atol=1e-250)


@pytest.mark.parametrize(("ours", "theirs"), DRAWN, ids=[repr(ours) for ours, _ in DRAWN])
def test_tails_moments_and_seeded_draws(ours, theirs):
    mean, sd = ours.moments
    assert (mean, sd) == pytest.approx((theirs.mean(), theirs.std()))
    assert_same_tails(ours, theirs, np.r_[mean + sd * np.linspace(-45, 45, 181), 0:200, 2e6])
    draws = theirs.rvs(500, random_state=np.random.default_rng(3))
    assert ours.sample(500, np.random.default_rng(3)).tolist() == draws.tolist()


def test_the_largest_rate_has_the_right_masses():
    # SciPy's own tails lose digits at this rate, so compare with its mass function.
    counts = 1e6 + np.arange(-30_000, 30_001)
    masses = Poisson(1e6).between(np.r_[counts - 0.5, counts[-1] + 0.5])
    np.testing.assert_allclose(masses, stats.poisson(1e6).pmf(counts), rtol=1e-7)


@pytest.mark.parametrize(("ours", "theirs"), [*AVERAGES, DRAWN[0]])
def test_densities_and_tails(ours, theirs):
    x = np.r_[-7:7:57j, 1e-6, 1e-3, 45, 200]
    np.testing.assert_allclose(ours.density(x), theirs.pdf(x), rtol=1e-10, atol=1e-290)
    assert_same_tails(ours, theirs, x)
