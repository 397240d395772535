"""The words are held against powers of the matrix that takes one step, and against the script."""

from functools import cache

import numpy as np
import pytest

from mathviz.app.lessons.learning_rate.plots import RUNNERS, STOPS
from mathviz.app.lessons.learning_rate.view import LESSON
from mathviz.models.learning_rate import LearningRate

from .racing import contours_of, printed_by
from .registry import Claims, shown


def in_each_view(rng):
    for view in ("rate", "race", "stop") * 8:
        model = LearningRate(view=view, offset=rng.uniform(-2, 2), change=10 ** rng.uniform(-4, 1))
        model.move_start(*rng.normal(0, 4, 2))
        model.move_rate(model.bowl.limit * rng.uniform(0, 1.1), 0)
        yield model


claims = Claims(
    links=[
        *("rate=0.341", "rate=0.37", "rate=0", "rate=1e-20", "rate=1000&view=race"),
        *("rate=1&scaling=standardized", "noise=0&n=3&w0=1&w1=1.2", "spread=0&rate=0.01"),
        "offset=30&rate=0.00110941",
        "data=customers&rate=0.0004665",
        "view=stop&rate=0.03",
        "view=stop&rate=0.3&change=100",
        "view=stop&rate=1e-5&change=1e-12",
        "view=stop&y_scale=1e6&change=1e-8",
        "view=stop&noise=0&n=3&w0=1&w1=1.2&rate=5",
        "view=race&w0=1000&rate=0.3&step=200",
    ],
    states=in_each_view,
    random=50,
    no_claim=["nothing"],
    solutions={"best": [("rate", 0.341)], "near": [("change", 1e-05)]},
)


class Problem:
    """The fit, measured from the nearest best weights."""

    def __init__(self, m):
        self.X, self.y, self.start = X, y, start = m.fit
        self.away = np.linalg.lstsq(X, X @ (start - np.linalg.lstsq(X, y, 1e-13)[0]), 1e-13)[0]
        self.hessian = 2 / len(y) * X.T @ X
        self.limit = 2 / np.linalg.norm(self.hessian, 2)
        self.first = self.excess(self.away)
        spread = (y.std() if np.ptp(y) else abs(y[0])) or 1
        self.target = min(1e-4 * self.first, (0.06 * spread) ** 2)

    def excess(self, away):
        return np.mean((away @ self.X.T) ** 2, axis=-1)

    def after(self, rate, steps):
        step = np.eye(len(self.away)) - np.multiply.outer(rate, self.hessian)
        return np.linalg.matrix_power(step, steps) @ self.away

    def left(self, rate, steps):
        """The loss above the lowest, as a multiple of that which counts as converged."""
        return self.excess(self.after(rate, steps)) / self.target

    def resolves(self, steps):
        """Round-off swamps a huge power of the matrix, and the end of a run from very far away."""
        return bool(steps) and steps < 1e9 and self.target > 1e-22 * self.first

    def way_left(self, rate, steps):
        return 100 * np.linalg.norm(self.after(rate, steps)) / np.linalg.norm(self.away)


def needed(m, name):
    return int(m.values[f"outcome_{name}"].split()[0].replace(",", ""))


def number(text):
    text = text.replace("−", "-").replace("×10", "e")
    return float(text.translate(str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")))


@claims.always
def each_count_of_steps_is_exact(m):
    problem = Problem(m)
    for name, entry in m.entries.items():
        if entry.outcome == "diverges":
            assert entry.rate > problem.limit
        elif problem.resolves(entry.needed):
            assert problem.left(entry.rate, needed(m, name)) <= 1.001
            assert problem.left(entry.rate, needed(m, name) - 1) > 0.999
    assert (
        m.entries["small"].rate < m.entries["best"].rate < problem.limit < m.entries["large"].rate
    )


@claims.always
def no_rate_of_three_digits_beats_the_best(m):
    problem, best = Problem(m), m.entries["best"]
    assert shown(best.rate) == best.rate
    if problem.resolves(best.needed):
        decade = 10 ** np.floor(np.log10(problem.limit) - 2)
        rates = np.outer([decade / 10, decade], np.arange(100, 1000)).ravel()
        assert problem.left(rates[rates < problem.limit], best.needed - 1).min() > 0.999


@claims.always
def the_limit_is_safe_to_type_and_the_arithmetic_holds(m):
    page, limit = m.values, Problem(m).limit
    steep, flat, edge, balanced, *factors = (
        number(page[f"{name}_in_full"])
        for name in (
            "steepest",
            "flattest",
            "limit",
            "balanced_rate",
            "steep_factor",
            "flat_factor",
        )
    )
    for typed in (number(page["safe_limit"]), edge):
        assert 0.99 * limit < typed <= limit * (1 + 1e-12)
    assert [edge, balanced] == pytest.approx([2 / steep, 2 / (steep + flat)], rel=1.1e-4)
    assert factors == pytest.approx([1 - m.rate * steep, 1 - m.rate * flat], rel=2e-5, abs=2e-5)


@claims.always
def the_script_prints_the_table(m):
    if m.view != "stop":
        return
    page = m.readings()
    stopped = [rule for rule, step in m.stops.items() if step is not None]
    printed = printed_by(LESSON, page)
    for rule in stopped:
        assert printed.pop(f"stop_{rule}") == page[f"stop_{rule}"]
    expected = {name: page[name] for name in ("loss", "limit", *(f"left_{r}" for r in stopped))}
    assert printed == pytest.approx(expected, rel=6e-3, abs=0)


@claims.phrase("too_small", "too_large")
def the_best_rate_is_quicker_and_on_that_side(m, row):
    best = m.values["rate_best"]
    assert needed(m, "yours") > needed(m, "best")
    if m.frames["pace"][row] == "too_small":
        assert m.rate < best
    else:
        assert m.rate > max(best, Problem(m).limit / 2)  # The steepest direction changes sign.


@claims.phrase("unbeaten")
def it_is_a_tie(m, row):
    assert needed(m, "yours") == needed(m, "best")


@claims.phrase("beats_best")
def yours_is_quicker(m, row):
    assert shown(m.rate) != m.rate
    assert needed(m, "yours") < needed(m, "best")


@claims.phrase("converged")
def it_has_arrived(m, row):
    assert Problem(m).left(m.rate, row) <= 1.001 or not Problem(m).resolves(row)
    assert needed(m, "yours") >= needed(m, "best")


@claims.phrase("stops", "never_stops")
def the_loss_rule_ends_the_run_there(m, row):
    problem, step = Problem(m), m.values["stop_change"]

    def change(k):
        before = problem.after(m.rate, k - 1)
        move = m.rate * problem.hessian @ before
        return abs(move @ problem.hessian @ (before - move / 2))

    blur = 1e-28 * problem.first  # the round-off of the matrix's power
    assert step == 1 or change(step - 1) > 0.999 * m.change - blur
    if m.frames["pace"][row] == "stops":
        assert change(step) < 1.001 * m.change + blur
        assert m.values["left_change"] == pytest.approx(problem.way_left(m.rate, step), abs=1e-3)
    else:
        assert step == m.values["horizon"]
        assert change(step) > 0.999 * m.change


@claims.phrase("endless")
def the_slowest_direction_barely_shrinks(m, row):
    problem = Problem(m)
    _, singular, axes = np.linalg.svd(problem.X, full_matrices=False)
    curvatures = 2 / len(problem.y) * singular**2
    gain = np.minimum(m.rate * curvatures, np.abs(2 - m.rate * curvatures))
    assert curvatures / 2 @ ((axes @ problem.away) ** 2 * np.exp(-2e15 * gain)) > problem.target


@claims.phrase("diverged", "widening")
def the_swing_grows(m, row):
    problem = Problem(m)
    assert m.rate > number(m.values["safe_limit"])
    assert np.linalg.eigvalsh(np.eye(len(problem.away)) - m.rate * problem.hessian)[0] < -1


@claims.phrase("bouncing")
def it_swings_back_and_forth(m, row):
    here, there, back = (Problem(m).after(m.rate, steps) for steps in (1000, 1001, 1002))
    assert back == pytest.approx(here)
    assert there != pytest.approx(here)


@claims.phrase("frozen")
def nothing_moves(m, row):
    assert m.paths["yours"][row] == pytest.approx(m.fit[2])
    assert m.rate == 0


@claims.phrase("at_minimum")
def the_start_is_a_best_fit(m, row):
    assert Problem(m).first <= 1e-18 * np.mean(m.fit[1] ** 2)


@claims.phrase("trough")
def all_x_are_equal(m, row):
    assert m.data == "line"
    assert len(set(m.points.x)) == 1


@claims.phrase("correlated")
def the_scaled_features_are_correlated(m, row):
    features = m.fit[0][:, 1:]
    assert features.std(axis=0) == pytest.approx(1)
    assert np.linalg.cond(np.corrcoef(features.T)) > 10


@claims.phrase("fooled", "stops_short")
def it_stopped_far_away(m, row):
    assert Problem(m).way_left(m.rate, m.values["stop_change"]) > 20


@claims.phrase("fooled")
def the_last_step_was_short(m, row):
    problem = Problem(m)
    away = problem.after(m.rate, m.values["stop_change"] - 1)
    assert np.linalg.norm(m.rate * problem.hessian @ away) < 0.5 * np.linalg.norm(away)


@claims.always
def the_predictions_are_explained_truly(m):
    explanations_hold()


@cache
def explanations_hold():
    (_, near_limit), stop = (prediction.models(LearningRate) for prediction in LESSON.predictions)
    assert -1 < 1 - 2 * near_limit.rate / Problem(near_limit).limit < -0.95
    assert [m.rate for m in stop] == [0.3, 0.03]
    assert [m.values["remark"] for m in stop] == ["nothing", "fooled"]


@claims.plotted
def expected(m):
    problem = Problem(m)
    best, still = problem.start - problem.away, m.at_minimum

    def loss(w):
        return np.mean((problem.y - w @ problem.X.T) ** 2, axis=-1)

    def walk(name, steps):
        rate = 0 if still else m.entries[name].rate
        return np.array([problem.after(rate, int(step)) for step in steps])

    def path(name):
        def check(w0, w1, steps):
            want = best + walk(name, steps)
            assert (1e-6 * (1 + np.abs(want).max(axis=1)) >= np.abs(np.c_[w0, w1] - want).T).all()

        return check

    def share(name):
        def check(steps, left):
            want = 0 * left if still else problem.excess(walk(name, steps)) / problem.first
            assert left == pytest.approx(want, rel=1e-6, abs=1e-12)

        return check

    def way_left(steps, percent):
        want = [0 if still else problem.way_left(m.rate, int(step)) for step in steps]
        assert percent == pytest.approx(want, rel=1e-6, abs=1e-6)

    def counts(rates, steps):
        for rate, count in zip(rates, steps.astype(int), strict=True):
            if problem.resolves(count):
                assert problem.left(rate, count) <= 1.001
                assert problem.left(rate, count - 1) > 0.999

    def at_the_limit(rates, _):
        assert rates == pytest.approx(problem.limit)

    def at_the_target(_, shares):
        assert still or shares == pytest.approx(problem.target / problem.first)

    def equally_good(w0, w1):
        assert loss(np.c_[w0, w1]) == pytest.approx(loss(best))

    ground = {
        "Contours": contours_of(loss),
        "Best fit": best,
        "Start": problem.start,
        "Equally good fits": equally_good,
    }
    stops = {STOPS[rule][0]: step for rule, step in m.stops.items() if step is not None}
    return {
        "rates": {
            "Steps needed": counts,
            "Stability limit": at_the_limit,
            "Best rate": (m.values["rate_best"], m.entries["best"].needed),
            "Your rate": (m.rate, m.entries["yours"].needed),
        },
        "losses": {
            "Converged below": at_the_target,
            **{runner.name: share(name) for name, runner in RUNNERS.items()},
        },
        "bowl": {
            **ground,
            "Your run": path("yours"),
            **{name: best + walk("yours", [step])[0] for name, step in stops.items()},
        },
        "left": {"Your run": way_left, **dict.fromkeys(stops, way_left)},
        **{name: {**ground, runner.name: path(name)} for name, runner in RUNNERS.items()},
    }


@claims.tried
def short_steps_fool_only_the_loss_rule(before, after):
    assert after["left_change"] > before["left_change"]
    assert after["left_norm"] == pytest.approx(before["left_norm"], abs=0.1)
    assert after["stop_norm"] > before["stop_norm"]
