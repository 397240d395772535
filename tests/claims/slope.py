import numpy as np
import pytest
from numpy.polynomial import Polynomial
from numpy.polynomial.polynomial import polyval

from mathviz.models.slope import Slope

from . import typed
from .line_descent import number
from .registry import Claims, shown

W = Polynomial([0, 1])
LOSSES = {"parabola": (W - 3) ** 2, "valleys": (W - 6) ** 2 * (3 * W**2 - 4 * W + 6) / 36}
SLOPES = {name: curve.deriv() for name, curve in LOSSES.items()}
ROOTS = {name: curve.roots().round(9) for name, curve in SLOPES.items()}


def states(rng):
    for _ in range(60):
        start, rate, gap = rng.uniform((-2, 0, -3), (9, 0.8, 0.6)).round(2).tolist()
        yield Slope(curve="valleys", start=start, rate=rate, gap=10**gap)


claims = Claims(
    links=(
        "gap=0.001",
        "start=0&rate=0.999",
        "start=3",
        "start=-15",
        "curve=valleys&start=3",
        "curve=valleys&start=0&rate=0.5",
        "curve=valleys&start=5&rate=0.4",
        typed.link("w^4 - 3w", "start=0.5&rate=0.1"),
        typed.link("w^4 - 3w", "start=0.5&rate=0.15"),
        typed.link("w^4 - 3w", "start=0.5&rate=0.24"),
        typed.link("w^4 - 3w", "start=0.5&rate=0.001"),
        typed.link("w^4 - 3w", "start=3&rate=1"),
        typed.link("|w - 1|"),
        typed.link("|w - 1|", "start=0&rate=0.5"),
        typed.link("w^2 + 1/w^2", "start=2&rate=0.7"),
        typed.link("w^2 + 1/w^2", "start=0"),
        typed.link("w ln(w)", "start=1&rate=2"),
        typed.link("sqrt(w)", "start=0"),
        typed.link("w^3", "start=-1"),
        typed.link("sqrt(-1 - w^2)"),
        typed.link("7"),
    ),
    states=states,
    random=120,
    no_claim=("place", "place_only", "no_tilt", "smooth"),
    solutions={
        "secant": [("gap", 0.01)],
        "escape": [("move_start", -1, 0), ("rate", 0.3), ("step", 20)],
    },
)


@claims.tried
def the_central_difference_is_exact_on_a_parabola(before, after):
    assert before["secant"] != after["secant"] == after["slope"] == -4.04


def loss(m, w):
    return typed.by_hand(m, w) if m.formula else polyval(w, LOSSES[m.curve].coef)


def slope(m, w):
    return typed.slopes(m, w)[0] if m.formula else polyval(w, SLOPES[m.curve].coef)


def level_places(m, sign):
    """The minima for a sign of 1, and the maxima for −1."""
    roots = ROOTS[m.curve]
    return roots[sign * slope(m, roots + 0.01) > 0]


def bottom(m, w):
    """The minimum that w would roll down to."""
    return level_places(m, 1)[np.sum(level_places(m, -1) < w)]


@claims.phrase("formula_parabola", "formula_valleys")
def the_formula_is_the_curve(m, row):
    w = m.path[row]
    assert m.frames["loss"][row] == pytest.approx(loss(m, w), rel=1e-6, abs=1e-9)
    assert m.frames["slope"][row] == pytest.approx(slope(m, w), rel=1e-6, abs=1e-9)


@claims.phrase("falls", "rises", "level")
def downhill_is_where_it_is_said(m, row):
    w, tilt = m.path[row], m.frames["tilt"][row]
    if tilt == "level":
        assert slope(m, w) == pytest.approx(0, abs=1e-8 if m.formula else 1e-12)
    elif m.formula:
        assert (slope(m, w) < 0) == (tilt == "falls") or abs(m.frames["slope"][row]) < 1e-8
    else:
        assert (bottom(m, w) > w) == (tilt == "falls")


@claims.phrase("ready", "flatter", "steeper")
def the_next_step_is_as_long_as_said(m, row):
    now, before = (abs(slope(m, m.path[k])) for k in (row, max(row - 1, 0)))
    assert m.frames["stride"][row] == pytest.approx(m.rate * now, rel=1e-6, abs=1e-9)
    change = now - before if m.frames["remark"][row] == "flatter" else before - now
    assert change <= (1e-8 if m.formula else 1e-12)


@claims.phrase("leaped")
def it_crossed_the_hilltop(m, row):
    assert bottom(m, m.path[row]) != bottom(m, m.path[row - 1])


@claims.phrase("overshot", "mirrored", "climbed")
def it_jumped_past_the_bottom(m, row):
    before, now = m.path[row - 1 : row + 1]
    assert min(before, now) < bottom(m, before) < max(before, now)
    assert slope(m, before) * slope(m, now) < 0
    if m.frames["remark"][row] == "mirrored":
        assert loss(m, now) == pytest.approx(loss(m, before))
    elif m.frames["remark"][row] == "climbed":
        assert loss(m, now) > loss(m, before) - 1e-13


@claims.phrase("converged", "trapped", "landed")
def it_has_arrived(m, row):
    w, minimum, minima = m.path[row], m.values["minimum"], level_places(m, 1)
    assert minimum == bottom(m, w)
    assert abs(w - minimum) <= 0.06
    first, last = loss(m, m.path[[0, row]]) - loss(m, minimum)
    assert last <= 1e-4 * abs(first) + 1e-13
    assert (loss(m, minimum) > loss(m, minima).min()) == (m.frames["remark"][row] == "trapped")
    if m.frames["remark"][row] == "landed":
        assert m.start - m.rate * slope(m, m.start) == pytest.approx(minimum)


@claims.phrase("hilltop")
def it_is_on_the_hilltop(m, row):
    assert m.path[row] in level_places(m, -1)


@claims.phrase("at_minimum")
def it_starts_at_a_minimum(m, row):
    assert m.start in level_places(m, 1)


@claims.phrase("frozen")
def nothing_moves(m, row):
    assert (m.rate, np.ptp(m.path)) == (0, 0)


@claims.phrase("bouncing")
def it_lands_as_high_on_the_other_side(m, row):
    assert m.rate == 1
    assert m.path[row] - 3 == pytest.approx(3 - m.path[row - 1])


@claims.phrase("diverged")
def each_step_lands_on_steeper_ground_beyond(m, row):
    w = m.path[row]
    for _ in range(2):
        ahead = w - m.rate * slope(m, w)
        assert slope(m, ahead) / slope(m, w) < -1
        w = ahead


@claims.phrase("unstable")
def the_bottom_repels(m, row):
    minimum = bottom(m, m.path[row])
    for rate, repels in ((m.rate, True), (0.999 * shown(m.values["limit"]), False)):
        assert (abs(1e-6 - rate * slope(m, minimum + 1e-6)) > 1e-6) == repels


@claims.phrase("swinging")
def it_keeps_turning_back(m, row):
    steps = np.diff(m.path[row - 10 : row + 1])
    assert np.any(steps[1:] * steps[:-1] < 0)


@claims.phrase("crawling")
def it_is_closing_in(m, row):
    if m.formula:
        assert np.ptp(np.sign(np.diff(m.path[row - 9 : row + 1]))) == 0
        return
    distance = np.abs(m.path[row - 5 : row + 1] - bottom(m, m.path[row]))
    assert np.all(np.diff(distance) <= 0)
    assert distance[-1] > 0


@claims.phrase("formula_typed")
def the_typed_formula_is_the_curve(m, row):
    if not np.isnan(m.frames["slope"][row]):
        assert m.frames["slope"][row] == pytest.approx(slope(m, m.path[row]), rel=1e-6, abs=1e-7)
        assert m.frames["loss"][row] == pytest.approx(loss(m, m.path[row]))


@claims.phrase("constant", "nowhere", "unbounded", "pole")
def the_curve_has_that_shape(m, row):
    typed.has_its_shape(m, m.values["shape"], 1)
    assert m.values["shape"] != "pole" or np.isinf(loss(m, m.values["pole"]))


@claims.phrase("kink")
def the_two_sides_differ(m, row):
    left, right = (typed.slopes(m, m.path[row], side=side) for side in (-1, 1))
    assert abs(left - right) > 0.1


@claims.phrase("turned", "hopping")
def the_slope_changed_sign(m, row):
    before, now = slope(m, m.path[row - 1 : row + 1])
    assert before * now < 0
    assert m.frames["remark"][row] == "turned" or abs(now) == pytest.approx(abs(before))


@claims.phrase("over_pole")
def it_changed_sides(m, row):
    assert np.prod(m.path[row - 1 : row + 1] - m.values["pole"]) < 0


@claims.phrase("leveled", "no_step")
def the_ground_stays_level(m, row):
    assert np.abs(slope(m, m.typed_run.path[m.final_step :, 0])).max() < 0.01
    assert m.frames["remark"][row] == "leveled" or np.ptp(m.path[row:]) == 0


@claims.phrase(*(f"typed_{s}" for s in ("outside", "pole", "no_slope", "flew_off", "fell_away")))
def the_run_stops_for_that_reason(m, row):
    w, first = m.path[row], loss(m, m.start)
    assert row == len(m.path) - 1
    assert {
        "typed_outside": np.isnan(loss(m, w)),
        "typed_pole": np.isinf(loss(m, w)),
        "typed_no_slope": np.isfinite(loss(m, w)) and not np.isfinite(slope(m, w)),
        "typed_flew_off": abs(w) > 1e6,
        "typed_fell_away": loss(m, w) < first - 1e6,
    }[m.frames["remark"][row]]


@claims.always
def the_printed_numbers_give_the_printed_results(m):
    for row in () if m.formula else {0, m.cursor_row, m.final_step}:
        page = m.readings(row)
        printed = {
            name.removesuffix("_in_full"): number(text)
            for name, text in page.items()
            if name.endswith("_in_full")
        }
        results = {
            "secant": (printed["loss_ahead"] - printed["loss"]) / printed["gap"],
            "slope": slope(m, printed["w"]),
            "next_w": printed["w"] - printed["rate"] * printed["slope"],
        }
        for name, result in results.items():
            assert result == pytest.approx(page[name], rel=1e-3, abs=1e-9), name


def typed_series(m):
    def on(function):
        def check(x, y):
            smooth = ~m.typed.has_kink(x[:, None]) & (np.abs(x - 1) > 1e-4) & (np.abs(x) > 1e-3)
            assert y[smooth] == pytest.approx(function(m, x)[smooth], rel=1e-4, abs=1e-6)

        return check

    w = m.path[min(m.step, len(m.path) - 1)]

    def through(tilt):
        def check(x, y):
            assert y == pytest.approx(loss(m, w) + tilt * (x - w), rel=1e-5, abs=1e-6)

        return check

    with np.errstate(all="ignore"):
        rise = (loss(m, w + m.gap) - loss(m, w)) / m.gap
    return {
        "curve": dict.fromkeys(("Loss", "Steps", "Start"), on(loss))
        | {"Secant": through(rise), "Tangent": through(slope(m, w))},
        "slopes": dict.fromkeys(("Slope", "Steps"), on(slope)),
        "walk": {"Steps": (np.arange(len(m.path)), m.path)},
    }


@claims.plotted
def series(m):
    if m.formula:
        return typed_series(m)
    path = [m.start]
    while len(path) < len(m.path):
        path.append(path[-1] - m.rate * m.shape.loss.gradient(path[-1]))
    path = np.array(path)
    w = path[min(m.step, len(path) - 1)]
    rise = (loss(m, w + m.gap) - loss(m, w)) / m.gap
    level = np.r_[level_places(m, 1), level_places(m, -1)]

    def on(function):
        def check(x, y):
            assert y == pytest.approx(function(x), rel=1e-6, abs=1e-7)

        return check

    def minima(_steps, y):
        assert set(y) == set(level_places(m, 1))

    return {
        "curve": {
            "Loss": on(LOSSES[m.curve]),
            "Slope is 0": (level, loss(m, level).round(12)),
            "Secant": on(loss(m, w) + rise * (W - w)),
            "Tangent": on(loss(m, w) + slope(m, w) * (W - w)),
            "Steps": (path, loss(m, path).round(12)),
            "Start": (m.start, loss(m, m.start)),
        },
        "slopes": {"Slope": on(SLOPES[m.curve]), "Steps": (path, slope(m, path))},
        "walk": {"Minimum": minima, "Steps": (np.arange(len(path)), path)},
    }
