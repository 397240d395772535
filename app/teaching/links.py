"""Links to lessons, as lecturers write them."""

import re
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from markdown_it import MarkdownIt

from mathviz.models.shared.base import Model
from mathviz.models.shared.own_table import TableModel

from ..engine.catalog import Catalog
from ..engine.lesson import Lesson
from ..engine.tables import SharedTables, VisitorTables

# Keys of a link that concern the page and not the lesson.
PAGE_KEYS = ("present", "embed", "hide", "camera", "lecture", "entry", "room")
_BARE_LINK = re.compile(r"(?:^|(?<=\s))(?:https?://|/)\S+")
_MARKDOWN = MarkdownIt()


@dataclass(frozen=True)
class Link:
    lesson: Lesson[Any]
    model: Model
    query: str


@dataclass(frozen=True)
class Links:
    """`references` is Markdown's environment, with a file's definitions such as `[1]: /valley`."""

    catalog: Catalog
    tables: SharedTables
    references: dict[str, Any] = field(default_factory=dict)

    def all_in(self, markdown: str) -> list[str]:
        (line,) = _MARKDOWN.parseInline(markdown.strip(), dict(self.references))
        parts = line.children or []
        marked = [str(part.attrs["href"]) for part in parts if part.type == "link_open"]
        words = "".join(" " if part.type == "softbreak" else part.content for part in parts)
        return marked + _BARE_LINK.findall(words)

    def to_lessons(self, markdown: str) -> list[str]:
        return [link for link in self.all_in(markdown) if _slug(link) in self.catalog]

    def first_in(self, markdown: str) -> str:
        """The first link to a lesson, or else the first at all, whose mistake `open` will name."""
        return next(iter(self.to_lessons(markdown) + self.all_in(markdown)), "")

    def open(self, link: str) -> Link:
        """Takes a full address or a path. A `ValueError` says what is wrong with it."""
        slug, query = _slug(link), link.strip().partition("#")[0].partition("?")[2]
        if slug not in self.catalog:
            known = ", ".join(self.catalog)
            raise ValueError(f"There is no lesson “{slug}”. The lessons are {known}.")
        model, notices = self.catalog[slug].model.from_query(query)
        if notices:
            raise ValueError(" ".join(notices).replace("Ignored ", "Bad value "))
        if unknown := {key for key, _ in parse_qsl(query)} - {*model.settings(), *PAGE_KEYS}:
            raise ValueError(f"/{slug} has no setting called {', '.join(sorted(unknown))}.")
        if isinstance(model, TableModel):
            with closing(VisitorTables(self.tables)) as borrowed:
                borrowed.supply(model)
        return Link(self.catalog[slug], model, query)


def _slug(link: str) -> str:
    try:
        return urlsplit(link.strip()).path.rstrip("/").rpartition("/")[2]
    except ValueError:
        return link
