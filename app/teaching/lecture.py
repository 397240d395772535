"""Lectures: Markdown files that list links with captions. docs/teaching.md gives the format."""

import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from markdown_it import MarkdownIt
from markdown_it.token import Token

from mathviz.models.shared.base import Model
from mathviz.models.shared.own_table import TableModel

from ..engine.catalog import Catalog
from ..engine.errors import SetupError
from ..engine.lesson import Lesson
from ..engine.tables import SharedTables, VisitorTables

# Keys of a link that concern the page and not the lesson.
PAGE_KEYS = ("present", "embed", "hide", "camera", "lecture", "entry")
_SHIPPED = sorted((Path(__file__).parent / "lectures").glob("*.md"))
_STEPS = re.compile(r"\(\s*(\d+) steps?\s*\)\.?\s*$")
_BARE_LINK = re.compile(r"(?:^|(?<=\s))(?:https?://|/)\S+")


@dataclass(frozen=True)
class Entry:
    slug: str
    query: str
    caption: str
    first: int
    steps: int


@dataclass(frozen=True)
class Lecture:
    name: str
    title: str
    entries: Sequence[Entry]

    def link(self, number: int, at_end: bool = False) -> str:
        """The address of an entry, counted from 1, relative to the home page."""
        entry = self.entries[number - 1]
        keys = dict(parse_qsl(entry.query, keep_blank_values=True))
        if at_end and entry.steps:
            keys["step"] = str(entry.first + entry.steps)
        keys |= {"present": "1", "lecture": self.name, "entry": str(number)}
        return f"{entry.slug}?{urlencode(keys, safe=':,')}"

    def place(self, number: int) -> dict[str, Any]:
        """What an entry's page needs to know to walk the lecture."""
        entry = self.entries[number - 1]
        return {
            "caption": f"{number}/{len(self.entries)} · {entry.caption}",
            "first": entry.first,
            "last": entry.first + entry.steps,
            "previous": self.link(number - 1, at_end=True) if number > 1 else None,
            "next": self.link(number + 1) if number < len(self.entries) else None,
        }


def open_link(link: str, catalog: Catalog, tables: SharedTables) -> tuple[Lesson[Any], Model, str]:
    """The lesson, model and query of a full address or a path. A `ValueError` says why not."""
    address = urlsplit(link.strip())
    slug = address.path.rstrip("/").rpartition("/")[2]
    if slug not in catalog:
        raise ValueError(f"There is no lesson “{slug}”. The lessons are {', '.join(catalog)}.")
    model, notices = catalog[slug].model.from_query(address.query)
    if notices:
        raise ValueError(" ".join(notices).replace("Ignored ", "Bad value "))
    if unknown := {key for key, _ in parse_qsl(address.query)} - {*model.settings(), *PAGE_KEYS}:
        raise ValueError(f"/{slug} has no setting called {', '.join(sorted(unknown))}.")
    if isinstance(model, TableModel):
        with closing(VisitorTables(tables)) as borrowed:
            borrowed.supply(model)
    return catalog[slug], model, address.query


def read_lectures(
    paths: Sequence[Path], catalog: Catalog, tables: SharedTables
) -> dict[str, Lecture]:
    """The host's lectures and then the shipped ones, by their names in links."""
    lectures: dict[str, Lecture] = {}
    for path in (*paths, *_SHIPPED):
        name = path.stem
        while name in lectures:
            name += "-2"
        lectures[name] = _read(path, name, catalog, tables)
    return lectures


def _read(path: Path, name: str, catalog: Catalog, tables: SharedTables) -> Lecture:
    try:
        tokens = MarkdownIt().parse(path.read_text("utf-8-sig"))
    except UnicodeDecodeError:
        raise SetupError(f"{path}: save the file as UTF-8 text.") from None
    titles = [tokens[i + 1].content for i, t in enumerate(tokens) if t.type == "heading_open"]
    entries, problems = [], []
    for line, parts in _items(tokens):
        try:
            entries.append(_entry(parts, catalog, tables))
        except ValueError as error:
            problems.append(f"{path}, line {line}: {error}")
    if problems or not entries:
        raise SetupError("\n".join(problems) or f"{path}: there is no list of links in it.")
    return Lecture(name, titles[0] if titles else path.stem, entries)


def _items(tokens: list[Token]) -> Iterator[tuple[int, list[Token]]]:
    """Each outermost list item's line and first paragraph. Anything under it is the lecturer's."""
    for token, content in zip(tokens, tokens[2:], strict=False):
        if token.type == "list_item_open" and token.level == 1 and token.map:
            yield token.map[0] + 1, content.children or []


def _entry(parts: list[Token], catalog: Catalog, tables: SharedTables) -> Entry:
    links = [str(part.attrs["href"]) for part in parts if part.type == "link_open"]
    words = "".join(" " if part.type == "softbreak" else part.content for part in parts)
    link = next(iter(links or _BARE_LINK.findall(words)), None)
    if not link:
        raise ValueError("This item has no link. Write it as [Caption](/loss-bowl?rate=0.1).")
    lesson, model, query = open_link(link, catalog, tables)
    count = _STEPS.search(words)
    steps = int(count[1]) if count else 0
    first = model.cursor_row if lesson.has_run else 0
    if steps:
        if not lesson.has_run:
            raise ValueError(f"/{lesson.slug} has no run, so it cannot show steps.")
        last = len(model.frames.get("step", [0])) - 1
        if first + steps > last:
            raise ValueError(f"This run ends at step {last}, before step {first + steps}.")
    caption = _STEPS.sub("", words).replace(link, "").strip(" :–—-")
    return Entry(lesson.slug, query, caption or lesson.text.title, first, steps)
