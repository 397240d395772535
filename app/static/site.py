"""All the files of a static site.

Only the pages and the service worker have fixed names. Every other file is named by its content,
so a page can never be given a file of another build.
"""

import json
from collections.abc import Callable, Iterable, Mapping
from compression import zstd
from pathlib import Path

from xxhash import xxh3_64_hexdigest

from ..pages.bundle import ASSETS
from ..teaching.course import Course
from ..teaching.lecture import Lecture
from . import links
from .engine import pack_engine
from .links import Link
from .pages import BUILD, File, StaticPages
from .runtime import PACKED, ZSTD_LEVEL, runtime_folder


def make_site(course: Course, folder: Path, say: Callable[[str], None]) -> dict[str, bytes]:
    """The files by their paths in `folder`. Nothing is written there. Raises `SetupError`."""
    runtime, prepared = runtime_folder(say), links.of_course(course)
    say(f"Running {len(course.catalog)} lessons in Pyodide, for {len(prepared)} scenes")
    engine = pack_engine(course, prepared, runtime, folder)

    say("Making the pages")
    site = _Site(course, engine.scenes, runtime, engine.archive)
    pages = site.pages()
    # Offline, Python is at hand to make any scene.
    kept = [path for path in site.files if not path.endswith(".scene.json")]
    build = xxh3_64_hexdigest(json.dumps([pages, kept]).encode())
    offline = {"build": build, "files": kept, "pages": list(pages)}
    return {
        **site.files,
        **{
            f"{path}index.html": page.replace(BUILD, build).encode() for path, page in pages.items()
        },
        "service-worker.js": _script("service-worker.js", "OFFLINE", offline),
    }


class _Site:
    """`files` are those that are named by their content."""

    def __init__(
        self, course: Course, scenes: Mapping[Link, str], runtime: Path, engine: bytes
    ) -> None:
        self.course, self.scenes = course, scenes
        self.files: dict[str, bytes] = {}
        worker = self._add_worker(runtime, engine)
        self.top, self.inner = (StaticPages(course, root, worker) for root in ("./", "../"))
        self.files |= {asset.path: asset.content for asset in self.inner.assets.values()}
        self.saved = {
            slug: self._add(f"{slug}.saved.txt", self.inner.unfilled(lesson).encode())
            for slug, lesson in course.catalog.items()
        }

    def pages(self) -> dict[str, str]:
        """By their folders."""
        stops: dict[str, dict[str, str]] = {slug: {} for slug in self.course.catalog}
        for lecture in self.course.lectures.values():
            path = self._add_lecture(lecture)
            for number, entry in enumerate(lecture.entries, 1):
                stops[entry.slug][f"{lecture.name}/{number}"] = path
        pages = {"": self.top.home, "guide/": self.inner.guide}
        for slug, lesson in self.course.catalog.items():
            pages[f"{slug}/"] = self.inner.live(
                lesson,
                "",
                self.scenes[Link(slug)],
                prepared=self._add_scenes(links.of_lesson(lesson)),
                saved=self.saved[slug],
                stops=stops[slug],
            )
        return pages

    def _add(self, name: str, content: bytes) -> str:
        path = File(name, lambda: content).path
        self.files[path] = content
        return path

    def _add_scenes(self, wanted: Iterable[Link]) -> dict[str, str]:
        return {
            link.query: self._add(f"{link.slug}.scene.json", self.scenes[link].encode())
            for link in wanted
        }

    def _add_lecture(self, lecture: Lecture) -> str:
        """Each stop's page, in and out of Present. They have most lines in common."""
        lines: dict[str, int] = {}
        pages = {}
        for number, entry in enumerate(lecture.entries, 1):
            prepared = self._add_scenes(links.of_stop(self.course, lecture, number))
            lesson, saved = self.course.catalog[entry.slug], self.saved[entry.slug]
            for present in (False, True):
                query = lecture.link(number, present=present).partition("?")[2]
                page = self.inner.live(lesson, query, "{}", prepared=prepared, saved=saved)
                numbers = [lines.setdefault(line, len(lines)) for line in page.split("\n")]
                pages[f"{number}{'/present' * present}"] = numbers
        content = {"lines": list(lines), "pages": pages, "build": BUILD}
        return self._add("lecture.json", json.dumps(content, separators=(",", ":")).encode())

    def _add_worker(self, runtime: Path, engine: bytes) -> str:
        # Servers disagree on the type of .mjs, and some unpack a .gz on the way.
        def add(name: str, content: bytes) -> str:
            return Path(self._add(name, content)).name

        packed = {name: (runtime / name).read_bytes() for name in PACKED}
        packed["engine.zip.zst"] = zstd.compress(engine, ZSTD_LEVEL)
        parts = {
            "loader": add("pyodide.js", (runtime / "pyodide.mjs").read_bytes()),
            "module": add("pyodide.asm.js", (runtime / "pyodide.asm.mjs").read_bytes()),
            "lock": (runtime / "pyodide-lock.json").read_text("utf-8"),
            "packed": {name: add(f"{name}.bin", content) for name, content in packed.items()},
            "bytes": sum(map(len, packed.values())),
        }
        return self._add("worker.js", _script("worker.js", "PARTS", parts))


def _script(name: str, constant: str, value: object) -> bytes:
    source = (ASSETS / "workers" / name).read_text("utf-8")
    return f"const {constant} = {json.dumps(value)};\n{source}".encode()
