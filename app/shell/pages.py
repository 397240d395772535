"""The HTML of each page."""

import json
from functools import cache, cached_property
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from ..catalog import LESSONS, PARTS, neighbors, part_of
from ..plots.theme import COLORS
from .bundle import Bundle
from .lesson import Button, Lesson
from .scene import Packer, scene_of
from .text import SLOT
from .widgets import control_for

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

    def __init__(self, bundle: Bundle, root: str = "/") -> None:
        self.bundle, self.root = bundle, root

    @cached_property
    def home(self) -> str:
        return self._render("home.html")

    def error(self, heading: str, message: str) -> str:
        return self._render("error.html", heading=heading, message=message)

    def lesson(self, lesson: Lesson[Any], query: str, token: str) -> str:
        """A lesson in the state of a link. The page holds its first scene."""
        model, notices = lesson.model.from_query(query)
        scene = Packer().pack({**scene_of(lesson, model), "notices": notices})
        return self._render(
            "lesson.html",
            lesson=lesson,
            part=part_of(lesson),
            neighbors=neighbors(lesson),
            scene=_inside_script(scene),
            session={"token": token},
            **_unchanging(lesson.slug),
        )

    def _render(self, template: str, **context: Any) -> str:
        shared = {"root": self.root, "bundle": self.bundle, "parts": PARTS}
        return _TEMPLATES.get_template(template).render(**shared, **context)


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
        quoted = {
            name.split(".")[0] for _, name in SLOT.findall(question.prompt + question.explanation)
        }
        readings = prediction.readings(lesson.model)
        predictions.append(
            {
                "before": before.query,
                "after": after.query,
                "answer": prediction.judge(before, after),
                "values": {name: np.asarray(readings[name]).tolist() for name in quoted},
            }
        )
    config = {"predictions": predictions, "colors": COLORS}
    return {
        "controls": faces(lesson.controls),
        "more": faces(lesson.more),
        "presets": {name: lesson.model(**preset).query for name, preset in lesson.presets.items()},
        "config": _inside_script(json.dumps(config)),
    }


def _inside_script(text: str) -> Markup:
    """JSON that cannot end the script element which holds it."""
    return Markup(text.replace("<", "\\u003c"))
