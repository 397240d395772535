import numpy as np
import pytest
from sklearn.linear_model import ElasticNet, Lasso, Ridge

from mathviz.app.lessons.paths.view import LESSON
from mathviz.models.paths import Paths

EIGHT = "view=paths&rho=0.5&data=eight&n=60&noise=3&gap=0.2&constant=no&seed=849&lam="


@pytest.mark.parametrize(("lam", "kept"), [(0.05, 8), (0.2, 7), (0.6, 6), (2, 5), (9.33, 0)])
def test_lasso_drops_features_where_the_worked_example_does(lam, kept):
    shown = Paths.from_query(f"{EIGHT}{lam}")[0].readings()
    assert (shown["lam"], shown["lasso_kept"], shown["ridge_kept"]) == (lam, kept, 8)


def test_the_link_keeps_its_weights():
    shown = Paths.from_query(f"{EIGHT}0.6")[0].readings()
    lasso = [4.492289, -3.4279, 2.09691, 0, 0, -0.480866, 2.505876, 0.982135]
    ridge = [2.859272, -2.356034, 1.461196, 0.401909, -0.135119, -0.720637, 1.449205, 1.485652]
    assert shown["lasso"] == pytest.approx(lasso, abs=1e-6)
    assert shown["ridge"] == pytest.approx(ridge, abs=1e-6)
    assert shown["intercept"] == pytest.approx(0.1479930156765788)


@pytest.mark.parametrize(
    ("kind", "lam", "weights"),
    [
        ("ridge", 0.25, [-0.0924293762492319, -0.15875948131340856, 0.1849220622623645]),
        ("lasso", 0.2, [0, -0.22408121398240124, 0.1466689343597421]),
        ("net", 0.15, [0, -0.22813134415815564, 0.18370621700717205]),
    ],
)
def test_the_four_customers(kind, lam, weights):
    shown = Paths(data="customers", view="net", rho=2 / 3, lam=lam).readings()
    assert shown[kind] == pytest.approx(weights, abs=1e-7)


def test_every_row_matches_scikit_learn_at_the_printed_settings():
    model = Paths(view="net", seed=5)
    Z, y, exact = model.sweep.regression.Z, model.sweep.table.y, {"tol": 1e-12, "max_iter": 10**6}
    for row in range(0, len(model.lams), 9):
        shown = model.readings(row)
        for kind, peer in [
            ("lasso", Lasso(shown["lasso_alpha"], **exact)),
            ("ridge", Ridge(shown["ridge_alpha"])),
            ("net", ElasticNet(shown["net_alpha"], l1_ratio=shown["l1_ratio"], **exact)),
        ]:
            assert shown[kind] == pytest.approx(peer.fit(Z, y).coef_, abs=1e-7)


def test_captions_are_true_on_every_seed():
    stories = set()
    for seed in range(25):
        model = Paths(seed=seed)
        assert np.all(np.diff(model.frames["lasso_error"]) >= -1e-12)
        for story, w in zip(model.frames["story"], model.frames["lasso"], strict=True):
            out = "".join(name[0] for name, v in zip(model.names, w, strict=True) if v == 0)
            assert (story in ("noise_out", "some_noise_out")) == (out in ("n", "nn", "nnn"))
            assert (story == "twin_before_noise") == (out in ("c", "nc", "nnc"))
            stories.add(story)
    assert {"noise_out", "twin_before_noise"} <= stories


def test_the_predict_questions_tell_the_truth():
    first, ridge = (prediction.readings(Paths) for prediction in LESSON.predictions)
    model = Paths()
    Z, y, j = model.sweep.regression.Z, model.sweep.table.y, model.names.index(first["first_out"])
    for share, zeros in [(0.99, []), (1.01, [j])]:
        peer = Lasso(share * first["first_exit"] / 2, tol=1e-12, max_iter=10**6).fit(Z, y)
        assert np.flatnonzero(peer.coef_ == 0).tolist() == zeros
    assert not Lasso(ridge["lam"] / 2).fit(Z, y).coef_.any()


@pytest.mark.parametrize(
    ("settings", "choice"),
    [
        ({"noise": 0}, "smallest"),
        ({"n": 20, "seed": 3}, "inside"),
        ({"noise": 100, "seed": 2}, "largest"),
    ],
)
def test_a_best_lam_at_the_end_of_its_range_is_named(settings, choice):
    assert Paths(view="choose", **settings).values["lasso_choice"] == f"lasso_{choice}"


def test_round_off_does_not_count_as_a_weight():
    shown = Paths(lam=0, noise=0).readings()
    assert shown["lasso_kept"] == shown["ridge_kept"] == 5


def test_twenty_rows_show_a_dip():
    error = Paths(n=20, seed=3).sweep.validation(1).error
    assert error.min() < 0.7 * min(error[0], error[-1])


@pytest.mark.parametrize(
    ("settings", "remark"),
    [
        ({"lam": 0}, "least_squares"),
        ({"lam": 0, "n": 5}, "tied_at_zero"),
        ({"n": 5}, "few_rows"),
        ({"constant": "yes"}, "constant"),
        ({"gap": 0}, "copies"),
        ({"gap": 0, "lam": 20}, "copies_out"),
    ],
)
def test_edge_cases_are_named(settings, remark):
    assert Paths(**settings).readings()["remark"] == remark


def test_of_exact_copies_lasso_picks_one_and_ridge_shares():
    shown = Paths(gap=0).readings()
    assert shown["lasso"][6] > shown["lasso"][7] == 0
    assert shown["ridge"][6] == pytest.approx(shown["ridge"][7])
