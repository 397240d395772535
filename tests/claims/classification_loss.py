"""Costs come from SciPy, slopes from finite differences, and separation from linear programs."""

from itertools import product

import numpy as np
import pytest
from scipy import special, stats
from scipy.optimize import linprog
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from mathviz.app.lessons.classification_loss.view import LESSON
from mathviz.app.marks.plot import Plot, Series
from mathviz.models.classification_loss import ClassificationLoss, scores_for

from .registry import Claims, shown

NAMES = {"log": "Log-loss", "squared": "Squared", "hinge": "Hinge"}
COSTS = {
    "log": lambda m: -special.log_expit(m),
    "squared": lambda m: (1 - special.expit(m)) ** 2,
    "hinge": lambda m: np.clip(1 - m, 0, None),
}


def hard_runs(rng):
    """Long steps on the plane with a point far out, and customers whose scores tie."""
    for loss, classes in product(NAMES, ["overlapping", "separable", "one"]):
        yield ClassificationLoss(
            **{"view": "boundary", "loss": loss, "classes": classes},
            **{"rate": float(rng.choice([1, 5])), "penalty": float(rng.choice([0, 0.05, 0.2]))},
            moved=((int(rng.integers(16)), *rng.uniform(-20, 20, 2).round(1).tolist()),),
        )
        scores = tuple(rng.choice([-3, -0.3, 0, 0.3, 3], 4).tolist())
        for view in ("chances", "customers"):
            yield ClassificationLoss(view=view, loss=loss, rate=0.1, scores=scores)


claims = Claims(
    links=[
        "loss=hinge&scores=-5.2,0,0,0",
        "loss=hinge&rate=0.1&scores=0.3,-0.3,0.3,-0.3&step=7",
        "scores=0,0,0,0",
        "view=baseline&scores=0,0,0,0.001",
        "view=baseline&scores=-9,9,-9,9",
        "scores=40,-40,40,-40",
        "loss=squared&scores=40,-40,40,-40",
        f"loss=squared&scores={scores_for(0)[0]},0,0,0",
        "scores=-1000,-2,2,-2",
        "view=chances&scores=-1000,-2,2,-2",
        "view=chances&loss=squared&scores=1,7,0,0&step=2",
        "view=boundary&classes=separable&moved=0:0:0,1:0:0",
        "view=boundary&classes=separable&loss=squared",
        "view=boundary&classes=separable&loss=hinge",
        "view=boundary&classes=one&loss=hinge&penalty=0.2&rate=2.5&step=100",
        "view=boundary&rate=0",
    ],
    states=hard_runs,
    random=120,
    no_claim=["plain"],
    solutions={
        "explode": [("move_chance", 0.01, 0, 2)],
        "learn": [("step", 4)],
        "penalty": [("penalty", 0.05)],
    },
)


@claims.tried
def surer_scores_cost_log_loss_most(before, after):
    y, p = [1, 0, 1, 0], special.expit(10 * special.logit([0.97, 0.2, 0.08, 0.6]))
    assert before["mean_log"] == 0.924
    assert after["mean_log"] == shown(log_loss(y, p)) == 7.12
    assert after["mean_squared"] == shown(np.mean((y - p) ** 2)) == 0.492


def signed(m):
    """Margins are this times the weights."""
    return np.where(m.problem["y"] == 1, 1, -1)[:, None] * m.problem["X"]


def margins(m, row):
    return signed(m) @ m.path[min(row, m.final_step)]


def costs(m, row):
    return COSTS[m.loss](margins(m, row))


def slope(loss, at):
    """From the right, which is the side that the hinge's corner counts to."""
    return (COSTS[loss](at + 1e-7) - COSTS[loss](at)) / 1e-7


def objective(m, w):
    penalty = m.penalty * (w[1] ** 2 + w[2] ** 2) if m.view == "boundary" else 0
    return COSTS[m.loss](signed(m) @ w).mean() + penalty


def gradient(m, w):
    return np.array([objective(m, w + h) - objective(m, w - h) for h in 1e-7 * np.eye(3)]) / 2e-7


def named(m, row):
    return "ABCD".index(m.readings(row)["worst_name"])


def splitting_line(m):
    return linprog(np.zeros(3), -signed(m), -np.ones(16), bounds=(None, None)).x


def can_gain_without_losing(m):
    """Whether some direction raises a margin and lowers none."""
    return linprog(-signed(m).sum(axis=0), -signed(m), np.zeros(16), bounds=(-1, 1)).fun < -1e-7


@claims.phrase("summary_customers", "summary_boundary", "summary_penalized")
def the_total_is_what_it_is_called(m, row):
    read = m.readings(row)
    assert read["total"] == pytest.approx(objective(m, m.path[row]), abs=1e-9)
    assert read["loss_name"].startswith(NAMES[m.loss].lower())
    if m.view == "boundary":
        assert read["wrong"] == np.sum(margins(m, row) < 1e-10)
        assert (m.penalty > 0) == (read["summary"] == "summary_penalized")


@claims.phrase("summary_baseline")
def the_mean_log_loss(m, row):
    assert m.readings(row)["mean_log"] == pytest.approx(
        COSTS["log"](margins(m, row)).mean(), abs=1e-9
    )


@claims.phrase("beats", "trails", "ties")
def the_verdict_fits_the_numbers_shown(m, row):
    read, rate = m.readings(row), np.mean(m.labels)
    assert read["own_baseline"] == pytest.approx(stats.bernoulli(rate).entropy())
    lead = np.sign(shown(read["own_baseline"]) - shown(read["mean_log"]))
    assert read["remark"] == {1: "beats", 0: "ties", -1: "trails"}[lead]


@claims.phrase("share", "shared", "unlikely_log", "confident_log", "confident_hinge")
def the_share_is_that_of_the_highest_cost(m, row):
    cost, share = costs(m, row), m.readings(row)["worst_share"]
    assert cost[named(m, row)] == pytest.approx(cost.max())
    cost[cost <= 1e-10] = 0  # as the page says of costs so small
    assert share == pytest.approx(100 * cost.max() / cost.sum(), abs=0.501)
    assert share < 100 or np.sort(cost)[-2] < 1e-5 * cost.max()


@claims.phrase("share")
def one_costs_most(m, row):
    second, first = np.sort(costs(m, row))[-2:]
    assert first > second * (1 + 1e-9)


@claims.phrase("shared")
def several_cost_most(m, row):
    highest = np.sort(costs(m, row))[-m.readings(row)["tied"] :]
    assert len(highest) > 1
    assert highest.min() == pytest.approx(highest.max(), rel=1e-4)


@claims.phrase("one_label")
def the_base_rate_is_perfect(m, row):
    assert np.mean(m.labels) in (0, 1)
    assert m.values["own_baseline"] == 0


@claims.phrase("confident_log", "confident_squared", "confident_hinge")
def a_confident_mistake_pulls_as_said(m, row):
    at = margins(m, row)
    worst = at[named(m, row)]
    assert special.expit(-worst) > 0.85
    pull, near_miss = -slope(m.loss, worst), -slope(m.loss, -0.01)
    assert {"log": pull > 0.85, "squared": pull < near_miss, "hinge": pull == pytest.approx(1)}[
        m.loss
    ]
    if m.loss == "hinge":
        assert m.slopes[row][at < 1 - 1e-9] == pytest.approx(-1)


@claims.phrase("unlikely_log", "unlikely_squared")
def what_happened_was_given_little_chance(m, row):
    read, i = m.readings(row), named(m, row)
    leaves = special.expit(m.path[row, i]), special.expit(-m.path[row, i])
    chance = leaves[read["worst_outcome"] == "stayed"]
    assert (read["worst_outcome"] == "left") == (m.labels[i] == 1)
    assert read["worst_percent"] == pytest.approx(100 * chance)
    assert chance < 0.15
    assert read["worst_cost"] == pytest.approx(costs(m, row)[i])
    assert read["worst_log"] == pytest.approx(-np.log(read["worst_chance"]))


@claims.phrase("free_log", "free_squared")
def all_are_sure_and_right(m, row):
    assert special.expit(margins(m, row)).min() > 0.9999
    assert costs(m, row).max() < 1e-9


@claims.phrase("free_hinge", "stopped")
def nothing_moves_any_more(m, row):
    assert margins(m, row).min() > 1 - 1e-9
    assert np.ptp(m.path[row:], axis=0).max() < 1e-12


@claims.phrase("clipped", "huge")
def scikit_learn_caps_the_log_loss(m, row):
    i = named(m, row)
    margin = margins(m, row)[i]
    assert shown(log_loss([1], [special.expit(margin)], labels=[0, 1])) == 36.0
    assert m.readings(row)["cost_log"][i] == pytest.approx(-margin)
    assert m.readings(row)["remark"] == "huge" or f"{special.expit(margin):.1e}" == "2.2e-16"


@claims.phrase("frozen")
def every_step_has_length_0(m, row):
    assert not np.diff(m.path, axis=0).any()


@claims.phrase("rose", "rose_hinge")
def the_step_overshot(m, row):
    before, after = m.path[row - 1 : row + 1]
    assert objective(m, after) > objective(m, before)
    if m.loss == "hinge":
        assert ((margins(m, row - 1) < 1 - 1e-10) != (margins(m, row) < 1 - 1e-10)).any()
    else:
        gentle = ClassificationLoss(**{**m.state, "rate": 0.005})
        assert (np.diff(gentle.frames["total"]) <= 1e-9).all()


@claims.phrase("support")
def only_those_within_the_margin_pull(m, row):
    assert m.readings(row)["inside"] == np.sum(margins(m, row) < 1 - 1e-10)


@claims.phrase("bounded")
def the_loss_is_higher_far_out(m, row):
    directions = [*np.eye(3), *-np.eye(3), m.path[-1] / np.linalg.norm(m.path[-1])]
    assert min(objective(m, 1e6 * d) for d in directions) > objective(m, np.zeros(3))
    assert m.readings(row)["size"] == pytest.approx(np.linalg.norm(m.path[row, 1:]))


@claims.phrase("one_class", "one_class_hinge")
def raising_the_intercept_helps(m, row):
    assert m.problem["y"].all()
    w = np.array([m.path[row, 0], 0, 0]).clip(-10, 10)
    if m.loss == "hinge":
        assert (signed(m) @ (m.path[row] + [1e6, 0, 0])).min() >= 1
    else:
        assert objective(m, w + np.eye(3)[0]) < objective(m, w)


@claims.phrase("separable_log", "separable_squared")
def larger_weights_lower_the_loss(m, row):
    w = splitting_line(m)
    assert objective(m, w) > objective(m, 2 * w) > objective(m, 4 * w)


@claims.phrase("touching_log", "overlapping_log", "overlapping_squared")
def no_line_splits_the_classes(m, row):
    assert splitting_line(m) is None
    if m.loss == "log":
        assert can_gain_without_losing(m) == (m.readings(row)["remark"] == "touching_log")


@claims.phrase("setup_customers")
def a_score_moves_by_its_own_slope(m, row):
    moved = margins(m, 1) - margins(m, 0)
    assert moved == pytest.approx(-m.rate * slope(m.loss, margins(m, 0)), abs=1e-4)


@claims.phrase("setup_boundary")
def a_step_goes_against_the_gradient(m, row):
    if m.loss != "hinge" or np.abs(margins(m, 0) - 1).min() > 1e-5:
        assert m.path[1] - m.path[0] == pytest.approx(-m.rate * gradient(m, m.path[0]), abs=1e-5)


@claims.phrase("penalized")
def scikit_learn_finds_the_same_minimum(m, row):
    assert m.values["C"] * 32 * m.penalty == pytest.approx(1)
    if row == 0 and m.loss == "log" and m.classes != "one":
        fit = LogisticRegression(alpha=m.values["alpha"], tol=1e-10)
        fit.fit(m.problem["X"][:, 1:], m.problem["y"])
        assert gradient(m, np.r_[fit.intercept_, fit.coef_[0]]) == pytest.approx(0, abs=1e-5)


@claims.always
def no_point_is_off_its_plot(m):
    for plot in LESSON.draw(m).plots:
        for series in plot.of_kind(Series) if isinstance(plot, Plot) else ():
            if plot.name == "plane" and series.shape == "points":
                assert set(zip(series.x, series.y, strict=True)) <= set(map(tuple, plot.frame.keep))
            elif plot.name != "plane" and series.x.size:
                for values, (low, high) in [(series.x, plot.frame.x), (series.y, plot.frame.y)]:
                    assert low - 1e-9 <= values.min() <= values.max() <= high + 1e-9, series.name


@claims.plotted
def expected(m):
    row, steps = min(m.step, m.final_step), np.arange(m.final_step + 1)
    if m.view == "boundary":
        return on_the_plane(m, m.path[row], steps)
    if m.view == "chances":
        return by_chance(m, row)
    if m.view == "baseline":
        rate, run = np.mean(m.labels), [COSTS["log"](margins(m, k)).mean() for k in steps]
        entropy = np.vectorize(lambda r: stats.entropy([r, 1 - r]))
        return {
            "baseline": {
                "Log-loss to beat": follows(entropy),
                "Base rate": (m.base_rate, entropy(m.base_rate)),
                "The customers' base rate": (rate, entropy(rate)),
                "Four customers": (rate, run, steps),
            }
        }

    def chart(function):
        def customer(at):
            def check(x, y):
                assert [*x, *y] == pytest.approx([at, function(m.loss, at)], abs=1e-5)

            return check

        return {
            **{name: follows(lambda x, k=loss: function(k, x)) for loss, name in NAMES.items()},
            **{
                f"Customer {c}": customer(at) for c, at in zip("ABCD", margins(m, row), strict=True)
            },
        }

    start = {"Customers at step 0": (margins(m, 0), costs(m, 0).round(10))}
    return {"costs": chart(lambda loss, x: COSTS[loss](x)) | start, "slopes": chart(slope)}


def follows(function):
    return lambda x, y: np.testing.assert_allclose(y, function(x), atol=1e-5)


def by_chance(m, row):
    def curve(loss):
        def check(chance, cost):
            seen = chance > 1e-300
            assert cost[seen] == pytest.approx(COSTS[loss](special.logit(chance[seen])))

        return check

    chances, cost = special.expit(margins(m, row)), costs(m, row)
    cost[cost <= 1e-10] = 0
    customers = {f"Customer {c}": at for c, *at in zip("ABCD", chances, cost, strict=True)}
    return {
        "chances": {name: curve(loss) for loss, name in NAMES.items()} | customers,
        "bars": {"Cost": (np.arange(4), cost)},
    }


def on_the_plane(m, w, steps):
    def scores(z):
        return lambda x, y: np.testing.assert_allclose(w[0] + w[1] * x + w[2] * y, z, atol=1e-9)

    points, y = m.problem["X"][:, 1:], m.problem["y"]
    totals = [objective(m, weights) for weights in m.path]
    return {
        "plane": {
            "Boundary": scores(0),
            **{f"p = {p}": scores(special.logit(p)) for p in (0.2, 0.8)},
            **{"margin: z = 1": scores(1), "margin: z = −1": scores(-1)},
            **{f"Label {label}": points[y == label].T for label in (0, 1)},
        },
        "size": {"Size of the weights": (steps, np.linalg.norm(m.path[:, 1:], axis=1))},
        "total": {"Loss plus penalty" if m.penalty else "Loss so far": (steps, totals)},
    }
