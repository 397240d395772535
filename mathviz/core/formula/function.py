"""A typed function, with its gradient and the places where it is not smooth."""

from collections.abc import Iterator
from functools import cached_property, lru_cache

import numpy as np

from mathviz.core.arrays import Array

from .derivative import derivative
from .evaluation import Program
from .expression import Node, apply
from .parser import FormulaError, parse

# Limits on a formula and its derivatives, which bound the work that a link can ask for.
MAX_DEPTH = 50
MAX_SIZE = 1000
MAX_OPERATIONS = 200
_FAR = np.array([1e3, 1e6, 1e9, 1e12])


class TypedFunction:
    """Points have shape (..., variables). Raises FormulaError for text that is no formula."""

    def __init__(self, text: str, families: tuple[tuple[str, ...], ...]) -> None:
        self.tree, self.names = parse(text, families)
        count = len(self.names)
        self.variables = [Node("variable", value=index) for index in range(count)]
        if self.tree.depth > MAX_DEPTH:
            raise FormulaError(f"it chains more than {MAX_DEPTH} operations.")
        self.derivatives = [derivative(self.tree, index) for index in range(count)]
        if sum(tree.size for tree in self.derivatives) > MAX_SIZE:
            raise FormulaError(f"its derivative has more than {MAX_SIZE:,} parts.")
        self._value, self.slopes = Program([self.tree], count), Program(self.derivatives, count)
        if len(self.slopes) > MAX_OPERATIONS:
            raise FormulaError(f"its derivative takes more than {MAX_OPERATIONS} operations.")

    def value(self, w: Array) -> Array:
        return self._value.on_arrays(w)[..., 0]

    def gradient(self, w: Array) -> Array:
        return self.slopes.on_arrays(w)

    @cached_property
    def divisors(self) -> Program:
        """Expressions at whose zeros the function may have a pole, a jump or a hole."""
        found = dict.fromkeys(f for node in self.tree.walk() for f in _singular_where_zero(node))
        return Program(list(found), len(self.names))

    @cached_property
    def switches(self) -> Program:
        """Expressions at whose zeros the function may have a kink."""
        found = [
            apply("-", *node.parts) if len(node.parts) == 2 else node.parts[0]
            for node in self.tree.walk()
            if node.kind in ("abs", "sqrt", "max", "min")
        ]
        return Program(list(dict.fromkeys(found)), len(self.names))

    def has_kink(self, w: Array) -> np.ndarray:
        """Whether the gradient jumps at each point: its change does not shrink with the gap."""
        nudge = (1 + np.abs(w)) * [1, 0.618][: w.shape[-1]]
        slopes = self.gradient(w + np.multiply.outer([1e-11, -1e-11, 1e-9, -1e-9], nudge))
        with np.errstate(all="ignore"):
            near, far = np.abs(slopes[::2] - slopes[1::2]).sum(axis=-1)
            jumps = (near > 0.5 * far) & (near > 1e-6 * np.abs(slopes[0]).sum(axis=-1))
        return np.asarray(jumps & (near > 1e-9) & np.isfinite(self.value(w)))

    @cached_property
    def is_constant(self) -> bool:
        """Whether it has one value, wherever it was tried."""
        sizes = np.geomspace(0.01, 1e4, 150)
        values = self.value(sizes[:, None, None] * self._directions)
        if not np.isfinite(values).all():
            return False
        return bool(values.max() - values.min() <= 1e-14 * np.abs(values).max())

    @cached_property
    def falls_without_end(self) -> bool:
        """Whether it goes on falling, with no sign of leveling out, along some ray to 10¹²."""
        values = self.value(_FAR[:, None, None] * self._directions)
        with np.errstate(all="ignore"):
            drops = -np.diff(values, axis=0)
            steady = (drops > 1e-3).all(axis=0) & (drops[1:] > 0.9 * drops[:-1]).all(axis=0)
        # ln(0) also comes of underflow, which a first value that is only mildly low gives away.
        overflows = (values[-1] == -np.inf) & (self.value(300 * self._directions) < -1e6)
        return bool((steady | overflows).any())

    @property
    def _directions(self) -> Array:
        if len(self.names) == 1:
            return np.array([[-1.0], [1.0]])
        return np.array([(a / 2, b / 2) for a in range(-2, 3) for b in range(-2, 3) if a or b])


@lru_cache(maxsize=64)
def typed_function(text: str, families: tuple[tuple[str, ...], ...]) -> TypedFunction:
    return TypedFunction(text, families)


def _singular_where_zero(node: Node) -> Iterator[Node]:
    match node:
        case Node("/", (_, inner)) | Node("ln" | "sign", (inner,)):
            yield from _factors(inner)
        case Node("^", (base, exponent)) if (exponent.constant or -1) < 0:
            yield from _factors(base)
        case Node("tan", (inner,)):
            yield from _factors(apply("cos", inner))


def _factors(node: Node) -> Iterator[Node]:
    """Simpler expressions with the same zeros. Unlike a square, they tend to change sign there."""
    if node.kind in ("*", "abs", "sqrt", "negative", "^"):
        for part in node.parts[: 1 if node.kind == "^" else 2]:
            yield from _factors(part)
    elif node.constant is None:
        yield node
