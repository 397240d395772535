"""The claims of the lesson on least squares, checked by trying other lines and by refitting."""

import operator

import numpy as np
import pytest

from mathviz.app.lessons.least_squares.view import LEVEL
from mathviz.models.least_squares import LeastSquares

from .reading import gives, number
from .registry import Claims, shown


def near_the_best_line(rng):
    for _ in range(10):
        model = LeastSquares(seed=int(rng.integers(1000)), spread=float(rng.choice([0, 0.01, 4])))
        model.solve()
        yield model
        tilt, mean = rng.normal() * 10.0 ** -rng.integers(4), model.points.x.mean()
        for lift in (0, 0.001):
            yield LeastSquares(
                **model.state | {"w0": model.w0 - tilt * mean + lift, "w1": model.w1 + tilt}
            )


def best_ends():
    return [(x, np.polyval(np.polyfit(*LeastSquares().points, 1), x)) for x in (0, 5)]


claims = Claims(
    links=[
        LeastSquares(**LEVEL).query,
        "spread=0",
        "moved=" + ",".join(f"{i}:0:{i}" for i in range(9)),
        "moved=" + ",".join(f"{i}:{6 + i / 9}:{i}" for i in range(9)) + "&w0=4&w1=0",
        "view=table&cells=1,1,2,3,3,1,2,2,0,5,5,4",
        "view=table&cells=2400,38.5,0.0001,600,12,0.0003,4800,62.1,0,1100,8.3,0.0005",
        "view=table&cells=1,0,1,2,1,2,3,0,4,4,5,4",
        "view=cloud&tilt=1",
        "view=cloud&centering=given&mean1=0&mean2=0",
        "view=cost&rows=1&columns=1&walk=1",
        "view=cost&rows=1000000&columns=397",
    ],
    states=near_the_best_line,
    no_claim=["one_solution"],
    solutions={
        "balance": [("move_line", x, height, i) for i, (x, height) in enumerate(best_ends())],
        "cross": [("move_weights", *np.polyfit(*LeastSquares(seed=8).points, 1)[::-1])],
        "singular": [("spread", 0)],
    },
)


@claims.tried
def the_best_line_balances(before, after):
    assert (before["loss"], after["loss"]) == (3.06, shown(lowest(LeastSquares()))) == (3.06, 0.693)
    assert before["sums"].all()
    assert not after["sums"].any()


def design(m):
    if m.view == "table":
        return np.reshape(m.cells, (4, 3)).round(9), np.array([0.0, 1, 0, 1])
    return np.vander(m.points.x, 2, increasing=True), m.points.y


def unit_columns(X):
    return X / np.maximum(np.abs(X).max(axis=0), 1e-300)


def loss(m, w):
    X, y = design(m)
    return np.mean((y - X @ w) ** 2)


def lowest(m):
    X, y = design(m)
    X = unit_columns(X)
    return np.mean((y - X @ np.linalg.lstsq(X, y, rcond=1e-9)[0]) ** 2)


def rise(m, change):
    """The central difference of the loss, which is exact for a quadratic at any step."""
    step = np.multiply(change, max(1, np.abs(m.line).max()))
    return loss(m, m.line + step) - loss(m, m.line - step)


def work(n, p, k):
    """Counted pivot by pivot: the rows below, each with its ratio and the rest of its row."""
    below = np.arange(p)
    elimination = int(np.sum(below * (below + 2)) + np.sum(below + 1))
    return n * int(np.sum(below + 1)) + n * p + elimination, k * (n * p + n * p + p)


def size(m):
    return round(m.rows), round(m.columns), round(m.walk)


def moments(m):
    X = m.cloud if m.view == "cloud" else design(m)[0]
    return np.mean([np.outer(row, row) for row in X], axis=0), np.cov(X.T, bias=True)


@claims.phrase("sums", "zeros", "math_line")
def the_two_sums(m, _):
    (x, y), v = m.points, m.values
    e = y - m.w0 - m.w1 * x
    floor = 1e-8 * (1 + np.abs(e).max() + np.abs(y).max())
    assert v["sums"] == pytest.approx([e.sum(), (e * x).sum()], rel=1e-6, abs=floor)
    assert v["loss"] == pytest.approx(loss(m, m.line))
    for plus, minus, total in zip(v["plus"], v["minus"], v["sums"], strict=True):
        assert gives(number(plus) - number(minus), total)


@claims.phrase("math_line")
def the_elimination_can_be_redone(m, _):
    n, sum_x, _, sum_xx = map(number, m.values["entries"])
    sum_y, sum_xy = map(number, m.values["sides"])
    redone = [sum_xx - sum_x / n * sum_x, sum_xy - sum_x / n * sum_y]
    assert [*map(number, m.values["reduced"])] == pytest.approx(redone, rel=5e-3, abs=1e-7)


@claims.phrase("slope_found")
def the_slope_and_then_the_intercept(m, _):
    v = m.values
    (pivot, remainder), slope = map(number, v["reduced"]), number(v["slope"])
    assert gives(remainder / pivot, v["best"][1])
    assert slope == pytest.approx(v["best"][1], rel=5e-3)
    assert gives((number(v["sides"][0]) - number(v["entries"][1]) * slope) / 9, v["best"][0])
    assert v["best"] == pytest.approx(np.polyfit(*m.points, 1)[::-1], rel=1e-5, abs=1e-9)


@claims.phrase("balanced", "singular_balanced", "zeros")
def no_line_does_better(m, _):
    assert loss(m, m.line) == pytest.approx(lowest(m))


@claims.phrase("too_low", "too_high")
def a_lift_helps(m, _):
    assert (rise(m, [1, 0]) < 0) == (m.values["why"] == "too_low")


@claims.phrase("tilt_up", "tilt_down")
def only_a_tilt_helps(m, _):
    assert rise(m, [1, 0]) == pytest.approx(0, abs=1e-6)
    assert (rise(m, [0, 1]) < 0) == (m.values["why"] == "tilt_up")


@claims.phrase("singular", "singular_balanced", "slope_free")
def all_x_are_equal(m, _):
    assert len(set(m.points.x)) == 1


@claims.phrase("table_singular", "many_solutions")
def the_shortest_of_many(m, _):
    X, y = design(m)
    assert np.linalg.svdvals(unit_columns(X))[-1] < 1e-5
    if np.linalg.matrix_rank(unit_columns(X)) < X.shape[1]:
        assert m.values["best"] == pytest.approx(np.linalg.pinv(X, 1e-13) @ y, abs=1e-12)


@claims.phrase("table_solved")
def the_table_has_its_lowest_loss(m, _):
    assert [m.values["loss"], loss(m, m.values["best"])] == pytest.approx([lowest(m)] * 2, abs=1e-7)


@claims.phrase("math_table")
def the_printed_equations(m, _):
    X, y = design(m)
    assert [*map(number, m.values["entries"])] == pytest.approx([a @ b for a in X.T for b in X.T])
    assert [*map(number, m.values["sides"])] == pytest.approx([a @ y for a in X.T])


@claims.phrase("signs_differ")
def the_signs_differ(m, _):
    plain, covariance = moments(m)
    assert plain[0, 2] * covariance[0, 2] < 0


@claims.phrase("center_first", "signs_differ", "math_cloud", "coincide", "misleads")
def the_two_matrices(m, _):
    plain, covariance = moments(m)
    floor = 1e-9 * np.abs(plain).max()
    assert m.values["plain"] == pytest.approx(plain.ravel(), abs=floor)
    assert m.values["covariance"] == pytest.approx(covariance.ravel(), abs=floor)
    if m.values["why"] in ("coincide", "misleads"):
        assert np.allclose(plain, covariance, 0, 1e-12) == (m.values["why"] == "coincide")


@claims.phrase("axes_centered", "axes_given")
def no_direction_reaches_further_than_the_first(m, _):
    points = m.cloud - m.cloud.mean(axis=0) * (m.values["finding"] == "axes_centered")
    turns = np.linspace(0, np.pi, 181)
    others = np.mean((points @ [np.cos(turns), np.sin(turns)]) ** 2, axis=0)
    along = np.mean((points @ m.values["axes"].T) ** 2, axis=0)
    assert along == pytest.approx(m.values["eigenvalues"], abs=1e-9)
    assert others.max() <= along[0] * (1 + 1e-12)
    assert m.values["explained"] == pytest.approx(100 * along[0] * 80 / np.sum(points**2))


@claims.phrase("slides")
def only_the_plain_matrix_follows_a_drag(m, _):
    moved = LeastSquares(**m.state | {"mean1": m.mean1 / 2 + 0.123}).values
    assert moved["covariance"] == pytest.approx(m.values["covariance"])
    assert moved["plain"] != pytest.approx(m.values["plain"])


@claims.phrase("flat")
def the_points_lie_on_a_line(m, _):
    assert abs(np.corrcoef(m.cloud.T)[0, 1]) == pytest.approx(1)


@claims.phrase("solving_wins", "descent_wins", "costs_tie", "math_cost")
def the_counts_and_the_winner(m, _):
    v, counts = m.values, work(*size(m))
    compare = {"solving_wins": operator.lt, "descent_wins": operator.gt, "costs_tie": operator.eq}
    assert (v["solving"], v["descent"]) == pytest.approx(counts, rel=1e-12)
    assert compare[v["finding"]](*counts)
    assert compare[v["finding"]](*map(number, v["counts"]))
    assert (v["n_rows"] == "1 row", v["k_steps"] == "1 step") == (v["n"] == 1, v["k"] == 1)


@claims.phrase("crossing")
def the_winner_changes_there(m, _):
    (n, _, k), even = size(m), m.values["even"]
    assert operator.lt(*work(n, int(np.ceil(even - 1e-9)) - 1, k))
    assert operator.gt(*work(n, int(even + 1e-9) + 1, k))


@claims.phrase("no_crossing")
def one_step_is_never_more_work(m, _):
    n, p, k = size(m)
    assert k == 1
    assert all(operator.ge(*work(n, width, k)) for width in (1, 2, 10, p))


@claims.phrase("too_wide")
def more_columns_than_rows(m, _):
    assert size(m)[1] > size(m)[0]


def segments(starts, ends):
    return tuple(np.stack(np.broadcast_arrays(starts, ends), axis=1).reshape(-1, 2).T)


def plotted_line(m):
    points, (X, y), across = np.column_stack(m.points), design(m), np.array([0, 5])
    e, best = y - X @ m.line, np.linalg.lstsq(X, y)[0]
    feet, fit = points - np.outer(e, [0, 1]), (across, best[0] + best[1] * across)

    def stack(terms):
        def check(length, _, got, sums):
            assert np.array([got, sums]) == pytest.approx(np.array([terms, terms.cumsum()]))
            assert length / length[-1] == pytest.approx(sums / sums[-1])

        return check

    def balances(column):
        def check(*weights):
            assert column @ (y[:, None] - X @ weights) == pytest.approx([0, 0], abs=1e-8)
            assert np.ptp(weights, axis=1).any()

        return check

    return {
        "crossing": {
            "Σ e = 0": balances(X[:, 0]),
            "Σ e·x = 0": balances(X[:, 1]),
            "Both balance": tuple(best),
            "Your line": (m.w0, m.w1),
        },
        "line": {
            "Data": tuple(m.points),
            "Your line": (across, m.w0 + m.w1 * across),
            "Best fit": fit,
            "One of many best fits": fit,
            "Positive residuals": segments(points[e > 1e-9], feet[e > 1e-9]),
            "Negative residuals": segments(points[e < -1e-9], feet[e < -1e-9]),
        },
        "balance": {
            f"{name}, {side}": stack(terms[sign * terms > 1e-9])
            for name, terms in [("Σ e", e), ("Σ e·x", e * m.points.x)]
            for side, sign in [("plus", 1), ("minus", -1)]
        },
    }


def plotted_cloud(m):
    start = m.cloud.mean(axis=0) * (m.centering == "centered")
    _, sizes, axes = np.linalg.svd(m.cloud - start, full_matrices=False)
    axes *= np.sign(axes[:, :1])
    reach = 2 * sizes / np.sqrt(80)

    def ellipse(*outline):
        along = (np.column_stack(outline) - start) @ axes.T
        assert along[:, 0] ** 2 * (reach[1] / reach[0]) ** 2 + along[:, 1] ** 2 == pytest.approx(
            reach[1] ** 2, abs=1e-9
        )

    def turned(*along):
        assert np.column_stack(along) @ axes + start == pytest.approx(m.cloud, abs=1e-9)

    return {
        "cloud": {
            "Data": tuple(m.cloud.T),
            "Mean of the cloud": ([m.mean1], [m.mean2]),
            "Eigenvectors": segments(start, start + reach[:, None] * axes),
            "Ellipse through the arrows": ellipse,
        },
        "turned": {"Data": turned},
    }


def plotted_costs(m):
    n, p, k = size(m)

    def solving(n, p):
        return p**3 / 3 + p**2 * (n / 2 + 1) + p * (3 * n / 2 - 1 / 3)

    same = np.testing.assert_allclose
    return {
        "costs": {
            "Solving": lambda p, y: same(y, solving(n, p)),
            "Gradient descent": lambda p, y: same(y, k * p * (2 * n + 1)),
            "Solving your table": ([p], [float(work(n, p, k)[0])]),
            "Descent on your table": ([p], [float(work(n, p, k)[1])]),
        },
        "sizes": {
            "Equal work": lambda p, n: same(solving(n, p), k * p * (2 * n + 1)),
            "p = n": same,
            "Size of the table": ([p], [n]),
        },
    }


@claims.plotted
def plotted(m):
    if m.view != "table":
        return {"line": plotted_line, "cloud": plotted_cloud, "cost": plotted_costs}[m.view](m)
    points = design(m)[0][:, [0, 2]]
    return {
        "signs": {
            "Customers": tuple(points.T),
            "From zero": segments(np.zeros(2), points),
            "From the mean": segments(points.mean(axis=0), points),
        }
    }
