"""A file's cells as text, before anything is known of headers or numbers."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from .wording import PADDING


@dataclass(frozen=True)
class Grid:
    """Row i of `cells` is the file's row i + 1, which had `widths[i]` cells. Empty cells are "".

    `separator` is empty for a workbook. `notes` say why cells that look filled are empty.
    """

    cells: pl.DataFrame
    widths: np.ndarray
    separator: str
    notes: tuple[str, ...] = ()


def trimmed(cells: pl.DataFrame) -> pl.DataFrame:
    """The cells without padding. It empties `cells`, so as never to hold the table twice."""
    columns = (cells.drop_in_place(name) for name in cells.columns)
    return pl.DataFrame([column.str.strip_chars(PADDING).fill_null("") for column in columns])
