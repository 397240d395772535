"""A learner's table: read from a file's bytes, and narrowed to the data set that a fit uses."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from hashlib import blake2b

import numpy as np

from mathviz.core.arrays import Array
from mathviz.data.dataset import Dataset

from .column import Cells, Column, read_column
from .delimited import SAVE_AS, read_delimited
from .grid import PADDING, Grid
from .layout import find_layout
from .limits import MAX_BYTES, MAX_CELLS, MAX_COLUMNS, TableError, check_bytes
from .spelling import read_numbers, without_unit
from .wording import counted, distinct, listed, quoted
from .workbook import read_workbook

__all__ = ["MAX_BYTES", "Column", "Table", "TableError", "read_table"]

FEWEST_ROWS = 2
LONGEST_NAME = 200


@dataclass(frozen=True, eq=False)
class Table:
    """`notes` say which of the file's rows are not part of the table."""

    rows: int
    columns: tuple[Column, ...]
    sheets: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def nbytes(self) -> int:
        return sum(c.values.nbytes + sum(map(len, c.levels)) for c in self.columns)

    def column(self, name: str) -> Column:
        """The column of this name, or else the only one that differs from it just in case."""
        if not self.columns:
            sheets = listed([quoted(sheet) for sheet in self.sheets], 12)
            raise TableError(f"{self.notes[0]} Pick another of the sheets {sheets}.")
        name = _name(name)
        alike = [c for c in self.columns if c.name.casefold() == name.casefold()]
        if len(found := [c for c in alike if c.name == name] or alike) == 1:
            return found[0]
        names = listed([quoted(c.name) for c in self.columns], 30)
        sheets = listed([quoted(sheet) for sheet in self.sheets], 12)
        elsewhere = f" Is it on another of the sheets {sheets}?" if len(self.sheets) > 1 else ""
        raise TableError(f"There is no column {quoted(name)}. The table has {names}.{elsewhere}")

    def usable(self, target: str) -> list[str]:
        """The columns that are features unless others are chosen."""
        goal = self.column(target)
        return [
            c.name
            for c in self.columns
            if c.suggested and not np.array_equal(c.values, goal.values, equal_nan=True)
        ]

    def dataset(self, target: str, features: Sequence[str] | None = None) -> Dataset:
        """The rows without a gap in these columns, with categories as indicator columns."""
        goal, chosen = self._chosen(target, features)
        kept = ~np.any([np.isnan(c.values) for c in (*chosen, goal)], axis=0)
        n = int(kept.sum())
        gaps = " ".join(_gaps([*chosen, goal]))
        if n < FEWEST_ROWS:
            raise TableError(
                f"A fit needs at least {FEWEST_ROWS} rows without a gap in the chosen columns, "
                f"and this table has {n}. {gaps}".strip()
            )

        # The first level that is still there is the base, and gets no column.
        levels = {c: np.unique(c.values[kept]).astype(int) for c in chosen if c.levels}
        _check_size(n, {c.name: len(levels[c]) - 1 if c.levels else 1 for c in chosen})
        notes = [*self.notes]
        if n < self.rows:
            notes.append(f"Dropped {self.rows - n:,} of {self.rows:,} rows for gaps. {gaps}")
        notes += [f"{quoted(c.name)}: {text}" for c in (*chosen, goal) for text in c.cautions]
        names, columns = [], []
        for c in chosen:
            values = c.values[kept]
            if not c.levels:
                names.append(c.name)
                columns.append(values)
                continue
            base, *others = levels[c]
            role = "has the base level" if others else "is constant in the rows used:"
            notes.append(f"{quoted(c.name)} {role} {quoted(c.levels[base])}.")
            names += [f"{c.name}={c.levels[level][:LONGEST_NAME]}" for level in others]
            columns += [values == level for level in others]

        X, y = np.array(columns, dtype=float).T, goal.values[kept]
        X.flags.writeable = y.flags.writeable = False
        names = distinct(names)
        notes += _redundancies([*names, goal.name], [*X.T, y])
        return Dataset(X, y, tuple(names), goal.name, tuple(notes))

    def _chosen(self, target: str, features: Sequence[str] | None) -> tuple[Column, list[Column]]:
        goal = self.column(target)
        names = self.usable(target) if features is None else features
        chosen = list(dict.fromkeys(map(self.column, names)))
        # Going on without an ambiguous column would give another fit than the clean file does.
        doubts = [c for c in self.columns if c.ambiguous and features is None]
        for c in (goal, *chosen, *doubts):
            if c.kind == "unusable":
                raise TableError(f"The column {quoted(c.name)} cannot be used. {c.note}")
        if goal.kind == "category":
            raise TableError(f"The target must be numbers. {quoted(goal.name)} holds categories.")
        if goal in chosen:
            raise TableError(f"{quoted(goal.name)} cannot be both the target and a feature.")
        if not chosen:
            raise TableError(f"Choose at least one feature from which to fit {quoted(goal.name)}.")
        return goal, chosen


def read_table(content: bytes, sheet: str | None = None) -> Table:
    """Read an xlsx workbook or delimited text, whichever the content is."""
    check_bytes(len(content), "The file is")
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise TableError(f"This is an old xls workbook, or one with a password. {SAVE_AS}")
    if not content.startswith(b"PK\x03\x04"):
        return _table(read_delimited(content), ())
    grid, sheets = read_workbook(content, sheet)
    try:
        return _table(grid, sheets)
    except TableError as error:
        if len(sheets) == 1:
            raise
        # An empty first sheet must not stand between the learner and the others.
        return Table(0, (), sheets, (f"Sheet {quoted(sheet or sheets[0])}: {error}",))


def _table(grid: Grid, sheets: tuple[str, ...]) -> Table:
    layout = find_layout(grid)
    given = [_name(name) for name in layout.names or [""] * layout.cells.width]
    names = distinct([name or f"column {j + 1}" for j, name in enumerate(given)])
    cells = [
        Cells(text, layout.rows, read_numbers(text), caution)
        for text, caution in map(without_unit, layout.cells)
    ]
    marks = set().union(*(c.readings.marks for c in cells if c.are_numbers))

    columns: list[Column] = []
    originals: dict[tuple[bytes, tuple[str, ...]], str] = {}
    for j, (name, c) in enumerate(zip(names, cells, strict=True)):
        is_named = bool(given[j]) or j > 0 or layout.names is None
        column = read_column(name, c, _decimal_mark(c, marks, grid.separator), is_named)
        if column.suggested:
            original = originals.setdefault((_digest(column.values), column.levels), name)
            if original != name:
                column = column.set_aside(f"Duplicate of {quoted(original)}.")
        columns.append(column)
    return Table(len(layout.rows), tuple(columns), sheets, tuple(layout.notes))


def _name(text: str) -> str:
    return unicodedata.normalize("NFC", text.strip(PADDING)[:LONGEST_NAME])


def _decimal_mark(cells: Cells, marks: set[str], separator: str) -> str | None:
    """The mark for a column whose own cells prove none, given the marks that others prove."""
    if len(marks) == 1:
        return next(iter(marks))
    if marks:
        return None
    readings = cells.readings
    with_point = np.abs(readings.point) < np.abs(readings.comma)  # as in 1.234
    if separator == ";":  # Semicolons are there to leave the comma free for decimals.
        return None if with_point.any() else ","
    return "." if separator in (",", "") or (with_point == readings.is_number).all() else None


def _gaps(columns: Sequence[Column]) -> Iterator[str]:
    """A sentence for each column with gaps; those whose gaps read alike share one."""
    for gaps in dict.fromkeys(c.gaps for c in columns if c.gaps):
        names = [quoted(c.name) for c in columns if c.gaps == gaps]
        yield f"{listed(names)} {'has' if len(names) == 1 else 'each have'} {gaps}"


def _check_size(rows: int, widths: dict[str, int]) -> None:
    p, widest = sum(widths.values()), max(widths, key=widths.__getitem__)
    if p == 0:
        raise TableError(f"{quoted(widest)} has one level only. Choose a feature that varies.")
    if p > MAX_COLUMNS or rows * p > MAX_CELLS:
        cause = f" {quoted(widest)} alone makes {widths[widest]}." if widths[widest] > 1 else ""
        raise TableError(
            f"These features make {counted(p, 'column')} and {rows * p:,} cells; the limits are "
            f"{MAX_COLUMNS} columns and {MAX_CELLS:,} cells.{cause} Choose fewer features."
        )


def _digest(values: Array) -> bytes:
    return blake2b((values + 0.0).tobytes()).digest()  # Adding 0 turns −0 into 0.


def _redundancies(names: Sequence[str], columns: Sequence[Array]) -> Iterator[str]:
    originals: dict[bytes, int] = {}
    for j, (name, values) in enumerate(zip(names, columns, strict=True)):
        if np.ptp(values) == 0:
            yield f"{quoted(name)} is constant in the rows used."
        elif (original := originals.setdefault(_digest(values), j)) != j:
            yield f"{quoted(name)} is a duplicate of {quoted(names[original])}."
