"""What a user says about how to read a table, where the reader guessed wrong or would not guess."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from urllib.parse import unquote

from .limits import TableError
from .wording import quoted

# Each word that can be said of a column, and the field that it sets.
WORDS = {
    **dict.fromkeys(("number", "category", "exact-category", "date"), "kind"),
    **dict.fromkeys(("decimal-point", "decimal-comma"), "decimal"),
    **dict.fromkeys(("day-first", "month-first", "year-first"), "order"),
}
_ESCAPES = {ord(c): f"%{ord(c):02X}" for c in "%:,\r\n"}


@dataclass(frozen=True)
class Reading:
    """How a column is read, in `WORDS`. What is empty or None is left to the reader.

    `gaps` are the values that mean a gap. So do an empty cell, and a word among numbers.
    """

    kind: str = ""
    decimal: str = ""
    order: str = ""
    gaps: tuple[str, ...] | None = None


@dataclass(frozen=True)
class Corrections:
    """Readings by column name, and rows to keep or to skip, counted as the file counts them.

    As text: `category:zip,decimal-comma:price,gaps:rain:-999:-99,keep:14`. Later items win.
    """

    columns: tuple[tuple[str, Reading], ...] = ()
    keep: frozenset[int] = frozenset()
    skip: frozenset[int] = frozenset()

    @classmethod
    def parse(cls, text: str) -> Corrections:
        corrections = cls()
        for item in filter(None, text.split(",")):
            corrections = corrections.add(*map(unquote, item.split(":")))
        return corrections

    def add(self, word: str, *subjects: str) -> Corrections:
        """These corrections and one more, such as `add("category", "zip")`."""
        if word in ("keep", "skip") and all(s.isdecimal() and len(s) < 10 for s in subjects):
            rows = frozenset(map(int, subjects))
            if word == "keep":
                return replace(self, keep=self.keep | rows, skip=self.skip - rows)
            return replace(self, keep=self.keep - rows, skip=self.skip | rows)
        columns = dict(self.columns)
        name, *values = subjects or ("",)
        reading = columns.get(name, Reading())
        if word == "gaps" and name:
            gaps = dict.fromkeys(filter(None, map(str.strip, values)))
            columns[name] = replace(reading, gaps=tuple(gaps))
        elif word in WORDS and name and not values:
            columns[name] = Reading(**{**vars(reading), WORDS[word]: word})
        else:
            raise TableError(
                f"{quoted(':'.join([word, *subjects]))} is not a way to read a table. "
                "Write, for example, category:zip, gaps:rain:-999 or keep:14."
            )
        return replace(self, columns=tuple(sorted(columns.items())))

    def __str__(self) -> str:
        return ",".join(":".join(p.translate(_ESCAPES) for p in item) for item in self._items())

    def _items(self) -> Iterator[tuple[str, ...]]:
        for name, reading in self.columns:
            for word in filter(None, (reading.kind, reading.decimal, reading.order)):
                yield word, name
            if reading.gaps is not None:
                yield "gaps", name, *reading.gaps
        for word, rows in (("keep", self.keep), ("skip", self.skip)):
            if rows:
                yield word, *map(str, sorted(rows))


NO_CORRECTIONS = Corrections()
