"""From a model to its lesson, and from its readings to the words that quote them."""

import re
from collections.abc import Mapping
from typing import Any

from mathviz.models.shared.base import Model
from mathviz.models.shared.wording import compact, written

from ..catalog import LESSONS
from ..engine.lesson import Lesson
from ..engine.text import SLOT


def find_lesson(model: object) -> Lesson[Any] | None:
    lessons = {lesson.model: lesson for lesson in LESSONS.values()}
    return next((lessons[kind] for kind in type(model).__mro__ if kind in lessons), None)


def lesson_of(model: Model) -> Lesson[Any]:
    if lesson := find_lesson(model):
        return lesson
    raise TypeError(f"This needs a lesson's model, such as LossBowl(rate=0.1), not {model!r:.60}.")


def filled(text: str, readings: Mapping[str, Any]) -> str:
    """Plain text with its slots filled in."""

    def fill(slot: re.Match[str]) -> str:
        name, _, item = slot[2].partition(".")
        if name[0].isalpha() and name not in readings:
            return slot[0]
        value: Any = readings[name] if name[0].isalpha() else float(slot[2])
        if item and name[0].isalpha():
            value = value[int(item)]
        if not isinstance(value, float):
            return str(value)
        if value.is_integer() and abs(value) < 1e7:
            return written(value, 7)
        return written(value, 3) if 1e-4 <= abs(value) < 1e7 else compact(value, 3)

    return SLOT.sub(fill, text).replace("\N{ZERO WIDTH SPACE}", "")
