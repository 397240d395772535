import re
from functools import lru_cache

import numpy as np
import pytest
from sklearn.linear_model import lars_path

from mathviz.core.regularization.cross_validation import folds
from mathviz.data.dataset import Dataset
from mathviz.models.paths import Paths

from .registry import Claims


def tables(rng):
    for n, p in [(30, 1), (40, 7), (6, 9), (60, 22)]:
        X = rng.normal(size=(n, p))
        y = X @ rng.normal(size=p) + rng.normal(size=n)
        dataset = Dataset(X, y, tuple(f"column{j}" for j in range(p)), "y")
        yield from (Paths(dataset=dataset, view=view) for view in ("paths", "choose"))


claims = Claims(
    links=[
        "gap=0&lam=20",
        "gap=0&lam=2",
        "view=choose&noise=0",
        "view=choose&noise=100&seed=2",
        "view=choose&data=customers",
        "view=net&data=diabetes",
        "lam=0&n=5",
    ],
    states=tables,
    random=96,
    no_claim=["blank", "selection", "validated", "legend_customers"],
    solutions={"noise": [("lam", 2)], "choose": [("lam", 0.75)]},
)


def standardized(X, like=None):
    like = X if like is None else like
    varies = np.ptp(like, axis=0) > 0
    return (X - like.mean(axis=0)) / np.where(varies, like.std(axis=0), np.inf)


def data(m):
    X, y, _ = m.sweep.table
    return standardized(X), y - y.mean()


def dropped(m, row):
    return {name for name, w in zip(m.names, m.weights["lasso"][row], strict=True) if w == 0}


def kinds_dropped(m, row):
    """How many real signals, noise columns and twins are out, by their true weights."""
    out = m.weights["lasso"][row] == 0
    truth = np.array([5, -4, 3, 0, 0, 0, 2, 2])
    return out[abs(truth) > 2].sum(), out[truth == 0].sum(), out[truth == 2].sum()


def assert_lists(text, names):
    *named, last = re.split(", | and ", text)
    more = re.fullmatch(r"(\d+) more", last)
    named += [] if more else [last]
    assert set(named) <= names
    assert len(set(named)) + (int(more[1]) if more else 0) == len(names)


@claims.always
def every_row_is_optimal_and_counted(m):
    Z, y = data(m)
    lams, slack = m.lams[:, None], 1e-6 * y.std()
    for kind, rho in m.mixes.items():
        w = m.weights[kind]
        residuals = y - w @ Z.T
        slope = 2 / len(y) * residuals @ Z - 2 * lams * (1 - rho) * w
        assert np.all(np.where(w == 0, abs(slope) - lams * rho, 0) <= slack)
        assert np.all(np.where(w == 0, 0, abs(slope - lams * rho * np.sign(w))) <= slack)
        assert m.frames[f"{kind}_kept"].tolist() == (w != 0).sum(axis=1).tolist()
        error = np.mean(residuals**2, axis=1)
        np.testing.assert_allclose(m.frames[f"{kind}_error"], error, atol=1e-9 * y.var())
        assert np.all(np.diff(error) >= -1e-9 * y.var()), "Training error only rises with λ."
    assert m.values["all_features"].endswith("s") == (len(m.names) > 1)


@claims.phrase("all_in")
def all_in(m, row):
    assert not dropped(m, row)


@claims.phrase("all_out")
def all_out(m, row):
    Z, y = data(m)
    assert m.lams[row] >= (1 - 1e-9) * np.abs(2 / len(y) * y @ Z).max()


@claims.phrase("some_out", "some_noise_out", "noise_out", "twin_out", "twin_before_noise")
@claims.phrase("signal_out")
def names_the_dropped(m, row):
    assert_lists(m.frames["dropped"][row], dropped(m, row))


@claims.phrase("survivors")
def names_the_kept(m, row):
    assert_lists(m.frames["kept"][row], set(m.names) - dropped(m, row))


@claims.phrase("some_noise_out")
def only_noise(m, row):
    assert kinds_dropped(m, row) in [(0, 1, 0), (0, 2, 0)]


@claims.phrase("noise_out")
def all_the_noise(m, row):
    assert kinds_dropped(m, row) == (0, 3, 0)


@claims.phrase("twin_out")
def the_noise_and_a_twin(m, row):
    assert kinds_dropped(m, row) == (0, 3, 1)


@claims.phrase("twin_before_noise")
def a_twin_before_the_noise(m, row):
    _, noise, twins = kinds_dropped(m, row)
    assert noise < 3
    assert twins == 1


@claims.phrase("signal_out")
def signal_is_lost(m, row):
    signals, _, twins = kinds_dropped(m, row)
    assert signals or twins == 2


@claims.phrase("least_squares")
def both_are_least_squares(m, row):
    w = np.linalg.lstsq(*data(m))[0]
    for kind in ("lasso", "ridge"):
        assert m.weights[kind][row] == pytest.approx(w, abs=1e-5 * abs(w).max())


@claims.phrase("tied_at_zero")
def each_is_smallest_by_its_own_penalty(m, row):
    Z, y = data(m)
    lasso, ridge = m.weights["lasso"][row], m.weights["ridge"][row]
    assert np.linalg.matrix_rank(Z, 1e-9) < len(m.names)
    assert ridge == pytest.approx(np.linalg.pinv(Z, 1e-10) @ y, abs=1e-6 * y.std())
    assert Z @ lasso == pytest.approx(Z @ ridge, abs=1e-6 * y.std())
    assert abs(lasso).sum() <= abs(ridge).sum() * (1 + 1e-6)


@claims.phrase("few_rows")
def fewer_features_than_rows(m, row):
    assert np.count_nonzero(m.weights["lasso"], axis=1).max() < len(m.sweep.table.y)


@claims.phrase("constant")
def a_constant_column_has_no_weight(m, row):
    constant = np.ptp(m.sweep.table.X, axis=0) == 0
    assert constant.any()
    assert not any(w[row, constant].any() for w in m.weights.values())


@claims.phrase("copies", "copies_out")
def ridge_splits_copies_evenly(m, row):
    X, ridge = m.sweep.table.X, m.weights["ridge"][row]
    assert X[:, 6] == pytest.approx(X[:, 7], abs=1e-12)
    assert ridge[6] == pytest.approx(ridge[7], rel=1e-6, abs=0)


@claims.phrase("copies")
def c1_gets_all(m, row):
    assert dropped(m, row) & {"c1", "c2"} == {"c2"}


@lru_cache(4)
def fold_errors(sweep, kind):
    """Held-out errors (folds, λ) from the rows themselves, with lasso by scikit-learn."""
    (X, y, _), lams = sweep.table, sweep.regression.lams
    fold_of, errors = folds(len(y), sweep.seed), []
    for held in (fold_of == fold for fold in set(fold_of)):
        Z, level = standardized(X[~held]), y[~held].mean()
        target, n = y[~held] - level, len(Z)
        if kind == "ridge":
            grams = Z.T @ Z + n * lams[:, None, None] * np.eye(X.shape[1])
            w = np.linalg.solve(grams, Z.T @ target)
        elif np.linalg.cond(Z) < 100:
            alphas, _, path = lars_path(Z, target, method="lasso")
            w = np.column_stack([np.interp(lams / 2, alphas[::-1], c[::-1]) for c in path])
        else:  # Lasso's fit may not be unique, and then neither is its held-out error.
            return np.array([fold.error(lams, 1.0) for fold in sweep.folds()])
        errors.append(np.mean((y[held] - level - w @ standardized(X[held], X[~held]).T) ** 2, 1))
    return np.array(errors)


def choice(kind, place):
    def check(m, row):
        lams, error = m.sweep.regression.lams, fold_errors(m.sweep, kind).mean(axis=0)
        (chosen,) = error[lams == m.values[f"{kind}_best"]]
        assert chosen == pytest.approx(error.min(), rel=1e-6)
        if place == "inside":
            assert chosen < min(error[0], error[-1])
        elif place == "smallest":
            assert m.values[f"{kind}_best"] == lams.min()
        else:
            assert chosen == pytest.approx(error[-1], rel=1e-6)

    return check


for kind in ("lasso", "ridge"):
    for place in ("inside", "smallest", "largest"):
        claims.phrase(f"{kind}_{place}")(choice(kind, place))


@claims.phrase("legend_eight")
def the_names_tell_the_true_weights(m, row):
    quiet = Paths(noise=0, lam=0, n=max(m.n, 20), seed=m.seed)
    w = dict(zip(m.names, np.linalg.lstsq(*data(quiet))[0], strict=True))
    assert {name for name in w if abs(w[name]) < 1e-6} == {"n1", "n2", "n3"}
    assert not set(m.names) & set(Paths(data="diabetes").names)


@claims.phrase("legend_diabetes")
def ten_measures_of_442_patients(m, row):
    assert m.sweep.table.X.shape == (442, 10)


@claims.phrase("legend_own")
def the_tables_shape(m, row):
    assert (m.values["rows"], int(m.values["all_features"].split()[0])) == m.dataset.X.shape


@claims.phrase("strongest")
def the_largest_weights_are_drawn(m, row):
    sizes = np.abs(np.linalg.lstsq(*data(m))[0])
    assert len(m.sweep.drawn) == m.values["drawn_count"] < len(sizes)
    assert np.delete(sizes, m.sweep.drawn).max() < np.median(sizes[m.sweep.drawn])


@claims.plotted
def plotted(m):
    places = np.arange(len(m.names))
    names = {"lasso": "Lasso", "net": "Elastic net", "ridge": "Ridge"}
    bars = {names[kind]: (places, w[m.cursor_row]) for kind, w in m.weights.items()}
    bars["True weights"] = (places, [5, -4, 3, 0, 0, 0, 2, 2])
    bars["Least squares"] = (places, np.linalg.lstsq(*data(m))[0])
    plots = {"bars": bars}
    for kind, weights in m.weights.items():
        w = weights[np.isin(m.lams, m.sweep.lams)]
        plots[kind] = {name: (m.sweep.lams, w[:, j]) for j, name in enumerate(m.names)}
        if m.view == "choose":
            (Z, y), lams, errors = data(m), m.sweep.regression.lams, fold_errors(m.sweep, kind)
            mean, spread = errors.mean(axis=0), errors.std(axis=0, ddof=1) / len(errors) ** 0.5
            best = np.searchsorted(lams, m.values[f"{kind}_best"])
            simplest = np.flatnonzero(mean <= mean[best] + spread[best])[-1]
            plots[kind] = {
                "Training error": (m.sweep.lams, np.mean((y - w @ Z.T) ** 2, axis=1)),
                "Cross-validation error": (lams, mean, spread),
                "Lowest": (lams[best], mean.min()),
                "One standard error": (lams[simplest], mean[simplest]),
            }
    return plots


@claims.tried
def an_unscaled_feature_is_dropped(before, after):
    assert (np.abs(before["lasso"]).argmax(), after["lasso"][0]) == (0, 0)
