"""Numbers in full, for sums that a learner may check by hand."""

import numpy as np

_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def written(value: float, digits: int = 6) -> str:
    """Up to so many significant digits, with a true minus sign. Only tiny numbers get a power."""
    if 0 < abs(value) < 1e-9:
        mantissa, power = f"{value:.2e}".split("e")
        return f"{written(float(mantissa))}×10{str(int(power)).translate(_RAISED)}"
    text = np.format_float_positional(value + 0.0, digits, fractional=False, trim="-")
    return text.replace("-", "−")


def factor(value: float) -> str:
    """A number to follow a sign such as × or +: in parentheses if it is negative."""
    return f"({written(value)})" if value < 0 else written(value)
