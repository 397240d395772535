"""One column of a table: whether it holds numbers or categories, and how it was read."""

import re
import unicodedata
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
import polars as pl

from mathviz.core.arrays import Array

from .limits import MAX_COLUMNS
from .spelling import Readings, is_missing
from .wording import counted, listed, quoted

EXAMPLES = 5
# Categories with more levels than this are features only on request.
USUAL_LEVELS = 50
# Beyond these sizes, squares and their products would overflow or vanish.
LARGEST, FINEST = 1e40, 1e-40

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = (
    r"(?i)^(?:\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}|\d{1,2}:\d\d"
    rf"|\d{{1,2}}[-. ]+{_MONTH}[- ,]+\d\d|{_MONTH} \d{{1,2}},? \d{{4}})"
)
_INDEX = re.compile(r"unnamed: \d+|\.\.\.1|id|index|row|row ?names?|row number|no\.?|nr\.?|#", re.I)


@dataclass(frozen=True, eq=False)
class Column:
    """`values` has a number, or the index of a level, for each row, and NaN for a gap.

    `gaps` counts and names the gaps, and `cautions` are what else could change a fit. `note` says
    both and more. A column that is not `suggested` is a feature only on request.
    """

    name: str
    kind: Literal["number", "category", "unusable"]
    note: str
    examples: tuple[str, ...] = ()
    values: Array = field(default_factory=lambda: np.empty(0), repr=False)
    levels: tuple[str, ...] = ()
    gaps: str = ""
    cautions: tuple[str, ...] = ()
    suggested: bool = False
    ambiguous: bool = False

    def set_aside(self, reason: str) -> Column:
        return replace(self, note=f"{reason} {self.note}".strip(), suggested=False)


@dataclass(frozen=True)
class Cells:
    """A column's text, the file's row for each cell, and the numbers that the text could be."""

    text: pl.Series
    rows: np.ndarray
    readings: Readings
    caution: str = ""

    def first(self, among: np.ndarray) -> str:
        i = int(among.argmax())
        return f"{quoted(self.text[i])} in row {self.rows[i]:,}"

    @property
    def words(self) -> pl.Series:
        """The cells that are neither numbers nor signs of a missing value."""
        others = self.text.filter(~self.readings.is_number)
        return others.filter(~is_missing(others))

    @property
    def are_numbers(self) -> bool:
        """Stray words are fewer than the numbers, or they are the same few words over again."""
        numbers, words = self.text.filter(self.readings.is_number), self.words
        return len(numbers) >= max(len(words), 1) or numbers.n_unique() > words.n_unique()


def read_column(name: str, cells: Cells, mark: str | None, is_named: bool = True) -> Column:
    """`mark` is the decimal mark that the rest of the file points to, if it points to one."""
    if cells.are_numbers:
        column = _numbers(name, cells, mark)
        if column.kind == "number" and (not is_named or _INDEX.fullmatch(name)):
            column = _maybe_row_numbers(column, is_named)
    else:
        column = _categories(name, cells)
    if column.kind != "unusable":
        if np.nanmin(column.values) == np.nanmax(column.values):
            column = column.set_aside("Constant.")
        elif np.isnan(column.values).mean() > 0.5:
            column = column.set_aside("Mostly gaps.")

    shown = [text[:60] for text in cells.text[:EXAMPLES]]
    if column.kind == "number":
        shown = ["gap" if np.isnan(v) else f"{v:.15g}" for v in column.values[:EXAMPLES]]
    return replace(column, examples=tuple(shown))


def _numbers(name: str, cells: Cells, mark: str | None) -> Column:
    readings = cells.readings
    marks, doubtful = readings.marks, readings.doubtful
    cautions = [cells.caution] if cells.caution else []
    if len(marks) == 2:
        point, comma = (np.isnan(v) & readings.is_number for v in (readings.comma, readings.point))
        mark = None
        cautions.append(f"Both decimal marks occur: {cells.first(point)}, {cells.first(comma)}.")
    elif marks:
        (mark,) = marks
    elif mark and doubtful.any():
        value = readings.values(mark)[doubtful.argmax()]
        if value >= 1000 or value <= -1000 or mark == ",":
            cautions.append(f"{cells.first(doubtful)} is read as {value:.15g}.")
    if mark is None and doubtful.any():
        ways = sorted(values[doubtful.argmax()] for values in (readings.point, readings.comma))
        return _ambiguous(
            name,
            f"{cells.first(doubtful)} could mean {ways[0]:g} or {ways[1]:g}. Write the numbers "
            "without thousands separators and with more or fewer than three decimals.",
        )

    values = readings.values(mark or ".")
    signs = list(readings.signs.values())
    if "%" in readings.signs:
        cautions.append("Percentages are read as fractions: 50% is 0.5.")
        signs.append(readings.is_number & ~readings.signs["%"] & (values != 0))
    if len(signs) > 1 and signs[1].any():
        places = f"{cells.first(signs[0])} and {cells.first(signs[1])}"
        return _ambiguous(name, f"{places} are in different units. Write them all in one.")

    size = np.nanmax(np.abs(values))
    spread = np.nanmax(values) - np.nanmin(values) if size <= LARGEST else np.inf
    if size > LARGEST or 0 < spread < FINEST:
        place = cells.first(np.abs(values) == size)
        return Column(name, "unusable", f"{place} is too extreme to square. Use other units.")
    if size > 2**53 and spread < 1e-10 * size:
        cautions.append("Only about 16 digits are kept; subtract the part that all cells share.")
    gaps = _gaps(cells, np.isnan(values))
    note = " ".join([*(["Decimal commas."] if marks == {","} else []), *cautions, gaps]).strip()
    return Column(name, "number", note, (), values, (), gaps, tuple(cautions), suggested=True)


def _ambiguous(name: str, note: str) -> Column:
    return Column(name, "unusable", note, ambiguous=True)


def _maybe_row_numbers(column: Column, is_named: bool) -> Column:
    values = column.values
    if (values % 1 != 0).any() or len(np.unique(values)) < len(values):
        return column
    if is_named:
        return column.set_aside("Row numbers or labels.")
    return Column(column.name, "unusable", "Row numbers.")


def _categories(name: str, cells: Cells) -> Column:
    missing = is_missing(cells.text)
    text = cells.text.filter(~missing)
    if text.is_empty():
        return Column(name, "unusable", "No values.")
    if 2 * text.str.contains(_DATE).sum() > len(text):
        return Column(name, "unusable", "Dates or times. Turn them into numbers, such as days.")
    text = text.str.normalize("NFC")
    count = text.n_unique()
    if count > MAX_COLUMNS + 1:
        return Column(
            name,
            "unusable",
            f"Free text: its {count:,} different values would pass the limit of "
            f"{MAX_COLUMNS} columns.",
        )

    levels = tuple(sorted(text.unique()))
    values = np.full(len(missing), np.nan)
    values[~missing] = text.cast(pl.Enum(levels)).to_physical().to_numpy()
    gaps, cautions = _gaps(cells, missing), _lookalikes(levels)
    summary = f"{counted(count, 'level')}: {listed([quoted(level) for level in levels])}."
    note = " ".join([summary, *cautions, gaps]).strip()
    column = Column(name, "category", note, (), values, levels, gaps, cautions, suggested=True)
    if count == len(text) or count > min(USUAL_LEVELS, max(5, len(text) / 2)):
        return column.set_aside("Many levels for so few rows.")
    return column


def _lookalikes(levels: tuple[str, ...]) -> tuple[str, ...]:
    seen: dict[str, str] = {}
    for level in levels:
        twin = seen.setdefault(unicodedata.normalize("NFKC", level).casefold().rstrip("."), level)
        if twin != level:
            return (f"{quoted(twin)} and {quoted(level)} look alike, but count as two levels.",)
    return ()


def _gaps(cells: Cells, is_gap: np.ndarray) -> str:
    """As in: 6 gaps (5 “?” and 1 empty), the first in row 34."""
    if not is_gap.any():
        return ""
    tally = cells.text.filter(is_gap).rename("text").value_counts()
    common = tally.sort("count", "text", descending=[True, False])[:5].rows()
    kinds = [f"{count:,} {quoted(text) if text else 'empty'}" for text, count in common]
    total = int(is_gap.sum())
    if others := total - sum(count for _, count in common):
        kinds.append(counted(others, "other"))
    where = f"{'the first ' if total > 1 else ''}in row {cells.rows[is_gap.argmax()]:,}"
    return f"{counted(total, 'gap')} ({listed(kinds, 6)}), {where}."
