"""A thousand people, each drawn. Those with A stand left, and those with B on top."""

import math
from typing import Any

import numpy as np

from ... import marks
from ...marks.plot import Mark

ROWS, AISLE = 25, 1.5
WIDTH, HEIGHT = 41 + AISLE, ROWS + 1  # enough for any split
ROLES = ("second", "fourth")  # not A, A
DIMMED = 0.22


def places(counts: np.ndarray) -> dict[tuple[int, int], np.ndarray]:
    """Where the people of each (A, B) stand, row by row from the top or the bottom."""
    spots = {}
    for a in (0, 1):
        columns = max(math.ceil(counts[a].sum() / ROWS), 1)
        for b in (0, 1):
            row, column = np.divmod(np.arange(counts[a, b].sum()), columns)
            x = column if a else WIDTH - columns + column
            spots[a, b] = np.column_stack([x, HEIGHT - row if b else row - 0.5])
    return spots


def people(counts: np.ndarray, lit: np.ndarray, shows_c: bool) -> list[Mark]:
    """Filled with B and hollow without; square with C and round without."""
    drawn: list[Mark] = []
    for (a, b), spots in places(counts).items():
        squares = int(counts[a, b, 1]) if shows_c else 0
        style: dict[str, Any] = {
            "fill_color": ROLES[a] if b else None,
            "fill_alpha": "alpha",
            "line_color": ROLES[a],
            "line_alpha": "alpha",
            "line_width": 1.2,
        }
        for c, at in ((1, spots[:squares]), (0, spots[squares:])):
            data = {**marks.xy(at), "alpha": np.full(len(at), 1 if lit[a, b, c] else DIMMED)}
            size: dict[str, Any] = {"width": 0.7, "height": 0.7} if c else {"radius": 0.34}
            drawn.append(marks.layer("Rect" if c else "Circle", data, **size, **style))
    return drawn
