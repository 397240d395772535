"""The kinds of setting. Each knows its bounds, and how it is written in a link."""

import math
import re
from decimal import Decimal
from typing import Any, Protocol, runtime_checkable

import param

Move = tuple[int, float, float]
_GROUPED = re.compile(r"[-−+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")


@runtime_checkable
class Setting(Protocol):
    @property
    def expects(self) -> str:
        """What a good value looks like, to finish the sentence "It must be …"."""

    def parse(self, text: str) -> Any:
        """The value that a link's text stands for. Raises ValueError."""

    def spell(self, value: Any) -> str:
        """The inverse of `parse`."""


def spell_number(value: float) -> str:
    """The shortest text that reads back exactly, without the + that a URL takes for a space."""
    return repr(float(value) + 0.0).removesuffix(".0").replace("e+", "e")


def parse_number(text: str) -> float:
    return float(text.replace("−", "-"))


class Ambiguous(ValueError):
    """Text that can be read as two numbers. The message names both."""


def parse_typed(text: str, bounds: Any = (-math.inf, math.inf)) -> float:
    """A number as people type it: also 0,3 and 10,000 and 1%.

    1,500 can mean two numbers, so it is taken only if just one of them is within the bounds.
    """
    if text.endswith("%"):
        return float(Decimal(repr(parse_typed(text[:-1].strip()))).scaleb(-2))
    readings = [text.replace(",", ".")] if text.count(",") + text.count(".") <= 1 else []
    if _GROUPED.fullmatch(text):
        readings.append(text.replace(",", ""))
    numbers = [value for value in map(parse_number, readings) if bounds[0] <= value <= bounds[1]]
    if len(numbers) > 1:
        raise Ambiguous("that could be {} or {}.".format(*map(spell_number, numbers)))
    if not numbers:
        raise ValueError(text)
    return numbers[0]


class Quantity(param.Number[float]):
    """A real number. A slider, if it has one, spans `slider`; typed values may fill `bounds`."""

    __slots__ = ("scale", "slider")

    def __init__(
        self,
        default: float,
        bounds: tuple[float, float],
        *,
        slider: tuple[float, float] | None = None,
        log: bool = False,
        **kwargs: Any,
    ) -> None:
        self.slider, self.scale = slider, "log" if log else "linear"
        low, high = slider or (0, 5)
        step = low if log and slider else 10.0 ** math.floor(math.log10((high - low) / 50))
        super().__init__(default=default, bounds=bounds, softbounds=slider, step=step, **kwargs)

    def get_soft_bounds(self) -> tuple[float | None, float | None]:
        """Without a span, stock widgets offer a box and not a slider over all of `bounds`."""
        return self.slider or (None, None)

    def _validate(self, val: Any) -> None:
        if isinstance(val, bool) or callable(val):
            raise ValueError(f"{self.name} must be {self.expects}")
        super()._validate(val)

    @property
    def expects(self) -> str:
        return "a number from {:g} to {:g}".format(*self.bounds or ()).replace("-", "−")

    def parse(self, text: str) -> float:
        return parse_typed(text, self.bounds)

    def spell(self, value: float) -> str:
        return spell_number(value)


class Count(param.Integer[int]):
    """A whole number, with a slider if `slider` gives its span."""

    __slots__ = ("scale", "slider")

    def __init__(
        self,
        default: int,
        bounds: tuple[int, int],
        *,
        slider: tuple[int, int] | None = None,
        **kwargs: Any,
    ) -> None:
        self.slider, self.scale = slider, "whole"
        super().__init__(default=default, bounds=bounds, softbounds=slider, **kwargs)

    def get_soft_bounds(self) -> tuple[int | None, int | None]:
        return self.slider or (None, None)

    @property
    def expects(self) -> str:
        return "a whole number from {} to {}".format(*self.bounds or ())

    def parse(self, text: str) -> int:
        number = parse_typed(text.replace(",", "") if _GROUPED.fullmatch(text) else text)
        if not number.is_integer():
            raise ValueError(text)
        return int(number)

    def spell(self, value: int) -> str:
        return str(value)


class Choice(param.Selector[str]):
    """One of a few names, by default the first. `labels` maps each to what the page calls it."""

    __slots__ = ("labels",)

    def __init__(self, labels: dict[str, str], **kwargs: Any) -> None:
        self.labels = labels
        super().__init__(objects=list(labels), **kwargs)

    def get_range(self) -> dict[str, str]:
        """The options of a stock widget."""
        return {label: name for name, label in self.labels.items()}

    @property
    def expects(self) -> str:
        return "one of " + ", ".join(self.labels)

    def parse(self, text: str) -> str:
        return text

    def spell(self, value: str) -> str:
        return value


class Words(param.String[str]):
    """Any text of up to `length` characters."""

    __slots__ = ("length",)

    def __init__(self, length: int, **kwargs: Any) -> None:
        self.length = length
        super().__init__(default="", **kwargs)

    def _validate(self, val: Any) -> None:
        if not isinstance(val, str) or len(val) > self.length:
            raise ValueError(f"{self.name} must be {self.expects}")

    @property
    def expects(self) -> str:
        return f"text of at most {self.length} characters"

    def parse(self, text: str) -> str:
        return text

    def spell(self, value: str) -> str:
        return value


class Moves(param.Parameter[tuple[Move, ...]]):
    """Points that were dragged, as (index, x, y). In a link: `3:1.5:4,7:0.2:2`."""

    __slots__ = ("count", "reach")

    def __init__(self, count: int, reach: tuple[float, float], **kwargs: Any) -> None:
        self.count, self.reach = count, reach
        super().__init__(default=(), **kwargs)

    def _validate(self, val: Any) -> None:
        if len(val) > self.count or not all(
            isinstance(index, int)
            and 0 <= index < self.count
            and abs(x) <= self.reach[0]
            and abs(y) <= self.reach[1]
            for index, x, y in val
        ):
            raise ValueError(f"{self.name} must be {self.expects}")

    @property
    def expects(self) -> str:
        return (
            f"a list like 3:1.5:4,7:0.2:2, of point numbers below {self.count} "
            f"with x within ±{self.reach[0]:g} and y within ±{self.reach[1]:g}"
        )

    def parse(self, text: str) -> tuple[Move, ...]:
        fields = (move.split(":") for move in text.split(",") if move)
        return tuple((int(i), parse_number(x), parse_number(y)) for i, x, y in fields)

    def spell(self, value: tuple[Move, ...]) -> str:
        return ",".join(f"{i}:{spell_number(x)}:{spell_number(y)}" for i, x, y in value)


def with_move(moves: tuple[Move, ...], index: float, x: float, y: float) -> tuple[Move, ...]:
    """The moves, with this point's newest position in place of any older one."""
    newest = (math.floor(index), x, y)
    return tuple(sorted([*(move for move in moves if move[0] != newest[0]), newest]))


class Numbers(param.Parameter[tuple[float, ...]]):
    """A fixed count of numbers, such as the cells of a table. In a link: `24,38.5,1`."""

    __slots__ = ("count", "span")

    def __init__(
        self, default: tuple[float, ...], bounds: tuple[float, float], **kwargs: Any
    ) -> None:
        self.count, self.span = len(default), bounds
        super().__init__(default=default, **kwargs)

    def _validate(self, val: Any) -> None:
        if len(val) != self.count or not all(self.span[0] <= v <= self.span[1] for v in val):
            raise ValueError(f"{self.name} must be {self.expects}")

    @property
    def expects(self) -> str:
        span = "from {:g} to {:g}".format(*self.span).replace("-", "−")
        return f"{self.count} numbers {span}, with commas between them"

    def parse(self, text: str) -> tuple[float, ...]:
        return tuple(parse_number(field) for field in text.split(","))

    def spell(self, value: tuple[float, ...]) -> str:
        return ",".join(map(spell_number, value))


def with_number(numbers: tuple[float, ...], index: float, value: float) -> tuple[float, ...]:
    return tuple(value if i == index else old for i, old in enumerate(numbers))
