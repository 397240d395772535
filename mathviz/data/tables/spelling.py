"""The ways in which people and spreadsheets write numbers and missing values."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from mathviz.core.arrays import Array

from .money import CURRENCY

# "None" and "unknown" are not here: they can be categories, and among numbers any word is a gap.
MISSING = (
    r"(?i)^(?:|[-–—−.?*_…]+|n/?a|n\.a\.?|<na>|[-+]?nan|nat|\(?null\)?|\\n|missing|\(blank\)"
    r"|[-+]?inf(?:inity)?|#n/?[av]|#[\p{L}/0_¡¿]+[!?]|#{2,}|err:\d+)$"
)
LOOKALIKES = dict(
    zip(
        "０１２３４５６７８９．，－＋％／：−–—’\xa0\u2009\u202f",
        "0123456789.,-+%/:---'   ",
        strict=True,
    )
)
_SIGN = f"%|{CURRENCY}"
_NO_CENTS = r"[-–—−=]{1,2}"
_UNIT_AFTER = rf"\d(?:[.,]{_NO_CENTS})?\s?([\p{{L}}°℃][\p{{L}}°/²³]{{0,11}}\.?)$"
# Before a number, letters are a currency only if the number looks like money: "Room 12" is not.
_UNIT_BEFORE = rf"^(\p{{L}}{{1,3}}\.?)\s[-\d.,' ]*\d[.,](?:\d{{2,3}}|{_NO_CENTS})$"
_PER_UNIT = r"\d.*(/\p{L}[\p{L}²³]{0,7})$"  # 1,659 €/l
_GROUPED = r"^[-+]?[1-9][0-9]{{0,2}}(?:[{0}][0-9]{{2,3}})*[{0}][0-9]{{3}}(?:[{1}][0-9]*)?$"

# What a cell shows of its decimal mark. 1.5 and 1,234.5 prove a point; 1.234 leaves it in doubt.
NOTHING, POINT, COMMA, POINT_IN_DOUBT, COMMA_IN_DOUBT = range(5)


@dataclass(frozen=True)
class Numbers:
    """The number in each cell, or NaN. A mark in doubt is taken for the decimal mark.

    `signs` numbers each cell's percent or currency sign in `sign_names`, where 0 is none.
    """

    values: Array
    marks: np.ndarray
    signs: np.ndarray
    sign_names: tuple[str, ...] = ("",)
    unit: str = ""

    @property
    def is_number(self) -> np.ndarray:
        return np.asarray(~np.isnan(self.values))

    @property
    def doubtful(self) -> np.ndarray:
        """Cells such as 1,234, which are a number with either mark, but not the same one."""
        return self.marks >= POINT_IN_DOUBT

    @property
    def proven(self) -> set[str]:
        """The decimal marks that some cell proves."""
        return {mark for mark, code in ((".", POINT), (",", COMMA)) if (self.marks == code).any()}

    def with_mark(self, mark: str) -> Array:
        """The values, if this is the decimal mark and the other one groups thousands."""
        grouped = self.marks == (COMMA_IN_DOUBT if mark == "." else POINT_IN_DOUBT)
        if not grouped.any():
            return self.values
        values = self.values.copy()
        values[grouped] = np.round(1000 * values[grouped], 2)  # A percentage keeps two decimals.
        return values

    def __getitem__(self, rows: np.ndarray | slice) -> Numbers:
        return replace(
            self, values=self.values[rows], marks=self.marks[rows], signs=self.signs[rows]
        )


def is_missing(cells: pl.Series) -> np.ndarray:
    return cells.str.contains(MISSING).to_numpy()


def read_numbers(cells: pl.Series) -> Numbers:
    """Plain numbers are read at once; only the other cells with a digit are looked at closely."""
    values, marks = _plain(cells)
    signs, names = np.zeros(len(cells), np.int8), [""]
    rest = np.flatnonzero(np.isnan(values))
    if rest.size and (rest := rest[cells.gather(rest).str.contains(r"\d").to_numpy()]).size:
        bare, found = _undressed(cells.gather(rest))
        values[rest], marks[rest] = _plain(bare)
        values[rest[(found == "%").to_numpy()]] /= 100
        found = found.set(pl.Series(np.isnan(values[rest])), "")
        names.extend(found.filter(found != "").unique().sort()[:5])
        for code, sign in enumerate(names):
            signs[rest[(found == sign).to_numpy()]] = code
    return Numbers(values, marks, signs, tuple(names))


def read_quantities(cells: pl.Series) -> Numbers:
    """As `read_numbers`, but most cells may have one unit, as 12 kg does, if none has another."""
    numbers = read_numbers(cells)
    if 2 * numbers.is_number.sum() > len(cells):
        return numbers
    filled = (~is_missing(cells)).sum()
    for pattern in (_UNIT_AFTER, _UNIT_BEFORE, _PER_UNIT):
        matching = cells.filter(cells.str.contains(pattern))
        if matching.is_empty():
            continue
        unit = matching[:1].str.extract(pattern)[0]
        bare = (
            cells.str.strip_suffix(unit)
            if pattern != _UNIT_BEFORE
            else cells.str.strip_prefix(unit)
        )
        has_unit = bare != cells
        if 2 * has_unit.sum() > filled and (matching.str.extract(pattern) == unit).all():
            found = read_numbers(bare.str.strip_chars())
            if found.is_number[has_unit.to_numpy()][:20].all():
                return replace(found, unit=unit)
    return numbers


def _plain(cells: pl.Series) -> tuple[Array, np.ndarray]:
    """The values and marks of cells that hold only digits, a sign, marks and an exponent."""
    has = {mark: cells.str.contains(mark, literal=True) for mark in ".,"}

    def read(decimal: str, thousands: str) -> Array:
        digits = cells
        if (marked := has[thousands]).any():
            grouped = cells.str.contains(_GROUPED.format(thousands, decimal))
            if grouped.any():
                digits = cells.str.replace_all(thousands, "", literal=True)
            elif marked.all():
                return np.full(len(cells), np.nan)
            digits = digits.set(marked & ~grouped, "")
        if decimal == ",":
            digits = digits.str.replace(",", ".", literal=True)
        values = digits.cast(pl.Float64, strict=False).to_numpy()
        return np.where(np.isfinite(values), values, np.nan)

    point, marks = read(".", ","), np.zeros(len(cells), np.int8)
    if not (has["."].any() or has[","].any()):
        return point, marks
    comma = read(",", ".")
    marks[np.isnan(comma) & ~np.isnan(point)] = POINT
    marks[np.isnan(point) & ~np.isnan(comma)] = COMMA
    marks[np.abs(point) < np.abs(comma)] = POINT_IN_DOUBT
    marks[np.abs(comma) < np.abs(point)] = COMMA_IN_DOUBT
    return np.where((marks == COMMA) | (marks == COMMA_IN_DOUBT), comma, point), marks


def _undressed(cells: pl.Series) -> tuple[pl.Series, pl.Series]:
    """Cells such as ($1 200.50) as -1200.50, and the percent or currency sign that each had."""
    cells = cells.str.replace_many(LOOKALIKES)
    signs = cells.str.extract(_SIGN, 0).fill_null("").str.strip_chars_end(".")
    for pattern, plain in (
        (rf"^([-+('\" =]*)(?:{_SIGN}) ?| ?(?:{_SIGN})([-)\"]?)$", "${1}${2}"),
        (r"""^'(.*)$|^="(.*)"$""", "${1}${2}"),  # Marked as text for a spreadsheet
        (rf"(\d[.,]) ?{_NO_CENTS}(\)?)$", "${1}00${2}"),  # A whole amount: 625,-
        (r"(\d) ?[:/]-$", "${1}"),  # The same in Sweden and India
        (r"^\( ?([0-9.,' ]+?) ?\)$|^([0-9.,' ]+)-$", "-${1}${2}"),  # An accountant's minus
        (r"^([-+]) +", "${1}"),
    ):
        if cells.str.contains(pattern).any():
            cells = cells.str.replace(pattern, plain)
    spaced = cells.str.contains(_GROUPED.format(" '", ".,"))
    return cells.str.replace_many([" ", "'"], [""]).zip_with(spaced, cells), signs
