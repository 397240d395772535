"""A thousand people, each drawn. Those with A stand left, and those with B on top."""

import math
from typing import Any

import numpy as np

from mathviz.models.bayes import STORIES, Bayes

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


def people(m: Bayes) -> list[Mark]:
    """Filled with B and hollow without; square with C and round without."""
    counts, lit, story = m.counts, m.counted, STORIES[m.story]
    drawn: list[Mark] = []
    for (a, b), spots in places(counts).items():
        squares = int(counts[a, b, 1]) if m.uses_c else 0
        style: dict[str, Any] = {
            "fill_color": ROLES[a] if b else None,
            "fill_alpha": "alpha",
            "line_color": ROLES[a],
            "line_alpha": "alpha",
            "line_width": 1.2,
        }
        for c, at in ((1, spots[:squares]), (0, spots[squares:])):
            data = {**marks.xy(at), "alpha": np.full(len(at), 1 if lit[a, b, c] else DIMMED)}
            name = f"{'A' if a else 'Not A'}, {story['b' if b else 'not_b']}"
            name += f", {story['c']}" * c
            counted = {"counted": np.full(len(at), float(lit[a, b, c]))}
            drawn += marks.series(name, "points", data["x"], data["y"], ROLES[a], more=counted)
            size: dict[str, Any] = {"width": 0.7, "height": 0.7} if c else {"radius": 0.34}
            drawn.append(marks.layer("Rect" if c else "Circle", data, **size, **style))
    return drawn
