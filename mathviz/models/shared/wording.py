"""Numbers in full, for sums that a learner may check by hand."""

from collections.abc import Callable, Sequence

import numpy as np

from mathviz.core.rounding import significant

_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def written(value: float, digits: int = 6) -> str:
    """Up to so many significant digits, with a true minus sign. Only tiny numbers get a power."""
    if 0 < abs(value) < 1e-9:
        mantissa, power = f"{value:.2e}".split("e")
        return f"{written(float(mantissa))}×10{str(int(power)).translate(_RAISED)}"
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


def operands(formula: Callable[..., float], *values: float) -> list[str]:
    """The values, with the digits that a reader needs to get the formula's first three."""
    result = significant(formula(*values), 3)
    digits = enough_digits(values, lambda *read: significant(formula(*read), 3) == result)
    return [written(value, digits) for value in values]
