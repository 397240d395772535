"""Exact derivatives by the rules of calculus, tidied as they are built."""

from collections.abc import Callable
from decimal import Decimal
from functools import reduce

from .expression import ONE, TWO, ZERO, E, Node, apply, number
from .parser import LARGEST, FormulaError


def derivative(tree: Node, index: int) -> Node:
    """With respect to the variable of this index."""
    if not tree.parts:
        return ONE if tree.kind == "variable" and tree.value == index else ZERO
    slopes = [derivative(part, index) for part in tree.parts]
    if all(slope == ZERO for slope in slopes):
        return ZERO
    (u, du), (v, dv) = (tree.parts[0], slopes[0]), (tree.parts[-1], slopes[-1])
    match tree.kind:
        case "+":
            return _plus(du, dv)
        case "-":
            return _plus(du, _negative(dv))
        case "*":
            return _plus(_times(du, v), _times(u, dv))
        case "/" if dv == ZERO:
            return _over(du, v)
        case "/":
            return _over(_plus(_times(du, v), _negative(_times(u, dv))), _power(v, TWO))
        case "^" if dv == ZERO:
            return _times(_times(v, du), _power(u, _plus(v, number(-1))))
        case "^":
            log = ONE if u == E else apply("ln", u)
            return _times(_plus(_times(dv, log), _over(_times(v, du), u)), tree)
        case "max":
            return apply("cases", u, v, du, dv)
        case "min":
            return apply("cases", v, u, du, dv)
    return _CHAIN_RULE[tree.kind](u, du)


_CHAIN_RULE: dict[str, Callable[[Node, Node], Node]] = {
    "negative": lambda u, du: _negative(du),
    "abs": lambda u, du: _times(du, apply("sign", u)),
    "sign": lambda u, du: ZERO,
    "sqrt": lambda u, du: _over(du, _times(TWO, apply("sqrt", u))),
    "exp": lambda u, du: _times(du, apply("exp", u)),
    "ln": lambda u, du: _over(du, u),
    "sin": lambda u, du: _times(du, apply("cos", u)),
    "cos": lambda u, du: _negative(_times(du, apply("sin", u))),
    "tan": lambda u, du: _over(du, _power(apply("cos", u), TWO)),
    "arctan": lambda u, du: _over(du, _plus(ONE, _power(u, TWO))),
    "sinh": lambda u, du: _times(du, apply("cosh", u)),
    "cosh": lambda u, du: _times(du, apply("sinh", u)),
    "tanh": lambda u, du: _times(du, _plus(ONE, _negative(_power(apply("tanh", u), TWO)))),
}


def _factors(tree: Node) -> tuple[Decimal, list[Node]]:
    """A product's numerical coefficient and its other factors. In decimals, 3 · 0.1 is 0.3."""
    match tree:
        case Node("number"):
            return Decimal(repr(tree.value)), []
        case Node("negative", (inner,)):
            coefficient, factors = _factors(inner)
            return -coefficient, factors
        case Node("*", (left, right)):
            (a, first), (b, second) = _factors(left), _factors(right)
            return a * b, first + second
    return Decimal(1), [tree]


def _product(coefficient: Decimal, factors: list[Node]) -> Node:
    if coefficient == 0:
        return ZERO
    if abs(coefficient) > LARGEST**2:
        raise FormulaError("its derivative has a number that is too large.")
    if abs(coefficient) != 1 or not factors:
        factors = [number(float(abs(coefficient))), *factors]
    tree = reduce(lambda a, b: apply("*", a, b), factors)
    return apply("negative", tree) if coefficient < 0 else tree


def _times(a: Node, b: Node) -> Node:
    return _product(*_factors(apply("*", a, b)))


def _negative(a: Node) -> Node:
    return _times(number(-1), a)


def _plus(a: Node, b: Node) -> Node:
    if ZERO in (a, b):
        return b if a == ZERO else a
    (first, these), (second, those) = _factors(a), _factors(b)
    if these == those:
        return _product(first + second, these)
    return apply("-", a, _product(-second, those)) if second < 0 else apply("+", a, b)


def _over(a: Node, b: Node) -> Node:
    (top, above), (bottom, below) = _factors(a), _factors(b)
    if bottom and (top / bottom) == (top / bottom).to_integral_value():
        top, b = top / bottom, _product(Decimal(1), below)
    elif top and (bottom / top) == (bottom / top).to_integral_value():
        top, b = Decimal(1).copy_sign(top), _product(bottom / abs(top), below)
    if top == 0 or b == ONE:
        return _product(top, above)
    tree = apply("/", _product(abs(top), above), b)
    return apply("negative", tree) if top < 0 else tree


def _power(a: Node, b: Node) -> Node:
    return ONE if b == ZERO else a if b == ONE else apply("^", a, b)
