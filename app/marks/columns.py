"""What plots of one feature say about a learner's table."""

import math

import numpy as np

from mathviz.data.points import Points
from mathviz.models.shared.own_table import TableModel

from .. import marks
from .plot import Axis


def axes(model: TableModel, points: Points, longest_y: int = 22) -> tuple[Axis, Axis]:
    """The axes of these points, by their columns' names if there is a table."""
    if (data := model.dataset) is None:
        return Axis("x"), Axis("y")
    return axis(data.names[0], 40, points.x), axis(data.target, longest_y, points.y)


def shortened(name: str, longest: int) -> str:
    """A name from a table, on one line of a plot."""
    name = " ".join(name.split())
    return marks.literal(name if len(name) <= longest else f"{name[: longest - 1]}…")


def axis(name: str, longest: int, values: np.ndarray) -> Axis:
    """Timestamps and the like differ only in their last digits, so ticks count from a base."""
    title, name = marks.literal(name), shortened(name, longest)
    low, spread = float(values.min()), float(np.ptp(values))
    if not 0 < 1e4 * spread < abs(low):
        return Axis(name, title=title)
    decade = 10.0 ** math.floor(math.log10(spread))
    step = next(k * decade for k in (0.5, 1, 2, 5) if spread <= 4 * k * decade)
    base = math.floor(low / step) * step
    ticks = tuple((base + k * step, f"{k * step:,.9g}") for k in range(6))
    return Axis(f"{name} {'−' if base > 0 else '+'} {abs(base):,.15g}", ticks=ticks, title=title)


def sample_note(drawn: int, rows: int, otherwise: str) -> str:
    return f"draws {drawn} of {rows:,} rows" if drawn < rows else otherwise
