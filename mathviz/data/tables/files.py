"""From a file's bytes to a table."""

from dataclasses import replace

from .assembly import assemble_table
from .corrections import Corrections
from .delimited import SAVE_AS, read_delimited
from .grid import Grid
from .layout import find_layout
from .limits import ZIP, TableError, check_bytes
from .table import Table
from .wording import quoted


def read_file(content: bytes, sheet: str | None, corrections: Corrections) -> Table:
    check_bytes(len(content), "The file is")
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise TableError(f"This is an old xls workbook, or one with a password. {SAVE_AS}")
    if not content.startswith(ZIP):
        return _table(read_delimited(content), corrections)

    from .workbook import read_workbook

    grid, sheets = read_workbook(content, sheet)
    try:
        return replace(_table(grid, corrections), sheets=sheets)
    except TableError as error:
        problem = " ".join([str(error), *grid.notes])
        if len(sheets.offered) == 1:
            raise TableError(problem) from None
        # An empty sheet must not stand between the learner and the others.
        return Table(0, (), (f"Sheet {quoted(sheets.chosen)}: {problem}",), sheets=sheets)


def _table(grid: Grid, corrections: Corrections) -> Table:
    layout = find_layout(grid, corrections.keep)
    table = assemble_table(layout.names, layout.columns, layout.rows, corrections, grid.separator)
    notes = (*grid.notes, *layout.notes, *table.notes)
    return replace(table, notes=notes, extra_rows={**layout.extra_rows, **table.extra_rows})
