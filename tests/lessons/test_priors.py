import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.linear_model import Lasso, Ridge

from mathviz.app.lessons.priors.view import LESSON
from mathviz.core.linalg.scaling import standardize
from mathviz.models.priors import Priors


def test_the_prior_scales_of_the_worked_example():
    model = Priors(**LESSON.presets["200 rows"])
    assert (model.n, model.noise, model.lam) == (200, 2, 0.1)
    assert model.values["prior_variance"] == pytest.approx(0.2, rel=1e-12)
    assert model.values["prior_scale"] == pytest.approx(0.4, rel=1e-12)


@given(st.integers(0, 999), st.integers(3, 60), st.floats(0.01, 10))
def test_the_posterior_is_the_prior_times_the_likelihood_of_real_rows(seed, n, lam):
    rng = np.random.default_rng(seed)
    X = standardize(rng.normal(size=(n, 1)))
    y = X[:, 0] * rng.normal() + 2 * rng.normal(size=n)
    model = Priors(estimate=float(X[:, 0] @ y / n), n=n, lam=lam, noise=2)
    values = model.values
    w = model.estimate / 2 + np.linspace(-1, 1, 8001) * (7 * model.error + abs(model.estimate) / 2)
    log_likelihood = stats.norm.logpdf(y, w[:, None] * X.T, 2).sum(axis=1)
    for kind, prior, theirs, mean in [
        ("ridge", stats.norm(0, values["prior_variance"] ** 0.5), Ridge, values["ridge"]),
        ("lasso", stats.laplace(0, values["prior_scale"]), Lasso, values["mean"]),
    ]:
        product = np.exp(log_likelihood - log_likelihood.max() + prior.logpdf(w))
        product /= np.trapezoid(product, w)
        np.testing.assert_allclose(model.prior(kind, w), prior.pdf(w), atol=1e-12)
        np.testing.assert_allclose(model.posterior(kind, w), product, rtol=1e-3, atol=1e-9)
        assert mean == pytest.approx(np.trapezoid(w * product, w), abs=1e-4)
        assert values[kind] == pytest.approx(w[product.argmax()], abs=w[1] - w[0])
        assert values[kind] == pytest.approx(theirs(values[f"{kind}_alpha"]).fit(X, y).coef_[0])
        assert product.max() <= model.max_density * 1.001


def test_the_mean_survives_a_prior_thousands_of_times_narrower_than_the_likelihood():
    model = Priors(estimate=1, lam=100, n=1000, noise=0.1)
    # So near 0 the posterior is two exponentials, with these scales.
    right, left = model.error**2 / 49, model.error**2 / 51
    assert model.values["mean"] == pytest.approx(right - left, rel=1e-4)


@pytest.mark.parametrize(
    ("query", "shown"),
    [
        ("estimate=0.9&lam=2&n=8&noise=2", {"ridge": 0.3, "lasso": 0, "outcome": "stuck"}),
        ("estimate=1&lam=2&n=8&noise=2", {"lasso": 0, "outcome": "stuck"}),
        ("estimate=-3&lam=2&n=8&noise=2", {"ridge": -1, "lasso": -2, "outcome": "free"}),
        ("estimate=0&lam=2&n=8&noise=2", {"ridge": 0, "mean": 0, "outcome": "agreed"}),
        ("estimate=2&lam=0&n=8&noise=2", {"ridge": 2, "lasso": 2, "mean": 2, "outcome": "flat"}),
        ("estimate=20&lam=1&n=1000&noise=0.1", {"lasso": 19.5, "mean": 19.5}),
    ],
)
def test_links(query, shown):
    values = Priors.from_query(query)[0].values
    assert {name: values[name] for name in shown} == pytest.approx(shown, abs=1e-14)
