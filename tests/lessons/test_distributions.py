"""Distributions: exact probabilities, and draws beside them."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from mathviz.app.lessons.distributions.view import draw
from mathviz.app.marks.plot import Handle, Layer
from mathviz.core.probability.distributions import Binomial, Interval
from mathviz.models.distributions import MAX_DRAWS, Distributions
from mathviz.models.shared.base import Refused


def opened(query):
    model, notices = Distributions.from_query(query)
    assert notices == []
    return model


@pytest.mark.parametrize(
    ("query", "name", "expected"),
    [
        ("mean=45&sd=12&low=33&high=57", "probability", 0.6826894921370859),
        ("mean=45&sd=12&low=80&high=10", "below", 0.17689682391110522),
        ("mean=45&sd=12&low=10&high=80", "above", 0.17689682391110522),
        ("mean=0&sd=1&low=10&high=99", "probability", math.erfc(10 / math.sqrt(2)) / 2),
        ("sd=0.001&low=44.999&high=45.001", "probability", 0.6826894921370859),
        ("low=45&high=45", "probability", 0),
        ("family=binomial&fewest=8&most=8", "probability", 0.14512947064340204),
        ("family=binomial&fewest=8&most=8&ends=excluded", "probability", 0),
        ("family=binomial&trials=100&chance=0.082", "center", 8.2),
        ("family=binomial&trials=100&chance=0.082", "spread", math.sqrt(7.5276)),
        ("family=binomial&chance=0&fewest=0&most=0", "probability", 1),
        ("family=binomial&chance=1&fewest=0&most=99", "above", 100),
        ("family=poisson&events=0.3&fewest_events=1&most_events=1", "below", 74.08182206817179),
        ("family=poisson&events=0.3&fewest_events=1&most_events=1", "percent", 22.224546620451535),
        ("family=poisson&events=0.3&fewest_events=1&most_events=1", "above", 3.693631311376677),
        ("view=averages&averaged=1&reach=1", "skewed_percent", 100 * (1 - math.exp(-2))),
        ("view=averages&averaged=50&reach=1", "cauchy_percent", 50),
    ],
)
def test_a_link_shows_its_numbers(query, name, expected):
    assert opened(query).values[name] == pytest.approx(expected, rel=1e-9, abs=0)


def test_the_seeded_samples():
    ages = opened("draws=10000&seed=42").single
    assert (ages.draws.mean(), ages.draws.std()) == pytest.approx((44.877001495, 12.075429222))
    assert ages.distribution.density(np.array(45.0)) == pytest.approx(0.03324519003345272)
    counts = opened("family=binomial&draws=10000&seed=42").single
    assert np.percentile(counts.draws, [5, 50, 95]).tolist() == [4, 8, 13]
    chances = counts.distribution.between(np.arange(102) - 0.5)
    assert chances.argmax() == 8
    assert np.searchsorted(chances.cumsum(), [0.05, 0.95]).tolist() == [4, 13]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.integers(1, 30), st.integers(0, 100), st.integers(0, 31), st.integers(0, 9), st.booleans()
)
def test_a_binomial_interval_is_the_sum_of_its_terms(m, percent, low, width, closed):
    q, inset = percent / 100, int(not closed)
    counts = range(low + inset, min(low + width - inset, m) + 1)
    expected = sum(math.comb(m, x) * q**x * (1 - q) ** (m - x) for x in counts)
    split = Binomial(m, q).split(Interval(low, low + width, closed))
    assert split[1] == pytest.approx(expected, abs=1e-12)
    assert split.sum() == pytest.approx(1)


@pytest.mark.parametrize("family", ["normal", "binomial", "poisson"])
def test_drawing_adds_to_the_pile(family):
    model = Distributions(family=family)
    before = model.single.draws
    model.draw_ten_thousand()
    assert model.single.draws[:100].tolist() == before.tolist()
    assert abs(model.values["share"] - model.values["percent"]) < 4 * model.values["standard_error"]


def test_drawing_never_shrinks_the_pile():
    model = Distributions(draws=10_100)
    before = model.single.draws.tolist()
    model.draw_ten_thousand()
    with pytest.raises(Refused, match="Clear"):
        model.draw_one()
    assert model.draws == MAX_DRAWS
    assert model.single.draws[:10_100].tolist() == before


@pytest.mark.parametrize(
    "query",
    [
        "mean=500",
        "mean=-1000&sd=0.001",
        "family=poisson&events=1e6",
        "family=binomial&trials=1000000&chance=1",
        "family=binomial&chance=0",
    ],
)
def test_an_interval_off_the_plot_can_be_held_and_brought_back(query):
    model = opened(query)
    picture = draw(model)
    (ends,), (left, right) = picture.plots[0].of_kind(Handle), picture.plots[0].frame.x
    assert len(set(zip(ends.x, ends.y, strict=True))) == 2
    assert left < ends.x.min() <= ends.x.max() < right
    assert not picture.hints["center_interval"].hidden
    model.center_interval()
    assert draw(model).hints["center_interval"].hidden
    assert model.values["percent"] > 60


@pytest.mark.parametrize("query", ["family=binomial&chance=1", "family=poisson&events=50"])
def test_a_slider_at_its_top_leaves_the_interval_in_view(query):
    assert draw(opened(query)).hints["center_interval"].hidden


@pytest.mark.parametrize("k", [1, 7, 50])
def test_real_averages_follow_the_exact_curves_and_only_skewed_ones_turn_normal(k):
    trials = Distributions(view="averages", averaged=k, draws=5000).averages
    for kind, exact in [("skewed", stats.gamma(k, scale=1 / k)), ("cauchy", stats.cauchy())]:
        assert stats.kstest(trials[kind].draws, exact.cdf).pvalue > 1e-3
    assert stats.skew(trials["skewed"].draws) == pytest.approx(2 / math.sqrt(k), rel=0.3)
    assert stats.kurtosis(trials["cauchy"].draws) > 100


def test_a_brick_is_one_draw_and_a_full_pile_has_area_one():
    model = Distributions(sd=8)
    inside, outside = (q.data for q in draw(model).plots[0].of_kind(Layer) if q.glyph == "Quad")
    assert (len(inside["top"]), len(outside["top"])) == (h := model.values["hits"], 100 - h)
    areas = [(q["right"] - q["left"]) @ (q["top"] - q["bottom"]) for q in (inside, outside)]
    assert sum(areas) == pytest.approx(1)


def test_a_large_rate_gathers_counts_and_says_so():
    plot = draw(opened("family=poisson&events=1e6")).plots[0]
    assert "neighboring counts" in plot.y.label
    tips = next(part.data for part in plot.of_kind(Layer) if part.glyph == "Scatter")
    assert len(tips["y"]) <= 101
    assert tips["y"].sum() == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize(
    ("query", "phrase"),
    [
        ("family=binomial&chance=1", "certain"),
        ("family=poisson&events=0", "certain"),
        ("low=45&high=45", "empty"),
        ("family=binomial&trials=3", "empty"),
        ("family=binomial&trials=3&fewest=0", "exact"),
        ("family=poisson&events=5000", "nearly_never"),
        ("sd=0.001", "nearly_always"),
    ],
)
def test_never_and_always_are_told_from_nearly_so(query, phrase):
    assert opened(query).values["exactly"] == phrase


def test_an_end_of_a_count_is_a_whole_number():
    model = Distributions(family="binomial")
    model.move_end(-0.7, 0, 0)
    model.move_end(9.6, 0, 1)
    assert model.handles == [0, 10]


def test_no_plot_rounds_a_probability_to_a_certainty():
    assert opened("low=0&high=90").values["chances"][1] == "almost 100"
    assert opened("mean=1000").values["chances"] == ["almost 0", "almost 0", "almost 100"]
    averages = opened("view=averages&averaged=50&reach=1").values
    assert averages["skewed_chance"] == "almost 100"
    assert averages["cauchy_chance"] == pytest.approx(50)
