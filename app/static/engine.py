"""The engine and the course, packed for Pyodide, and the scenes that it makes ahead of time."""

import json
import pickle
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from mathviz.data import features
from mathviz.data.tables.corrections import Corrections
from mathviz.models.shared.own_table import TableModel

from ..catalog import LESSONS
from ..engine.errors import SetupError
from ..engine.lesson import Lesson
from ..pages.fonts import package_folder
from ..teaching.course import Course
from .host import BuiltCourse
from .links import Link
from .pyodide import Files, run_in_pyodide, unzipped, zipped
from .runtime import HERE

_SOURCES = {
    "mathviz": "__init__.py core/** data/** models/**",
    "mathviz.app": """
        */__init__.py __init__.py engine/** lessons/** marks/**
        pages/qr.py static/host.py teaching/lesson_folder.py
    """,
}
_FAILURE = (
    "A lesson does not run in Pyodide. It has Python 3.14, NumPy and param, "
    "and no SciPy, scikit-learn or Polars."
)


@dataclass(frozen=True)
class Engine:
    """`archive` is unpacked into site-packages."""

    archive: bytes
    scenes: dict[Link, str]


def pack_engine(course: Course, links: Sequence[Link], runtime: Path, site: Path) -> Engine:
    """The scenes come from the very code that visitors get, which shows that it runs there."""
    own = {"mathviz/app/static/course.pickle": pickle.dumps(_built(course, links), protocol=5)}
    for slug, lesson in outside_lessons(course).items():
        for path in lesson_files(lesson, site):
            name = path.relative_to(lesson.folder).as_posix()
            own[f"mathviz/app/static/lessons/{slug}/{name}"] = path.read_bytes()
    inputs = {
        "sources.zip": zipped(_sources()),
        "own.zip": zipped(own),
        "bytecode.py": (HERE / "bytecode.py").read_bytes(),
        "packages.zip": (runtime / "packages.zip").read_bytes(),
        "links.json": json.dumps(links).encode(),
    }
    made = run_in_pyodide(runtime, (HERE / "prepare.py").read_text("utf-8"), inputs, _FAILURE)
    if faults := made.get("faults"):
        raise SetupError(f"{_FAILURE}\n{faults.decode()}")
    scenes = {link: made[str(number)].decode() for number, link in enumerate(links)}
    return Engine(zipped(unzipped(made["compiled.zip"]) | own), scenes)


def outside_lessons(course: Course) -> Mapping[str, Lesson[Any]]:
    return {slug: lesson for slug, lesson in course.catalog.items() if slug not in LESSONS}


def lesson_files(lesson: Lesson[Any], site: Path) -> list[Path]:
    """All that a lecturer's lesson may read. The site itself may lie in its folder."""
    return [
        path
        for path in sorted(lesson.folder.rglob("*"))
        if path.is_file()
        and not path.resolve().is_relative_to(site.resolve())
        and not any(
            part.startswith((".", "__pycache__")) for part in path.relative_to(lesson.folder).parts
        )
    ]


def _sources() -> Files:
    files = {}
    for package, patterns in _SOURCES.items():
        folder = package_folder(package)
        for path in (path for pattern in patterns.split() for path in folder.glob(pattern)):
            if path.is_file() and path.suffix not in (".pyc", ".webp"):
                name = f"{package.replace('.', '/')}/{path.relative_to(folder).as_posix()}"
                files[name] = path.read_bytes()
    return files


def _built(course: Course, links: Iterable[Link]) -> BuiltCourse:
    shared, corrected = course.tables, {}
    for slug, query, _ in links:
        if "reading=" in query:
            model, _ = course.catalog[slug].model.from_query(query)
            if isinstance(model, TableModel) and model.reading and model.table in shared.files:
                file, corrections = shared.files[model.table], Corrections.parse(model.reading)
                corrected[file.table, corrections] = shared.read(file, corrections)
    return BuiltCourse(
        slugs=list(course.catalog),
        modules={
            slug: f"mathviz.app.lessons.{lesson.folder.name}.view"
            for slug, lesson in LESSONS.items()
        },
        files={name: replace(file, content=b"") for name, file in shared.files.items()},
        corrected=corrected,
        data_sets={"diabetes": features.diabetes()},
    )
