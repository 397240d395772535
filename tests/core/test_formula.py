"""The parser and the differentiator, against SymPy and finite differences."""

import json
import random

import numpy as np
import pytest
import sympy

from mathviz.core.formula.curve import suitable_span, survey
from mathviz.core.formula.function import TypedFunction
from mathviz.core.formula.parser import FormulaError
from mathviz.core.formula.writing import as_mathml, as_numpy

W, XY, RESIDUAL = (("w",),), (("w1", "w2"), ("x", "y")), (("e",),)
X, Y = sympy.symbols("x y", real=True)
UNARY = {
    **{name: getattr(sympy, name) for name in ("sin", "cos", "tan", "exp", "sqrt", "log")},
    **{name: getattr(sympy, name) for name in ("sinh", "cosh", "tanh", "atan")},
    "abs": lambda a: sympy.Abs(a, evaluate=False),
}


def random_formula(rng, depth):
    """Text, and the same formula built in SymPy."""
    if depth == 0 or rng.random() < 0.1:
        return rng.choice([("x", X), ("y", Y), ("x", X), ("2", sympy.S(2)), ("0.7", sympy.S(0.7))])
    (s, a), (t, b) = random_formula(rng, depth - 1), random_formula(rng, depth - 1)
    name = rng.choice(list(UNARY))
    choices = [
        lambda: (f"({s}+{t})", a + b),
        lambda: (f"({s}-{t})", a - b),
        lambda: (f"({s})({t})", a * b),
        lambda: (f"({s}/({t}))", a / b),
        lambda: (f"(-({s})^3)", -(a**3)),
        lambda: (f"(({s})^({t}))", a**b),
        lambda: (f"max({s},{t})", sympy.Max(a, b, evaluate=False)),
        lambda: (f"min({s},{t})", sympy.Min(a, b, evaluate=False)),
        *[lambda: (f"{name}({s})", UNARY[name](a))] * 3,
    ]
    return rng.choice(choices)()


def test_random_formulas_match_sympy_finite_differences_and_their_own_scripts():
    rng, points = random.Random(0), np.random.default_rng(0).uniform(0.2, 2, (6, 2))
    checked = 0
    for _ in range(150):
        try:
            text, theirs = random_formula(rng, 3)
            ours = TypedFunction(text, XY)
        except ValueError:  # Either library may refuse a constant such as sqrt(-1).
            continue
        with np.errstate(all="ignore"):
            value, gradient = ours.value(points), ours.gradient(points)
            good = (np.abs(value) < 1e3) & (np.abs(gradient) < 1e3).all(axis=1)
            if not good.any():
                continue
            w, value, gradient = points[good], value[good], gradient[good]
            expected = sympy.lambdify((X, Y), theirs, "mpmath")
            assert value == pytest.approx([complex(expected(*p)) for p in w.tolist()]), text
            steps = 1e-6 * np.eye(2)
            slopes = (ours.value(w[:, None] + steps) - ours.value(w[:, None] - steps)) / 2e-6
            assert gradient == pytest.approx(slopes, rel=1e-4, abs=1e-6), text
            assert ours.slopes.on_floats(w[0]) == pytest.approx(gradient[0]), text
            names = {"np": np, **dict(zip(ours.names, w.T, strict=True))}
            for tree, column in zip(
                [ours.tree, *ours.derivatives], [value, *gradient.T], strict=True
            ):
                assert column == pytest.approx(eval(as_numpy(tree, ours.names), names)), text
        checked += 1
    assert checked > 100


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *((text, 9) for text in ("w^2", "w**2", "w²", "3w", "f(w) = W w", "J = 3 × w", "3·w")),
        ("-w^2", -9),
        ("2^w^2", 512),
        ("w^-1", 1 / 3),
        ("w⁻²", 1 / 9),
        ("2(w+1)", 8),
        ("(w − 1)[w + 1]", 8),
        ("1/2w", 1.5),
        ("1e-3w", 0.003),
        ("2e^w", 2 * np.exp(3)),
        ("sin(3w)", np.sin(9)),
        ("sin 3w cos w", np.sin(9) * np.cos(3)),
        ("sin²(w)", np.sin(3) ** 2),
        ("ln(w) + log(w)", 2 * np.log(3)),
        ("log2(w + 5) + log10(100)", 5),
        ("√(w + 1) + sqrt(w + 6)", 5),
        ("||1 - w| - 5| + 2|w| + abs(-w)", 12),
        ("max(w, 1, 7) - min(w, 4)", 4),
        ("πw + pi", 4 * np.pi),
    ],
)
def test_what_people_type_is_understood(text, expected):
    assert TypedFunction(text, W).value(np.array([3.0])) == pytest.approx(expected)


def test_each_lesson_has_its_own_variables():
    assert TypedFunction("2e-1", RESIDUAL).value(np.array([5.0])) == 9
    for text in ("w1w2^2", "w₁ w_2²", "f(x, y) = xy^2"):
        assert TypedFunction(text, XY).value(np.array([2.0, 3.0])) == 18
    with pytest.raises(FormulaError, match="“y” at character 6 does not go with w1 and w2"):
        TypedFunction("w1 + y", XY)


@pytest.mark.parametrize(
    ("text", "slope"),
    [
        ("w^4 - 3w", "4 * w ** 3 - 3"),
        ("(w - 3)^2", "2 * (w - 3)"),
        ("w^2/4 + sin(3w)", "w / 2 + 3 * np.cos(3 * w)"),
        ("e^(-w^2)", "-2 * w * np.e ** (-w ** 2)"),
        ("0.1w^3", "0.3 * w ** 2"),
        ("1/w", "-1 / w ** 2"),
    ],
)
def test_derivatives_are_written_as_one_would_by_hand(text, slope):
    assert as_numpy(TypedFunction(text, W).derivatives[0], ["w"]) == slope


def flat(element):
    tag, *children = element
    parts = [flat(child) if isinstance(child, tuple) else child.strip() for child in children]
    return {"mfrac": "[{}]/[{}]", "msup": "{}^[{}]"}.get(tag, "{}" * len(parts)).format(*parts)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("-w^2", "−w^[2]"),
        ("(-w)^2", "(−w)^[2]"),
        ("w-(1-w)", "w−(1−w)"),
        ("2*3^w", "2⋅3^[w]"),
        ("w*-2", "w(−2)"),
        ("2*(1/2)", "2⋅[1]/[2]"),
        ("2*(3*w)", "2⋅3w"),
        ("(w+1)(w-1)", "(w+1)(w−1)"),
    ],
)
def test_the_typeset_form_keeps_the_meaning(text, shown):
    assert flat(as_mathml(TypedFunction(text, W).tree, ["w"])) == shown


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("w.real", "“.” at character 2 has no meaning"),
        ("open('x')", "“open” at character 1 is no known name"),
        ("9^9^9^9", "“\\^” at character 4 gives a number that is too large"),
        ("(" * 300 + "w" + ")" * 300, "601 characters, and the limit is 200"),
        ("(" * 30 + "w" + ")" * 30, "nested more than 20 deep"),
        ("w" * 99, "more than 50 operations"),
        ("w(w+1)" * 22, "derivative has more than 1,000 parts"),
        ("w" + "*1e99" * 4, "too large"),
        ("2(w+1", "“\\(” at character 2 is never closed"),
        ("w+1)", "“\\)” at character 4 has no partner"),
        ("w^", "missing after “\\^” at character 2"),
        ("w**/2", "missing before “/” at character 4"),
        ("w 2", "is missing before “2” at character 3"),
        ("0,5w", "Write decimals as 0.5"),
        ("w/(1-1)", "divides by 0"),
        ("w+sqrt(-1)", "“sqrt” at character 3 gives no real number"),
        ("max(w)", "needs two values"),
    ],
)
def test_a_mistake_is_named_with_its_place(text, message):
    with pytest.raises(FormulaError, match=message):
        TypedFunction(text, W)


def test_any_text_gives_a_function_or_a_named_refusal():
    rng, accepted = random.Random(1), 0
    pieces = [
        *"ww2(()))+-*/^|,.= e0²⁻π√<'\\_\0İ٣",
        "sin",
        "max",
        "ln",
        "1e99",
        "1e-300",
        "**",
        "log2",
    ]
    for _ in range(20_000):
        text = "".join(rng.choices(pieces, k=rng.choice([2, 3, 5, 8, 60])))
        try:
            function = TypedFunction(text, W)
        except FormulaError:
            continue
        accepted += 1
        function.slopes.on_floats([-1.5])
        for tree in (function.tree, *function.derivatives):
            assert set("<'\\_").isdisjoint(as_numpy(tree, ["w"]))
            json.dumps(as_mathml(tree, ["w"]))
    assert accepted > 400


@pytest.mark.parametrize(
    ("text", "shape", "poles", "kinks"),
    [
        ("w^2 + 1/(w-0.3)", "unbounded", [0.3], []),
        ("1/(w^2 - 2w + 1)", "pole", [1], []),
        ("w^2 + 0.00001/(w-0.777)^2", "pole", [0.777], []),
        ("tan(w)", "unbounded", [-np.pi / 2, np.pi / 2], []),
        ("ln|w|", "unbounded", [0], []),
        ("sin(w)/w", "smooth", [], []),
        ("1/(w^2 + 0.01)", "smooth", [], []),
        ("w ln(w)", "smooth", [], []),
        ("|w - 1| + max(0, 2w)", "smooth", [], [0, 1]),
        ("|w|^2", "smooth", [], []),
        ("exp(-w)", "smooth", [], []),
        ("ln(exp(w) + 1)", "smooth", [], []),
        ("w^3", "unbounded", [], []),
        ("-exp(w)", "unbounded", [], []),
        ("sin(w)^2 + cos(w)^2", "constant", [], []),
        ("sqrt(-1 - w^2)", "nowhere", [], []),
    ],
)
def test_poles_and_kinks_are_found_and_no_line_crosses_a_pole(text, shape, poles, kinks):
    found = survey(TypedFunction(text, W), (-3, 3))
    assert found.shape == shape
    assert (found.poles, found.kinks) == (pytest.approx(poles, abs=1e-6), pytest.approx(kinks))
    for pole in poles:
        assert not ((found.w[:-1] <= pole) & (pole <= found.w[1:])).any()


@pytest.mark.parametrize(("text", "low"), [("w^4 - 3w", 0.91), ("(w-50)^2", 50), ("w ln w", 0.37)])
def test_the_frame_shows_the_minimum(text, low):
    left, right = suitable_span(TypedFunction(text, W))
    assert left + 0.2 * (right - left) < low < right - 0.2 * (right - left)
