"""From NumPy arrays or a DataFrame to a data set. The cells are read as those of a file are."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl

from mathviz.data.dataset import Dataset

from .assembly import assemble_table
from .choice import choose_dataset
from .corrections import Corrections, Reading
from .limits import TableError, check_extent
from .wording import PADDING, counted

Named = tuple[str, np.ndarray]


def dataset_from(
    data: Any,
    target: Any,
    features: str | Sequence[str] | None = None,
    one_feature: bool = False,
    two_levels: bool = False,
) -> Dataset:
    """`target` is a column's name, or the values themselves.

    `features` picks the columns of a DataFrame, and names those of an array.
    """
    features = [] if features is None else [features] if isinstance(features, str) else features
    chosen = [str(name) for name in features]
    if hasattr(data, "columns"):
        columns = _frame_columns(data)
    else:
        columns, chosen = _array_columns(data, chosen), []
        if np.isscalar(target):
            raise TableError("An array has no named columns. Give the target's values instead.")
    if not columns or not (rows := len(columns[0][1])):
        raise TableError("The table is empty.")
    if by_name := np.isscalar(target):
        target = str(target)
    else:
        columns.append(_target_column(target, rows))
    check_extent(rows, len(columns))

    # A number that was never text has no doubtful decimal mark.
    point = Reading(decimal="decimal-point")
    known = [
        (f"#{j + 1}", point) for j, (_, cells) in enumerate(columns) if cells.dtype.kind == "f"
    ]
    table = assemble_table(
        [name for name, _ in columns],
        [_texts(cells) for _, cells in columns],
        np.arange(1, rows + 1),
        Corrections(tuple(known)),
    )
    return choose_dataset(
        table, target if by_name else table.columns[-1].name, chosen, one_feature, two_levels
    )


def _frame_columns(frame: Any) -> list[Named]:
    series = (
        frame.iter_columns() if hasattr(frame, "iter_columns") else (c for _, c in frame.items())
    )
    return [(str(column.name), np.asarray(column)) for column in series]


def _array_columns(data: Any, names: list[str]) -> list[Named]:
    X = _array(data, "features")
    if X.ndim not in (1, 2):
        raise TableError(f"The features must be rows and columns, not of shape {X.shape}.")
    columns = [X] if X.ndim == 1 else list(X.T)
    if names and len(names) != len(columns):
        raise TableError(
            f"The features have {counted(len(columns), 'column')}, "
            f"but {counted(len(names), 'name')}."
        )
    usual = [_name(data, "x")] if len(columns) == 1 else [f"x{j + 1}" for j in range(len(columns))]
    return list(zip(names or usual, columns, strict=True))


def _target_column(target: Any, rows: int) -> Named:
    y = _array(target, "target")
    if y.shape not in ((rows,), (rows, 1)):
        raise TableError(
            f"The target needs one value for each of the {counted(rows, 'row')}, "
            f"and has the shape {y.shape}."
        )
    return _name(target, "y"), y.ravel()


def _name(values: Any, usual: str) -> str:
    return str(getattr(values, "name", None) or usual)


def _array(values: Any, what: str) -> np.ndarray:
    if isinstance(values, np.ma.MaskedArray):
        return np.where(np.ma.getmaskarray(values), np.array(None), values.data)
    try:
        return np.asarray(values)
    except ValueError:
        raise TableError(f"The rows of the {what} differ in length.") from None


def _texts(cells: np.ndarray) -> pl.Series:
    """Every digit of a number, and "" for a gap."""
    if cells.dtype.kind == "f":
        texts = pl.Series(cells.astype(float), nan_to_null=True).cast(pl.String)
        return texts.str.strip_suffix(".0").fill_null("")
    if cells.dtype.kind == "M":
        cells = np.where(np.isnat(cells), "", np.datetime_as_string(cells, "auto"))
    words = ["" if _is_gap(cell) else str(cell) for cell in cells.tolist()]
    return pl.Series(words, dtype=pl.String).str.strip_chars(PADDING)


def _is_gap(cell: object) -> bool:
    """None, or the missing value of NumPy or pandas."""
    return not isinstance(cell, str) and str(cell) in ("None", "nan", "NaT", "<NA>")
