"""The count of visitors, over all workers."""

from collections.abc import Iterator, MutableSequence
from contextlib import contextmanager
from dataclasses import dataclass, field


@dataclass
class Capacity:
    """A place is held by an open websocket alone, so a page that never connects costs none.

    Each worker writes only its own entry of `counts`, which needs no lock that could die with it.
    """

    places: int
    counts: MutableSequence[int] = field(default_factory=lambda: [0])
    worker: int = 0

    @property
    def is_full(self) -> bool:
        return sum(self.counts) >= self.places

    @contextmanager
    def place(self) -> Iterator[bool]:
        """Gives whether there was one."""
        self.counts[self.worker] += 1  # First, so that two workers cannot both take the last place.
        try:
            yield sum(self.counts) <= self.places
        finally:
            self.counts[self.worker] -= 1
