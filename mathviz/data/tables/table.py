"""A learner's table: read from a file's bytes, and narrowed to the data set that a fit uses."""

import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b

import numpy as np

from mathviz.core.arrays import Array
from mathviz.data.dataset import Dataset

from .column import Column
from .corrections import NO_CORRECTIONS, Corrections
from .limits import MAX_BYTES, MAX_CELLS, MAX_COLUMNS, TableError
from .wording import PADDING, counted, distinct, listed, quoted

__all__ = ["MAX_BYTES", "Column", "Table", "TableError", "read_table"]

FEWEST_ROWS = 2
LONGEST_NAME = 200


class AmbiguousColumn(TableError):
    """A column that could be read in several ways, which are its `choices`."""

    def __init__(self, column: Column) -> None:
        super().__init__(f"The column {quoted(column.name)} cannot be used yet. {column.note}")
        self.column = column


@dataclass(frozen=True)
class Sheets:
    """All of a workbook's sheets, those that are not hidden, and the one that was read."""

    names: tuple[str, ...] = ()
    offered: tuple[str, ...] = ()
    chosen: str = ""


@dataclass(frozen=True, eq=False)
class Table:
    """`notes` say what of the file is not in the table.

    `extra_rows` quotes, by their numbers, the rows that are skipped unless they are to be kept.
    `last_row` quotes the last that is used, since it may be a total that the reader missed.
    """

    rows: int
    columns: tuple[Column, ...]
    notes: tuple[str, ...] = ()
    extra_rows: Mapping[int, str] = field(default_factory=dict)
    last_row: Mapping[int, str] = field(default_factory=dict)
    sheets: Sheets = Sheets()

    @property
    def nbytes(self) -> int:
        return sum(c.values.nbytes + sum(map(len, c.levels)) for c in self.columns)

    def column(self, name: str) -> Column:
        """The column of this name, or else the only one that differs from it just in case."""
        sheets = listed([quoted(sheet) for sheet in self.sheets.offered], 12)
        if not self.columns:
            raise TableError(f"{self.notes[0]} Pick another of the sheets {sheets}.")
        try:
            return self.columns[find_name([c.name for c in self.columns], name)]
        except TableError as error:
            elsewhere = [f"Is it on another of the sheets {sheets}?"] * (
                len(self.sheets.offered) > 1
            )
            raise self._refusal(str(error), *elsewhere) from None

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
            raise self._refusal(
                f"A fit needs at least {FEWEST_ROWS} rows without a gap in the chosen columns, "
                f"and this table has {n}. {gaps}".strip()
            )

        # The first level that is still there is the base, and gets no column.
        levels = {c: np.unique(c.values[kept]).astype(int) for c in chosen if c.levels}
        _check_size(n, {c.name: len(levels[c]) - 1 if c.levels else 1 for c in chosen})
        notes = [*self.notes]
        if len(self.sheets.offered) > 1:
            notes.insert(0, f"This is the sheet {quoted(self.sheets.chosen)}.")
        if features is None:
            notes += [f"Left out {quoted(c.name)}. {c.note}" for c in self.columns if c.choices]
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
        # Going on without a column of numbers would give another fit than the clean file does.
        doubts = [c for c in self.columns if c.choices and features is None]
        for c in (goal, *chosen, *(c for c in doubts if c.reading.kind != "date" or not chosen)):
            if c.choices:
                raise AmbiguousColumn(c)
            if c.kind == "unusable":
                raise self._refusal(f"The column {quoted(c.name)} cannot be used. {c.note}")
        if goal.kind == "category":
            raise TableError(f"The target must be numbers. {quoted(goal.name)} holds categories.")
        if goal in chosen:
            raise TableError(f"{quoted(goal.name)} cannot be both the target and a feature.")
        if not chosen:
            others = [f"{quoted(c.name)}: {c.note}" for c in self.columns if not c.suggested]
            ask = f"Choose at least one feature from which to fit {quoted(goal.name)}."
            raise self._refusal(ask, *others[:3])
        return goal, chosen

    def _refusal(self, *sentences: str) -> TableError:
        """With the notes, since the cause may be among them."""
        return TableError(" ".join([*sentences, *self.notes]))


def read_table(
    content: bytes, sheet: str | None = None, corrections: Corrections = NO_CORRECTIONS
) -> Table:
    """Read an xlsx workbook or delimited text, whichever the content is."""
    from .files import read_file  # Only reading needs polars.

    return read_file(content, sheet, corrections)


def clean_name(text: str) -> str:
    return unicodedata.normalize("NFC", text.strip(PADDING)[:LONGEST_NAME])


def find_name(names: Sequence[str], name: str) -> int:
    """The place of this name, or else of the only one that differs from it just in case.

    Failing that, #3 means the third.
    """
    if name in names:
        return names.index(name)
    name = clean_name(name)
    alike = [j for j, other in enumerate(names) if other.casefold() == name.casefold()]
    if len(found := [j for j in alike if names[j] == name] or alike) == 1:
        return found[0]
    if name in (places := [f"#{j + 1}" for j in range(len(names))]):
        return places.index(name)
    others = listed([quoted(other) for other in names], 30)
    raise TableError(f"There is no column {quoted(name)}. The table has {others}.")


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


def digest(values: Array) -> bytes:
    return blake2b((values + 0.0).tobytes()).digest()  # Adding 0 turns −0 into 0.


def _redundancies(names: Sequence[str], columns: Sequence[Array]) -> Iterator[str]:
    originals: dict[bytes, int] = {}
    for j, (name, values) in enumerate(zip(names, columns, strict=True)):
        if np.ptp(values) == 0:
            yield f"{quoted(name)} is constant in the rows used."
        elif (original := originals.setdefault(digest(values), j)) != j:
            yield f"{quoted(name)} is a duplicate of {quoted(names[original])}."
