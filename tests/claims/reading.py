"""What a reader does with the numbers on a page: reads them back, and redoes the arithmetic."""

import re

import pytest

from mathviz.app.marks.plot import Label

from .registry import shown

_PLAIN = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789", "(),")


def number(reading):
    """The number that a slot shows, whether the reading is a number or is already written."""
    if isinstance(reading, str):
        return float(reading.replace("×10", "e").translate(_PLAIN))
    return shown(reading)


def gives(computed, printed):
    """Arithmetic on printed numbers gives the printed result, to its last digit."""
    return float(f"{computed:.3g}") == pytest.approx(float(f"{printed:.3g}"), rel=1e-12, abs=0) or (
        computed == pytest.approx(printed, rel=1e-11, abs=0)  # on the border between two digits
    )


def labels(plot, pattern):
    """Each of a plot's labels that matches, with its match."""
    found = ((label, re.fullmatch(pattern, label.text)) for label in plot.of_kind(Label))
    return [(label, match) for label, match in found if match]
