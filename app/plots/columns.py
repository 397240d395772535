"""What plots of one feature say about a learner's table."""

from mathviz.models.own_table import TableModel

from . import marks
from .plot import Axis


def axes(model: TableModel, longest_y: int = 22) -> tuple[Axis, Axis]:
    """The axes of x and y, by their columns' names if there is a table."""
    if (data := model.dataset) is None:
        return Axis("x"), Axis("y")
    return Axis(_name(data.names[0], 40)), Axis(_name(data.target, longest_y))


def _name(name: str, longest: int) -> str:
    name = " ".join(name.split())
    return marks.literal(name if len(name) <= longest else f"{name[: longest - 1]}…")


def sample_note(drawn: int, rows: int, otherwise: str) -> str:
    return f"draws {drawn} of {rows:,} rows, fits all" if drawn < rows else otherwise
