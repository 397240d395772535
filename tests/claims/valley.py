import numpy as np
import pytest

from mathviz.app.lessons.valley.view import LESSON, bowl
from mathviz.core.linalg.scaling import SCALINGS
from mathviz.models.shared.line_fit import SCALING_LABELS
from mathviz.models.valley import Valley

from .line_descent import descent_of, number, on_table
from .registry import Claims


def states(rng):
    yield on_table(Valley, rng)
    model = Valley(seed=int(rng.integers(99)))
    model.move_start(*model.problems["given"].best_weights(model.start), 0)
    yield model


claims = Claims(
    links=(
        "w0=-0.16&w1=4.12&rate=0.006&offset=10&spread=4&rates=shared&step=382",
        "rates=best",
        "step=200",
        "offset=0",
        "spread=0",
        "rates=shared&rate=1",
        "rates=shared&rate=0",
    ),
    states=states,
    random=90,
    solutions={"race": [("step", 90)], "round": [("offset", 0), ("spread", 3.3)]},
)


def walked(m):
    return [descent_of(m, kind, m.start, m.runs[kind].rate) for kind in SCALINGS]


def about_one_run(phrase):
    """Registers `check(descent, row)`, for each run of which the status says this."""

    def register(check):
        @claims.phrase(phrase)
        def each(m, row):
            for kind, d in zip(SCALINGS, walked(m), strict=True):
                if m.readings(row)[f"state_{kind}"] == phrase:
                    check(d, row)

        return check

    return register


@about_one_run("run_going")
@about_one_run("run_crawling")
def it_is_on_its_way(d, row):
    assert 0 < d.rate <= d.limit * (1 + 1e-12)
    assert d.excess[row] ** 0.5 + d.noise > d.target**0.5


@about_one_run("run_converged")
@about_one_run("run_at_minimum")
def it_has_arrived(d, row):
    assert d.has_converged(row)


@about_one_run("run_diverged")
def a_step_magnifies_some_error(d, row):
    assert np.abs(np.linalg.eigvalsh(np.eye(2) - d.rate * d.hessian.astype(float))).max() > 1


@about_one_run("run_bouncing")
def it_turns_back_at_the_limit(d, row):
    steps = np.diff(d.errors[-3:], axis=0)
    assert d.rate == pytest.approx(d.limit)
    assert steps[0] @ steps[1] < 0


@about_one_run("run_frozen")
def it_stands_still(d, row):
    assert np.all(d.errors == d.errors[0])


def slant(d):
    """Degrees between the bowl's axes and the map's, or 0 if it is too round to tell."""
    (a, b), (_, c) = d.hessian.astype(float)
    angle = np.degrees(np.arctan2(2 * abs(b), abs(a - c))) / 2
    return angle if d.steep > 1.001 * d.flat else 0


@claims.phrase("tilted", "untilted")
def centering_straightens_and_scaling_rounds(m, row):
    given, centered, standardized = walked(m)
    assert slant(centered) < 1e-3
    assert standardized.steep == pytest.approx(float(standardized.flat))
    if m.readings(row)["comparison"] == "tilted":
        assert slant(given) > 0.05
    else:
        assert slant(given) < 5 or given.steep < 1.4 * given.flat


@claims.phrase("stripes")
def the_valley_is_very_long(m, row):
    assert walked(m)[0].steep > 100 * walked(m)[0].flat


@claims.phrase("same_line", "near_line")
def the_lines_are_as_close_as_said(m, row):
    runs, (x, y) = walked(m), m.points
    best = [m.values["best_slope"], m.values["best_intercept"]]
    assert np.polyval(best, x) == pytest.approx(runs[0].lines(row)[1](x), abs=runs[0].noise)
    assert all(d.has_converged(row) for d in runs)
    if m.readings(row)["comparison"] == "same_line":
        (plot,) = (p for p in LESSON.draw(m).plots if p.name == "lines")
        heights = [d.lines(row)[0](np.array(plot.frame.x)) for d in runs]
        assert np.ptp(heights, axis=0).max() <= 0.015 * max(np.ptp(plot.frame.y), np.ptp(y))


@claims.phrase("limits")
def some_limit_is_reached(m, row):
    assert any(d.rate >= d.limit * (1 - 1e-11) for d in walked(m))


@claims.phrase("trough")
def all_x_are_equal(m, row):
    assert len(set(m.points.x)) == 1


@claims.phrase("frozen")
def nothing_moves(m, row):
    assert all(np.all(d.errors == d.errors[0]) for d in walked(m))


@claims.phrase("at_minimum")
def the_start_is_the_best_fit(m, row):
    assert all(d.excess[0] ** 0.5 <= d.noise for d in walked(m))


@claims.always
def the_figures_of_each_bowl_hold(m):
    for kind, d in zip(SCALINGS, walked(m), strict=True):
        d.assert_outcome(m.values[f"outcome_{kind}"])
        limit, rate = (m.values[f"{name}_in_full_{kind}"] for name in ("limit", "rate"))
        d.assert_safe(limit)
        d.assert_safe(m.values[f"safe_limit_{kind}"])
        if not d.constant:
            assert m.values[f"condition_{kind}"] == pytest.approx(float(d.steep / d.flat))
        if d.rate < d.limit:
            assert number(rate) <= number(limit)
            assert number(bowl(m, kind).facts.get("η", "0")) <= d.limit


@claims.always
def no_rate_needs_fewer_steps_than_the_best(m):
    shares = np.r_[np.linspace(0.01, 0.99, 99), 1 - np.geomspace(0.05, 1e-11, 150)]
    for kind, d in zip(SCALINGS, walked(m), strict=True):
        if m.rates == "best" and (steps := m.runs[kind].steps_needed):
            sooner = d.excess_after(steps - 1 - steps // 10**4, shares * d.limit)
            assert sooner.min() ** 0.5 + d.noise > d.target**0.5


@claims.plotted
def series(m):
    runs = dict(zip(SCALINGS, walked(m), strict=True))
    given = runs["given"]

    def pivot(at):
        def check(x, y):
            assert x == pytest.approx([at])
            given.holds_line(0, best=True)(x, y)

        return check

    lines = {
        "Data": tuple(m.points),
        "Pivot as given": pivot(0),
        "Pivot centered": pivot(m.points.x.mean()),
    }
    plots = {"lines": lines, "losses": {"Lowest possible loss": given.holds_floor}}
    for kind, d in runs.items():
        name = SCALING_LABELS[kind]
        plots[kind] = {**d.map_series(), name: d.holds_path}
        lines[name] = d.holds_line(min(m.step, m.runs[kind].steps))
        plots["losses"][name] = d.holds_losses
    return plots


@claims.tried
def half_centering_helps_in_part(before, after):
    assert before["condition_centered"] < after["condition_centered"] < before["condition_given"]
