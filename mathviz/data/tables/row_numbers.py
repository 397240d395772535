"""Columns that only number or label the rows, and so are no features by default."""

import re
from collections.abc import Sequence

import numpy as np

from mathviz.core.arrays import Array

from .column import Column

_INDEX = re.compile(r"unnamed: \d+|\.\.\.1|id|index|row|row ?names?|row number|no\.?|nr\.?|#", re.I)
_SAMPLE = 500


def mark_row_numbers(column: Column, is_named: bool, columns: Sequence[Column]) -> Column:
    """This column of numbers, set aside if its name or its values show it to be an index."""
    others = [c for c in columns if c.suggested and c is not column]
    if is_named and _counts_rows(column.values):
        if len(others) < 2:  # One of them is the target.
            return column
        if not _INDEX.fullmatch(column.name) and _is_quantity(column.values, others):
            return column
        return column.set_aside("Only numbers the rows.")
    if is_named and not _INDEX.fullmatch(column.name):
        return column
    values = column.values[~np.isnan(column.values)]
    if (values % 1 != 0).any() or len(np.unique(values)) < len(values):
        return column
    if is_named:
        return column.set_aside("Row numbers or labels.")
    return Column(column.name, "unusable", "Row numbers.", column.reading, examples=column.examples)


def _counts_rows(values: Array) -> bool:
    """Whether they go up by one from 0 or 1, but for a few rows that are blank or were removed."""
    if values[0] not in (0, 1):
        return False
    steps = np.diff(values[~np.isnan(values)])
    is_rising = len(steps) > 1 and (steps >= 1).all() and not (steps % 1).any()
    return bool(is_rising and (steps == 1).mean() >= 0.8)


def _is_quantity(count: Array, others: Sequence[Column]) -> bool:
    """Years of service can be 1, 2, 3 too, but then another column follows them.

    So the other columns explain over a quarter of their variance, or the rows are too few to tell.
    """
    step = len(count) // _SAMPLE + 1
    numbers = [c.values[::step] for c in others if c.kind in ("number", "category")]
    cells = np.column_stack([count[::step], *numbers])
    cells = cells[~np.isnan(cells).any(axis=1)]
    n, p = len(cells), len(numbers)
    if n < p + 6:
        return True
    cells -= cells.mean(axis=0)
    cells /= np.abs(cells).max(axis=0).clip(1e-300)
    y, X = cells[:, 0], cells[:, 1:]
    residuals = y - X @ np.linalg.lstsq(X, y)[0]
    return bool(residuals @ residuals / (n - p - 1) < 0.75 * (y @ y) / (n - 1))
