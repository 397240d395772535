"""Where a link's table comes from: the lecturer, or the visitor's own upload."""

import csv
import threading
from base64 import b64decode
from collections.abc import Mapping
from functools import lru_cache
from hashlib import blake2b

from mathviz.data.dataset import Dataset
from mathviz.data.tables.limits import check_bytes
from mathviz.data.tables.table import Table, TableError, read_table
from mathviz.models.shared.base import Refused
from mathviz.models.shared.own_table import TableModel

from .messages import ColumnPreview, Preview

OWN = "mine:"  # followed by a fingerprint of the file
# A data set's fits keep scaled copies of its rows for a while.
_COPIES = 3


class SharedTables:
    """The lecturer's tables, and the memory that all visitors' own tables may take together."""

    def __init__(self, tables: Mapping[str, Table] = {}, memory: int = 0) -> None:
        self.tables = tables
        self.dataset = lru_cache(8)(choose)
        self._free = memory
        self._lock = threading.Lock()

    def take(self, size: int) -> None:
        """Reserve memory, or with a negative size give it back."""
        with self._lock:
            if size > self._free:
                raise TableError("The server has no room for another table now. Try again later.")
            self._free -= size


def choose(table: Table, target: str, features: str, one_feature: bool) -> Dataset:
    """The data set that a link names. The target is by default the last column of numbers."""
    numbers = [column.name for column in table.columns if column.kind == "number"]
    if not numbers:
        raise TableError("The table has no column of numbers to predict.")
    try:
        names = next(csv.reader([features])) or None
    except csv.Error:
        raise TableError("The link's list of features cannot be read.") from None
    target = target or numbers[-1]
    if one_feature:  # The others must not cost it rows through their gaps.
        names = names or table.usable(target)
        names = [name for name in names if table.column(name).kind == "number"][:1] or names[:1]
    return table.dataset(target, names)


class VisitorTables:
    """One visitor's tables. They are held in memory only, and only until `close`."""

    def __init__(self, shared: SharedTables) -> None:
        self.shared = shared
        self.arriving = bytearray()
        self.own: dict[str, Table] = {}  # the one in use, and the one that was read last
        self._chosen: tuple[tuple[str, str, str], Dataset, int] | None = None
        self._held = 0

    def receive(self, piece: str, offset: int) -> None:
        """Add a base64 piece of a file."""
        del self.arriving[offset:]
        self.arriving += b64decode(piece)
        try:
            check_bytes(len(self.arriving), "The file is")
            self._account()
        except TableError:
            self.arriving.clear()
            self._account()
            raise

    def read(self, sheet: str | None, keep: str) -> str:
        """Read the file that has arrived, and return its name in links. Only `keep` also stays."""
        content, self.arriving = bytes(self.arriving), bytearray()
        before = {key: table for key, table in self.own.items() if key == keep}
        try:
            table = read_table(content, sheet)
            picked = table.sheets.chosen if table.sheets.chosen in table.sheets.names[1:] else ""
            name = OWN + blake2b(content + picked.encode(), digest_size=5).hexdigest()
            self.own = {**before, name: before.get(name, table)}
            self._account()
        except Exception:
            self.own = before
            self._account()
            raise
        return name

    def preview(self, name: str) -> Preview:
        """How each column was read."""
        table = self.find(name)
        columns = [ColumnPreview(c.name, c.kind, c.note, list(c.examples)) for c in table.columns]
        usable = [column.name for column in table.columns if column.suggested]
        return Preview(name, table.rows, table.sheets.offered, columns, usable, table.notes)

    def find(self, name: str) -> Table:
        if table := self.own.get(name) or self.shared.tables.get(name):
            return table
        if name.startswith(OWN):
            raise TableError("This link was made on someone's own table, and needs that same file.")
        raise TableError(f"This link needs the table “{name}”, which this server does not offer.")

    def supply(self, model: TableModel) -> None:
        """Give the model the table that its settings name, or none and a `TableError`."""
        key = (model.table, model.target, model.features)
        if self._chosen and self._chosen[0] == key and model.dataset is self._chosen[1]:
            return
        model.dataset = self._chosen = None
        self._account()
        if not model.table:
            return
        table, is_shared = self.find(model.table), model.table in self.shared.tables
        dataset = (self.shared.dataset if is_shared else choose)(table, *key[1:], model.one_feature)
        if len(dataset.y) < model.fewest_rows:
            raise TableError(f"This lesson needs at least {model.fewest_rows} complete rows.")
        size = 0 if is_shared else _COPIES * (dataset.X.nbytes + dataset.y.nbytes)
        self._account(size)
        model.dataset, self._chosen = dataset, (key, dataset, size)
        try:
            model.complete_link()
        except Refused as refusal:
            model.dataset = None
            raise TableError(f"These columns are too far apart in scale. {refusal}") from None

    def close(self) -> None:
        self.own, self._chosen = {}, None
        self.arriving.clear()
        self._account()

    def _account(self, chosen: int | None = None) -> None:
        if chosen is None:
            chosen = self._chosen[2] if self._chosen else 0
        size = len(self.arriving) + sum(table.nbytes for table in self.own.values()) + chosen
        self.shared.take(size - self._held)
        self._held = size
