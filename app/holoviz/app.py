"""The course as a Panel app. `lesson_page` is the example to copy for an app of your own."""

from typing import Any
from urllib.parse import parse_qsl

import panel as pn

from ..engine.lesson import Lesson
from ..pages.bundle import ASSETS
from ..pages.pages import Pages
from .controls import lesson_controls
from .view import LessonView

_TEMPLATE = (ASSETS / "panel/app.html").read_text("utf-8")
_SITE_SCRIPT = (ASSETS / "scripts/site.js").read_text("utf-8")


def lesson_page(pages: Pages, lesson: Lesson[Any], link: str) -> pn.Template:
    """Made anew for each visitor, so that no two share a model."""
    keys = dict(parse_qsl(link))
    embedded = keys.get("embed") == "1"

    model, notices = lesson.model.from_query(link)
    view = LessonView(model, lesson, pages, link, text=not embedded, keeps_address=True, margin=0)
    view.notify(notices)
    hide = keys.get("hide", "").split(",")
    controls = lesson_controls(view, hide, width=None, sizing_mode="stretch_width")

    page = pn.Template(_TEMPLATE, items={"view": view, "controls": controls})
    variables = {
        "lesson": lesson,
        "neighbors": pages.course.catalog.neighbors(lesson),
        "embedded": embedded,
        "assets": pages.assets,
        "site_script": _SITE_SCRIPT,
    }
    for name, value in variables.items():
        page.add_variable(name, value)
    return page
