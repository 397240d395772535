import numpy as np
import pytest
from sklearn import metrics
from sklearn.calibration import calibration_curve
from sklearn.linear_model import LogisticRegression

from mathviz.core.classification.logistic import best_weights, logistic_descent
from mathviz.core.classification.metrics import Calibration, Confusion, Roc
from mathviz.core.linalg.scaling import standardize
from mathviz.core.regularization.penalty import logistic_alpha
from mathviz.data.churn import customers, split_rows


def with_ones(*columns):
    return np.column_stack([np.ones(len(columns[0])), *columns])


@pytest.mark.parametrize(("lam", "rho"), [(0, 0), (0.02, 0), (0.02, 1), (0.1, 1), (5, 1)])
@pytest.mark.parametrize("p", [1, 2, 20])
def test_descent_and_newton_find_scikit_learns_fit(p, lam, rho):
    X, y = customers(150, 0.3, 1, [p])
    Z = standardize(X[:, :p])
    theirs = LogisticRegression(
        alpha=logistic_alpha(lam, len(y), rho),
        l1_ratio=rho,
        solver="saga" if rho else "newton-cholesky",
        tol=1e-10,
        max_iter=20_000,
        random_state=0,
    ).fit(Z, y)
    # With every weight at 0, saga stops before its intercept has arrived.
    intercept = theirs.intercept_ if theirs.coef_.any() else np.log(0.3 / 0.7)
    expected = np.r_[intercept, theirs.coef_[0]]
    walked = logistic_descent(with_ones(Z), y, 3, lam, rho, 1000)[-1]
    for ours in (walked, best_weights(with_ones(Z), y, lam, rho)):
        assert ours == pytest.approx(expected, abs=1e-6)
        assert list(ours == 0) == list(expected == 0)


@pytest.mark.parametrize(
    ("x", "y", "state"),
    [
        ([1, 2, 3, 4], [0, 0, 1, 1], "separable"),
        ([1, 2, 2.001, 4], [0, 0, 1, 1], "separable"),
        ([1, 2, 2, 4], [0, 0, 1, 1], "touching"),
        ([1, 2, 3, 4], [1, 1, 1, 1], "one_class"),
    ],
)
def test_a_fit_without_a_minimum_is_named(x, y, state):
    X, y = with_ones(x), np.array(y, float)
    assert best_weights(X, y, 0, 0) == state
    assert isinstance(best_weights(X, y, 0.01, 1), str) == (state == "one_class")


@pytest.mark.parametrize("lam", [0, 0.01])
def test_copies_and_constants_change_no_probability(lam):
    X, y = customers(80, 0.4, 1, [0])
    x = standardize(X[:, 0])
    plain, padded = with_ones(x), with_ones(x, x, 0 * x)
    expected = plain @ best_weights(plain, y, lam, 1)
    assert padded @ best_weights(padded, y, lam, 1) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("levels", [1, 2, 10, 10**9])
def test_the_measures_are_scikit_learns_with_and_without_ties(levels):
    rng = np.random.default_rng(levels)
    scores = rng.integers(1, levels + 1, (3, 200)) / levels
    y = (rng.random(200) < 0.8 * scores[0]).astype(float)
    roc, bins, counts = Roc.of(scores, y), Calibration.of(scores, y), Confusion.of(scores >= 0.5, y)
    for k, p in enumerate(scores):
        assert roc.auc[k] == pytest.approx(metrics.roc_auc_score(y, p))
        points = np.unique([rate[k] for rate in roc.rates], axis=1)
        assert points == pytest.approx(
            np.array(metrics.roc_curve(y, p, drop_intermediate=False)[:2])
        )
        matrix = metrics.confusion_matrix(y, p >= 0.5, labels=[1, 0])
        assert [count[k] for count in counts] == list(matrix.ravel())
        (share, given), filled = (
            calibration_curve(y, p, n_bins=10, strategy="uniform"),
            bins.rows[k] > 0,
        )
        assert np.array(bins.curve)[:, k, filled] == pytest.approx(np.array([given, share]))
        gap = np.average(abs(share - given), weights=bins.rows[k, filled])
        assert bins.error[k] == pytest.approx(gap)


@pytest.mark.parametrize(("rows", "ones"), [(4, 2), (100, 40), (100_000, 3)])
def test_both_classes_reach_both_parts_of_a_split(rows, ones):
    y = (np.arange(rows) < ones).astype(float)
    train, held_out = split_rows(y)
    assert set(y[train]) == set(y[held_out]) == {0, 1}
    assert (
        len({*train, *held_out})
        == len(train) + len(held_out)
        == pytest.approx(min(rows, 4000), 1e-3)
    )
