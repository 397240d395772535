"""A lecturer's own questions, and whether an answer to one is right."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from xxhash import xxh3_64_hexdigest

from mathviz.models.shared.base import Model

from ..engine.goal import Goal
from ..engine.lesson import Lesson, Prediction
from ..engine.text import (
    SLOT,
    NumberQuestion,
    Question,
    Task,
    TextError,
    check_reading,
    check_slots,
    fields,
    parse_question,
)
from .links import Link, Links
from .outline import Part

_START = re.compile(r"^- (start|change): *(.*)\n", re.M)


@dataclass(frozen=True)
class OwnQuestion:
    name: str
    start: Link
    task: Task | Question | NumberQuestion
    predictions: tuple[Prediction[Any], ...] = ()

    @cached_property
    def lesson(self) -> Lesson[Any]:
        """The lesson with this question in place of its own tasks."""
        return replace(
            self.start.lesson, predictions=self.predictions, tasks={self.name: self.task}
        )

    @property
    def version(self) -> str:
        """Changes with whatever decides an answer, and not with the wording around it."""
        match self.task:
            case Task(goal=goal):
                decisive: object = goal.text.split()
            case Question(options=options, answer=answer):
                decisive = sorted(options), answer
            case NumberQuestion(formula=formula, within=within):
                decisive = formula.split(), within
        key = self.name, self.start.lesson.slug, self.start.query, decisive
        return xxh3_64_hexdigest(repr(key).encode())[:12]

    def is_right(self, answer: object, links: Links) -> bool:
        """The answer is an option, a number, or the query of the state that met the goal."""
        match self.task, answer:
            case Question(answer=right), str():
                return answer == right
            case NumberQuestion(low=low, high=high), int() | float():
                return low <= answer <= high
            case Task(goal=goal), str():
                model = links.open(f"/{self.start.lesson.slug}?{answer}").model
                return bool(goal.is_met(model.readings()).all())
        raise ValueError(f"The answer to “{self.name}” is not of its kind.")


def read_question(part: Part, links: Links) -> OwnQuestion:
    """Raises `TextError`."""
    heading = f"{part.kind.title()}: {part.name}"
    if not re.fullmatch(r"\w[\w -]{0,59}", part.name):
        raise TextError(f"Give it a short name, as in “## {part.kind.title()}: q1”.")
    body = re.sub(r"^ {0,3}[-*+] +(?=\w+ *:|\[.\])", "- ", part.body, flags=re.M)
    body = re.sub(r"^- (\w+) *:|^- \[X\]", lambda item: item[0].lower(), body, flags=re.M)
    states = dict(_START.findall(body))
    if "start" not in states:
        raise TextError("The item “- start: /loss-bowl?rate=0.1” is missing.")
    start = _open(links.first_in(states["start"]) or states["start"], links, "start:")
    model, phrases = start.model, start.lesson.text.phrases
    body = _START.sub("", body)

    if part.kind == "predict":
        question = parse_question(heading, body)
        change = states.get("change", "").strip("`").rpartition("?")[2]
        after = _open(f"/{start.lesson.slug}?{start.query}&{change}", links, "change:").model
        if getattr(model, "table", ""):
            raise TextError("A Predict question needs the lesson's own data.", "start:")
        changed = {key: v for key, v in after.state.items() if v != model.state[key]}
        prediction: Prediction[Any] = Prediction(
            part.name, model.state, changed, lambda *_: question.answer
        )
        words = question.prompt + question.explanation
        check_slots(words, prediction.readings(type(model)), phrases)
        return OwnQuestion(part.name, start, question, (prediction,))
    if "change" in states:
        raise TextError("Only a Predict question has a change.", "change:")
    if part.kind == "task":
        prompt, items = fields(heading, body, ("goal",), ("now", "hint", "learned"))
        goal = _expression(items["goal"], model, "b")
        if goal.is_met(model.readings()).all():
            raise TextError("This goal is already met at the start.", "goal:")
        check_slots(items.get("now", ""), model.readings(), {})
        now, hint, learned = (items.get(name, "") for name in ("now", "hint", "learned"))
        task: Task | NumberQuestion = Task(prompt, goal, now, hint, learned, start.query)
    else:
        prompt, items = fields(heading, body, ("answer",), ("within", "learned"))
        task = _number(prompt, items, model)
    if slot := SLOT.search(task.prompt + task.learned + items.get("hint", "")):
        raise TextError("Here only the item “now” can show a reading.", slot[0])
    return OwnQuestion(part.name, start, task)


def _open(link: str, links: Links, near: str) -> Link:
    try:
        return links.open(link)
    except ValueError as error:
        raise TextError(str(error), near) from None


def _expression(text: str, model: Model, kinds: str) -> Goal:
    """An expression that gives one value of these NumPy kinds in this state."""
    readings = model.readings()
    try:
        expression = Goal(text.strip("`"))
    except ValueError as error:
        raise TextError(str(error), text[:20]) from None
    for name in expression.names:
        check_reading(name, readings, text[:20])
    value = expression.value(readings)
    if value.size != 1 or value.dtype.kind not in kinds or not np.isfinite(value).all():
        wanted = "a condition" if kinds == "b" else "one number"
        raise TextError(f"At the start, “{text}” is not {wanted}.", text[:20])
    return expression


def _number(prompt: str, items: dict[str, str], model: Model) -> NumberQuestion:
    value = float(_expression(items["answer"], model, "fi").value(model.readings()).item())
    within = items.get("within", "1%")
    if not (found := re.fullmatch(r"±? *(\d*[.,]?\d+(?:e-?\d+)?) *(%?)", within)):
        raise TextError("A tolerance is written as 0.05 or 2%.", "within:")
    room = float(found[1].replace(",", ".")) * (abs(value) / 100 if found[2] else 1)
    room += 1e-12 * abs(value)
    learned = items.get("learned", "")
    return NumberQuestion(prompt, items["answer"], within, value - room, value + room, learned)
