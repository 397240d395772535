"""Where a link's table comes from: the lecturer's shelf, or the visitor's own upload."""

import csv
import threading
from base64 import b64decode
from functools import lru_cache
from hashlib import blake2b
from pathlib import Path
from typing import Any

from mathviz.data.dataset import Dataset
from mathviz.data.table import MAX_BYTES, Table, TableError, read_table
from mathviz.models.own_table import TableModel

from ..options import StartError

OWN = "mine:"  # followed by a fingerprint of the file
# A data set's fits keep scaled copies of its rows for a while.
_COPIES = 3


class Shelf:
    """The lecturer's tables, and the memory that all visitors' own tables may take together."""

    def __init__(self, folder: Path | None = None, memory: int = 0) -> None:
        self.tables: dict[str, Table] = {}
        for path in sorted(folder.iterdir()) if folder else ():
            if path.is_file() and not path.name.startswith((".", "~$")):
                if path.stem in self.tables:
                    raise StartError(f"{path}: another file is also called {path.stem}.")
                try:
                    with path.open("rb") as file:
                        self.tables[path.stem] = read_table(file.read(MAX_BYTES + 1))
                except TableError as error:
                    raise StartError(f"{path}: {error}") from None
        self.dataset = lru_cache(8)(choose)
        self._free = memory
        self._lock = threading.Lock()

    def take(self, size: int) -> None:
        """Reserve memory, or with a negative size give it back."""
        with self._lock:
            if size > self._free:
                raise TableError("The server has no room for another table now. Try again later.")
            self._free -= size


def choose(table: Table, target: str, features: str) -> Dataset:
    """The data set that a link names. The target is by default the last column of numbers."""
    numbers = [column.name for column in table.columns if column.kind == "number"]
    if not numbers:
        raise TableError("The table has no column of numbers to predict.")
    try:
        names = next(csv.reader([features])) or None
    except csv.Error:
        raise TableError("The link's list of features cannot be read.") from None
    return table.dataset(target or numbers[-1], names)


class Desk:
    """One visitor's tables. They are held in memory only, and only until `forget`."""

    def __init__(self, shelf: Shelf) -> None:
        self.shelf = shelf
        self.arriving = bytearray()
        self.own: dict[str, Table] = {}  # the one in use, and the one that was read last
        self._chosen: tuple[tuple[str, str, str], Dataset] | None = None
        self._held = 0

    def receive(self, piece: str, offset: int) -> None:
        """Add a base64 piece of a file."""
        del self.arriving[offset:]
        self.arriving += b64decode(piece)
        try:
            if len(self.arriving) > MAX_BYTES:
                raise TableError(f"The file is larger than {MAX_BYTES // 10**6} MB.")
            self._account()
        except TableError:
            self.arriving.clear()
            self._account()
            raise

    def read(self, sheet: str | None, keep: str) -> str:
        """Read the file that has arrived, and return its name in links. Only `keep` also stays."""
        content, self.arriving = bytes(self.arriving), bytearray()
        name = OWN + blake2b(content + (sheet or "").encode(), digest_size=5).hexdigest()
        before = {key: table for key, table in self.own.items() if key == keep}
        try:
            self.own = {**before, name: read_table(content, sheet)}
            self._account()
        except TableError:
            self.own = before
            self._account()
            raise
        return name

    def preview(self, name: str) -> dict[str, Any]:
        """How each column was read."""
        table = self.find(name)
        return {
            "table": name,
            "rows": table.rows,
            "sheets": table.sheets,
            "columns": [
                {"name": c.name, "kind": c.kind, "note": c.note, "examples": list(c.examples)}
                for c in table.columns
            ],
            "usable": [column.name for column in table.columns if column.suggested],
            "notes": table.notes,
        }

    def find(self, name: str) -> Table:
        if table := self.own.get(name) or self.shelf.tables.get(name):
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
        if model.table:
            shared = model.table in self.shelf.tables
            dataset = (self.shelf.dataset if shared else choose)(self.find(model.table), *key[1:])
            self._account(_COPIES * dataset.X.nbytes)
            model.dataset, self._chosen = dataset, (key, dataset)

    def forget(self) -> None:
        self.own, self._chosen = {}, None
        self.arriving.clear()
        self._account()

    def _account(self, chosen: int | None = None) -> None:
        if chosen is None:
            chosen = _COPIES * self._chosen[1].X.nbytes if self._chosen else 0
        size = len(self.arriving) + sum(table.nbytes for table in self.own.values()) + chosen
        self.shelf.take(size - self._held)
        self._held = size
