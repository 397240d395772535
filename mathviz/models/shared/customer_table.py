"""What the lessons on linear algebra share: a table that the learner may edit."""

from functools import cached_property

import numpy as np

from mathviz.data import customers

from .base import Model, Refused, gesture
from .settings import Numbers, with_number

LARGEST_CELL = 10_000


class CustomerTable(Model):
    """The four customers, with cells that can be typed over."""

    cells = Numbers(
        tuple(customers.X.ravel().tolist()),
        (-LARGEST_CELL, LARGEST_CELL),
        label="Table X",
        doc="The four customers’ three features, row by row.",
    )

    @cached_property
    def X(self) -> np.ndarray:
        return np.array(self.cells, float).reshape(customers.X.shape).round(9)

    def type_in(self, name: str, value: float, index: float) -> None:
        if abs(value) > LARGEST_CELL:
            raise Refused(f"A cell must be a number from −{LARGEST_CELL:,} to {LARGEST_CELL:,}.")
        setattr(self, name, with_number(getattr(self, name), index, value))

    @gesture
    def edit_cell(self, value: float, index: float) -> None:
        self.type_in("cells", value, index)
