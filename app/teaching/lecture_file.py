"""Reads lectures from Markdown files. docs/lectures.md gives the format."""

import logging
import re
from base64 import b64encode
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from markdown_it import MarkdownIt

from ..engine.errors import SetupError
from ..engine.text import TextError
from .lecture import Entry, Lecture
from .links import Links
from .outline import Part, outline, without_comments
from .questions import read_question

log = logging.getLogger(__name__)
MOST_BYTES = 5 * 10**6  # of a file, and of each picture
_SHIPPED = sorted((Path(__file__).parent / "lectures").glob("*.md"))
_STEPS = re.compile(r"\(\s*(\d+)\s*steps?\s*\)\.?\s*$", re.I)
_PICTURES = {".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".gif": "gif", ".webp": "webp"}
_PICTURES[".svg"] = "svg+xml"
_MARKDOWN = MarkdownIt("commonmark", {"html": False})


class LectureFiles(Mapping[str, Lecture]):
    """The host's lectures and then the shipped ones, by their names in links.

    A file is read again when it has changed. If it then has a mistake, its last good form stays.
    """

    def __init__(self, paths: Sequence[Path], links: Links) -> None:
        self._links = links
        self._paths: dict[str, Path] = {}
        self._read: dict[str, tuple[object, Lecture]] = {}
        for number, path in enumerate((*paths, *_SHIPPED)):
            name = path.stem
            while name in self._paths:
                name += "-2"
            self._paths[name] = path
            if number < len(paths):  # Ours can wait until they are wanted.
                self[name]

    def __getitem__(self, name: str) -> Lecture:
        path = self._paths[name]
        stamp = (path.stat().st_mtime_ns, path.stat().st_size) if path.exists() else None
        before, lecture = self._read.get(name, (False, None))
        if lecture is None or stamp != before:
            try:
                lecture = read_lecture(path, self._links, name)
            except SetupError as error:
                if lecture is None:
                    raise
                lecture = replace(lecture, notices=str(error).splitlines())
            for notice in lecture.notices:
                log.warning("%s", notice)
            self._read[name] = stamp, lecture
        return lecture

    def __iter__(self) -> Iterator[str]:
        return iter(self._paths)

    def __len__(self) -> int:
        return len(self._paths)


def read_lecture(path: Path, links: Links, name: str = "") -> Lecture:
    """Raises `SetupError`, with a line for each mistake."""
    try:
        text = without_comments(_bounded(path).decode("utf-8-sig").replace("\r\n", "\n"))
    except UnicodeDecodeError:
        raise SetupError(f"{path.name}: save the file as UTF-8 text.") from None
    except ValueError as error:
        raise SetupError(str(error)) from None
    references: dict[str, Any] = {}
    tokens = _MARKDOWN.parse(text, references)
    reader = _Reader(path, replace(links, references=references))
    parts = outline(text, lambda line: bool(reader.links.to_lessons(line)))
    for part in parts:
        reader.take(part)
    if reader.mistakes or not reader.entries:
        nothing = [f"{path.name}: there is no list of links in it.", *reader.notices]
        raise SetupError("\n".join(reader.mistakes or nothing))
    sections = {part.line for part in parts if part.kind != "notes"}
    titles = (
        content.content
        for token, content in pairwise(tokens)
        if token.type == "heading_open" and token.map and token.map[0] + 1 not in sections
    )
    return Lecture(
        name or path.stem,
        next(titles, path.stem),
        _with_lessons_behind_slides(reader.entries, next(iter(links.catalog))),
        reader.symbols,
        reader.pictures,
        references,
        reader.notices,
    )


def _bounded(path: Path) -> bytes:
    try:
        if path.stat().st_size > MOST_BYTES:
            raise ValueError(f"{path.name} is over the limit of {MOST_BYTES // 10**6} MB.")
        return path.read_bytes()
    except OSError as error:
        raise ValueError(f"Cannot read {path.name}: {error.strerror}.") from None


def _with_lessons_behind_slides(entries: list[Entry], otherwise: str) -> list[Entry]:
    slug = next((entry.slug for entry in entries if entry.slug), otherwise)
    return [replace(entry, slug=(slug := entry.slug or slug)) for entry in entries]


class _Reader:
    def __init__(self, path: Path, links: Links) -> None:
        self.path, self.links = path, links
        self.entries: list[Entry] = []
        self.symbols: dict[str, str] = {}
        self.pictures: dict[str, str] = {}
        self.mistakes: list[str] = []
        self.notices: list[str] = []

    def take(self, part: Part) -> None:
        try:
            if part.kind == "symbols":
                return self._take_symbols(part)
            used = ""
            if part.kind != "notes":
                self._take_pictures(f"{part.name}\n\n{part.body}")
                used = self._take_entry(part)
        except ValueError as error:
            near = error.near if isinstance(error, TextError) else ""
            self.mistakes.append(f"{self._where(part, near)}: {error}")
            return None
        if not re.match(r" *\[[^\]]+\]:", part.body):  # That defines a link which a stop uses.
            for link in self.links.to_lessons(part.body):
                if link != used and "change:" not in part.body.partition(link)[0][-12:]:
                    words = "is no stop. To make it one, give it an item of its own in the list."
                    self.notices.append(f"{self._where(part, unquote(link))}: {link} {words}")
        return None

    def _where(self, part: Part, near: str) -> str:
        first = part.line + (part.kind not in ("stop", "notes"))
        found = (
            n for n, line in enumerate(part.lines, first) if near.lower() in unquote(line).lower()
        )
        return f"{self.path.name}, line {next(found, part.line) if near else part.line}"

    def _take_entry(self, part: Part) -> str:
        """Returns the link that it used."""
        if part.kind == "stop":
            words = " ".join(part.body.split())
            if not (link := self.links.first_in(words)):
                raise ValueError(
                    "This item has no link. Write it as [Caption](/loss-bowl?rate=0.1), "
                    "or start the heading above it with Slide:, Predict:, Number: or Task:."
                )
            self.entries.append(self._stop(words, link))
            return link
        if part.kind == "slide":
            link = self.links.first_in(part.name)
            entry = self._stop(part.name, link) if link else Entry("", "", part.name, alone=True)
            self.entries.append(replace(entry, slide=part.body))
            return ""
        if any(entry.question and entry.question.name == part.name for entry in self.entries):
            raise ValueError(f"Another question is also called “{part.name}”.")
        question = read_question(part, self.links)
        lesson, model = question.start.lesson, question.start.model
        first = model.cursor_row if lesson.has_run else 0
        caption = f"Question: {part.name}"
        self.entries.append(
            Entry(lesson.slug, question.start.query, caption, first, question=question)
        )
        return self.links.first_in(re.split(r"(?i)start *:", part.body)[1])

    def _stop(self, words: str, address: str) -> Entry:
        link = self.links.open(address)
        lesson, model = link.lesson, link.model
        count = _STEPS.search(words) or _STEPS.search(words.partition("](")[0])
        steps = int(count[1]) if count else 0
        first = model.cursor_row if lesson.has_run else 0
        if steps:
            if not lesson.has_run:
                raise ValueError(f"/{lesson.slug} has no run, so it cannot show steps.")
            last = len(model.frames.get("step", [0])) - 1
            if first + steps > last:
                raise ValueError(f"This run ends at step {last}, before step {first + steps}.")
        caption = words.replace(count[0], "") if count else words
        caption = re.sub(rf"(?<!\S)<?{re.escape(address)}>?(?!\S)", "", caption).strip(" :–—-")
        if not re.sub(r"\[\s*\]\(.*?\)", "", caption).strip():
            caption = lesson.text.title
        return Entry(lesson.slug, link.query, caption, first, steps)

    def _take_symbols(self, part: Part) -> None:
        for line in filter(str.strip, part.lines):
            if not (found := re.fullmatch(r"\s*[-*+]\s*(.{1,40}?)\s*:\s*(.{1,40}?)\s*", line)):
                raise TextError("A symbol is renamed as “- η: α”.", line)
            if found[1] in ("eta", "lambda") or re.search(r"\\|\$.*\$", line):
                raise TextError(
                    "Type the symbols themselves, such as η or β₁, without LaTeX.", line
                )
            self.symbols[found[1]] = found[2]

    def _take_pictures(self, markdown: str) -> None:
        folder = self.path.parent.resolve()
        blocks = _MARKDOWN.parse(markdown, dict(self.links.references))
        for token in (child for block in blocks for child in block.children or []):
            if token.type == "image":
                source = str(token.attrs["src"])
                file = (folder / unquote(source)).resolve()
                kind = _PICTURES.get(file.suffix.lower())
                if "//" in source or not kind or not file.is_relative_to(folder):
                    words = f"a {', '.join(_PICTURES)} file in the lecture's folder or below it"
                    raise TextError(f"A picture must be {words}.", unquote(source))
                try:
                    content = b64encode(_bounded(file)).decode()
                except ValueError as error:
                    raise TextError(str(error), unquote(source)) from None
                self.pictures[source] = f"data:image/{kind};base64,{content}"
