"""The HTML of each page."""

import json
from base64 import b64encode
from collections.abc import Mapping
from contextlib import closing
from dataclasses import replace
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

import numpy as np
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from mathviz.data.tables.limits import MAX_BYTES

from ..engine.lesson import Button, Lesson
from ..engine.scene import scene_of
from ..engine.tables import VisitorTables
from ..engine.text import SLOT
from ..engine.wire import Packer
from ..marks.theme import COLORS
from ..teaching.course import Course
from ..teaching.lecture import Lecture
from ..teaching.links import PAGE_KEYS
from . import typeset
from .bundle import ASSETS, assets_for

_TEMPLATES = Environment(
    loader=FileSystemLoader([ASSETS / "templates", ASSETS / "scripts"]),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_TEMPLATES.filters |= {
    "block": typeset.block,
    "inline": typeset.inline,
    "lecturers": lambda text, lecture, inline=False: typeset.lecturers(lecture, text, inline),
    "listing": typeset.listing,
    "base64": lambda content: b64encode(content).decode(),
}


class Pages:
    """The pages of a site whose home page is at `root`.

    `transport` names the module in assets/scripts/transport that carries a page's messages.
    """

    def __init__(self, course: Course, root: str = "/", transport: str = "websocket") -> None:
        self.course, self.root, self.transport = course, root, transport
        self.assets = assets_for(course.catalog)

    @property
    def version(self) -> str:
        """A page and a Python with different versions do not understand each other."""
        return self.assets["lesson.js"].version

    @property
    def home(self) -> str:
        return self._render("home.html")

    @cached_property
    def guide(self) -> str:
        text = Path(__file__).with_name("guide.md").read_text("utf-8")
        return self._render("guide.html", text=text)

    @cached_property
    def full(self) -> str:
        return self._render("full.html")

    @cached_property
    def join(self) -> str:
        return self._render("join.html")

    def error(self, heading: str, message: str) -> str:
        return self._render("error.html", heading=heading, message=message)

    def lesson(self, lesson: Lesson[Any], query: str, saved: bool = False, scene: str = "") -> str:
        """A lesson in the state of a link. The page holds its first scene, or the one given.

        A `saved` page also holds its scripts and fonts, and never looks for a server.
        """
        keys = {key: value for key, value in parse_qsl(query) if key in PAGE_KEYS}
        catalog, stop = self.course.catalog, None if saved else self._stop(lesson, keys)
        around = {"part": catalog.part_of(lesson), "neighbors": catalog.neighbors(lesson)}
        controls = _controls(lesson)
        lecture, number = stop or (None, 0)
        entry = lecture.entries[number - 1] if lecture else None
        place = lecture.place(number, keys.get("present") == "1") if lecture else None
        if entry and entry.question:
            lesson = entry.question.lesson
        model, notices = lesson.model.from_query(query)
        if not scene:
            with closing(VisitorTables(self.course.tables)) as tables:
                scene = Packer().pack(replace(scene_of(lesson, model, tables), notices=notices))
        site: dict[str, Any] = {
            "root": self.root,
            "version": self.version,
            "pageKeys": keys,
            "place": place,
        }
        site |= {"transport": "" if saved else self.transport, "lessons": list(catalog)}
        return self._render(
            "lesson.html",
            saved=saved,
            lesson=lesson,
            lead=lesson.text.lead(model.state),
            scene=_inside_script(scene),
            config=_inside_script(json.dumps(site | _config(lesson))),
            keys=keys,
            place=place,
            lecture=lecture,
            entry=entry,
            number=number,
            **around,
            **controls,
        )

    def _stop(self, lesson: Lesson[Any], keys: Mapping[str, str]) -> tuple[Lecture, int] | None:
        """The lecture in which this page stands, if any, and its number there."""
        if lecture := self.course.lectures.get(keys.get("lecture", "")):
            for number, entry in enumerate(lecture.entries, 1):
                if (str(number), entry.slug) == (keys.get("entry"), lesson.slug):
                    return lecture, number
        return None

    def _render(self, template: str, saved: bool = False, **context: Any) -> str:
        def asset(name: str) -> str:
            return self.assets[name].data_url if saved else self.root + self.assets[name].path

        return _TEMPLATES.get_template(template).render(
            root=self.root,
            assets=self.assets,
            asset=asset,
            parts=self.course.catalog.parts,
            tables=self.course.tables.tables,
            lectures=self.course.lectures.values(),
            saved=saved,
            live=self.transport == "websocket" and not saved,
            **context,
        )


@cache
def _controls(lesson: Lesson[Any]) -> dict[str, Any]:
    macros: Any = _TEMPLATES.get_template("controls.html").module
    settings = lesson.model.settings()

    def html(items: Any) -> Markup:
        return Markup().join(
            macros.button(item) if isinstance(item, Button) else macros.control(settings[item])
            for item in items
        )

    presets = {name: lesson.model(**preset).query for name, preset in lesson.presets.items()}
    return {"controls": html(lesson.controls), "more": html(lesson.more), "presets": presets}


@lru_cache(512)
def _config(lesson: Lesson[Any]) -> dict[str, Any]:
    """What the scripts need to know of a lesson, whatever its link."""
    predictions = []
    for prediction in lesson.predictions:
        before, after = prediction.models(lesson.model)
        question = lesson.text.questions[prediction.name]
        readings = prediction.readings(lesson.model)
        quoted = _quoted(question.prompt + question.explanation, readings, lesson.text.phrases)
        predictions.append(
            {
                "before": before.query,
                "after": after.query,
                "answer": prediction.judge(before, after),
                "values": {name: np.asarray(readings[name]).tolist() for name in sorted(quoted)},
            }
        )
    return {
        "slug": lesson.slug,
        "display": lesson.display,
        "takesCrowd": lesson.path is not None,
        "predictions": predictions,
        "colors": COLORS,
        "maxBytes": MAX_BYTES,
    }


def _quoted(words: str, readings: Mapping[str, Any], phrases: Mapping[str, str]) -> set[str]:
    """The readings that a text shows, itself or through its phrases."""
    names = set()
    for kind, slot in SLOT.findall(words):
        if (name := slot.partition(".")[0]) in readings:
            names.add(name)
        if kind == ">":
            names |= _quoted(phrases[readings[name]], readings, phrases)
    return names


def _inside_script(text: str) -> Markup:
    """JSON that cannot end the script element which holds it."""
    return Markup(text.replace("<", "\\u003c"))
