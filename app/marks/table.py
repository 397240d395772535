"""A table as plain data. It stands in a picture's layout like a plot."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Cell:
    """Text, which may hold slots, or a number. `form` is how its numbers are rounded.

    With `edit`, a gesture and a number, the learner may type a new value; the gesture gets that
    value and the number. With `press`, the cell is a button that sends the number alone.
    `exact` is what a CSV file holds, if `value` is a shortened name or a number already in words.
    """

    value: str | float
    role: str = "ink"
    strong: bool = False
    edit: tuple[str, int] | None = None
    press: tuple[str, int] | None = None
    spoiler: bool = False
    form: Literal["short", "six digits", "two decimals"] = "short"
    exact: str | float | None = None


@dataclass(frozen=True)
class Table:
    """The first cell of each row names it. `lit` gives the highlighted row, or names a reading."""

    name: str
    title: str
    header: Sequence[str | Cell]
    rows: Sequence[Sequence[str | float | Cell]]
    note: str = ""
    role: str = "ink"
    lit: int | str | None = None
    lead: bool = False
    spoiler: bool = False
