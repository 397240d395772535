"""From named columns of cells to a table, wherever the cells came from."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from .cells import Cells
from .column import Column
from .corrections import NO_CORRECTIONS, Corrections, Reading
from .kinds import LARGEST, MARKS, read_column
from .limits import OFFERED_ROWS, TableError
from .row_numbers import mark_row_numbers
from .spelling import read_quantities
from .summary_rows import SUBTOTAL, find_summary_rows
from .table import Table, clean_name, digest, find_name
from .wording import distinct, quoted, row_list, row_text


def assemble_table(
    names: Sequence[str] | None,
    texts: Sequence[pl.Series],
    rows: np.ndarray,
    corrections: Corrections = NO_CORRECTIONS,
    separator: str = "",
) -> Table:
    """Read columns of trimmed text, in which an empty cell is "".

    `rows` are the rows' numbers in messages. A file's `separator` hints at its decimal mark.
    """
    given = [clean_name(name) for name in names or [""] * len(texts)]
    titles = distinct([name or f"column {j + 1}" for j, name in enumerate(given)])
    asked = [Reading()] * len(titles)
    for name, reading in corrections.columns:
        j = find_name(titles, name)
        said = {field: value for field, value in vars(reading).items() if value not in ("", None)}
        asked[j] = Reading(**{**vars(asked[j]), **said})
    cells = [
        Cells(n, text, rows, read_quantities(text)) for n, text in zip(titles, texts, strict=True)
    ]

    summaries = _summaries(cells, asked, separator)
    chosen = [
        i for i in np.flatnonzero(np.isin(rows, [*corrections.skip])).tolist() if i not in summaries
    ]
    extras = [*summaries, *chosen]
    quotes = {int(rows[i]): row_text([text[i] for text in texts]) for i in extras[:OFFERED_ROWS]}
    skipped = [i for i in extras if rows[i] not in corrections.keep]
    left_out = {i: what for i, what in summaries.items() if rows[i] not in corrections.keep}
    notes = [_summary_note(cells, i, what) for i, what in left_out.items() if what != SUBTOTAL]
    if subtotals := [i for i, what in left_out.items() if what == SUBTOTAL]:
        notes.insert(0, f"Skipped the subtotals in {row_list(rows[subtotals])}.")
    if chosen:
        notes.append(f"Skipped {row_list(rows[chosen])}, as you chose.")
    if skipped:
        kept = np.delete(np.arange(len(rows)), skipped)
        if not kept.size:
            raise TableError("Every row is skipped. Keep some.")
        for j, column in enumerate(cells):  # one by one, to hold no second copy of the table
            cells[j] = column[slice(len(kept)) if kept[-1] < len(kept) else kept]

    columns = _columns(cells, asked, separator)
    is_named = [bool(name) or j > 0 or names is None for j, name in enumerate(given)]
    for j, c in enumerate(columns):
        if c.kind == "number" and not asked[j].kind:
            columns[j] = mark_row_numbers(c, is_named[j], columns)
    originals: dict[tuple[bytes, tuple[str, ...]], str] = {}
    for j, c in enumerate(columns):
        if c.suggested:
            original = originals.setdefault((digest(c.values), c.levels), c.name)
            if original != c.name:
                c = c.set_aside(f"Duplicate of {quoted(original)}.")
        columns[j] = c
    last = {int(row): row_text([c.text[-1] for c in cells]) for row in cells[0].rows[-1:]}
    return Table(len(cells[0].rows), tuple(columns), tuple(notes), quotes, last)


def _marks(cells: Sequence[Cells], asked: Sequence[Reading], separator: str) -> list[str]:
    """Each column's decimal mark, where it is known."""
    in_file = {mark for c in cells if c.are_numbers for mark in c.numbers.proven}
    chosen = {word: mark for mark, word in MARKS.items()}
    return [
        chosen.get(reading.decimal) or c.decimal_mark(in_file, separator)
        for c, reading in zip(cells, asked, strict=True)
    ]


def _summaries(cells: Sequence[Cells], asked: Sequence[Reading], separator: str) -> dict[int, str]:
    values = [
        c.numbers.with_mark(mark or ".")
        if c.are_numbers and np.nanmax(np.abs(c.numbers.values)) <= LARGEST
        else None
        for c, mark in zip(cells, _marks(cells, asked, separator), strict=True)
    ]
    return find_summary_rows(cells, values)


def _summary_note(cells: Sequence[Cells], i: int, what: str) -> str:
    labels = [c.text[i] for c in cells if c.text[i] and np.isnan(c.numbers.values[i])]
    label = f" ({quoted(labels[0])})" if labels else ""
    return f"Skipped row {cells[0].rows[i]:,}{label}, which holds the {what} of the rows above."


def _columns(cells: Sequence[Cells], asked: Sequence[Reading], separator: str) -> list[Column]:
    jobs = list(zip(cells, asked, _marks(cells, asked, separator), strict=True))
    columns = [read_column(*job, ()) for job in jobs]
    # A code that is plain in one column tips the balance in the others.
    codes = [
        float(code)
        for column, reading in zip(columns, asked, strict=True)
        if column.kind == "number" and reading.gaps is None
        for code in column.reading.gaps or ()
    ]
    for j, column in enumerate(columns):
        if codes and column.kind == "number" and np.isin(column.values, codes).any():
            columns[j] = read_column(*jobs[j], codes)
    return columns
