"""The claims of the lesson on distributions, checked against SciPy."""

import math
from functools import cache

import numpy as np
import pytest
from scipy import stats

from mathviz.app.lessons.distributions.view import draw

from .registry import Claims

claims = Claims(
    links=[
        "draws=0",
        "draws=1&low=-100&high=200",
        "draws=1&low=0&high=1",
        "low=45&high=45",
        "mean=1000",
        "sd=0.001",
        "family=binomial&chance=1&fewest=0&most=100",
        "family=binomial&trials=3&fewest=0",
        "family=binomial&fewest=8&most=9&ends=excluded",
        "family=poisson&events=5000",
        "family=poisson&events=0&fewest_events=0",
        "view=averages&averaged=1",
        "view=averages&averaged=50",
        "view=averages&averaged=50&reach=6",
    ],
    random=120,
    no_claim=["average_more", "not_estimated", "formula_normal"],
    solutions={"pile": [("draw_ten_thousand",)], "middle": [("low", 21), ("high", 69)]},
)
CENTERS = {"skewed": 1, "cauchy": 0}


@cache
def frozen(name, *parameters):
    return getattr(stats, name)(*parameters)


def exact(m):
    if m.family == "normal":
        return frozen("norm", m.mean, m.sd)
    return (
        frozen("binom", m.trials, m.chance)
        if m.family == "binomial"
        else frozen("poisson", m.events)
    )


def exact_average(kind, k):
    return frozen("gamma", k, 0, 1 / k) if kind == "skewed" else frozen("cauchy")


def inside(m, x):
    low, high = sorted(m.handles)
    return (low <= x) & (x <= high) if m.ends == "included" else (low < x) & (x < high)


def draws(m):
    return exact(m).rvs(m.draws, random_state=np.random.default_rng(m.seed))


def averages(m, kind):
    rng = np.random.default_rng(m.seed)
    one = rng.standard_exponential if kind == "skewed" else rng.standard_cauchy
    return one((m.draws, 50))[:, : m.averaged].mean(axis=1)


def parts(m):
    """Below, inside and above the interval: the probability, and whether it can occur at all."""
    (low, high), d = sorted(m.handles), exact(m)
    if m.family == "normal":
        middle = d.cdf(high) - d.cdf(low) if low < m.mean else d.sf(low) - d.sf(high)
        return [d.cdf(low), middle, d.sf(high)], [True, low < high, True]
    reach = 9 * d.std() + 60
    near = [np.arange(max(c - reach, 0) // 1, c + reach) for c in (d.mean(), low, high)]
    x = np.unique(np.concatenate(near))
    within = inside(m, x)
    where = [~within & (x <= low), within, ~within & (x > low)]
    masses, possible = d.pmf(x), d.logpmf(x) > -np.inf
    return [masses[w].sum() for w in where], [possible[w].any() for w in where]


@claims.always
def no_chance_is_rounded_to_never_or_always(m):
    if m.view == "averages":
        return
    chances, possible = parts(m)
    for told, chance, can in zip(m.values["chances"], chances, possible, strict=True):
        if isinstance(told, str):
            assert can
            assert sum(possible) > 1
            assert chance > 0.999 if told == "almost 100" else chance < 1e-290
        else:
            assert told == pytest.approx(100 * chance, rel=1e-6, abs=1e-280)
            assert (told > 0, told < 99.9995) == (can, not can or sum(possible) > 1)


@claims.phrase("exact", "certain", "ends_weightless", "ends_count")
def the_probability_is_scipys(m, _):
    chances, possible = parts(m)
    assert m.values["percent"] == pytest.approx(100 * chances[1], rel=1e-6, abs=1e-280)
    if m.values["equals"] == "=" and m.values["probability"] in (0, 1):
        assert not possible[1] or sum(possible) == 1


@claims.phrase("certain")
def every_draw_is_the_same(m, _):
    assert exact(m).pmf(m.values["center"]) == 1


@claims.phrase("empty")
def nothing_can_fall_inside(m, _):
    assert not parts(m)[1][1]


@claims.phrase("nearly_never")
def possible_but_tiny(m, _):
    chances, possible = parts(m)
    assert possible[1]
    assert chances[1] < 1e-290


@claims.phrase("nearly_always")
def a_draw_could_miss(m, _):
    chances, possible = parts(m)
    assert chances[1] > 0.999
    assert possible[0] or possible[2]


@claims.phrase("no_draws")
def nothing_is_drawn(m, _):
    assert m.draws == 0


@claims.phrase("one_inside", "one_outside")
def the_first_draw(m, _):
    (x,) = draws(m)
    assert (m.values["latest"], m.values["tally"] == "one_inside") == (x, inside(m, x))


@claims.phrase("counted", "estimated")
def the_count_and_its_standard_error(m, _):
    hits, (below, p, above) = inside(m, draws(m)), parts(m)[0]
    assert (m.values["hits"], m.values["share"]) == pytest.approx((hits.sum(), 100 * hits.mean()))
    error = 100 * math.sqrt(p * (below + above) / m.draws)
    assert m.values["standard_error"] == pytest.approx(error, rel=1e-5, abs=1e-100)


@claims.phrase("math_single")
def the_moments(m, _):
    assert (m.values["center"], m.values["spread"]) == pytest.approx(
        (exact(m).mean(), exact(m).std())
    )


@claims.phrase("formula_binomial", "formula_poisson")
def the_formula_gives_a_stem(m, _):
    x, n, q, r = round(m.values["center"]), m.trials, m.chance, m.events
    if m.family == "binomial" and n <= 1000:
        formula = math.comb(n, x) * q**x * (1 - q) ** (n - x)
    elif m.family == "poisson" and r <= 100:
        formula = r**x * math.exp(-r) / math.factorial(x)
    else:
        formula = exact(m).pmf(x)  # The formula as printed would overflow.
    assert m.distribution.between(x + np.array([-0.5, 0.5])) == pytest.approx([formula])


@claims.phrase("not_averaged")
def each_value_is_one_draw(m, _):
    assert m.averaged == 1


@claims.phrase("averaged")
def nearer_to_a_bell_than_one_draw(m, _):
    def distance(k):
        z = np.linspace(-4, 4, 161)
        return np.abs(exact_average("skewed", k).cdf(1 + z / k**0.5) - stats.norm.cdf(z)).max()

    assert distance(m.averaged) < distance(1)


@claims.phrase("cauchy_stays")
def as_for_one_draw(m, _):
    assert m.values["cauchy_chance"] == pytest.approx(200 * math.atan(m.reach) / math.pi)


@claims.phrase("math_averages")
def the_averages_and_their_chances(m, _):
    variance, skewness = exact_average("skewed", m.averaged).stats("vs")
    assert (m.values["spread"] ** 2, m.values["skewness"]) == pytest.approx((variance, skewness))
    for kind, center in CENTERS.items():
        assert m.values[f"{kind}_hits"] == np.sum(np.abs(averages(m, kind) - center) <= m.reach)
        (chance,) = 100 * np.diff(
            exact_average(kind, m.averaged).cdf([center - m.reach, center + m.reach])
        )
        told = m.values[f"{kind}_chance"]
        assert chance > 99.9 if told == "almost 100" else told == pytest.approx(chance)


@claims.always
def the_predict_explanation_that_says_almost_100(m):
    if (m.view, m.averaged, m.reach) == ("averages", 50, 0.5):
        assert np.diff(exact_average("skewed", 50).cdf([0.5, 1.5])) > 0.999


def on(function):
    return lambda x, y: np.testing.assert_allclose(y, function(x), rtol=1e-6, atol=1e-12)


def piles(values, within, width, unit):
    def bars(chosen):
        def check(x, y, counts):
            assert counts.tolist() == [np.sum(np.abs(chosen - at) < width / 2) for at in x]
            assert y == pytest.approx(counts / max(len(values), 100) / unit)

        return check

    return {
        "Draws inside the interval": bars(values[within]),
        "Draws outside the interval": bars(values[~within]),
    }


def upright(places):
    return lambda x, _: np.testing.assert_allclose(x[::2], places)


def plotted_averages(m, kind):
    center, d, values = CENTERS[kind], exact_average(kind, m.averaged), averages(m, kind)
    sd = d.std() if kind == "skewed" else d.ppf(0.75) / stats.norm.ppf(0.75)
    width = sd / 3 if kind == "skewed" else 0.5
    return {
        **piles(values, np.abs(values - center) <= m.reach, width, width),
        "Exact density": on(d.pdf),
        "Inside the interval": on(lambda x: d.pdf(x) * (np.abs(x - center) <= m.reach + 1e-9)),
        "Normal bell": on(stats.norm(center, sd).pdf),
        "Ends of the interval": upright([center - m.reach, center + m.reach]),
    }


@claims.plotted
def plotted(m):
    if m.view == "averages":
        return {kind: plotted_averages(m, kind) for kind in CENTERS}
    d, values, p = exact(m), draws(m), parts(m)[0][1]
    if m.family == "normal":
        width = m.sd / (3 if m.draws <= 2000 else 6)
        pile = piles(values, inside(m, values), width, width)
        pile |= {"Exact density": on(d.pdf), "Inside the interval": on(d.pdf)}
    else:
        width = int("".join(filter(str.isdigit, draw(m).plots[0].y.label)) or 1)
        pile, offsets = (
            piles(values, inside(m, values), width, 1),
            np.arange(width)[:, None] - (width - 1) / 2,
        )
        pile["Exact probability"] = on(lambda x: d.pmf(x + offsets).sum(axis=0))
        pile["Inside the interval"] = on(
            lambda x: (d.pmf(x + offsets) * inside(m, x + offsets)).sum(axis=0)
        )

    def funnel(n, y):
        sides = np.repeat([-2, 2], len(n) // 2)
        edges = np.clip(p + sides * np.sqrt(max(p * (1 - p), 0) / n), 0, 1)
        assert y == pytest.approx(100 * edges, abs=0.01)

    return {
        "pile": pile | {"Ends of the interval": upright(m.handles)},
        "share": {
            "Within two standard errors": funnel,
            "Exact": on(lambda x: 100 * p + 0 * x),
            "Counted": on(lambda n: [100 * inside(m, values[: int(k)]).mean() for k in n]),
        },
    }


@claims.tried
def more_draws_come_closer(before, after):
    assert abs(after["hits"] / 100 - after["percent"]) < 1
    assert after["percent"] == 68.3
