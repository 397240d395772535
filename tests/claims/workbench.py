"""The workbench's claims, against descent on the full rows, scikit-learn, and each cure applied."""

import numpy as np
import pytest
from sklearn.linear_model import Lasso, Ridge
from sklearn.metrics import r2_score

from mathviz.core.regularization.cross_validation import folds
from mathviz.data.dataset import Dataset
from mathviz.models.workbench import Workbench

from .registry import Claims, shown


def own_tables(rng):
    """Correlated columns in mixed units, some with a copy, a constant or a pass/fail target."""
    for trial in range(16):
        n, p = int(rng.integers(30, 90)), int(rng.integers(2, 12))
        X = rng.normal(size=(n, p)) + rng.uniform(0, 2) * rng.normal(size=(n, 1))
        y = X @ rng.normal(size=p) + rng.normal(size=n)
        X[:, -1] = [X[:, -1], 2 * X[:, 0], np.full(n, 3), X[:, -1]][trial % 4]
        X *= 10 ** rng.uniform(-0.2, 0.2 + trial % 3, p)
        y = 1.0 * (y > np.median(y)) if trial % 8 == 3 else y * 10 ** rng.uniform(-3, 3)
        model = Workbench(
            dataset=Dataset(X, y, tuple(f"x{j}" for j in range(p)), "y"),
            scaling=str(rng.choice(["standardized", "given"])),
            penalty=str(rng.choice(["none", "none", "ridge", "lasso"])),
        )
        if trial % 5:
            model.suit_table()
        yield model
        yield Workbench(**model.state | {"view": "descent"}, dataset=model.dataset)
    x, noise = rng.normal(size=(2, 40))
    twins = Dataset(np.c_[x, x], x + noise, ("a", "b"), "y")
    yield Workbench(dataset=twins, penalty="lasso", view="descent")
    yield Workbench(dataset=twins)
    yield Workbench(dataset=Dataset(x[:, None], np.full(40, 2.0), ("a",), "y"))
    unrelated = noise - np.polyval(np.polyfit(x, noise, 1), x)
    yield Workbench(dataset=Dataset(x[:, None], unrelated, ("a",), "y"), view="choose")
    yield Workbench(dataset=Dataset(x[:, None], unrelated, ("a",), "y"))


claims = Claims(
    links=[
        "rate=0.83&step=500",
        "rate=0.001",
        "rate=0",
        "view=fit&penalty=lasso&lam=5",
        "view=fit&data=eight&rate=0.2",
        "data=eight&n=5",
        "data=eight&n=15&view=choose&rate=0.9",
        "data=eight&n=4&view=choose&seed=1",
        "rate=1e-12&tolerance=1e12&data=diabetes&scaling=given&penalty=ridge&lam=1e6",
    ],
    states=own_tables,
    random=45,
    no_claim=[
        *("blank", "legend_three", "legend_eight", "legend_diabetes", "legend_customers"),
        *("legend_own", "formula_none"),
    ],
    solutions={
        "drop": [("penalty", "lasso"), ("lam", 0.3)],
        "best": [("move_lam", 0.1, 0)],
        "repair": [("rate", 0.4), ("step", 30)],
    },
)


@claims.tried
def four_rows_are_too_few(before, after):
    m = Workbench()
    A, y = design(m), m.sweep.table.y
    scores = [r2_score(y, A @ w) for w in (np.linalg.lstsq(A, y)[0], np.linalg.solve(A[:4], y[:4]))]
    assert [before["r_squared"], after["r_squared"]] == [*map(shown, scores)] == [0.976, 0.844]


def scaled(X, by=None):
    by = X if by is None else by
    return (X - by.mean(axis=0)) / np.where(np.ptp(by, axis=0) > 0, by.std(axis=0), np.inf)


def design(m):
    X = m.sweep.table.X
    return np.column_stack([np.ones(len(X)), X if m.scaling == "given" else scaled(X)])


def sizes(m):
    return np.r_[0, design(m)[:, 1:].std(axis=0)]


def loss(m, weights):
    errors = m.sweep.table.y - weights @ design(m).T
    paid = np.abs(weights * sizes(m)) ** (1 if m.penalty == "lasso" else 2)
    return np.mean(errors**2, axis=-1) + m.strength * paid.sum(axis=-1)


def excess(m, row=-1):
    return loss(m, m.run.path[row]) - loss(m, m.values["exact"])


def hessian(m):
    A = design(m)
    return 2 * A.T @ A / len(A) + 2 * m.strength * (m.penalty == "ridge") * np.diag(sizes(m) ** 2)


def limit(m):
    return 2 / np.linalg.norm(hessian(m), 2)


def worst_error(m, row):
    """Of the weights in the table, as a share of the exact ones beside them."""
    exact, ours = m.values["exact"], m.frames["descent"][row]
    y, deviations = m.sweep.table.y, sizes(m)
    large = y.std() / np.where(deviations > 0, deviations, 1)
    return np.max(np.abs(ours - exact) / np.where(exact == 0, large, np.abs(exact)))


def peer_weights(m, Z, y, lam):
    if lam == 0:
        return np.linalg.lstsq(Z, y, rcond=1e-9)[0]
    if m.kind == "ridge":
        return Ridge(len(y) * lam, fit_intercept=False, solver="svd").fit(Z, y).coef_
    return Lasso(lam / 2, fit_intercept=False, tol=1e-10, max_iter=10**6).fit(Z, y).coef_


def held_out(m, lam):
    X, y, _ = m.sweep.table
    fold_of, errors = folds(len(y), m.seed), []
    for test in (fold_of == fold for fold in set(fold_of)):
        level = y[~test].mean()
        w = peer_weights(m, scaled(X[~test]), y[~test] - level, lam)
        errors.append(np.mean((y[test] - level - scaled(X[test], X[~test]) @ w) ** 2))
    return np.mean(errors)


def peer_is_sure(m):
    """With hardly more rows than features, lasso's folds have ties, or defeat its peer."""
    return m.kind == "ridge" or len(m.sweep.table.y) > 2 * m.values["p"]


def assert_cured_by(m, **change):
    """The cure, as the reader would type it, gives a run that ends nearer its exact solution."""
    typed = {name: v if isinstance(v, str) else shown(v) for name, v in change.items()}
    after = Workbench(**{**m.state, **typed}, dataset=m.dataset)
    before_error, after_error = worst_error(m, -1), worst_error(after, -1)
    assert excess(after) < 0.81 * excess(m) or after_error < min(before_error, 0.1)
    assert after.run.loss[-1] <= after.run.loss[0]
    return after


@claims.always
def the_exact_weights_are_optimal_and_the_limit_is_safe(m):
    A, w = design(m), m.values["exact"]
    slope = hessian(m) @ w - 2 * A.T @ m.sweep.table.y / len(A)
    allowed = m.strength * (m.penalty == "lasso") * sizes(m)
    room = 1e-7 * np.abs(A).max() * np.abs(m.sweep.table.y).max()
    assert np.all(np.abs(slope) <= allowed + room)
    assert slope[w != 0] == pytest.approx(-(allowed * np.sign(w))[w != 0], abs=room)
    assert m.values["floor"] == pytest.approx(loss(m, w), abs=1e-12 * m.run.loss[0])
    assert 0.99 * limit(m) <= shown(m.values["limit"]) <= limit(m) * (1 + 1e-12)


@claims.phrase("no_digits")
def off(m, row):
    assert worst_error(m, row) > 0.1


@claims.phrase("one_digit", "some_digits")
def right_to_digits(m, row):
    assert worst_error(m, row) <= 1.01 * 10.0 ** -m.frames["digits"][row] + 1e-12


@claims.phrase("converged", "on_its_way")
def ends_at_the_exact_weights(m, row):
    assert worst_error(m, -1) <= 0.01
    assert excess(m) <= 1e-4 * excess(m, 0) + 1e-12 * m.run.loss[0]


@claims.phrase("will_fail", "unfinished")
def falls_short(m, row):
    assert worst_error(m, -1) > 0.01 or excess(m) > 1e-4 * excess(m, 0)


@claims.phrase("frozen")
def nothing_moves(m, row):
    assert not m.run.path.any()


@claims.phrase("too_fast", "too_fast_unscaled")
def over_the_limit(m, row):
    assert m.rate >= limit(m) * (1 - 1e-9)


@claims.phrase("too_fast", "too_slow", "near_limit")
def another_rate_cures(m, row):
    assert_cured_by(m, rate=m.values["cure_rate"])
    assert (m.values["cure_rate"] > m.rate) == (m.verdict == "too_slow")


@claims.phrase("near_limit")
def almost_at_the_limit(m, row):
    assert 0.9 * limit(m) < m.rate < limit(m)


@claims.phrase("too_fast_unscaled")
def standardizing_alone_cures(m, row):
    assert_cured_by(m, scaling="standardized")


@claims.phrase("unscaled")
def standardizing_cures(m, row):
    after = assert_cured_by(m, scaling="standardized", rate=m.values["cure_rate"])
    for model in (m, after):
        roots = np.linalg.svdvals(design(model))
        condition = (roots[0] / roots[roots > 1e-11 * roots[0]][-1]) ** 2
        assert model.values["condition"] == pytest.approx(condition, rel=1e-3)


@claims.phrase("stopped_early")
def running_on_cures(m, row):
    assert abs(np.diff(loss(m, m.run.path[-3:-1]))) < m.tolerance + 1e-12 * m.run.loss[0]
    assert assert_cured_by(m, tolerance=0).run.steps > m.run.steps


@claims.phrase("near_copies", "tied")
def ridge_cures(m, row):
    assert_cured_by(m, penalty="ridge", lam=m.values["cure_lam"], rate=m.values["cure_rate"])


def explained(m):
    """The R² of the named copy on the other features, and the one among them that weighs most."""
    Z, names = scaled(m.sweep.table.X), list(m.sweep.table.names)
    j = names.index(m.values["copy"])
    others = np.delete(Z, j, axis=1)
    w = np.linalg.lstsq(others, Z[:, j], rcond=1e-9)[0]
    return 1 - np.mean((Z[:, j] - others @ w) ** 2), np.delete(names, j)[np.abs(w).argmax()]


@claims.phrase("near", "near_copies")
def is_a_near_copy(m, row):
    share, original = explained(m)
    assert share > 0.95
    assert m.values["copies"] != "near" or original == m.values["original"]


@claims.phrase("exact_copies", "tied")
def follows_exactly(m, row):
    assert explained(m)[0] == pytest.approx(1, abs=1e-10)


@claims.phrase("few_rows")
def many_fits_tie(m, row):
    assert len(design(m)) < design(m).shape[1]


@claims.phrase("constant")
def a_constant_gets_zero(m, row):
    assert set(m.values["exact"][1:][np.ptp(m.sweep.table.X, axis=0) == 0]) == {0}


@claims.phrase("binary_target", "next_classifier")
def two_values(m, row):
    assert len(set(m.sweep.table.y)) == 2


@claims.phrase("quality", "progress", "overfit", "formula_ridge", "formula_lasso")
def the_errors_are_scikit_learns(m, row):
    if row == 0 and peer_is_sure(m):
        X, y, _ = m.sweep.table
        errors = y - y.mean() - scaled(X) @ peer_weights(m, scaled(X), y - y.mean(), m.strength)
        near = {"rel": 1e-3, "abs": 1e-9 * y.var()}
        assert m.values["error"] == pytest.approx(np.mean(errors**2), **near)
        assert m.values["held_out"] == pytest.approx(held_out(m, m.strength), **near)
        assert m.values["alpha"] == m.strength * (0.5 if m.kind == "lasso" else len(y))


@claims.phrase("overfit")
def a_stronger_penalty_cures(m, row):
    cure = {"penalty": m.kind, "lam": shown(m.values["better_lam"])}
    after = Workbench(**{**m.state, **cure}, dataset=m.dataset)
    assert after.strength > m.strength
    assert after.values["held_out"] == pytest.approx(m.values["better_error"])
    assert after.values["held_out"] < 0.8 * m.values["held_out"]


@claims.phrase("quality")
def r_squared_is_scikit_learns(m, row):
    v, y = m.values, m.sweep.table.y
    assert v["r_squared"] == pytest.approx(r2_score(y, design(m) @ v["exact"]), abs=1e-7)
    assert v["unseen_r_squared"] == pytest.approx(1 - v["held_out"] / y.var())
    assert v["typical_miss"] ** 2 == pytest.approx(v["held_out"])


@claims.phrase("constant_target", "next_target")
def the_target_is_constant(m, row):
    assert np.ptp(m.sweep.table.y) == 0


@claims.phrase("leads", "leads_jointly", "all_zero")
def no_feature_moves_the_prediction_more(m, row):
    moves = np.abs(m.values["exact"] * sizes(m))[1:]
    assert moves[m.sweep.table.names.index(m.values["leader"])] == pytest.approx(moves.max())
    tied = np.isclose(moves, moves.max(), atol=0).sum() > 1
    truth = "all_zero" if not moves.any() else "leads_jointly" if tied else "leads"
    assert m.values["leading"] == truth


@claims.phrase("next_best", "next_lam")
def the_best_strength_does_clearly_better(m, row):
    after = Workbench(**m.state, dataset=m.dataset)
    after.best_lam()
    assert (after.penalty, after.lam) == (m.kind, shown(m.values["better_lam"]))
    assert after.values["held_out"] == pytest.approx(m.values["better_error"])
    assert after.values["held_out"] < 0.9 * m.values["held_out"]


@claims.phrase("next_features", "next_more")
def no_strength_gains_much(m, row):
    if row == 0 and peer_is_sure(m):
        variance, now = m.sweep.table.y.var(), m.values["held_out"]
        lowest = min(held_out(m, lam) for lam in m.sweep.regression.lams[::20])
        if m.values["advice"] == "next_features":
            assert lowest > 0.949 * variance
        else:
            assert lowest > min(0.899 * now, now - variance / 999)


@claims.phrase("next_ridge")
def the_weights_are_unsteady_without_a_penalty(m, row):
    assert m.strength == 0
    assert explained(m)[0] > 0.95


@claims.phrase("best_inside", "best_smallest", "best_largest")
def no_other_strength_does_better(m, row):
    if row == 0 and peer_is_sure(m):
        lams, best = m.sweep.regression.lams, m.values["best"]
        ends = {"best_smallest": lams[0], "best_largest": lams[-1]}
        claimed = held_out(m, ends.get(m.frames["reason"][row], best))
        assert all(claimed <= 1.001 * held_out(m, lam) for lam in (*lams[::40], lams[-1], best))
        assert m.values["simplest"] >= best


@claims.plotted
def plotted(m):
    X, y, names = m.sweep.table
    if m.view != "choose":

        def predicted(weights):
            def check(actual, got):
                every = design(m) @ weights
                for a, b in zip(actual, got, strict=True):
                    assert np.isclose(every[y == a], b, atol=1e-9).any()

            return check

        def excess_loss(steps, got):
            assert list(steps) == list(range(m.run.steps + 1))
            assert got == pytest.approx(excess(m, slice(None)), 1e-9, 1e-11 * m.run.loss[0])

        now = m.run.path[min(m.step, m.run.steps)]
        exact = (m.values["exact"] * sizes(m))[1:]
        largest = np.argsort(-np.abs(exact), kind="stable")[:8]
        return {
            "sizes": {"Exact": (exact[largest],), "Descent": ((now * sizes(m))[1:][largest],)},
            "loss": {"Descent": excess_loss},
            "predictions": {"Exact": predicted(m.values["exact"]), "Descent": predicted(now)},
        }

    def fit(lam):
        return peer_weights(m, scaled(X), y - y.mean(), lam)

    def training(lam):
        return np.mean((y - y.mean() - scaled(X) @ fit(lam)) ** 2)

    def follows(curve):
        def check(lams, values, *_):
            assert values[::70] == pytest.approx(list(map(curve, lams[::70])), rel=1e-4, abs=1e-6)

        return check

    validated = follows(lambda lam: held_out(m, lam))
    return {
        "paths": {name: follows(lambda lam, j=j: fit(lam)[j]) for j, name in enumerate(names)},
        "errors": {
            "Training error": follows(training),
            **dict.fromkeys(["Cross-validation error", "Lowest", "One standard error"], validated),
        },
    }
