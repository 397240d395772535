"""Lessons from outside the package. docs/adding-a-lesson.md builds one."""

import re
import sys
import traceback
from collections.abc import Sequence
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import Any
from uuid import uuid4

from mathviz.models.shared.base import Model

from ..engine.catalog import Catalog
from ..engine.errors import SetupError
from ..engine.lesson import Button, Lesson
from ..engine.scene import scene_of
from ..engine.text import TextError, check_reading, check_slots, first_that_holds
from ..engine.wire import Packer
from ..marks.plot import Handle, Layer, Plot
from ..marks.theme import COLORS

PART = "More lessons"
_RESERVED = ("guide", "healthz", "join", "room", "static", "ws")


class _Mistake(ValueError):
    """A mistake in the declaration, at the last place in view.py where `near` stands."""

    def __init__(self, message: str, near: str) -> None:
        super().__init__(message)
        self.near = near


def with_lessons(catalog: Catalog, folders: Sequence[Path]) -> Catalog:
    """The catalog with these lessons at its end. Each is drawn once, so that mistakes show now."""
    added: list[Lesson[Any]] = []
    for folder in folders:
        try:
            lesson = load_lesson(folder)
            _check_declaration(lesson, [*catalog, *_RESERVED, *(other.slug for other in added)])
            _check_states(lesson)
        except Exception as error:
            raise SetupError(_describe(error, folder)) from None
        added.append(lesson)
    return Catalog({**catalog.parts, PART: added})


def load_lesson(folder: Path) -> Lesson[Any]:
    """view.py is imported as a package, so that it can say `from .model import …`."""
    for file in (folder / "view.py", folder / "text.md"):
        file.stat()
    root, name = folder.resolve(), f"mathviz_lesson_{uuid4().hex}"
    spec = spec_from_file_location(name, root / "view.py", submodule_search_locations=[str(root)])
    assert spec is not None
    assert spec.loader is not None
    module = sys.modules[name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    if not isinstance(lesson := getattr(module, "LESSON", None), Lesson):
        raise _Mistake("The file must end with LESSON = Lesson(…).", "Lesson(")
    return lesson


def _check_declaration(lesson: Lesson[Any], taken: Sequence[str]) -> None:
    if lesson.slug in taken or not re.fullmatch(r"[a-z][a-z0-9-]*", lesson.slug):
        words = "The slug must be a new one, of small letters, digits and hyphens."
        raise _Mistake(words, lesson.slug)
    names = [name for preset in lesson.presets.values() for name in preset]
    for item in (*lesson.controls, *lesson.more, *names):
        if isinstance(item, Button):
            _check_gesture(lesson, item.gesture)
        elif item not in lesson.model.settings():
            raise _Mistake(f"The model has no setting “{item}”.", item)
    for prediction in lesson.predictions:
        if prediction.name not in lesson.text.questions:
            raise TextError(f"The section “## Predict: {prediction.name}” is missing.")


def _check_states(lesson: Lesson[Any]) -> None:
    text = lesson.text
    words = " ".join([text.status, text.code, *text.sections.values()])
    for task in text.goals.values():
        model, notices = lesson.model.from_query(task.start or "")
        if notices:
            raise TextError(notices[0], str(task.start))
        check_slots(task.now, readings := model.readings(), {})
        for name in task.goal.names:
            check_reading(name, readings, task.goal.text)
    for query in lesson.views():
        model, _ = lesson.model.from_query(query)
        _check_picture(lesson, model)
        for row in {0, model.final_step}:
            idea = text.ideas.get(first_that_holds(text.ideas, model.state), "")
            check_slots(words + idea, model.readings(row), text.phrases)
    for prediction in lesson.predictions:
        question = text.questions[prediction.name]
        readings = prediction.readings(lesson.model)
        check_slots(question.prompt + question.explanation, readings, text.phrases)
        if (right := prediction.judge(*prediction.models(lesson.model))) != question.answer:
            raise TextError(f"The model's answer is “{right}”.", f"[x] {question.answer}")


def _check_picture(lesson: Lesson[Any], model: Model) -> None:
    picture = lesson.draw(model)
    areas = set(" ".join(picture.layout).split()) - {"."}
    for name in areas ^ {plot.name for plot in picture.plots}:
        raise _Mistake(f"“{name}” must be both a plot and an area of the layout.", name)
    for plot in picture.plots:
        for handle in plot.of_kind(Handle) if isinstance(plot, Plot) else ():
            _check_gesture(lesson, handle.gesture)
        for layer in plot.of_kind(Layer) if isinstance(plot, Plot) else ():
            for key, role in layer.style:
                if key.endswith("_color") and role and role not in COLORS:
                    raise _Mistake(f"“{role}” is not one of {', '.join(COLORS)}.", f'"{role}"')
    try:
        check_slots(Packer().pack(scene_of(lesson, model)), model.readings(), {})
    except TextError as error:
        raise _Mistake(str(error), error.near) from None


def _check_gesture(lesson: Lesson[Any], name: str) -> None:
    if name and not hasattr(getattr(lesson.model, name, None), "is_gesture"):
        raise _Mistake(f"The model has no @gesture “{name}”.", name)


def _describe(error: Exception, folder: Path) -> str:
    """The error, with the file and the line of the lesson's own where it lies."""
    if isinstance(error, TextError | _Mistake):
        in_text = isinstance(error, TextError)
        file = folder / ("text.md" if in_text else "view.py")
        lines = file.read_text("utf-8-sig").splitlines()
        found = [number for number, line in enumerate(lines, 1) if error.near in line] or [1]
        return f"{file}, line {found[0 if in_text else -1]}: {error}"
    if isinstance(error, SyntaxError):
        return f"{error.filename}, line {error.lineno}: {error.msg}"
    calls = traceback.extract_tb(error.__traceback__)
    own = [call for call in calls if Path(call.filename).is_relative_to(folder.resolve())]
    if own:
        return f"{own[-1].filename}, line {own[-1].lineno}: {type(error).__name__}: {error}"
    if isinstance(error, FileNotFoundError):
        return f"{error.filename} is missing."
    return f"{folder}: {type(error).__name__}: {error}"
