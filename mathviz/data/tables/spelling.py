"""The ways in which people and spreadsheets write numbers and missing values."""

from dataclasses import dataclass, field

import numpy as np
import polars as pl

from mathviz.core.arrays import Array

from .wording import quoted

# "None" and "unknown" are not here: they can be categories, and among numbers any word is a gap.
MISSING = (
    r"(?i)^(?:|[-–—−.?*_…]+|n/?a|n\.a\.?|<na>|[-+]?nan|nat|\(?null\)?|\\n|missing|\(blank\)"
    r"|[-+]?inf(?:inity)?|#n/?[av]|#[\p{L}/0_¡¿]+[!?]|#{2,}|err:\d+)$"
)
_CURRENCY = r"(?:[A-Z]{0,2}\p{Sc}|USD|EUR|GBP|CHF)"
_LOOKALIKES = dict(
    zip("０１２３４５６７８９．，－＋％−–’\xa0\u2009\u202f", "0123456789.,-+%--'   ", strict=True)
)
_WITH_UNIT = r"^(.*\d) ?([\p{L}°℃][\p{L}°/²³]{0,11})$"
_GROUPED = r"^[-+]?[1-9][0-9]{{0,2}}(?:[{0}][0-9]{{2,3}})*[{0}][0-9]{{3}}(?:[{1}][0-9]*)?$"


@dataclass(frozen=True)
class Readings:
    """A column's values if its decimal mark is a point, and if it is a comma. NaN is no number.

    `signs` holds each percent or currency sign that was found, with a mask of its cells.
    """

    point: Array
    comma: Array
    signs: dict[str, np.ndarray] = field(default_factory=dict)

    @property
    def is_number(self) -> np.ndarray:
        return np.asarray(~np.isnan(self.point) | ~np.isnan(self.comma))

    @property
    def doubtful(self) -> np.ndarray:
        """Cells such as 1,234, which are a number either way, but not the same one."""
        return np.asarray(np.abs(self.point - self.comma) > 0)

    @property
    def marks(self) -> set[str]:
        """The decimal marks that some cell proves, as 1.5 and 1.234,5 do."""
        proof = {".": np.isnan(self.comma), ",": np.isnan(self.point)}
        return {mark for mark, cells in proof.items() if (cells & self.is_number).any()}

    def values(self, mark: str) -> Array:
        first, second = (self.point, self.comma) if mark == "." else (self.comma, self.point)
        return np.where(np.isnan(first), second, first)


def is_missing(cells: pl.Series) -> np.ndarray:
    return cells.str.contains(MISSING).to_numpy()


def read_numbers(cells: pl.Series) -> Readings:
    """Plain numbers are read at once; only the other cells with a digit are looked at closely."""
    point, comma = _both_ways(cells)
    rest = np.flatnonzero(np.isnan(point) & np.isnan(comma))
    rest = rest[cells.gather(rest).str.contains(r"\d").to_numpy()]
    signs: dict[str, np.ndarray] = {}
    if rest.size:
        bare, found = _undressed(cells.gather(rest))
        scale = np.where((found == "%").to_numpy(), 100, 1)
        point[rest], comma[rest] = (values / scale for values in _both_ways(bare))
        read = Readings(point, comma).is_number[rest]
        for sign in found.filter(read & (found != "").to_numpy()).unique().sort()[:5]:
            signs[sign] = np.isin(np.arange(len(cells)), rest[read & (found == sign).to_numpy()])
    return Readings(point, comma, signs)


def without_unit(cells: pl.Series) -> tuple[pl.Series, str]:
    """If most cells end in one unit, as 12 kg does, and none in another: the rest, and a note."""
    with_unit = cells.str.contains(_WITH_UNIT)
    if with_unit.any() and 2 * with_unit.sum() > (~is_missing(cells)).sum():
        units = cells.filter(with_unit).str.extract(_WITH_UNIT, 2).unique()
        bare = cells.str.strip_suffix(units[0]).str.strip_chars_end(" ")
        if len(units) == 1 and read_numbers(bare.filter(with_unit)[:20]).is_number.all():
            return bare.zip_with(with_unit, cells), f"The unit {quoted(units[0])} is left off."
    return cells, ""


def _both_ways(cells: pl.Series) -> tuple[Array, Array]:
    def read(decimal: str, thousands: str) -> Array:
        digits = cells
        if (marked := cells.str.contains(thousands, literal=True)).any():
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

    return read(".", ","), read(",", ".")


def _undressed(cells: pl.Series) -> tuple[pl.Series, pl.Series]:
    """Cells such as ($1 200.50) as -1200.50, and the percent or currency sign that each had."""
    cells = cells.str.replace_many(_LOOKALIKES)
    signs = cells.str.extract(f"%|{_CURRENCY}", 0).fill_null("")
    for pattern, plain in (
        (f" ?(?:%|{_CURRENCY}) ?", ""),
        (r"""^'(.*)$|^="(.*)"$""", "${1}${2}"),  # Marked as text for a spreadsheet
        (r"^\( ?([0-9.,' ]+?) ?\)$|^([0-9.,' ]+)-$", "-${1}${2}"),  # An accountant's minus
        (r"^([-+]) +", "${1}"),
    ):
        if cells.str.contains(pattern).any():
            cells = cells.str.replace(pattern, plain)
    spaced = cells.str.contains(_GROUPED.format(" '", ".,"))
    return cells.str.replace_many([" ", "'"], [""]).zip_with(spaced, cells), signs
