"""The count of visitors, over all workers."""

from collections.abc import MutableSequence
from dataclasses import dataclass, field


@dataclass
class Room:
    """A place is held by an open websocket alone, so a page that never connects costs none.

    Each worker writes only its own entry of `counts`, which needs no lock that could die with it.
    """

    places: int
    counts: MutableSequence[int] = field(default_factory=lambda: [0])
    worker: int = 0

    @property
    def is_full(self) -> bool:
        return sum(self.counts) >= self.places

    @property
    def is_ahead(self) -> bool:
        """Whether another worker has fewer visitors than this one."""
        return self.counts[self.worker] > min(self.counts)

    def enter(self) -> bool:
        self.counts[self.worker] += 1  # First, so that two workers cannot both take the last place.
        if sum(self.counts) > self.places:
            self.leave()
            return False
        return True

    def leave(self) -> None:
        self.counts[self.worker] -= 1
