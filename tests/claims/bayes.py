"""The claims of the lesson on Bayes' rule, checked with exact fractions and by counting dots."""

from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from mathviz.app.lessons.bayes.view import draw
from mathviz.app.marks.plot import Series
from mathviz.models.bayes import STORIES

from .reading import gives, labels, number
from .registry import Claims

claims = Claims(
    links=[
        "story=test&prior=0.01&b_if_a=0.95&b_if_not=0.1",
        "view=alert&threshold=0.3462",
        "view=alert&prior=0.001&b_if_a=1&b_if_not=0",
        "view=alert&prior=0.3&b_if_a=0.7&b_if_not=0.3",
        "b_if_a=0.0001&b_if_not=0",
        "b_if_a=0&b_if_not=0",
        "view=two",
    ],
    no_claim=["silent"],
    solutions={"rare": [("prior", 0.03)], "specific": [("b_if_not", 0.009)]},
)
CELLS = list(product((0, 1), repeat=3))
EVENTS = {
    "b": lambda a, b, c: b,
    "not_b": lambda a, b, c: not b,
    "both": lambda a, b, c: b and c,
    "a": lambda a, b, c: a,
    "all": lambda a, b, c: True,
}
GROUPS = {
    "with B": EVENTS["b"],
    "without B": EVENTS["not_b"],
    "with B and C": EVENTS["both"],
    "with B only": lambda a, b, c: b and not c,
    "with C only": lambda a, b, c: c and not b,
    "with neither": lambda a, b, c: not b and not c,
}
has_a, has_b, everyone = EVENTS["a"], EVENTS["b"], EVENTS["all"]


def mass(m, *events):
    total = Fraction()
    for a, b, c in CELLS:
        if all(event(a, b, c) for event in events):
            chances = (m.prior, *((m.b_if_a, m.c_if_a) if a else (m.b_if_not, m.c_if_not)))
            p, q, r = (Fraction(str(chance)) for chance in chances)
            total += (p if a else 1 - p) * (q if b else 1 - q) * (r if c else 1 - r)
    return total


def chance(m, event, given):
    return mass(m, event, given) / total if (total := mass(m, given)) else None


def groups(m):
    names = list(GROUPS)[2:] if m.uses_c else list(GROUPS)[:2]
    return {name: chance(m, has_a, GROUPS[name]) for name in names}


def flagged(m):
    cut = Fraction(str(m.threshold))
    return [name for name, risk in groups(m).items() if risk is not None and risk >= cut]


def condition(m):
    if m.view != "alert":
        return EVENTS["both" if m.view == "two" else m.given]
    names = flagged(m)
    return lambda *cell: any(GROUPS[name](*cell) for name in names)


def asked(m):
    return has_b if (m.view, m.given) == ("one", "a") else has_a


def dots(m):
    """How many dots of each kind the icon array has."""
    story, counts = STORIES[m.story], {}
    for series in draw(m).plots[0].of_kind(Series):
        name = series.name
        counts[name.startswith("A"), story["not_b"] not in name, story["c"] in name] = len(series.x)
    return lambda *events: sum(n for cell, n in counts.items() if all(e(*cell) for e in events))


@claims.phrase("among_b", "among_not_b", "among_both", "among_a", "among_all", "among_flagged")
def the_counts_are_those_of_the_dots(m, _):
    count, v = dots(m), m.values
    assert (v["part"], v["whole"]) == (count(asked(m), condition(m)), count(condition(m)))
    assert v["whole"] == pytest.approx(1000 * mass(m, condition(m)), abs=3)
    assert (v["noun"] == v["people"]) == (v["whole"] > 1)


@claims.phrase("misses")
def the_missed_have_a_and_no_flag(m, _):
    assert m.values["missed"] == dots(m)(has_a) - dots(m)(has_a, condition(m))


@claims.phrase("nobody_flagged")
def every_risk_is_below_the_threshold(m, _):
    highest = max(risk or 0 for risk in groups(m).values())
    assert not flagged(m)
    assert number(m.values["highest"]) == pytest.approx(100 * highest, rel=5e-3)
    assert number(m.values["highest"]) < number(m.values["cutoff"])


@claims.phrase("impossible")
def the_condition_cannot_occur(m, _):
    assert mass(m, condition(m)) == 0


@claims.phrase("too_rare")
def it_can_occur_but_has_no_dot(m, _):
    assert mass(m, condition(m)) > 0 == dots(m)(condition(m))


@claims.phrase("agrees", "rounded", "uncounted")
def the_exact_percentage(m, _):
    v, exact = m.values, float(100 * chance(m, asked(m), condition(m)))
    assert v["percent"] == pytest.approx(exact)
    if v["result"] != "uncounted":
        assert v["share"] == pytest.approx(100 * v["part"] / v["whole"])
        assert (v["result"] == "agrees") == (v["share"] == pytest.approx(exact, rel=1e-9, abs=0))


@claims.phrase("bayes_rule")
def the_posterior(m, _, name="posterior", given=has_b):
    with_a, rest = map(number, m.values[f"{name}_terms"])
    assert m.values[name] == pytest.approx(float(chance(m, has_a, given)))
    assert with_a == pytest.approx(float(mass(m, has_a, given)), rel=5e-3)
    assert gives(with_a / (with_a + rest), m.values[name])


@claims.phrase("second_rule")
def the_second_posterior(m, row):
    the_posterior(m, row, "posterior_both", EVENTS["both"])


@claims.phrase("no_rule")
def b_cannot_occur(m, _):
    assert mass(m, has_b) == 0


@claims.phrase("no_second")
def b_and_c_cannot_occur(m, _):
    assert mass(m, EVENTS["both"]) == 0


@claims.phrase("has_lift")
def the_lift(m, _, name="lift", base=everyone):
    ratio = chance(m, has_a, has_b) / chance(m, has_a, base)
    assert m.values[name] == pytest.approx(float(ratio))
    assert gives(np.divide(*map(number, m.values[f"{name}_terms"])), m.values[name])


@claims.phrase("has_relative_risk")
def the_relative_risk(m, row):
    the_lift(m, row, "relative_risk", EVENTS["not_b"])


@claims.phrase("no_lift")
def a_or_b_cannot_occur(m, _):
    assert mass(m, has_a) * mass(m, has_b) == 0


@claims.phrase("no_relative_risk")
def no_b_or_no_a_without_it(m, _):
    assert mass(m, has_b) * mass(m, has_a, EVENTS["not_b"]) == 0


@claims.always
def the_printed_arithmetic_holds(m):
    v = m.values
    (p, q, hits), (r, s, rest) = (map(number, v[name]) for name in ("with_a", "with_rest"))
    printed = [hits, rest, number(v["total"])]
    assert printed == pytest.approx([p * q, r * s, hits + rest], rel=2e-5, abs=1e-11)
    assert v["p_b"] == pytest.approx(float(mass(m, has_b)))


@claims.always
def rounding_to_whole_people_is_told(m):
    (crowd, beside), count = draw(m).plots, dots(m)
    kinds = [(side, GROUPS[g]) for side in (has_a, lambda a, *_: not a) for g in groups(m)]
    assert ("rounded" in crowd.note) == any(count(*k) != 1000 * mass(m, *k) for k in kinds)
    for _, match in labels(beside, r"P\((A|B) \| .\): \[\[(.*)\]\]%(.*)"):
        event, given = (has_a, has_b) if match[1] == "A" else (has_b, has_a)
        assert float(match[2]) == pytest.approx(float(100 * chance(m, event, given)))
        seen = Fraction(count(event, given), count(given)) if count(given) else None
        assert bool(match[3]) == (seen != chance(m, event, given))


@claims.always
def a_risk_is_flagged_just_when_it_reads_as_high_as_the_threshold(m):
    for _, match in labels(draw(m).plots[1], r"[\d,]+ (with.*): (.*)%(, flagged)?"):
        reaches = number(match[2]) >= number(m.values["cutoff"])
        assert bool(match[3]) == reaches == (match[1] in flagged(m))


@claims.plotted
def plotted(m):
    story, count = STORIES[m.story], dots(m)

    def block(a, b, c):
        def check(x, _, counted):
            same = mass(m, lambda *cell: cell[:2] == (a, b) and (cell[2] == c or not m.uses_c))
            assert len(x) == pytest.approx(float(1000 * same), abs=1.5)
            assert set(counted) == {bool(condition(m)(a, b, c))}

        name = ["A" if a else "Not A", story["b" if b else "not_b"], *[story["c"]] * c]
        return ", ".join(name), check

    def bars(rows, *more):
        """Percentages from the bottom row up; a chance with no value has no bar."""
        kept = [
            (float(100 * p), y, *(column[y] for column in more)) for y, p in rows if p is not None
        ]
        return tuple(zip(*kept, strict=True))

    both, totals = count(has_a, has_b), np.array([count(has_a), count(has_b)])
    larger, risks = max(*totals, 1), list(groups(m).items())[::-1]
    people = [count(GROUPS[name]) for name, _ in risks]
    stages = [chance(m, has_a, EVENTS[given]) for given in ("both", "b", "all")]
    return {
        "crowd": dict(block(*cell) for cell in CELLS),
        "fractions": {
            "With both": (100 * both / larger, [0, 1], both),
            "Whole group": (100 * totals / larger, [0, 1], totals),
        },
        "updates": {"Chance of A": bars(enumerate(stages))},
        "alert": {
            title: bars(
                [(y, risk) for y, (name, risk) in enumerate(risks) if (name in flagged(m)) == on],
                people,
            )
            for title, on in [("Flagged", True), ("Not flagged", False)]
        }
        | {"Threshold": lambda x, _: np.testing.assert_allclose(x, 100 * m.threshold)},
    }


@claims.tried
def a_rarer_cause_is_less_likely(before, after):
    assert after["posterior"] == round(0.015 * 0.6 / (0.015 * 0.6 + 0.985 * 0.2), 4) == 0.0437
