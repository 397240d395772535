"""The claims of the lesson on the dot product, checked with exact fractions and by geometry."""

import math
from fractions import Fraction

import numpy as np
import pytest

from mathviz.app.lessons.dot_product.grid import LETTER, LINES, SQUARE
from mathviz.app.lessons.dot_product.view import draw
from mathviz.models.dot_product import DotProduct

from .reading import gives, labels, number
from .registry import Claims


def on_the_grid(rng):
    for _ in range(40):
        w1, w2, x1, x2 = (rng.integers(-3, 4, 4) / 10).tolist()
        yield DotProduct(w1=w1, w2=w2, x1=x1, x2=x2)
        yield DotProduct(view="matrix", matrix=(w1, w2, x1, x2))


claims = Claims(
    links=[
        "w1=0&w2=0",
        "x1=0&x2=0",
        "x1=8&x2=2",
        "x1=-8&x2=-2",
        "w1=1.0000004&w2=1&x1=1&x2=-1",
        "view=table&weights=1,1,0&cells=0.1,0.2,0,0.3,0,0,0,0,0,0,0,0",
        "view=matrix&matrix=1,0,0,1",
        "view=matrix&matrix=0,0,0,0",
        "view=matrix&matrix=0,1,1,0",
    ],
    states=on_the_grid,
    no_claim=["math_table"],
    solutions={"negative": [("move_x", -3, 1)], "flatten": ["Parallel columns"]},
)
exactly = np.vectorize(lambda value: Fraction(str(value)), otypes=[object])


def redone(sum_of_products):
    terms = sum_of_products.split(" + ")
    return float(sum(math.prod(exactly([*map(number, term.split(" × "))])) for term in terms))


def signs(m):
    """The signs of the dot product and of the cross product."""
    w, x = exactly(m.w), exactly(m.x)
    return np.sign(w @ x), np.sign(w[0] * x[1] - w[1] * x[0])


def operands(m):
    X, w = exactly(np.reshape(m.cells, (4, 3))), exactly(m.weights)
    return X.T if m.product == "transposed" else X, w[:2] if m.product == "short" else w


def signed_area(m):
    """Of the moved unit square, by the shoelace formula."""
    x, y = exactly(np.reshape(m.matrix, (2, 2)).round(9)) @ SQUARE.T.astype(int)
    return (x[:-1] @ y[1:] - x[1:] @ y[:-1]) / 2


@claims.phrase("product", "math_arrows")
def the_printed_sum(m, _):
    v = m.values
    total = redone("{w1_factor} × {x1_factor} + {w2_factor} × {x2_factor}".format(**v))
    assert number(v["total"]) == pytest.approx(total, rel=6e-6, abs=1e-9)
    assert [v["w_length"], v["x_length"]] == pytest.approx(np.linalg.norm([m.w, m.x], axis=1))


@claims.phrase("positive", "negative", "orthogonal", "aligned", "opposed")
def the_directions(m, _):
    along, across = signs(m)
    assert m.w.any()
    assert m.x.any()
    expected = (
        {1: "positive", -1: "negative", 0: "orthogonal"}
        if across
        else {1: "aligned", -1: "opposed"}
    )
    assert m.values["why"] == expected[along]
    assert np.sign(m.values["dot"]) == np.sign(m.values["projection"]) == along


@claims.phrase("zero_w", "zero_x", "no_angle")
def a_vector_is_zero(m, _):
    assert not (m.w if m.values["why"] == "zero_w" else m.x).any()


@claims.phrase("by_angle")
def length_times_projection(m, _):
    v = m.values
    assert v["x_length"] * math.cos(math.radians(v["angle"])) == pytest.approx(
        v["projection"], abs=1e-9
    )
    assert gives(math.prod(map(number, v["by_length"])), v["dot"])


@claims.phrase("scored", "worked")
def the_printed_score(m, _):
    score = float(np.dot(*operands(m))[m.row - 1])
    assert number(m.values["total"]) == pytest.approx(score, rel=6e-6)
    assert redone(m.values["sum"]) == pytest.approx(score)


@claims.phrase("ranked", "tied")
def the_highest(m, _):
    scores = np.dot(*operands(m))
    leaders = (np.flatnonzero(scores == scores.max()) + 1).tolist()
    assert (m.values["why"] == "ranked") == (leaders == [m.values["highest"]])


@claims.phrase("misfit_transposed", "misfit_short", "unpaired", "unworked")
def numpy_refuses_it_too(m, _):
    table, weights = operands(m)
    shapes = (3, 4, 3) if m.values["finding"] == "misfit_transposed" else (4, 3, 2)
    assert (*table.shape, *weights.shape) == shapes
    with pytest.raises(ValueError, match="mismatch"):
        table @ weights


@claims.phrase("identity")
def nothing_moves(m, _):
    assert (LINES @ m.M.T == LINES).all()


@claims.phrase("stretches", "mirrors", "flattens", "collapses", "math_matrix")
def the_determinant_is_the_signed_area(m, _):
    area, v = signed_area(m), m.values
    a, b, c, d = exactly([*map(number, v["entries"])])
    assert [v["determinant"], a * d - b * c] == pytest.approx([area, area], rel=1e-6, abs=0)
    assert v["area"] == abs(v["determinant"])
    told = {"stretches": 1, "identity": 1, "mirrors": -1}.get(v["finding"], 0)
    assert told == np.sign(area)
    assert (v["finding"] == "collapses") == (np.linalg.matrix_rank(m.M) == 0)


@claims.phrase("invertible", "inverse_formula")
def the_inverse_is_numpys(m, _):
    assert m.inverse == pytest.approx(np.linalg.inv(m.M))


@claims.phrase("singular", "no_inverse")
def the_rank_is_short(m, _):
    assert np.linalg.matrix_rank(m.M) < 2


@claims.always
def each_side_has_its_sign(m):
    if m.view == "arrows":
        for label, match in labels(draw(m).plots[0], "w · x ([<>]) 0"):
            assert (m.w1 * label.x[0] + m.w2 * label.y[0] > 0) == (match[1] == ">")


def grid(matrix):
    shapes = {"Grid": LINES, "Unit square": SQUARE, "Letter F": LETTER}
    return {name: tuple(matrix @ points.reshape(-1, 2).T) for name, points in shapes.items()}


def arrow(tip):
    return [0, tip[0]], [0, tip[1]]


@claims.plotted
def plotted(m):
    if m.view == "matrix":
        M = np.reshape(m.matrix, (2, 2))
        columns = {"Column 1": arrow(M[:, 0]), "Column 2": arrow(M[:, 1])}
        return {"moved": grid(M) | columns, "back": grid(np.eye(2) if signed_area(m) else M)}
    if m.view == "table":
        table, weights = (part.astype(float) for part in operands(m))
        scores = np.dot(*operands(m)).astype(float) if m.product == "plain" else np.zeros(4)
        products = np.reshape(m.cells, (4, 3))[m.row - 1] * m.weights
        held = {"X": table, "Xᵀ": table, "w": weights, "Scores": scores}
        return {
            "terms": {
                "Running total": ([0, 1, 2], products.cumsum(), products),
                "Score": ([3], [scores[m.row - 1]]),
            },
            "shapes": {
                name: lambda _x, _y, got, want=want: np.testing.assert_allclose(got, want.ravel())
                for name, want in held.items()
            },
        }
    w, x = complex(*m.w), complex(*m.x)
    foot = np.linalg.lstsq(m.w[:, None], m.x)[0] * m.w

    def turned(degrees, products):
        turns = abs(x) * np.exp(1j * (np.angle(w) + np.radians(degrees)))
        assert products == pytest.approx(m.w1 * turns.real + m.w2 * turns.imag, abs=1e-9)

    def projection(*ends):
        assert np.array(ends) == pytest.approx(np.array(arrow(foot)), abs=1e-9)

    return {
        "plane": {
            "Weights w": arrow(m.w),
            "Data x": arrow(m.x),
            "Projection of x on w": projection,
        },
        "turn": {
            "If x turned": turned,
            "Now": (
                [abs(np.angle(x * w.conjugate(), deg=True))],
                [float(exactly(m.w) @ exactly(m.x))],
            ),
        },
    }


@claims.tried
def a_longer_arrow_keeps_its_direction(before, after):
    assert after == before | {"dot": 2 * before["dot"]}
