from functools import cache

import numpy as np
import pytest

from mathviz.core.regularization.polynomial import fit_polynomial
from mathviz.data.dataset import Dataset
from mathviz.models.overfitting import Overfitting

from .registry import Claims, shown


def near_the_default(rng):
    """Where students are: the usual data at any degree and λ, and a few tables."""
    for _ in range(80):
        yield Overfitting(
            degree=int(rng.integers(16)),
            lam=float(rng.choice([0, 10 ** rng.uniform(-7, 1)])),
            n=int(rng.choice([8, 11, 15, 30])),
            noise=float(rng.choice([0.2, 0.5, 1])),
            seed=int(rng.integers(1000)),
        )
    for rows in (8, 120, 400):
        x = rng.uniform(0, 3, rows)
        dataset = Dataset(x[:, None], np.sin(2 * x) + rng.normal(0, 0.3, rows), ("a",), "b")
        for degree in (0, 4, 8, 10):
            yield Overfitting(dataset=dataset, degree=degree)
            yield Overfitting(dataset=dataset, degree=degree, fitted="few", n=11)
        yield Overfitting(dataset=dataset, degree=2, view="refits")


claims = Claims(
    links=[
        "lam=0.000001&moved=5:1.5:5.97",
        "lam=0.03&seed=7",
        "degree=1&noise=1",
        "n=2&degree=1&moved=0:1:2,1:1:5",
        "n=1&degree=0",
        "moved=0:9000:1",
        "offset=3331.79&seed=742964&moved=0:1:1",
        "offset=404.26&spread=0.02",
        "view=refits&noise=0&degree=15&n=100",
        "view=refits&degree=1&noise=2.3",
    ],
    states=near_the_default,
    random=90,
    no_claim=["none", "plenty"],
    solutions={"tame": [("degree", 3)], "data": [("n", 60)]},
)


def truth(m, x):
    return 3 - 2 * np.sin(2 * np.pi * (x - m.offset) / m.spread)


def rows(m):
    """The training x and y, and then the test x and y."""
    if m.dataset is None:
        return (*m.points, *m.test)
    x, y, train = m.dataset.X[:, 0], m.dataset.y, m.own.train[: m.count]
    return x[train], y[train], x[m.own.test], y[m.own.test]


def columns(x, at, degree):
    """Standardized powers at the training x, and at other places."""
    middle, half = (x.max() + x.min()) / 2, np.ptp(x) / 2 or 1
    Z, Z_at = (((v[:, None] - middle) / half) ** np.arange(1, degree + 1) for v in (x, at))
    deviation = np.where(Z.std(axis=0) > 1e-9, Z.std(axis=0), 1)
    return (Z - Z.mean(axis=0)) / deviation, (Z_at - Z.mean(axis=0)) / deviation


def smoother(x, at, degree, lam):
    """The matrix from y to the fit at `at`, with the penalty as extra rows of least squares."""
    Z, Z_at = columns(x, at, degree)
    stacked = np.vstack([Z - Z.mean(axis=0), np.sqrt(len(x) * lam) * np.eye(degree)])
    inverse = np.linalg.lstsq(stacked, np.eye(len(stacked), len(x)))[0]
    return Z_at @ (inverse - inverse.mean(axis=1, keepdims=True)) + 1 / len(x)


def rms(values):
    return np.sqrt(np.mean(values**2))


def fitted(m, degree, lam, y):
    """At the test x. Where round-off decides the fit, it is the one that the page would show."""
    x, _, at, _ = rows(m)
    if lam == 0 and is_crowded(m, degree):
        return fit_polynomial(x, y.T, degree)(at)
    return smoother(x, at, degree, lam) @ y


def held_out_error(m, degree, lam):
    _, y, _, test_y = rows(m)
    return rms(test_y - fitted(m, degree, lam, y))


def distance(m, degree, lam):
    """From the fit of these points to the true curve."""
    _, y, at, _ = rows(m)
    return rms(fitted(m, degree, lam, y) - truth(m, at))


@cache
def normal_draws():
    """In opposite pairs and whitened, so that their mean and covariance are exact."""
    draws = 10 * np.linalg.qr(np.random.default_rng(7).normal(size=(100, 100)))[0]
    return np.hstack([draws, -draws])


def refit(m, degree, lam):
    """Squared bias and variance, measured on fits to 200 fresh samples."""
    x, _, at, _ = rows(m)
    fits = fitted(m, degree, lam, truth(m, x)[:, None] + m.noise * normal_draws()[: len(x)])
    return np.mean((fits.mean(axis=1) - truth(m, at)) ** 2), fits.var(axis=1).mean()


def other(m):
    return m.values["other_degree"], m.values["other_lam"]


def is_crowded(m, degree):
    """Whether round-off decides the fit, so that two solvers need not agree."""
    x = np.unique(rows(m)[0])
    singular = np.linalg.svd(columns(x, x, degree)[0], compute_uv=False)[: len(x) - 1]
    return singular.size > 0 and singular[-1] < 1e-10 * singular[0]


@claims.phrase("errors")
def the_errors_are_those_of_the_curve(m, row):
    x, y, at, test_y = rows(m)
    slack = 1e-7 + 1e-12 * np.abs(m.fit.weights).sum()
    assert m.values["train_rmse"] == pytest.approx(rms(y - m.fit(x)), rel=1e-3, abs=slack)
    assert m.values["test_rmse"] == pytest.approx(rms(test_y - m.fit(at)), rel=1e-3, abs=slack)


@claims.phrase("split")
def the_terms_are_measured_by_refits_and_add_up(m, row):
    terms = [m.values[key] for key in ("bias_squared", "variance", "noise_squared")]
    assert sum(map(shown, terms)) == pytest.approx(shown(m.values["expected"]), rel=0.01)
    if not is_crowded(m, m.degree):
        assert terms[:2] == pytest.approx(refit(m, m.degree, m.lam), rel=1e-3, abs=1e-12)


@claims.phrase("mostly_variance", "mostly_bias", "balanced", "flawless")
def the_leading_term(m, row):
    bias, variance = refit(m, m.degree, m.lam)
    match m.values["verdict"]:
        case "flawless":
            assert bias + variance < 1e-15
        case "balanced":
            assert variance == pytest.approx(bias, rel=0.25)
        case verdict:
            assert (variance > bias) == (verdict == "mostly_variance")


@claims.phrase("memorized")
def memorized(m, row):
    x, y, at, test_y = rows(m)
    assert m.fit(x) == pytest.approx(y, abs=1e-3)
    assert rms(test_y - m.fit(at)) > 0.05
    if m.dataset is None:
        assert rms(m.fit(at) - truth(m, at)) > 0.5 * m.noise


@claims.phrase("overfit", "underfit", "beaten", "unbeaten", "holds")
def the_other_fit_has_the_quoted_error(m, row):
    degree, lam = other(m)
    quoted = pytest.approx(m.values["other_rmse"], rel=1e-3, abs=1e-7)
    assert held_out_error(m, degree, lam) == quoted


@claims.phrase("overfit", "underfit")
def going_that_way_helps_here_and_on_fresh_samples(m, row):
    way = 1 if m.values["verdict"] == "underfit" else -1
    (degree, lam), here = other(m), (m.degree, m.lam)
    assert way * (degree - m.degree) >= 0
    assert way * (m.lam - lam) >= 0
    assert held_out_error(m, degree, lam) < held_out_error(m, *here) / 1.1
    if m.dataset is None:
        assert distance(m, degree, lam) < distance(m, *here)
        (bias, variance), then = refit(m, *here), refit(m, degree, lam)
        assert sum(then) < bias + variance
        assert then[0] < bias if way == 1 else then[1] < variance


@claims.phrase("good", "holds")
def nothing_does_much_better(m, row):
    fits = [(degree, lam) for degree in (1, 2, 3, 5, 7, 11) for lam in (0, 2e-4, 5e-3, 0.05)]
    best = min(held_out_error(m, *fit) for fit in fits)
    assert m.values["test_rmse"] <= 1.2 * best + 0.04


@claims.phrase("good")
def the_fit_follows_the_true_curve(m, row):
    assert distance(m, m.degree, m.lam) <= 0.51
    assert m.degree >= 3


@claims.phrase("good", "unbeaten")
def the_true_curves_error(m, row):
    assert m.values["floor"] == pytest.approx(rms(m.test.y - truth(m, m.test.x)), abs=1e-6)


@claims.phrase("few_tested")
def few_rows_test_it(m, row):
    assert m.values["tested"] == len(m.dataset.y) // 4 < 20


@claims.phrase("no_truth", "same_rows")
def there_is_a_fan_unless_the_rows_are_the_same(m, row):
    fan = np.ptp(m.refits(m.test.x)[0], axis=0).max()
    assert (fan > 1e-6) == (m.values["verdict"] == "no_truth")


@claims.phrase("same_x")
def two_points_share_an_x(m, row):
    x, y = m.points
    assert ((x[:, None] == x) & (y[:, None] != y)).any()


@claims.phrase("level")
def one_x_gives_a_level_fit(m, row):
    assert np.ptp(m.points.x) == 0
    assert m.fit(m.test.x) == pytest.approx(m.points.y.mean())


@claims.phrase("not_unique", "penalty_decides")
def too_few_x(m, row):
    assert m.values["distinct"] == len(set(rows(m)[0])) < m.values["parameters"] == m.degree + 1
    assert (m.lam > 0) == (m.values["caveat"] == "penalty_decides")


@claims.phrase("not_unique", "crowded")
def no_weight_is_spent_where_it_changes_no_fitted_value(m, row):
    x, w = rows(m)[0], m.fit.weights
    Z = columns(x, x, m.degree)[0]
    _, singular, axes = np.linalg.svd(Z - Z.mean(axis=0))
    free = axes[np.sum(singular > 1e-13 * singular[0]) :]
    assert len(free)
    if not is_crowded(m, m.degree):
        assert np.abs(free @ w).max() <= 1e-5 * np.linalg.norm(w) + 1e-12


@claims.phrase("narrow")
def shifting_x_changes_nothing(m, row):
    x, y, _, _ = rows(m)
    shifted = x - x.min()
    if not is_crowded(m, m.degree):
        assert m.fit(x) == pytest.approx(smoother(shifted, shifted, m.degree, m.lam) @ y, abs=1e-4)


@claims.plotted
def plotted(m):
    x, y, at, test_y = rows(m)

    def curve(targets, degree=m.degree):
        def check(where, heights):
            where = where[: len(where) // targets.shape[1]]
            expected = (smoother(x, where, degree, m.lam) @ targets).T.ravel()
            assert is_crowded(m, degree) or heights == pytest.approx(expected, rel=1e-4, abs=1e-4)

        return check

    def true_curve(where, heights):
        assert heights == pytest.approx(truth(m, where))

    def against(setting, value):
        def check(places, heights):
            for place, height in list(zip(places, heights, strict=True))[::3]:
                fit = (int(place), m.lam) if setting == "degree" else (m.degree, place)
                if not is_crowded(m, fit[0]):
                    assert height == pytest.approx(value(*fit), rel=1e-4, abs=1e-7)

        return check

    def tradeoff(setting):
        return {
            "Bias²": against(setting, lambda *fit: refit(m, *fit)[0]),
            "Variance": against(setting, lambda *fit: refit(m, *fit)[1]),
            "Test error": against(setting, lambda *fit: sum(refit(m, *fit)) + m.noise**2),
        }

    errors = {
        "Training": against("degree", lambda *fit: rms(y - smoother(x, x, *fit) @ y)),
        "Test": against("degree", lambda *fit: held_out_error(m, *fit)),
    }
    return {
        "curves": {
            "Data": (x, y),
            "Test": (at, test_y),
            "True curve": true_curve,
            "Fit": curve(y[:, None]),
            "Average fit": curve(truth(m, x)[:, None]),
            "Refits": curve(m.source.redrawn(x, 30).T),
        },
        "upper": errors | tradeoff("degree"),
        "lower": {"Weights": (np.arange(1, m.degree + 1), m.fit.weights), **tradeoff("lam")},
    }


@claims.tried
def a_small_penalty_generalizes(before, after):
    assert after["train_rmse"] > before["train_rmse"] == 0
    assert after["test_rmse"] < before["test_rmse"]
    assert after["size"] < before["size"] / 100
