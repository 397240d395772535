"""The settings and the base of the models that take a typed formula."""

import json
from collections.abc import Mapping, Sequence
from functools import lru_cache
from types import MappingProxyType
from typing import Any

import param

from mathviz.core.formula.function import TypedFunction, typed_function
from mathviz.core.formula.parser import MAX_LENGTH
from mathviz.core.formula.writing import as_mathml, as_numpy

from .base import Model, Values
from .settings import parse_number, spell_number


class Formula(param.String[str]):
    """A function of one of the `families` of variables, in place of the choice that it `replaces`.

    `examples` are formulas by their names. The empty text stands for no formula.
    """

    __slots__ = ("examples", "families", "replaces")

    def __init__(
        self,
        families: tuple[tuple[str, ...], ...],
        replaces: str,
        examples: dict[str, str],
        **kwargs: Any,
    ) -> None:
        self.families, self.replaces, self.examples = families, replaces, examples
        super().__init__(default="", **kwargs)

    def _validate(self, val: Any) -> None:
        if not isinstance(val, str):
            raise ValueError(f"{self.name} must be {self.expects}")
        if val:
            typed_function(val, self.families)

    @property
    def expects(self) -> str:
        return f"a formula in {' and '.join(self.families[0])}, of at most {MAX_LENGTH} characters"

    def parse(self, text: str) -> str:
        self._validate(text)
        return text

    def spell(self, value: str) -> str:
        return value


class Ranges(param.Parameter[tuple[float, ...]]):
    """The two ends of each of some axes, or nothing. In a link: `-5,5,0,2`."""

    __slots__ = ("axes", "reach")

    def __init__(self, axes: int, reach: float, **kwargs: Any) -> None:
        self.axes, self.reach = axes, reach
        super().__init__(default=(), **kwargs)

    def _validate(self, val: Any) -> None:
        spans = zip(val[::2], val[1::2], strict=True)
        if len(val) not in (0, 2 * self.axes) or not all(
            -self.reach <= low <= high - 0.000999 and high <= self.reach for low, high in spans
        ):
            raise ValueError(f"{self.name} must be {self.expects}")

    @property
    def expects(self) -> str:
        ends = ("left,right", "left,right,bottom,top")[self.axes - 1]
        return f"{ends}, within ±{self.reach:g} and each pair at least 0.001 apart"

    def parse(self, text: str) -> tuple[float, ...]:
        return tuple(parse_number(field) for field in text.split(",")) if text else ()

    def spell(self, value: tuple[float, ...]) -> str:
        return ",".join(map(spell_number, value))


class FormulaModel(Model):
    """A model with the settings `formula`, a `Formula`, and `frame`, which is `Ranges`."""

    formula: Any
    frame: Any

    @property
    def typed(self) -> TypedFunction | None:
        """The function that the formula stands for."""
        if not self.formula:
            return None
        return typed_function(self.formula, self.settings()["formula"].families)

    def read(self, texts: Mapping[str, str]) -> list[str]:
        """A built-in choice ends the formula, and a new formula brings settings that suit it."""
        before, notices = self.formula, super().read(texts)
        if self.settings()["formula"].replaces in texts and "formula" not in texts and not notices:
            self.formula = ""
        if self.formula != before:
            if "frame" not in texts:
                self.frame = ()
            suited = self.suited_to(self.typed) if self.typed else {}
            self.param.update({name: v for name, v in suited.items() if name not in texts})
        return notices

    def suited_to(self, function: TypedFunction) -> Values:
        """The settings that make a good first picture of a function that has just been typed."""
        return {}


@lru_cache(maxsize=32)
def typeset(function: TypedFunction | None) -> Mapping[str, str]:
    """Readings for the page to typeset: the function, and its derivative in each variable."""
    if function is None:
        return {}
    elements = {
        "formula_mathml": function.tree,
        **{f"derivative{i + 1}_mathml": tree for i, tree in enumerate(function.derivatives)},
        **{f"variable{i + 1}_mathml": tree for i, tree in enumerate(function.variables)},
    }
    return MappingProxyType(
        {
            name: json.dumps(as_mathml(tree, function.names), separators=(",", ":"))
            for name, tree in elements.items()
        }
    )


@lru_cache(maxsize=32)
def definitions(function: TypedFunction, value: str, gradient: str) -> str:
    """The function and its gradient, as two Python functions of these names."""

    def define(name: str, results: Sequence[Any]) -> str:
        returned = ", ".join(as_numpy(tree, function.names) for tree in results)
        return f"def {name}({', '.join(function.names)}):\n    return {returned}\n"

    return f"{define(value, [function.tree])}\n\n{define(gradient, function.derivatives)}"
