"""Where the table is in a grid: below a title, under a header, and between remarks."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import polars as pl

from .grid import Grid
from .limits import OFFERED_ROWS, TableError
from .spelling import is_missing, read_numbers
from .wording import counted, quoted, row_list, row_text

# The header is looked for among this many rows, not counting blank ones.
TOP = 200


@dataclass(frozen=True)
class Layout:
    """The cells under the header. `names` is None without one; `rows` are as a file counts them."""

    names: list[str] | None
    columns: list[pl.Series]
    rows: np.ndarray
    notes: list[str]
    extra_rows: dict[int, str]


def find_layout(grid: Grid, keep: Collection[int]) -> Layout:
    """The rows in `keep` are data, whatever they look like."""
    filled = grid.cells.select(pl.all() != "").to_numpy().astype(bool, copy=False)
    rows = np.flatnonzero(filled.any(axis=1))
    if not rows.size:
        raise TableError("There is no table here: every cell is empty.")

    notes, names = [], None
    kept, extras = np.array([*keep], dtype=int) - 1, rows[:0]
    header = _header(grid.cells[rows[:TOP]], rows[:TOP])
    if header is None:
        notes.append(f"Row {rows[0] + 1} holds numbers, not names, so the columns are numbered.")
        width = int(np.bincount(grid.widths[rows]).argmax())
    else:
        extras = rows[:header]
        if (above := np.setdiff1d(extras, kept)).size:
            notes.append(
                f"Row {rows[header] + 1} is the header; {counted(above.size, 'row')} above it "
                f"{'was' if above.size == 1 else 'were'} skipped."
            )
        names, width = list(grid.cells.row(int(rows[header]))), int(grid.widths[rows[header]])
        rows = rows[~np.isin(rows, [*above, rows[header]])]

    remarks = _remarks(grid, rows, width)
    extras = np.union1d(extras, remarks)
    if (remarks := np.setdiff1d(remarks, kept)).size:
        notes.append(f"Skipped the text in {row_list(remarks + 1)}.")
        rows = np.setdiff1d(rows, remarks, assume_unique=True)
    if not rows.size:
        raise TableError("The table has a header, but no rows under it.")
    if names and _has_row_names(grid, rows, width):
        names, width = ["", *names[:-1]], width + 1
    if (long := rows[filled[rows, width:].any(axis=1)]).size:
        raise TableError(
            f"Row {long[0] + 1:,} has {grid.widths[long[0]]} cells, but the table has "
            f"{counted(width, 'column')}. Put quotation marks around any cell that holds "
            f"{'a tab' if grid.separator == chr(9) else quoted(grid.separator)}, "
            "or give each column a name."
        )

    used = [j for j in range(width) if filled[rows, j].any() or (names and names[j])]
    if (short := rows[grid.widths[rows] <= used[-1]]).size:
        notes.append(
            f"Too few cells in {row_list(short + 1)}: the last columns count as gaps there."
        )
    is_block = rows[-1] - rows[0] + 1 == len(rows)  # A slice is no copy.
    cells = grid.cells[slice(rows[0], rows[-1] + 1) if is_block else rows, used]
    extra = {row + 1: row_text(grid.cells.row(row)) for row in extras[-OFFERED_ROWS:].tolist()}
    return Layout(names and [names[j] for j in used], cells.get_columns(), rows + 1, notes, extra)


def _header(top: pl.DataFrame, rows: np.ndarray) -> int | None:
    """The row that best names the columns of numbers, among those above the data."""
    cells = pl.concat(top.get_columns())
    texts = np.array(top.rows(), dtype=object)
    digits = read_numbers(cells).is_number | cells.str.contains(r"^\d\PL*\pL{1,3}$").to_numpy()
    number = digits.reshape(top.width, -1).T
    word = ~number & ~is_missing(cells).reshape(top.width, -1).T
    lower = slice(len(rows) // 2, None)
    numeric = number[lower].any(axis=0) & (number[lower].sum(axis=0) >= word[lower].sum(axis=0))
    filled = (texts != "").sum(axis=1)
    usual = np.median(filled[lower])

    best, best_score, data_rows = None, (0, 0), 0
    for i, row in enumerate(texts):
        score = (len(set(row[word[i] & numeric])), len(set(row) - {""}))
        if _counts_columns(row[number[i]]) and not data_rows and best is None:
            score = (int(numeric.sum()), score[1])
        is_data = (number[i] & numeric).any() and 2 * filled[i] > usual
        names_something = (score[0] or not numeric.any()) and (filled[i] > 1 or usual <= 2)
        # Of equals, take the first, unless it is a block of its own, as an export's details are.
        starts_block = i > 0 and rows[i] > rows[i - 1] + 1 and not is_data and numeric.any()
        could_be_data = is_data and (data_rows or best_score[1] >= usual)
        if names_something and not could_be_data and (score, starts_block) > (best_score, False):
            best, best_score, data_rows = i, score, 0
        elif (data_rows := data_rows + 1 if is_data else 0) == 3:
            break
    return best


def _counts_columns(numbers: np.ndarray) -> bool:
    """Whether numbers in a first row are names after all: 2021, 2022, 2023, or 0, 1, 2."""
    first = numbers[0] if len(numbers) > 1 else ""
    if first != "0" and not (len(first) == 4 and first.isdecimal() and first[:2] in ("19", "20")):
        return False
    return list(numbers) == [str(int(first) + j) for j in range(len(numbers))] != ["0", "1"]


def _remarks(grid: Grid, rows: np.ndarray, width: int) -> np.ndarray:
    """Lines of plain text, such as a comment or a source."""
    first = grid.cells.to_series()
    narrow = rows[grid.widths[rows] < width]
    starts = first.gather(narrow)
    lone = (grid.widths[narrow] == 1) & ~read_numbers(starts).is_number
    return np.asarray(narrow[lone | starts.str.starts_with("# ").to_numpy()])


def _has_row_names(grid: Grid, rows: np.ndarray, width: int) -> bool:
    """R writes a column of row numbers with no cell above it in the header."""
    if not (grid.widths[rows] == width + 1).all() or (grid.cells[rows, width] == "").all():
        return False
    numbers = grid.cells.to_series().gather(rows).cast(pl.Int64, strict=False).to_numpy()
    return np.array_equal(numbers, np.arange(1, len(rows) + 1))
