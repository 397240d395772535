"""Runs in Pyodide: answers the pages of a static site. assets/workers/worker.js calls it."""

import pickle
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

from mathviz.data import features
from mathviz.data.tables.corrections import Corrections
from mathviz.data.tables.table import Table, TableError

from ..engine.lesson import Lesson
from ..engine.messages import Load, Open, parse_request
from ..engine.tables import SharedTables, TableFile
from ..engine.visit import Visit

HERE = Path(__file__).parent
TABLE_MEMORY = 10**9


@dataclass(frozen=True)
class BuiltCourse:
    """What a build hands over, since a browser has neither Polars nor scikit-learn.

    `modules` names each of our lessons' module by its slug. Any other lesson is in lessons/SLUG.
    `corrected` has the tables as the lectures' links read them.
    """

    slugs: list[str]
    modules: dict[str, str]
    files: dict[str, TableFile]
    corrected: dict[tuple[Table | None, Corrections], Table]
    data_sets: dict[str, features.Features]


class _Lessons(Mapping[str, Lesson[Any]]):
    """Each is imported when it is first opened, so a visitor waits for only one."""

    def __init__(self, course: BuiltCourse) -> None:
        self.course = course
        self._outside: dict[str, Lesson[Any]] = {}

    def __getitem__(self, slug: str) -> Lesson[Any]:
        if slug in self.course.modules:
            lesson: Lesson[Any] = import_module(self.course.modules[slug]).LESSON
            return lesson
        if slug in self.course.slugs and slug not in self._outside:
            from ..teaching.lesson_folder import load_lesson

            self._outside[slug] = load_lesson(HERE / "lessons" / slug)
        return self._outside[slug]

    def __iter__(self) -> Iterator[str]:
        return iter(self.course.slugs)

    def __len__(self) -> int:
        return len(self.course.slugs)


class _Tables(SharedTables):
    def __init__(self, course: BuiltCourse) -> None:
        super().__init__(course.files, TABLE_MEMORY)
        self.corrected = course.corrected

    def read(self, file: TableFile, corrections: Corrections) -> Table:
        if table := self.corrected.get((file.table, corrections)):
            return table
        what = "Correcting how a table is read" if file.table else "Reading your own table"
        raise TableError(f"{what} needs mathviz on a server or on your computer.")


class Host:
    def __init__(self) -> None:
        course: BuiltCourse = pickle.loads((HERE / "course.pickle").read_bytes())
        features.handed_over.update(course.data_sets)
        self.lessons, self.tables = _Lessons(course), _Tables(course)

    def visit(self, version: str) -> Visit:
        return Visit(self.lessons, self.tables, version)

    def answer(self, visit: Visit, request: str) -> str:
        return visit.answer_packed(parse_request(request))

    def scene(self, slug: str, query: str, goal: tuple[str, str] | None) -> str:
        """The whole scene of a link, as a page would be sent it."""
        visit = self.visit("")
        visit.answer(Open(slug, goal=goal))
        return visit.answer_packed(Load(query))

    def qr_code(self, link: str) -> str:
        """Empty if the link is too long."""
        from ..pages.qr import qr_svg

        return (qr_svg(link) or b"").decode()
