"""The dot product of arrows, and of a table's rows."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cosine

from mathviz.app.lessons.dot_product.view import draw
from mathviz.core.linalg.vectors import angle, dot, scalar_projection
from mathviz.models.dot_product import DotProduct
from mathviz.models.shared.base import Refused
from mathviz.models.shared.wording import factor, written

vectors = st.lists(st.integers(-50, 50), min_size=3, max_size=3).filter(any).map(np.array)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("w1=3&w2=1&x1=1&x2=3", {"dot": 6, "angle": 53.13010235, "projection": 6 / math.sqrt(10)}),
        ("w1=0.1&w2=0.3&x1=-0.9&x2=0.3", {"total": "0", "angle": 90, "why": "orthogonal"}),
        ("w1=0.1&w2=0.3&x1=0.3&x2=0.9", {"angle": 0, "why": "aligned"}),
        ("w1=3&w2=4&x1=-6&x2=-8", {"dot": -50, "projection": -10, "why": "opposed"}),
        ("w1=0&w2=0", {"dot": 0, "why": "zero_w", "angled": "no_angle"}),
        ("x1=0&x2=0", {"dot": 0, "why": "zero_x", "angled": "no_angle"}),
        ("view=table&row=1", {"total": "−1.485", "highest": 4}),
        ("view=table&row=2", {"sum": "6 × (−0.02) + 12 × (−0.03) + 3 × 0.15"}),
        ("view=table&weights=0,0,0", {"why": "tied"}),
        ("view=table&product=transposed", {"finding": "misfit_transposed"}),
        ("view=table&weights=1,1,0&cells=0.1,0.2,0,0.3,0,0,0,0,0,0,0,0", {"why": "tied"}),
        ("view=matrix&matrix=3,1,1,2", {"determinant": 5, "why": "invertible"}),
        ("view=matrix&matrix=0.1,0.3,0.3,0.9", {"determinant": 0, "why": "singular"}),
        ("view=table&product=short", {"finding": "misfit_short"}),
    ],
)
def test_a_link_shows_its_numbers(query, expected):
    model, notices = DotProduct.from_query(query)
    assert notices == []
    assert {name: model.values[name] for name in expected} == pytest.approx(expected)


def test_the_four_customers():
    model = DotProduct(view="table")
    assert model.scores == pytest.approx([-1.485, -0.03, -2.823, 0.281], abs=1e-12)
    assert model.X.shape == (4, 3)
    assert model.X[1].tolist() == [6, 12, 3]
    transpose = next(part for part in draw(model).plots if part.name == "transpose")
    assert [len(row) - 1 for row in transpose.rows] == [4, 4, 4]
    assert [cell.value for cell in transpose.rows[1][1:]] == ["38.5", "12", "62.1", "8.3"]


@settings(max_examples=80, derandomize=True, deadline=None)
@given(vectors, vectors)
def test_the_sum_the_angle_and_the_projection_agree(w, x):
    assert dot(w, x) == w @ x
    assert math.cos(math.radians(angle(w, x))) == pytest.approx(1 - cosine(w, x), abs=1e-12)
    leftover = x - scalar_projection(w, x) * w / np.linalg.norm(w)
    assert leftover @ w == pytest.approx(0, abs=1e-9)


def test_an_edit_changes_one_score_and_a_refused_one_changes_nothing():
    model = DotProduct(view="table")
    model.edit_cell(13, 5)
    with pytest.raises(Refused, match="10,000"):
        model.edit_cell(1e9, 0)
    assert model.scores == pytest.approx([-1.485, 1.47, -2.823, 0.281])


def test_dragging_a_column_leaves_the_other():
    model = DotProduct(view="matrix", matrix=(1, 2, 3, 4))
    model.move_column(-0.52, 7, 1)
    assert model.matrix == (1, -0.5, 3, 7)


def test_the_rows_come_round_again():
    model = DotProduct(row=4)
    model.next_row()
    assert model.row == 1


def test_numbers_are_written_in_full():
    assert [written(v) for v in (-0.0, 1e-7, 0.1 + 0.2, 5551.55)] == [
        "0",
        "0.0000001",
        "0.3",
        "5551.55",
    ]
    assert written(-2.5e-300) == "−2.5×10⁻³⁰⁰"
    assert factor(-2) == "(−2)"
