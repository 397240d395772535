"""One column's cells, before it is known what they hold."""

import unicodedata
from dataclasses import dataclass

import numpy as np
import polars as pl

from .money import customary_mark
from .spelling import POINT_IN_DOUBT, Numbers, is_missing
from .wording import counted, listed, quoted


@dataclass(frozen=True)
class Cells:
    """A column's text, the file's row for each cell, and the numbers that the text could be."""

    name: str
    text: pl.Series
    rows: np.ndarray
    numbers: Numbers

    def __getitem__(self, kept: np.ndarray | slice) -> Cells:
        text = self.text[kept] if isinstance(kept, slice) else self.text.gather(kept)
        return Cells(self.name, text, self.rows[kept], self.numbers[kept])

    def first(self, among: np.ndarray) -> str:
        i = int(among.argmax())
        return f"{quoted(self.text[i])} in row {self.rows[i]:,}"

    @property
    def words(self) -> pl.Series:
        """The cells that are neither numbers nor signs of a missing value."""
        others = self.text.filter(~self.numbers.is_number)
        return others.filter(~is_missing(others))

    @property
    def are_numbers(self) -> bool:
        """Stray words are fewer than the numbers, or they are the same few words over again."""
        is_number = self.numbers.is_number
        if 2 * is_number.sum() >= len(is_number) or not is_number.any():
            return bool(is_number.any())
        numbers, words = self.text.filter(is_number), self.words
        return len(numbers) >= len(words) or numbers.n_unique() > words.n_unique()

    def decimal_mark(self, in_file: set[str], separator: str) -> str:
        """The column's decimal mark, given those that the file proves. Empty if it is in doubt."""
        numbers, doubtful = self.numbers, self.numbers.doubtful
        if len(proven := numbers.proven) == 1:
            return min(proven)
        if proven or not doubtful.any():
            return ""
        of_file = min(in_file) if len(in_file) == 1 else ""
        with_point = numbers.marks == POINT_IN_DOUBT
        # Semicolons are there to leave the comma free for decimals.
        of_separator = {",": ".", "": ".", ";": "" if with_point.any() else ","}.get(separator, "")

        is_money = any(sign not in ("", "%") for sign in numbers.sign_names)
        if is_money or any(unicodedata.category(c) == "Sc" for c in self.name):
            votes = [customary_mark(self.text[int(doubtful.argmax())]), of_file]
            if self.look_like_thousands:
                votes.append("," if with_point.any() else ".")
            if lead := votes.count(".") - votes.count(","):
                return "." if lead > 0 else ","
            return of_file or of_separator
        if in_file or separator in (",", "", ";"):
            return of_file if in_file else of_separator
        all_alike = (with_point == numbers.is_number).all()
        return "." if all_alike and not (numbers.unit and self.look_like_thousands) else ""

    @property
    def look_like_thousands(self) -> bool:
        """A third decimal would always be 0, or some cells have none: 18.500, or 950 and 1.234."""
        values, doubtful = np.abs(self.numbers.values), self.numbers.doubtful
        in_tens = np.round(1000 * values[doubtful]) % 10 == 0
        return bool(in_tens.all() or (values[~doubtful] >= 100).any())

    def describe_gaps(self, is_gap: np.ndarray) -> str:
        """As in: 6 gaps (5 “?” and 1 empty), the first in row 34."""
        if not is_gap.any():
            return ""
        tally = self.text.filter(is_gap).rename("text").value_counts()
        common = tally.sort("count", "text", descending=[True, False])[:5].rows()
        kinds = [f"{count:,} {quoted(text) if text else 'empty'}" for text, count in common]
        total = int(is_gap.sum())
        if others := total - sum(count for _, count in common):
            kinds.append(counted(others, "other"))
        where = f"{'the first ' if total > 1 else ''}in row {self.rows[is_gap.argmax()]:,}"
        return f"{counted(total, 'gap')} ({listed(kinds, 6)}), {where}."
