"""The HTML of each page."""

import json
from collections.abc import Mapping
from functools import cache, cached_property
from importlib.resources import files
from typing import Any
from urllib.parse import parse_qsl

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from mathviz.data.tables.table import MAX_BYTES

from ..catalog import LESSONS, PARTS, neighbors, part_of
from ..engine.lesson import Button, Lesson
from ..engine.scene import Packer, scene_of
from ..engine.tables import Desk, Shelf
from ..engine.text import SLOT, render
from ..engine.widgets import control_for
from ..marks.theme import COLORS
from ..teaching.lecture import PAGE_KEYS, Lecture
from .bundle import Bundle

_TEMPLATES = Environment(
    loader=PackageLoader("mathviz.assets"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)


class Pages:
    """The pages of a site whose home page is at `root`."""

    def __init__(
        self, root: str = "/", shelf: Shelf | None = None, lectures: Mapping[str, Lecture] = {}
    ) -> None:
        self.root, self.shelf, self.lectures = root, shelf or Shelf(), lectures
        self.bundle = Bundle()

    @cached_property
    def home(self) -> str:
        return self._render("home.html", lectures=self.lectures.values(), tables=self.shelf.tables)

    @cached_property
    def guide(self) -> str:
        text = (files("mathviz.app.pages") / "guide.md").read_text("utf-8")
        return self._render("guide.html", text=render(text))

    @cached_property
    def full(self) -> str:
        return self._render("full.html")

    def error(self, heading: str, message: str) -> str:
        return self._render("error.html", heading=heading, message=message)

    def lesson(self, lesson: Lesson[Any], query: str, token: str = "", saved: bool = False) -> str:
        """A lesson in the state of a link. The page holds its first scene.

        A `saved` page also holds its scripts and fonts, and never looks for a server.
        """
        model, notices = lesson.model.from_query(query)
        desk = Desk(self.shelf)
        try:
            scene = Packer().pack({**scene_of(lesson, model, desk), "notices": notices})
        finally:
            desk.forget()
        keys = {key: value for key, value in parse_qsl(query) if key in PAGE_KEYS}
        return self._render(
            "lesson.html",
            saved=saved,
            lesson=lesson,
            lead=lesson.text.lead(model.state),
            part=part_of(lesson),
            neighbors=(None, None) if saved else neighbors(lesson),
            scene=_inside_script(scene),
            keys=keys,
            place=None if saved else self._place(keys),
            tables=list(self.shelf.tables),
            session={"token": token, "version": self.bundle.version},
            **_unchanging(lesson.slug),
        )

    def _place(self, keys: Mapping[str, str]) -> dict[str, Any] | None:
        """Where in a lecture this page stands, if in any."""
        if lecture := self.lectures.get(keys.get("lecture", "")):
            numbers = {str(number): number for number in range(1, len(lecture.entries) + 1)}
            if number := numbers.get(keys.get("entry", "")):
                return lecture.place(number)
        return None

    def _render(self, template: str, saved: bool = False, **context: Any) -> str:
        def asset(name: str) -> str:
            return (
                self.bundle.assets[name].data_url if saved else self.root + self.bundle.path(name)
            )

        shared = {"root": self.root, "bundle": self.bundle, "parts": PARTS, "asset": asset}
        return _TEMPLATES.get_template(template).render(**shared, saved=saved, **context)


@cache
def _unchanging(slug: str) -> dict[str, Any]:
    """The parts of a lesson's page that no link alters."""
    lesson = LESSONS[slug]
    model = lesson.model()
    macros: Any = _TEMPLATES.get_template("controls.html").module

    def faces(items: Any) -> Markup:
        return Markup().join(
            macros.button(item)
            if isinstance(item, Button)
            else macros.control(control_for(model, item))
            for item in items
        )

    predictions = []
    for prediction in lesson.predictions:
        before, after = prediction.models(lesson.model)
        question = lesson.text.questions[prediction.name]
        words = question.prompt + question.explanation
        quoted = {name.split(".")[0] for _, name in SLOT.findall(words)}
        readings = prediction.readings(lesson.model)
        predictions.append(
            {
                "before": before.query,
                "after": after.query,
                "answer": prediction.judge(before, after),
                "values": {name: np.asarray(readings[name]).tolist() for name in sorted(quoted)},
            }
        )
    config = {"slug": slug, "predictions": predictions, "colors": COLORS, "maxBytes": MAX_BYTES}
    return {
        "controls": faces(lesson.controls),
        "more": faces(lesson.more),
        "presets": {name: lesson.model(**preset).query for name, preset in lesson.presets.items()},
        "config": _inside_script(json.dumps(config)),
    }


def _inside_script(text: str) -> Markup:
    """JSON that cannot end the script element which holds it."""
    return Markup(text.replace("<", "\\u003c"))
