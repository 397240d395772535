"""What a lecturer offers: lessons, tables and lectures. Each host is given one `Course`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..catalog import LESSONS
from ..engine.catalog import Catalog
from ..engine.tables import SharedTables
from .data_folder import read_data_folder
from .lecture import Lecture
from .lecture_file import LectureFiles
from .lesson_folder import with_lessons
from .links import Links


@dataclass(frozen=True)
class Course:
    catalog: Catalog
    tables: SharedTables
    lectures: Mapping[str, Lecture]

    @property
    def links(self) -> Links:
        return Links(self.catalog, self.tables)


def read_course(
    lessons: Sequence[Path] = (),
    data: Path | None = None,
    lectures: Sequence[Path] = (),
    table_memory: int = 10**9,
) -> Course:
    """Our own course, with the lecturer's files added. Raises `SetupError`."""
    catalog = with_lessons(LESSONS, lessons)
    tables = SharedTables(read_data_folder(data) if data else {}, table_memory)
    return Course(catalog, tables, LectureFiles(lectures, Links(catalog, tables)))
