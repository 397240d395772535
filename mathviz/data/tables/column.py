"""One column of a table, as it was read."""

from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from mathviz.core.arrays import Array

from .corrections import Reading


@dataclass(frozen=True, eq=False)
class Column:
    """`values` has a number, or the index of a level, for each row, and NaN for a gap.

    `gaps` counts and names the gaps, and `cautions` are what else could change a fit. `note` says
    both and more. A column that is not `suggested` is a feature only on request. One that could be
    read in several ways is unusable, and has `choices`: words of a correction, and their effects.
    """

    name: str
    kind: Literal["number", "category", "date", "unusable"]
    note: str
    reading: Reading
    values: Array = field(default_factory=lambda: np.empty(0), repr=False)
    levels: tuple[str, ...] = ()
    gaps: str = ""
    cautions: tuple[str, ...] = ()
    suggested: bool = False
    choices: tuple[tuple[str, str], ...] = ()
    examples: tuple[str, ...] = ()

    def set_aside(self, reason: str) -> Column:
        return replace(self, note=f"{reason} {self.note}".strip(), suggested=False)
