"""The races are run again by the formulas in the Math tab, and the words are held against them."""

import re
from functools import cache, lru_cache

import numpy as np
import pytest
from scipy.optimize import approx_fprime

from mathviz.app.lessons.optimizers.view import LESSON
from mathviz.models.optimizers import Optimizers
from mathviz.models.shared.rule_race import NAMES

from . import typed
from .racing import contours_of, has_converged, labels_at, printed_by
from .registry import Claims, shown

LOSSES = {
    "valley": lambda a, b: (a - 1 + 3 * (b - 1.2)) ** 2 + 3 * (b - 1.2) ** 2,
    "rosenbrock": lambda a, b: (1 - a) ** 2 + 100 * (b - a**2) ** 2,
    "saddle": lambda a, b: (a**2 - 9) ** 2 / 40 + b**2,
    "wells": lambda a, b: (a - 1.5) ** 2 * (a**2 / 2 + 7 * a / 6 + 7 / 8) + b**2,
}
MINIMA = {
    "valley": [(1, 1.2)],
    "rosenbrock": [(1, 1)],
    "saddle": [(-3, 0), (3, 0)],
    "wells": [(1.5, 0)],
}


def on_surfaces(rng):
    for number in range(32):
        start = (number % 4, *(rng.uniform(-1, 1, 2) * (2.5, 1.6)).round(2).tolist())
        yield Optimizers(
            view="rules",
            surface=list(LOSSES)[number % 4],
            starts=(start,),
            pace=float(f"{10 ** rng.uniform(-0.7, 1):.2g}"),
        )


claims = Claims(
    links=[
        "view=rules&surface=rosenbrock&starts=1:-1.6:0.5&step=4",
        "view=rules&surface=rosenbrock&look=3d",
        "view=rules&surface=saddle&starts=2:0:0",
        "view=rules&surface=saddle&starts=2:0:2",
        "view=rules&surface=wells&starts=3:-1:0",
        "view=rules&surface=wells&starts=3:1.5:0",
        "view=rules&pace=5&step=150",
        "view=rules&pace=0",
        "view=rules&beta=0",
        *("noise=0", "noise=0.01", "batch=24", "batch=1", "batch=30", "n=1", "spread=0"),
        *("rate=0", "rate=0.15", "rate=0.75", "rate=1000", "rate=0.15&w0=1e6"),
        typed.link("x^2 + 10y^2", "look=3d"),
        typed.link("x^2 + 10y^2", "pace=50"),
        typed.link("x^2 + 10y^2", "starts=4:0:0"),
        typed.link("ln(x) + y^2", "starts=4:-1:0"),
        *map(typed.link, ("x^2 - y^2", "ln(x) + y^2", "sqrt(-1 - x^2)", "y^2 + 1/x^2")),
        *map(typed.link, ("|x| + |y|", "7")),
    ],
    states=on_surfaces,
    random=48,
    no_claim=["formula_line", "smooth"],
    solutions={"quiet": [("batch", 10)], "momentum": [("beta", 0.85), ("step", 60)]},
)


@claims.tried
def full_batch_comes_to_rest_and_a_single_row_does_not(before, after):
    X, y = design(Optimizers())
    floor = shown(np.mean((y - X @ np.linalg.lstsq(X, y)[0]) ** 2))
    assert before["loss_full"] > after["loss_full"] == floor == 0.449
    assert after["loss_single"] > floor


def design(m):
    return np.column_stack([np.ones(m.n), m.points.x]), m.points.y


def loss_of(m, w):
    if m.own:
        return typed.by_hand(m, w[..., 0], w[..., 1])
    if m.view == "rules":
        return LOSSES[m.surface](w[..., 0], w[..., 1])
    X, y = design(m)
    return np.mean((y - w @ X.T) ** 2, axis=-1)


def slope(m, w):
    """By a complex step, which is exact to round-off."""
    if m.own:
        return typed.slopes(m, *w)
    return loss_of(m, w + 1e-30j * np.eye(2)).imag * 1e30


def named(words):
    return [name for name, title in NAMES.items() if title in re.split(", | and ", str(words))]


def losses(m, row):
    return {name: loss_of(m, run.path[row]) for name, run in m.runs.items()}


def away(path, places):
    return np.linalg.norm(path[..., None, :] - places, axis=-1).min(axis=-1)


@lru_cache(1)
def picture(query):
    return {plot.name: plot for plot in LESSON.draw(Optimizers.from_query(query)[0]).plots}


@claims.phrase("rows_read")
def rows_are_counted(m, row):
    size = min(m.batch, m.n)
    epoch = [size] * (m.n // size) + [m.n % size] * bool(m.n % size)
    for name, sizes in {"full": [m.n], "mini": epoch, "single": [1]}.items():
        assert m.frames[f"rows_{name}"][row] == sum((sizes * row)[: min(row, m.runs[name].taken)])


@claims.phrase("in_front", "tied", "all_level")
def the_leaders_are_lowest(m, row):
    page, now = m.readings(row), losses(m, row)
    leaders = named(page["leader"])
    assert len(leaders) in {"in_front": [1], "tied": [2, 3], "all_level": [4]}[page["standing"]]
    for name, loss in now.items():
        if m.own and name in named(page["gone"]):
            assert name not in leaders
            continue
        assert page[f"loss_{name}"] == pytest.approx(loss, rel=1e-6, abs=1e-18)
        if name in leaders:
            assert loss == pytest.approx(page["lowest"], rel=0.011, abs=1e-18)
        else:
            assert shown(page[f"loss_{name}"]) > shown(page["lowest"])


@claims.phrase("none_down", "on_ridge")
def all_stay_on_the_crest(m, row):
    assert slope(m, m.origin)[0] == pytest.approx(0, abs=1e-14)
    assert loss_of(m, m.origin + np.array([[0.1, 0], [-0.1, 0]])).max() < loss_of(m, m.origin)
    for run in m.runs.values():
        assert not run.path[:, 0].any()
        assert loss_of(m, run.path).min() >= loss_of(m, np.zeros(2))


@claims.phrase("ready")
def each_takes_a_step_of_the_same_rate(m, row):
    X, y = design(m)
    for name, (rows, *_) in m.batches.items():
        pull = 2 * np.mean((y - X @ m.start)[rows, None] * X[rows], axis=0)
        assert m.runs[name].path[1] == pytest.approx(
            m.start + m.rate * pull, abs=1e-12 * np.abs(pull).max()
        )


@claims.phrase("rough")
def fewer_rows_give_other_gradients(m, row):
    X, y = design(m)
    assert len(m.batches["mini"][0]) < m.n
    assert np.ptp((y - X @ m.runs["single"].path[row])[:, None] * X, axis=0).max() > 0


@claims.phrase("jitter", "full_converged")
def full_batch_has_converged(m, row):
    assert has_converged(*design(m), m.start, m.runs["full"].path[row])


@claims.phrase("jitter")
def the_others_go_uphill_too(m, row):
    for name in ("mini", "single"):
        assert np.diff(loss_of(m, m.runs[name].path[-30:])).max() > 0


@claims.phrase("no_noise")
def the_points_lie_on_a_line(m, row):
    X, y = design(m)
    assert np.abs(y - X @ np.linalg.lstsq(X, y)[0]).max() <= 0.005 * (np.ptp(y) or abs(y[0]))


def coincide(m, first, second):
    one, other = m.runs[first].path, m.runs[second].path
    assert np.abs(one - other).max() <= 1e-6 * np.abs(one).max()


@claims.phrase("oversize", "whole", "one_row")
def the_mini_batch_is_the_full_batch(m, row):
    assert (m.batch > m.n > 1) == (m.frames["remark"][row] == "oversize")
    coincide(m, "mini", "full")


@claims.phrase("single", "one_row")
def the_mini_batch_is_a_single_row(m, row):
    coincide(m, "mini", "single")


@claims.phrase("no_momentum")
def momentum_is_plain(m, row):
    coincide(m, "momentum", "plain")


@claims.phrase("above_limit")
def full_batch_swings_wider(m, row):
    X, _ = design(m)
    assert np.linalg.eigvalsh(np.eye(2) - 2 * m.rate / m.n * X.T @ X)[0] < -1


@claims.phrase("trough")
def all_x_are_equal(m, row):
    assert len(set(m.points.x)) == 1


@claims.phrase("frozen", "on_saddle", "on_minimum", "level_start")
def nothing_moves(m, row):
    assert all((run.path == m.origin).all() for run in m.runs.values())


@claims.phrase("on_saddle", "on_minimum")
def the_start_is_that_kind_of_place(m, row):
    assert slope(m, m.origin) == pytest.approx(0, abs=1e-12)
    gentlest = np.linalg.eigvalsh(approx_fprime(m.origin, lambda w: slope(m, w)))[0]
    assert (gentlest < 0) == (m.frames["remark"][row] == "on_saddle")


@claims.phrase("some_diverged")
def those_named_never_come_back(m, row):
    longer = m if m.view == "batches" else Optimizers(**{**m.state, "length": 1000})
    gone = named(m.frames["gone"][row])
    assert gone
    for name in gone:
        loss = loss_of(m, longer.runs[name].path)
        assert loss[row:].min() > 100 * (loss[0] - m.values["floor"] * (m.view == "batches"))


@claims.phrase("some_trapped")
def those_named_are_in_the_shallow_well(m, row):
    caught = named(m.frames["caught"][row])
    assert caught
    for name in caught:
        assert away(m.runs[name].path[row:], [(-1, 0)]).max() < 0.5
    around = np.random.default_rng(0).uniform(-0.5, 0.5, (50, 2)) - (1, 0)
    assert loss_of(m, around).min() > loss_of(m, np.array([-1.0, 0])) > 0


@claims.phrase("about_valley", "about_rosenbrock", "about_saddle", "about_wells")
def the_remark_holds_for_the_surface(m, row):
    assert m.frames["remark"][row] == f"about_{m.surface}"
    shows_its_point(m.surface)


@cache
def shows_its_point(surface):
    def race(**settings):
        return Optimizers(view="rules", surface=surface, **settings).runs

    runs = race()
    if surface == "valley":
        strides = {k: np.linalg.norm(run.path[40] - run.path[20]) for k, run in runs.items()}
        assert strides["momentum"] > 2 * strides["plain"]
        limit = Optimizers().values["plain_limit"]
        assert race(pace=limit, length=1000)["plain"].excess[-1] < 1
        assert race(pace=limit + 0.01, length=1000)["plain"].excess[-1] > 100
    elif surface == "rosenbrock":
        b = np.linspace(-1, 2, 31)
        assert [b[LOSSES[surface](a, b).argmin()] for a in (-1, 0, 1)] == pytest.approx([1, 0, 1])
    elif surface == "saddle":
        nearer = race(starts=((2, 1e-4, 2),))
        for name in ("plain", "rmsprop", "adam"):
            ratio = np.diff(nearer[name].path[:2, 0]) / np.diff(runs[name].path[:2, 0])
            assert ratio == pytest.approx(0.01 if name == "plain" else 1, rel=0.01)
    else:
        ends = [
            r["momentum"].path[-1, 0] for r in (runs, race(beta=0.5), race(starts=((3, -1.2, 1),)))
        ]
        assert ends == pytest.approx([1.5, -1, -1], abs=0.05)


@claims.phrase("formula_valley", "formula_rosenbrock", "formula_saddle", "formula_wells")
def the_formula_is_the_loss(m, row):
    assert m.values["equation"] == f"formula_{m.surface}"
    assert m.loss(m.origin + 0.3) == pytest.approx(LOSSES[m.surface](*m.origin + 0.3))


@claims.phrase("formula_typed", "lowest_place")
def the_lowest_run_is_where_it_is_said(m, row):
    page = m.readings(row)
    if page["standing"] != "none_left":
        w = np.array([page["lowest_first"], page["lowest_second"]])
        assert loss_of(m, w) == pytest.approx(page["lowest"])
        assert np.hypot(*slope(m, w)) == pytest.approx(page["lowest_steepness"], 1e-4, 1e-6)


@claims.phrase("constant", "nowhere", "unbounded", "pole")
def the_surface_has_that_shape(m, row):
    typed.has_its_shape(m, m.values["shape"], 2)


@claims.phrase("none_left", "some_stopped", "bad_start")
def those_named_cannot_go_on(m, row):
    gone = named(m.frames["gone"][row])
    assert len(gone) == 4 or (gone and m.frames["standing"][row] != "none_left")
    for name in gone:
        w = m.runs[name].path[row]
        assert np.abs(w).max() > 1e6 or np.isnan(loss_of(m, w))
        assert (m.frames[f"state_{name}"][row] == "outside the domain") == np.isnan(loss_of(m, w))


@claims.always
def the_table_says_where_each_rule_is(m):
    for name, run in m.runs.items() if m.own else ():
        for w in run.path[: m.final_step + 1][m.frames[f"state_{name}"] == "nearly level"]:
            assert np.hypot(*slope(m, w)) < 0.02
    for name, run in m.runs.items() if m.view == "rules" and not m.own else ():
        state = m.frames[f"state_{name}"]
        path = run.path[: len(state)]
        distance, loss = away(path, MINIMA[m.surface]), loss_of(m, path)
        assert (distance[state == "converged"] <= 0.06).all()
        assert (loss[state == "converged"] <= 1e-4 * loss[0] + 1e-20).all()
        assert (distance[state == "not settled"] < 0.5).all()
        assert (away(path, [(0, 0)])[state == "near saddle"] < 0.5).all()
        assert (away(path, [(-1, 0)])[state == "shallow well"] < 0.5).all()
        assert (path[state == "standing still"] == m.origin).all()
        assert np.diff(path, axis=0)[state[1:] == "moving"].any(axis=1).all()


@claims.always
def chart_table_and_status_agree_on_who_diverged(m):
    if m.own or (m.view == "batches" and m.against == "rows"):
        return  # That chart shows only the first rows of the race. A typed run is only stopped.
    chart = picture(m.query)["losses"]
    for row in {0, 1, 4, 20, m.cursor_row, m.final_step} & set(m.frames["step"].tolist()):
        crossed = [k for k in m.runs if f"{NAMES[k]} diverged" in labels_at(chart, row)]
        assert crossed == named(m.frames["gone"][row])
        if m.view == "rules":
            assert crossed == [k for k in m.runs if m.frames[f"state_{k}"][row] == "diverged"]


@claims.always
def the_map_names_each_run_once(m):
    row = min(m.cursor_row, m.final_step)
    texts = labels_at(picture(m.query)["map"], row)
    moved = [k for k, run in m.runs.items() if (run.path[row] != m.origin).any()]
    everyone = list(m.runs) * sum(text.startswith("All ") for text in texts)
    assert sorted([name for text in texts for name in named(text)] + everyone) == sorted(moved)


@claims.always
def the_script_prints_the_losses(m):
    page = m.readings()
    if m.own and page["gone"]:
        return  # NumPy warns of a point outside the domain.
    expected = {f"loss_{name}": page[f"loss_{name}"] for name in m.runs}
    # In a trough huge weights stay huge, and leave their round-off in the loss.
    blur = 1e-26 * loss_of(m, m.start) if m.view == "batches" and m.problem.bowl.is_trough else 0
    assert printed_by(LESSON, page) == pytest.approx(expected, rel=6e-3, abs=blur)


@claims.always
def the_predictions_are_explained_truly(m):
    explanations_hold()


@cache
def explanations_hold():
    epoch, crest = (prediction.models(Optimizers)[1] for prediction in LESSON.predictions)
    assert epoch.n == epoch.frames["rows_full"][1] == epoch.frames["rows_mini"][4] == 24
    assert losses(epoch, 4)["mini"] < 0.8 * losses(epoch, 1)["full"]
    assert all(away(run.path[crest.final_step], [(0, 0)]) < 0.1 for run in crest.runs.values())
    assert "in_front" not in crest.frames["standing"]


@claims.plotted
def expected(m):
    rows, batches = len(m.frames["step"]), m.view == "batches"
    paths = {name: run.path[: min(rows, run.taken + 1)] for name, run in m.runs.items()}
    X, y = design(m)
    best = m.start + np.linalg.lstsq(X, y - X @ m.start)[0]
    floor = loss_of(m, best) if batches else 0

    def on_surface(a, b, height):
        assert height == pytest.approx(loss_of(m, np.column_stack([a, b])), rel=1e-6, abs=1e-9)

    def on_level(a, b, level):
        assert np.median(np.abs(typed.by_hand(m, a, b) - level)) <= 0.002 * np.ptp(level)

    def lowest(a, b):
        assert loss_of(m, np.column_stack([a, b])) == pytest.approx(floor, abs=1e-9)

    def curve(name):
        def check(x, loss):
            counted = f"rows_{name}" if batches and m.against == "rows" else "step"
            assert x.tolist() == m.frames[counted][: len(x)].tolist()
            assert m.own or counted != "step" or len(x) == len(paths[name])
            want = loss_of(m, paths[name][: len(x)]) - floor
            if m.own and "Loss" not in picture(m.query)["losses"].title:
                want = np.hypot(*slope(m, paths[name][: len(x)].T))
            assert loss == pytest.approx(want, rel=1e-6, abs=1e-9 * (1 + floor))

        return check

    def line(name):
        def check(x, height):
            w0, w1 = paths[name][min(m.step, len(paths[name]) - 1)]
            assert height == pytest.approx(w0 + w1 * x)

        return check

    def noise(sizes, got):
        w = paths["mini"][min(m.step, len(paths["mini"]) - 1)]
        rows = -2 * (y - X @ w)[:, None] * X
        # A batch's mean has the variance of a sample without replacement.
        variance = np.trace(np.cov(rows.T)) if m.n > 1 else 0
        want = np.sqrt(variance / sizes * (1 - sizes / m.n))
        assert got == pytest.approx(want, rel=1e-6, abs=1e-8 * (1 + np.abs(y).max()))

    def length(_, got):
        w = paths["mini"][min(m.step, len(paths["mini"]) - 1)]
        assert got == pytest.approx(np.hypot(*slope(m, w)), rel=1e-6, abs=1e-8)

    def read(name):
        return tuple(c[np.sort(m.batches[name][min(m.step, 80) - 1])] for c in m.points)

    return {
        "map": {
            **{NAMES[name]: (*path.T, np.arange(len(path))) for name, path in paths.items()},
            "Contours": on_level if m.own else contours_of(lambda w: loss_of(m, w)),
            "Surface": on_surface,
            "Start": m.origin,
            "Best fit": best,
            "Equally good fits": lowest,
            "Minimum": np.transpose(MINIMA[m.surface]),
            "Saddle": (0, 0),
            "Shallow well": (-1, 0),
        },
        "losses": {NAMES[name]: curve(name) for name in paths},
        "noise": {"Noise": noise, "Gradient": length},
        "data": {
            "Data": m.points,
            **{NAMES[name]: line(name) for name in paths},
            **{f"{NAMES[name]}: just read": read(name) for name in ("mini", "single")},
        },
    }
