"""A task's goal: a condition on a lesson's readings, such as `steps <= 10 and view == "3d"`.

It is written like Python, and parsed by `ast`, but never run: only the operators below exist.
"""

import ast
import operator
from collections.abc import Callable, Mapping
from functools import partial, reduce
from itertools import pairwise
from typing import Any

import numpy as np

_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.USub: np.negative,
    ast.Not: np.logical_not,
    ast.And: np.logical_and,
    ast.Or: np.logical_or,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: np.less,
    ast.LtE: np.less_equal,
    ast.Gt: np.greater,
    ast.GtE: np.greater_equal,
}
LONGEST = 400
Evaluate = Callable[[Mapping[str, Any]], Any]


class Goal:
    """Raises ValueError for text that is no goal."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.names: set[str] = set()
        if len(text) > LONGEST:
            raise ValueError(f"This can have at most {LONGEST} characters.")
        try:
            self._evaluate = self._compile(ast.parse(text.strip(), mode="eval").body)
        except SyntaxError, KeyError, RecursionError, MemoryError:
            raise ValueError(
                "This can have only readings, plain numbers, quoted names, + - * /, abs(), "
                "== != < <= > >=, and, or and not."
            ) from None

    def value(self, readings: Mapping[str, Any]) -> np.ndarray:
        """One value, or one for each step if a reading is a column of the frames.

        There is none in a state that lacks one of the readings, or has one of another kind.
        """
        try:
            with np.errstate(all="ignore"):
                return np.array(self._evaluate(readings), ndmin=1)
        except LookupError, TypeError, ValueError, OverflowError:
            return np.empty(0)

    def is_met(self, readings: Mapping[str, Any]) -> np.ndarray:
        met = self.value(readings)
        return met if met.dtype == bool and met.ndim == 1 and met.size else np.zeros(1, bool)

    def _compile(self, node: ast.expr) -> Evaluate:
        def apply(function: Callable[..., Any], *operands: ast.expr) -> Evaluate:
            parts = [self._compile(operand) for operand in operands]
            return lambda readings: function(*(part(readings) for part in parts))

        match node:
            case ast.Constant(int() | float() | str() as value):
                return lambda readings: value
            case ast.Name(name):
                self.names.add(name)
                return operator.itemgetter(name)
            case ast.Subscript(column, ast.Constant(int() as index)):
                return apply(lambda values: np.asarray(values)[..., index], column)
            case ast.Call(ast.Name("abs"), [operand], []):
                return apply(np.abs, operand)
            case ast.UnaryOp(sign, operand):
                return apply(_OPERATORS[type(sign)], operand)
            case ast.BinOp(left, sign, right):
                return apply(partial(_OPERATORS[type(sign)], dtype=float), left, right)
            case ast.BoolOp(word, operands):
                return apply(lambda *values: reduce(_OPERATORS[type(word)], values), *operands)
            case ast.Compare(left, [sign], [right]):
                return apply(_OPERATORS[type(sign)], left, right)
            case ast.Compare(first, signs, others):  # 1 < x < 2
                pairs = zip(signs, pairwise([first, *others]), strict=True)
                links: list[ast.expr] = [ast.Compare(a, [sign], [b]) for sign, (a, b) in pairs]
                return self._compile(ast.BoolOp(ast.And(), links))
        raise KeyError(type(node))
