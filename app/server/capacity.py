"""The count of visitors, over all workers."""

import time
from collections.abc import Iterator, MutableSequence
from contextlib import contextmanager
from dataclasses import dataclass, field

GRACE = 10  # seconds for which a place in a full room waits for the visitor who left it


@dataclass
class Capacity:
    """A place is held by an open websocket alone, so a page that never connects costs none.

    Each worker writes only its own entry of each list, which needs no lock that could die with it.
    """

    places: int
    counts: MutableSequence[int] = field(default_factory=lambda: [0])
    reserved_until: MutableSequence[float] = field(default_factory=lambda: [0.0])
    worker: int = 0

    @property
    def is_full(self) -> bool:
        """For newcomers."""
        return sum(self.counts) >= self.places or self._is_reserved

    @property
    def _is_reserved(self) -> bool:
        return time.monotonic() < max(self.reserved_until)

    @contextmanager
    def place(self, returning: bool = False) -> Iterator[bool]:
        """Gives whether there was one.

        After a drop, the lost sockets of those `returning` still count, so each may count twice.
        """
        limit = 2 * self.places if returning else 0 if self._is_reserved else self.places
        self.counts[self.worker] += 1  # First, so that two workers cannot both take the last place.
        try:
            yield sum(self.counts) <= limit
        finally:
            self.counts[self.worker] -= 1

    def reserve(self) -> None:
        """Keep newcomers from the place of a visitor who is leaving, perhaps only to reload."""
        if sum(self.counts) >= self.places:
            self.reserved_until[self.worker] = time.monotonic() + GRACE
