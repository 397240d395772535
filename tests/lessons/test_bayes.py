"""Bayes' rule, and the thousand people who stand for it."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial import KDTree

from mathviz.app.lessons.bayes.view import BESIDE, draw
from mathviz.app.marks.plot import Layer
from mathviz.core.probability.bayes import A, B, C, conditional, joint, natural_frequencies
from mathviz.models.bayes import Bayes

SUBSCRIBERS = "story=subscribers&prior=0.082&b_if_a=0.25&b_if_not=0.05"
quick = settings(max_examples=80, derandomize=True, deadline=None)
chances = st.lists(st.integers(0, 1000).map(lambda n: Fraction(n, 1000)), min_size=5, max_size=5)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        (
            "prior=0.15&b_if_a=0.6&b_if_not=0.2",
            {"p_b": 0.26, "posterior": 9 / 26, "lift": 30 / 13, "part": 90, "whole": 260},
        ),
        (
            "story=test&prior=0.01&b_if_a=0.95&b_if_not=0.1",
            {"posterior": 95 / 1085, "part": 10, "whole": 109, "result": "rounded"},
        ),
        ("view=alert&threshold=0.3462", {"highest": "34.615", "cutoff": "34.62"}),
        ("given=a", {"percent": 60, "part": 90, "whole": 150, "result": "agrees"}),
        ("view=two", {"percent": 100 * 45 / 79, "whole": 79}),
        ("view=alert&evidence=two", {"flagged": 79, "caught": 45}),
        (
            SUBSCRIBERS,
            {
                "posterior": 0.30873493975903615,
                "without": 0.06587403598971722,
                "lift": 3.7650602409638556,
                "relative_risk": 4.686746987951807,
            },
        ),
        (SUBSCRIBERS, {"part": 21, "whole": 67, "result": "rounded"}),
        ("view=alert&threshold=0.5", {"flagged": 0, "finding": "nobody_flagged"}),
        ("view=alert&threshold=0.3", {"flagged": 260, "caught": 90, "missed": 60}),
        ("prior=0.3&b_if_a=0.7&b_if_not=0.3&threshold=0.5", {"flagged": 420}),
        ("prior=0", {"posterior": 0, "lift_is": "no_lift"}),
        ("prior=1", {"posterior": 1, "lift": 1}),
        ("prior=0&given=a", {"finding": "impossible"}),
        ("b_if_a=0&b_if_not=0", {"finding": "impossible", "rule": "no_rule"}),
        ("b_if_a=1", {"relative_risk_is": "no_relative_risk"}),
        ("b_if_a=0.0001&b_if_not=0", {"finding": "too_rare", "percent": 100}),
    ],
)
def test_a_link_shows_its_numbers(query, expected):
    model, notices = Bayes.from_query(query)
    assert notices == []
    assert {name: model.values[name] for name in expected} == pytest.approx(expected)


@quick
@given(chances)
def test_two_signs_agree_with_exact_fractions(numbers):
    prior, b1, b0, c1, c0 = numbers
    p, *rest = map(float, numbers)
    got = conditional(joint(p, rest[:2], rest[2:]), A, B & C)
    total = prior * b1 * c1 + (1 - prior) * b0 * c0
    assert got == (pytest.approx(float(prior * b1 * c1 / total)) if total else None)


@quick
@given(chances)
def test_the_crowd_is_a_thousand_whole_people_near_the_exact_shares(numbers):
    p, *rest = map(float, numbers)
    counts, exact = natural_frequencies(1000, p, rest[:2], rest[2:]), joint(p, rest[:2], rest[2:])
    assert counts.sum() == 1000
    assert (counts == np.abs(counts.round())).all()
    assert np.abs(counts - 1000 * exact).max() <= 1.5
    assert not counts[exact == 0].any()


@quick
@given(chances, st.sampled_from(["b", "not_b", "a", "all"]), st.sampled_from(list(BESIDE)))
def test_everyone_is_drawn_apart_and_only_those_who_count_are_lit(numbers, condition, view):
    names = ("prior", "b_if_a", "b_if_not", "c_if_a", "c_if_not")
    model = Bayes(view=view, given=condition)
    model.param.update(dict(zip(names, map(float, numbers), strict=True)))
    layers = [part.data for part in draw(model).plots[0].of_kind(Layer)]
    x, y, alpha = (np.concatenate([data[name] for data in layers]) for name in ("x", "y", "alpha"))
    assert len(x) == 1000
    assert KDTree(np.column_stack([x, y])).query_pairs(0.99) == set()
    assert np.sum(alpha == 1) == model.values["whole"]


def test_dragging_the_threshold_shows_who_is_flagged():
    model = Bayes(view="alert")
    model.move_threshold(-3.2, 0)
    assert (model.threshold, model.values["whole"]) == (0, 1000)
