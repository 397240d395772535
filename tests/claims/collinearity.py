import numpy as np
import pytest

from mathviz.app.catalog import LESSONS

from .registry import Claims

NAMES = {"plain": "Least squares", "lasso": "Lasso", "ridge": "Ridge", "net": "Elastic net"}

claims = Claims(
    links=[
        "gap=0&method=lasso",
        "gap=0&method=lasso&lam=1e-12",
        "gap=0&method=lasso&lam=4.3",
        "gap=0&method=net",
        "gap=0.5",
        "method=net&rho=1",
        "method=ridge&gap=1.2",
        "method=lasso&lam=10",
    ],
    solutions={"apart": [("gap", 1)], "steady": [("method", "ridge")]},
)


def penalty_of(m, method):
    rho = {"lasso": 1, "net": m.rho}.get(method, 0)
    return (0 if method == "plain" else m.lam), rho


def objective(m, w):
    lam, rho = penalty_of(m, m.method)
    w = np.asarray(w)
    return np.mean((m.Y[0] - m.X @ w) ** 2) + lam * np.sum(rho * abs(w) + (1 - rho) * w**2)


def refits(m):
    return m.fits[m.method][1:]


def exact_spreads(m):
    """The standard deviations of least squares' w₁ and of its sum, over endless refits."""
    covariance = m.noise**2 * np.linalg.inv(m.X.T @ m.X)
    return np.sqrt([covariance[0, 0], covariance.sum()])


@claims.always
def every_fit_is_optimal_and_the_table_quotes_it(m):
    for method, w in m.fits.items():
        lam, rho = penalty_of(m, method)
        slope = 2 / len(m.X) * (m.Y - w @ m.X.T) @ m.X - 2 * lam * (1 - rho) * w
        excess = np.where(w == 0, abs(slope) - lam * rho, abs(slope - lam * rho * np.sign(w)))
        assert excess.max() < 1e-6
        quoted = [m.values[f"{method}_{key}"] for key in ("sum", "swing", "sum_swing")]
        figures = [w[0].sum(), w[1:, 0].std(), w[1:].sum(axis=1).std()]
        assert quoted == pytest.approx(figures, abs=1e-9 * abs(w).max())


@claims.always
def the_condition_numbers_and_the_correlation(m):
    for key, lam in (("condition", 0), ("ridge_condition", m.lam)):
        condition = np.linalg.cond(m.X.T @ m.X + len(m.X) * lam * np.eye(2))
        if m.values[key] == "infinite":
            assert condition > 1e14
        elif condition < 1e12:
            assert m.values[key] == pytest.approx(condition, rel=1e-3)
    correlation = float(m.values["correlation"].replace("−", "-"))
    assert 1 - correlation == pytest.approx(1 - np.corrcoef(m.X.T)[0, 1], rel=0.05, abs=1e-12)


@claims.phrase("scatter")
def the_sum_is_far_steadier(m, row):
    one, total = exact_spreads(m)
    assert one > 2 * total


@claims.phrase("agree")
def each_weight_is_about_as_steady(m, row):
    one, total = exact_spreads(m)
    assert one < 2 * total


@claims.phrase("spreads")
def the_spreads_are_near_the_exact_ones(m, row):
    quoted = [m.values["plain_swing"], m.values["plain_sum_swing"]]
    assert quoted == pytest.approx(exact_spreads(m), rel=0.3)


@claims.phrase("drops_lasso", "drops_net")
def the_zeros_are_counted(m, row):
    counts = [sum(w == 0 for w in column) for column in refits(m).T.tolist()]
    assert m.values["finding"] == f"drops_{m.method}"
    assert m.values[f"{m.method}_zeros"].tolist() == counts != [0, 0]


@claims.phrase("shares", "keeps")
def no_weight_is_dropped(m, row):
    assert np.count_nonzero(refits(m)) == 200


@claims.phrase("shares")
def each_twin_gets_about_half(m, row):
    assert 0.35 < np.median(refits(m)[:, 0] / refits(m).sum(axis=1)) < 0.65


@claims.phrase("tie", "tie_lasso", "tie_shared")
def the_columns_are_copies(m, row):
    assert m.X[:, 0].tolist() == m.X[:, 1].tolist()


@claims.phrase("tie", "tie_lasso")
def every_split_costs_the_same(m, row):
    total = m.values["fit"].sum()
    costs = [objective(m, [share * total, (1 - share) * total]) for share in (0, 0.3, 0.5, 1)]
    assert costs == pytest.approx([objective(m, m.values["fit"])] * 4, abs=1e-9)


@claims.phrase("tie_lasso")
def the_first_gets_all(m, row):
    assert m.values["fit"][0] != 0 == m.values["fit"][1]


@claims.phrase("tie", "tie_shared")
def the_split_is_even(m, row):
    assert m.values["fit"][0] == pytest.approx(m.values["fit"][1])


@claims.phrase("tie_shared")
def an_uneven_split_costs_more(m, row):
    assert objective(m, m.values["fit"]) < objective(m, m.values["fit"] + [0.5, -0.5])


@claims.phrase("all_zero")
def nothing_pays_the_price(m, row):
    lam, rho = penalty_of(m, m.method)
    assert np.abs(2 / len(m.X) * m.Y[1:] @ m.X).max() <= lam * rho + 1e-12


@claims.phrase("no_noise")
def every_refit_is_the_same(m, row):
    assert np.ptp(refits(m), axis=0).max() < 1e-9


@claims.phrase("no_penalty")
def it_is_least_squares(m, row):
    assert m.values["fit"] == pytest.approx(np.linalg.lstsq(m.X, m.Y[0])[0], abs=1e-6)


@claims.phrase("nudged", "nudged_ridge", "nudged_other", "about_four")
def the_four_rows(m, row):
    X, y = np.array([[1, 2, 3, 4], [1, 2.001, 3, 4.002]]).T, [1, 2, 3, m.last_y]
    assert m.values["plain"] == pytest.approx(np.linalg.lstsq(X, y)[0], abs=1e-8)
    assert (m.Y[1:] - [1, 2, 3, 4]).std() == pytest.approx(0.003, rel=0.2)


@claims.phrase("about_twins")
def the_correlation_and_the_variance_inflation(m, row):
    assert m.X.mean(axis=0) == pytest.approx([0, 0], abs=1e-12)
    assert m.X.std(axis=0) == pytest.approx([1, 1])
    assert np.corrcoef(m.X.T)[0, 1] == pytest.approx(1 - m.gap**2 / 2, abs=1e-4)
    if m.values["inflation"] == "infinite":
        assert np.linalg.matrix_rank(m.X) == 1
    else:
        inflation = len(m.X) * np.linalg.inv(m.X.T @ m.X)[0, 0]
        assert m.values["inflation"] == pytest.approx(inflation, rel=1e-4)


@claims.plotted
def plotted(m):
    def contours(w1, w2, loss):
        residuals = m.Y[0] - np.column_stack([w1, w2]) @ m.X.T
        near = np.hypot(w1, w2) < 8  # Far outside the frame, a long contour is cut short.
        assert np.mean(residuals**2, axis=1)[near] == pytest.approx(loss[near], rel=1e-6)

    bowl = {"Contours": contours, "True weights": m.truth}
    for method, w in m.fits.items():
        bowl |= {NAMES[method]: w[0], f"{NAMES[method]} refits": w[1:].T}
    (w1, w2), (true1, true2) = refits(m).T, m.truth
    spreads = {
        "Refits": (np.r_[w1 + w2, w2, w1], np.repeat([0, 1, 2], 100)),
        "Truth": ([true1 + true2, true2, true1], [0, 1, 2]),
    }
    return {"bowl": bowl, "columns": {"Rows": m.X.T}, "spreads": spreads}


@claims.tried
def a_slight_change_moves_only_least_squares(before, after):
    model = LESSONS["collinearity"].model().readings()
    assert np.std(0.5 * (model["x1"] - model["x2"])) == pytest.approx(0.05, abs=0.005)
    assert after["plain"] - before["plain"] == pytest.approx([0.5, -0.5], abs=0.01)
    assert np.abs(after["ridge"] - before["ridge"]).max() < 0.02
