"""The memory that tables, and all that is made from them, may take together."""

import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from mathviz.data.tables.limits import TableError

# However full the budget is, or however small, a lecturer's tables of ordinary size still open.
SHARED_ALLOWANCE = 20 * 10**6


@dataclass
class _Entry:
    value: Any
    size: int
    is_shared: bool
    users: int = 0
    uses: int = 0


class TableMemory:
    """A value is counted once, however many hold it. A shared one stays until room is needed."""

    def __init__(self, size: int) -> None:
        self._free = size
        self._entries: dict[Hashable, _Entry] = {}
        self._lock = threading.RLock()

    def take(self, size: int, is_shared: bool = False) -> None:
        """Reserve memory, or with a negative size give it back."""
        needed = size - SHARED_ALLOWANCE * is_shared
        with self._lock:
            if size > 0 and needed > self._free:
                # The least used go first, and of those the newest, which may hold older ones.
                newest_first = reversed(self._entries.items())
                for key, entry in sorted(newest_first, key=lambda item: item[1].uses):
                    if not entry.users and needed > self._free:
                        self._free += self._entries.pop(key).size
                if needed > self._free:
                    raise TableError("The server has no room for this table now. Try again later.")
            self._free -= size

    @contextmanager
    def reserved(self, size: int, is_shared: bool = False) -> Iterator[None]:
        self.take(size, is_shared)
        try:
            yield
        finally:
            self.take(-size)

    def hold[T](self, key: Hashable, make: Callable[[], tuple[T, int]], is_shared: bool) -> T:
        """The value for `key`, until `release`. If it is new, `make` gives it and its size."""
        with self._lock:
            if entry := self._entries.get(key):
                entry.users += 1
        if not entry:
            made, size = make()  # outside the lock, since it is slow
            with self._lock:
                if key not in self._entries:
                    self.take(size, is_shared)
                entry = self._entries.setdefault(key, _Entry(made, size, is_shared))
                entry.users += 1
        entry.uses += 1
        value: T = entry.value
        return value

    def release(self, key: Hashable) -> None:
        with self._lock:
            entry = self._entries[key]
            entry.users -= 1
            if not entry.users and not entry.is_shared:
                self._free += self._entries.pop(key).size
