"""All the files of a static site.

Only the pages and the service worker have fixed names. Every other file is named by its content,
so a page can never be given a file of another build.
"""

import gzip
import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from xxhash import xxh3_64

from ..engine.lesson import Lesson
from ..pages.bundle import ASSETS
from ..teaching.course import Course
from .engine import Link, pack_engine
from .pages import BUILD, File, StaticPages
from .runtime import COMPRESSED, runtime_folder


class _Site:
    def __init__(self) -> None:
        self.files: dict[str, bytes] = {}

    def add(self, name: str, content: bytes) -> str:
        """Returns the file's path."""
        path = File(name, lambda: content).path
        self.files[path] = content
        return path


def make_site(course: Course, folder: Path, say: Callable[[str], None]) -> dict[str, bytes]:
    """The files by their paths in `folder`. Nothing is written there. Raises `SetupError`."""
    runtime, site = runtime_folder(say), _Site()
    links = list(dict.fromkeys(_prepared_links(course)))
    say(f"Running {len(course.catalog)} lessons in Pyodide, for {len(links)} scenes")
    engine = pack_engine(course, links, runtime, folder)

    say("Making the pages")
    worker = _add_worker(site, runtime, engine.archive)
    top, inner = StaticPages(course, "./", worker), StaticPages(course, "../", worker)
    site.files |= {asset.path: asset.content for asset in inner.assets.values()}
    pages = {"index.html": top.home, "guide/index.html": inner.guide}
    for slug, lesson in course.catalog.items():
        prepared = {
            query: site.add(f"{slug}.scene.json", scene.encode())
            for (of, query), scene in engine.scenes.items()
            if of == slug
        }
        saved = site.add(f"{slug}.saved.txt", inner.unfilled(lesson).encode())
        pages[f"{slug}/index.html"] = inner.live(lesson, engine.scenes[slug, ""], prepared, saved)

    # Offline, Python is at hand to make any scene.
    kept = [path for path in site.files if not path.endswith(".scene.json")]
    build = xxh3_64(json.dumps([pages, kept]).encode()).hexdigest()
    offline = {"build": build, "files": kept, "pages": [p[: -len("index.html")] for p in pages]}
    site.files |= {path: page.replace(BUILD, build).encode() for path, page in pages.items()}
    return site.files | {"service-worker.js": _script("service-worker.js", "OFFLINE", offline)}


def _add_worker(site: _Site, runtime: Path, engine: bytes) -> str:
    # Servers disagree on the type of .mjs, and some unpack a .gz on the way.
    def add(name: str, content: bytes) -> str:
        return Path(site.add(name, content)).name

    packed = {name: (runtime / f"{name}.gz").read_bytes() for name in COMPRESSED}
    packed["engine.zip"] = gzip.compress(engine, mtime=0)
    parts = {
        "loader": add("pyodide.js", (runtime / "pyodide.mjs").read_bytes()),
        "module": add("pyodide.asm.js", (runtime / "pyodide.asm.mjs").read_bytes()),
        "lock": (runtime / "pyodide-lock.json").read_text("utf-8"),
        "packed": {name: add(f"{name}.bin", content) for name, content in packed.items()},
        "bytes": sum(map(len, packed.values())),
    }
    return site.add("worker.js", _script("worker.js", "PARTS", parts))


def _script(name: str, constant: str, value: object) -> bytes:
    return f"const {constant} = {json.dumps(value)};\n".encode() + (
        (ASSETS / "workers" / name).read_bytes()
    )


def _prepared_links(course: Course) -> Iterator[Link]:
    """The states that a page shows before Python has loaded."""
    for slug, lesson in course.catalog.items():
        yield from ((slug, query) for query in _prepared_queries(lesson))
    for lecture in course.lectures.values():
        for number, entry in enumerate(lecture.entries, 1):
            for at_end in (False, True):
                yield entry.slug, lecture.link(number, at_end).partition("?")[2]


def _prepared_queries(lesson: Lesson[Any]) -> Iterator[str]:
    default = lesson.model()
    yield from ("", default.query)
    display = {name: default.state[name] for name in lesson.display}
    for preset in lesson.presets.values():
        yield lesson.model(**{**preset, **display}).query
    for prediction in lesson.predictions:
        yield from (model.query for model in prediction.models(lesson.model))
    yield from (task.start for task in lesson.text.goals.values() if task.start)
