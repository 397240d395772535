"""A formula as a tree, and the operations that may stand in it."""

import math
import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np


class Operation(NamedTuple):
    """For arrays, and many times quicker for floats. Only the second may raise an error."""

    on_arrays: Callable[..., Any]
    on_floats: Callable[..., Any]


OPERATIONS = {
    "+": Operation(np.add, operator.add),
    "-": Operation(np.subtract, operator.sub),
    "*": Operation(np.multiply, operator.mul),
    "/": Operation(np.divide, operator.truediv),
    "^": Operation(np.power, math.pow),
    "negative": Operation(np.negative, operator.neg),
    "abs": Operation(np.abs, abs),
    "sign": Operation(np.sign, np.sign),
    "max": Operation(np.maximum, np.maximum),
    "min": Operation(np.minimum, np.minimum),
    "sqrt": Operation(np.sqrt, math.sqrt),
    "exp": Operation(np.exp, math.exp),
    "ln": Operation(np.log, math.log),
    "sin": Operation(np.sin, math.sin),
    "cos": Operation(np.cos, math.cos),
    "tan": Operation(np.tan, math.tan),
    "arctan": Operation(np.arctan, math.atan),
    "sinh": Operation(np.sinh, math.sinh),
    "cosh": Operation(np.cosh, math.cosh),
    "tanh": Operation(np.tanh, math.tanh),
    # c if a ≥ b, and otherwise d. Only derivatives have it.
    "cases": Operation(
        lambda a, b, c, d: np.where(a >= b, c, d), lambda a, b, c, d: c if a >= b else d
    ),
}


@dataclass(frozen=True)
class Node:
    """An operation on `parts`, or a leaf.

    A leaf is a "number", "pi" or "e" with its `value`, or a "variable" with its index as `value`.
    """

    kind: str
    parts: tuple[Node, ...] = ()
    value: float = 0.0

    @cached_property
    def size(self) -> int:
        return 1 + sum(part.size for part in self.parts)

    @cached_property
    def depth(self) -> int:
        return 1 + max((part.depth for part in self.parts), default=0)

    @cached_property
    def constant(self) -> float | None:
        """Its value, if it has no variable."""
        if not self.parts:
            return None if self.kind == "variable" else self.value
        values = [part.constant for part in self.parts]
        if None in values:
            return None
        with np.errstate(all="ignore"):
            return float(OPERATIONS[self.kind].on_arrays(*values))

    def walk(self) -> Iterator[Node]:
        yield self
        for part in self.parts:
            yield from part.walk()


def number(value: float) -> Node:
    """A number in a tree is never negative; its sign is an operation."""
    leaf = Node("number", value=abs(float(value)))
    return apply("negative", leaf) if value < 0 else leaf


def apply(kind: str, *parts: Node) -> Node:
    return Node(kind, parts)


ZERO, ONE, TWO = number(0), number(1), number(2)
PI, E = Node("pi", value=math.pi), Node("e", value=math.e)
