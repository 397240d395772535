import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, PolynomialFeatures, StandardScaler

from mathviz.app.lessons.overfitting.view import LESSON
from mathviz.core.regularization.polynomial import fit_polynomial
from mathviz.models.overfitting import SIZES, Overfitting


def opened(query):
    model, notices = Overfitting.from_query(query)
    assert notices == []
    return model


@pytest.mark.parametrize("name", ["Norris", "Pontius", "Filip", "Wampler1", "Wampler5"])
def test_nist_coefficients_to_seven_digits(reference, name):
    cases = json.loads((reference / "expected.json").read_text())
    (case,) = (case for case in cases if case["file"] == f"nist/{name}.dat")
    y, x = np.loadtxt(reference / case["file"], skiprows=60, unpack=True)
    fit = fit_polynomial(x, y, len(case["coefficients"]))
    certified = [case["intercept"], *case["coefficients"]]
    assert fit.coefficients == pytest.approx(certified, rel=1e-7, abs=0)


def test_degree_10_passes_through_11_points():
    model = Overfitting(**LESSON.presets["Any 11 points"])
    x, y = model.points
    assert x == pytest.approx(np.arange(11) * 0.3)
    assert y.tolist() == [1, 3, 0, 4, 2, 5, 1, 4, 6, 2, 5]
    assert model.fit(x) == pytest.approx(y, abs=1e-8)
    assert (model.values["train_rmse"], model.values["caveat"]) == (0, "none")


@given(st.integers(1, 15), st.integers(3, 100), st.floats(-6, 1), st.integers(0, 999))
def test_the_printed_alpha_gives_scikit_learns_fit(degree, n, exponent, seed):
    model = Overfitting(degree=degree, n=n, lam=10**exponent, seed=seed)
    theirs = make_pipeline(
        MinMaxScaler((-1, 1)),
        PolynomialFeatures(degree, include_bias=False),
        StandardScaler(),
        Ridge(model.values["alpha"], solver="svd"),
    ).fit(model.points.x[:, None], model.points.y)
    assert model.fit.weights == pytest.approx(theirs[-1].coef_, abs=1e-6)
    misses = model.test.y - theirs.predict(model.test.x[:, None])
    assert model.values["test_rmse"] == pytest.approx(np.sqrt(np.mean(misses**2)))
    shown = [model.values["train_rmse"], model.values["test_rmse"]]
    assert model.errors_by_degree[degree] == pytest.approx(shown)


@pytest.mark.parametrize(("degree", "lam"), [(0, 0), (3, 0), (10, 0), (14, 0), (10, 0.01)])
def test_bias_and_variance_are_those_of_many_refits(degree, lam):
    model = Overfitting(degree=degree, lam=lam)
    x, at = model.points.x, model.test.x
    fits = np.array([fit_polynomial(x, y, degree, lam)(at) for y in model.source.redrawn(x, 800)])
    bias = np.mean((fits.mean(axis=0) - model.source.truth(at)) ** 2)
    assert model.values["variance"] == pytest.approx(fits.var(axis=0).mean(), rel=0.15)
    unsettled = 10 * model.values["variance"] / len(fits)  # A finite average is still noisy.
    assert model.values["bias_squared"] == pytest.approx(bias, rel=0.05, abs=unsettled)
    assert model.refits(at)[0] == pytest.approx(fits[:30])


def test_the_table_shows_what_each_size_would():
    rows = dict(zip(SIZES, Overfitting().by_size, strict=True))
    assert [n for n, row in rows.items() if row["train_rmse"] == 0] == [5, 8, 10, 11]
    assert rows[30]["test_rmse"] < rows[11]["test_rmse"] / 2
    for n, row in rows.items():
        assert row.items() <= Overfitting(n=n).values.items()


@pytest.mark.parametrize("grow", [lambda m: m.use_size(15), lambda m: m.read({"n": "15"})])
def test_dragged_points_stay_in_their_own_sample(grow):
    model = opened("moved=5:1.5:6")
    same = [a == b for a, b in zip(model.by_size, Overfitting().by_size, strict=True)]
    assert same == [n != 11 for n in SIZES]
    model.use_size(11)
    assert model.points.y[5] == 6
    grow(model)
    assert model.points.y.tolist() == Overfitting(n=15).points.y.tolist()


@pytest.mark.parametrize("x", [[0, 1, 2.5, 3], [0, 2.9999, 3], [0, 1, 1, 3]])
def test_a_tie_goes_to_the_smallest_weights(x):
    x, y = np.array(x, dtype=float), np.array([1.0, 4, 2, 3])[: len(x)]
    fit = fit_polynomial(x, y, 10)
    # Differences between rows have no intercept, and so no centering to go wrong.
    Z = fit.basis(x)
    smallest = np.linalg.lstsq(Z[1:] - Z[0], [y[x == at].mean() - y[0] for at in x[1:]])[0]
    assert fit.weights == pytest.approx(smallest, abs=1e-8)


def test_squeezing_x_changes_nothing():
    squeezed, plain = opened("offset=404.26&spread=0.02"), Overfitting()
    assert squeezed.points.x[[0, -1]].tolist() == [404.25, 404.27]
    assert squeezed.fit.weights == pytest.approx(plain.fit.weights, rel=1e-6)
    assert (squeezed.values["train_rmse"], squeezed.values["caveat"]) == (0, "narrow")


def test_two_points_with_one_x_are_split_down_the_middle():
    model = opened("n=2&degree=1&moved=0:1:2,1:1:5")
    assert model.fit(np.array([0.0, 1, 3])).tolist() == [3.5] * 3
    assert model.values["train_rmse"] == 1.5
    assert (model.values["verdict"], model.values["caveat"]) == ("same_x", "not_unique")


@pytest.mark.parametrize(
    ("query", "shown"),
    [
        ("", {"train_rmse": 0, "verdict": "memorized"}),
        ("degree=1", {"verdict": "underfit"}),
        ("degree=1&noise=1", {"verdict": "underfit"}),
        ("lam=0.000001&moved=5:1.5:5.97", {"verdict": "overfit"}),
        ("lam=0.03&seed=7", {"verdict": "underfit"}),
        ("degree=3", {"verdict": "good"}),
        ("lam=0.003", {"verdict": "good", "alpha": 0.033}),
        ("n=1&degree=0", {"train_rmse": 0, "size": 0, "caveat": "level"}),
        ("n=1&degree=15", {"train_rmse": 0, "size": 0, "caveat": "not_unique"}),
        ("n=2&degree=4", {"train_rmse": 0, "caveat": "not_unique"}),
        ("n=10", {"train_rmse": 0, "caveat": "not_unique"}),
        ("n=10&lam=0.1", {"caveat": "penalty_decides"}),
        ("n=16&degree=15", {"train_rmse": 0, "caveat": "none"}),
        ("moved=0:9000:1", {"caveat": "crowded"}),
        ("view=refits&degree=0", {"variance": 0.25 / 11, "verdict": "mostly_bias"}),
        ("view=refits", {"verdict": "mostly_variance"}),
    ],
)
def test_links(query, shown):
    values = opened(query).values
    assert {name: values[name] for name in shown} == pytest.approx(shown)
