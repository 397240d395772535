"""Numbers in full, for sums that a learner may check by hand."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from mathviz.core.rounding import round_down, significant

_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def written(value: float, digits: int = 6) -> str:
    """Up to so many significant digits, with a true minus sign. Only tiny numbers get a power."""
    if 0 < abs(value) < 1e-9:
        return compact(value, 3)
    text = np.format_float_positional(value + 0.0, digits, fractional=False, trim="-")
    return text.replace("-", "−")


def factor(value: float, digits: int = 6) -> str:
    """A number to follow a sign such as × or +: in parentheses if it is negative."""
    return f"({written(value, digits)})" if value < 0 else written(value, digits)


def plural(count: int, one: str, many: str = "") -> str:
    """Such as "1 row" and "1,000 rows"."""
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def enough_digits(values: Sequence[float], suffice: Callable[..., bool]) -> int:
    """The fewest significant digits, three or more, with which the rounded values suffice."""
    return next((d for d in range(3, 15) if suffice(*(significant(v, d) for v in values))), 15)


def operands(
    formula: Callable[..., float], *values: float, result: float | None = None
) -> list[str]:
    """The values, with the digits that a reader needs to get the formula's first three.

    Give the `result` if the page has worked it out in another way.
    """
    exact = formula(*values) if result is None else result

    def suffice(*read: float) -> bool:
        redone = formula(*read)
        # Halfway between two last digits, a reader could round either way.
        rounded = {significant(redone * (1 + nudge), 3) for nudge in (-1e-9, 1e-9)}
        return rounded == {significant(exact, 3)} or abs(redone - exact) <= 1e-12 * abs(exact)

    digits = enough_digits(values, suffice)
    return [written(value, digits) for value in values]


def compact(value: float, digits: int) -> str:
    """Up to so many significant digits, with a power of ten if the number is tiny or huge."""
    mantissa, _, power = f"{value + 0.0:.{digits}g}".partition("e")
    return mantissa.replace("-", "−") + (power and f"×10{str(int(power)).translate(_RAISED)}")


def digits_to_subtract(a: float, b: float) -> int:
    """The digits that a and b need for three of a − b. Quick enough for every step of a run."""
    lost = math.log10(max(abs(a), abs(b)) / abs(a - b)) if abs(a - b) > 0 else 0
    return min(5 + max(int(lost), 0), 16)


def written_limit(limit: float, rate: float = 0) -> str:
    """A stability limit, rounded down to be safe to type, but never to below a safe rate."""
    digits = next((d for d in range(3, 9) if rate > limit or round_down(limit, d) >= rate), 8)
    return compact(round_down(limit, digits), digits)
