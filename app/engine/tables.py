"""Where a link's table comes from: the lecturer, or the visitor's own upload."""

import csv
from base64 import b64decode
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from hashlib import blake2b

from mathviz.data.dataset import Dataset
from mathviz.data.tables.choice import choose_dataset
from mathviz.data.tables.corrections import Corrections
from mathviz.data.tables.limits import check_bytes, memory_to_read
from mathviz.data.tables.table import Sheets, Table, TableError, read_table
from mathviz.data.tables.two_levels import has_two_levels
from mathviz.data.tables.wording import quoted
from mathviz.models.shared.own_table import TableModel

from .messages import ColumnPreview, ExtraRow, Preview
from .table_memory import TableMemory

OWN = "mine:"  # followed by a fingerprint of the file
# About what a data set or a table takes besides its numbers.
_OVERHEAD = 20_000


@dataclass(frozen=True)
class TableFile:
    """A file is kept, so that it can be read again with corrections.

    A lecturer's has its `table` as read without any. One that is not `listed` is only for links.
    """

    content: bytes = field(repr=False)
    sheet: str | None = None
    table: Table | None = None
    listed: bool = False


class SharedTables:
    """The lecturer's tables, and the memory that all visitors' use of tables may take."""

    def __init__(self, files: Mapping[str, TableFile] = {}, memory: int = 0) -> None:
        self.files = files
        self.tables = {name: file.table for name, file in files.items() if file.listed}
        self.memory = TableMemory(memory)

    def read(self, file: TableFile, corrections: Corrections) -> Table:
        """A host without Polars replaces this."""
        return read_table(file.content, file.sheet, corrections)


def choose(
    table: Table, target: str, features: str, one_feature: bool, two_levels: bool = False
) -> Dataset:
    """The data set that a link names."""
    try:
        names = next(csv.reader([features]))
    except csv.Error:
        raise TableError("The link's list of features cannot be read.") from None
    return choose_dataset(table, target, names, one_feature, two_levels)


def fingerprints(content: bytes, sheets: Sheets) -> dict[str, str]:
    """Each sheet's name in links. The first sheet, like a text file, goes by the content alone."""
    whole, names = blake2b(content, digest_size=5), {}
    for k, sheet in enumerate(sheets.names or [""]):
        one = whole.copy()
        one.update(sheet.encode() if k else b"")
        names[sheet] = OWN + one.hexdigest()
    return names


class VisitorTables:
    """One visitor's tables. They are held in memory only, and only until `close`."""

    def __init__(self, shared: SharedTables) -> None:
        self.shared = shared
        self.arriving = bytearray()
        self.own: dict[str, TableFile] = {}  # the one in use, and the one that was read last
        self._file_bytes = 0
        # What is held for the "preview", and for the model as "table", "dataset" and "results".
        self._held: dict[str, Hashable] = {}

    def receive(self, piece: str, offset: int) -> None:
        """Add a base64 piece of a file."""
        del self.arriving[offset:]
        self.arriving += b64decode(piece)
        try:
            check_bytes(len(self.arriving), "The file is")
            self._count_files()
        except TableError:
            self.arriving.clear()
            self._count_files()
            raise

    def read(self, sheet: str | None, reading: str = "", expected: str = "", keep: str = "") -> str:
        """Read the file that has arrived, and return its name in links. Only `keep` also stays.

        Unless a sheet is named, it is the one with the `expected` name, or else the default.
        """
        content, self.arriving = bytes(self.arriving), bytearray()
        self._release("preview")
        self.own = {name: file for name, file in self.own.items() if name == keep}
        corrections = Corrections.parse(reading)
        try:
            table = self._read(TableFile(content, sheet), corrections)
            names = fingerprints(content, table.sheets)
            meant = next((s for s, name in names.items() if name == expected), table.sheets.chosen)
            if sheet is None and meant != table.sheets.chosen:
                table = self._read(TableFile(content, meant), corrections)
            name = names[table.sheets.chosen]
            self._hold("preview", name, (corrections,), lambda: (table, _size(table)))
            self.own[name] = TableFile(content, table.sheets.chosen or None)
        finally:
            self._count_files()
        return name

    def preview(self, name: str, reading: str = "") -> Preview:
        """How each column and row was read."""
        corrections = Corrections.parse(reading)
        if len(text := str(corrections)) > TableModel.settings()["reading"].length:
            raise TableError("So many corrections do not fit in a link. Make them in the file.")
        table = self._table("preview", name, corrections)
        columns = [
            ColumnPreview(
                name=c.name,
                kind=c.reading.kind,
                decimal=c.reading.decimal,
                order=c.reading.order,
                gaps=c.reading.gaps or (),
                usable=c.kind != "unusable",
                suggested=c.suggested,
                two_levels=has_two_levels(c),
                choices=c.choices,
                note=c.note,
                examples=c.examples,
            )
            for c in table.columns
        ]
        extra = [
            ExtraRow(n, row, n in corrections.keep or n in table.last_row)
            for n, row in sorted({**table.extra_rows, **table.last_row}.items())
        ]
        sheets = table.sheets
        return Preview(
            name, text, table.rows, sheets.offered, sheets.chosen, columns, extra, table.notes
        )

    def supply(self, model: TableModel) -> None:
        """Give the model the table that its settings name, or none and a `TableError`."""
        columns = (model.target, model.features, model.one_feature, model.two_level_target)
        details = (model.reading, *columns)
        # Each lesson and seed has its own results, so that no visitor's replace another's.
        use = (*details, type(model), getattr(model, "seed", None))
        if model.dataset is not None and self._held.get("results") == self._key(model.table, use):
            return
        model.dataset = None
        self._release("results")
        if self._held.get("dataset") != self._key(model.table, details):
            self._release("dataset")
        if not model.table:
            return self._release("table")
        table = self._table("table", model.table, Corrections.parse(model.reading))

        def make() -> tuple[Dataset, int]:
            dataset = choose(table, *columns)
            return dataset, _OVERHEAD + dataset.X.nbytes + dataset.y.nbytes

        dataset = self._hold("dataset", model.table, details, make)
        model.take(
            self._hold(
                "results", model.table, use, lambda: (replace(dataset), _results_size(dataset))
            )
        )

    def close(self) -> None:
        for purpose in [*self._held]:
            self._release(purpose)
        self.own = {}
        self.arriving.clear()
        self._count_files()

    def _table(self, purpose: str, name: str, corrections: Corrections) -> Table:
        if not (file := self.own.get(name) or self.shared.files.get(name)):
            raise TableError(
                "This link was made on someone's own table, and needs that same file."
                if name.startswith(OWN)
                else f"This link needs the table {quoted(name)}, which this server does not offer."
            )
        if file.table and corrections == Corrections():
            self._release(purpose)
            return file.table

        def make() -> tuple[Table, int]:
            table = self._read(file, corrections)
            return table, _size(table)

        return self._hold(purpose, name, (corrections,), make)

    def _read(self, file: TableFile, corrections: Corrections) -> Table:
        with self.shared.memory.reserved(memory_to_read(file.content), file.table is not None):
            return self.shared.read(file, corrections)

    def _key(self, name: str, details: Hashable) -> Hashable:
        """A visitor's own table is theirs alone, even if another has the same fingerprint."""
        return None if name in self.shared.files else self, name, details

    def _hold[T](
        self, purpose: str, name: str, details: Hashable, make: Callable[[], tuple[T, int]]
    ) -> T:
        key = self._key(name, details)
        value = self.shared.memory.hold(key, make, name in self.shared.files)
        self._release(purpose)
        self._held[purpose] = key
        return value

    def _release(self, purpose: str) -> None:
        if purpose in self._held:
            self.shared.memory.release(self._held.pop(purpose))

    def _count_files(self) -> None:
        size = len(self.arriving) + sum(len(file.content) for file in self.own.values())
        self.shared.memory.take(size - self._file_bytes)
        self._file_bytes = size


def _size(table: Table) -> int:
    return _OVERHEAD + table.nbytes


def _results_size(dataset: Dataset) -> int:
    """At most what a lesson keeps: a scaled copy of the rows, factors for each fold, and paths."""
    p = len(dataset.names)
    return 400_000 + dataset.X.nbytes + 2 * dataset.y.nbytes + 10_000 * p + 400 * p**2
