"""What the host chooses."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Options:
    """`prefix` is empty, or a path such as /mathviz. `table_memory` is in bytes."""

    prefix: str = ""
    workers: int = 1
    max_visitors: int = 500
    table_memory: int = 1200 * 10**6
    lectures: tuple[Path, ...] = ()
    data: Path | None = None
    lessons: tuple[Path, ...] = ()
