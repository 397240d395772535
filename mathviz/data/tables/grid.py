"""A file's cells as text, before anything is known of headers or numbers."""

from dataclasses import dataclass

import numpy as np
import polars as pl

# Trimmed from the ends of each cell: white space, and what exports pad with.
PADDING = " \t\r\n\0\x1a\xa0\u2007\u2009\u200b\u202f\u3000\ufeff"


@dataclass(frozen=True)
class Grid:
    """Row i of `cells` is the file's row i + 1, which had `widths[i]` cells. Empty cells are "".

    `separator` is empty for a workbook.
    """

    cells: pl.DataFrame
    widths: np.ndarray
    separator: str

    @classmethod
    def trimmed(cls, cells: pl.DataFrame, widths: np.ndarray, separator: str) -> Grid:
        return cls(cells.select(pl.all().str.strip_chars(PADDING).fill_null("")), widths, separator)
