"""A lesson's text, taken apart into its sections. All of it is still Markdown.

docs/adding-a-lesson.md describes the sections and the slots.
"""

import inspect
import pkgutil
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from .goal import Goal

# The groups are the kind (= for exact, > for a phrase) and the reading's name or a number.
# The scripts get this pattern through `python -m tools.script_types`.
SLOT = re.compile(r"\[\[([=>]?)([A-Za-z]\w*(?:\.\d+)?|-?\d[\d.]*(?:e[-+]?\d+)?)\]\]")
_ITEM = re.compile(r"^- (\w+):(.*(?:\n  .*)*)", re.MULTILINE)
_VARIANTS = re.compile(r"^# if table\n(.*?)^# else\n(.*?)^# end(?:\n|\Z)", re.M | re.S)


class TextError(ValueError):
    """A mistake in a lesson's text, at the first place where `near` stands."""

    def __init__(self, message: str, near: str = "") -> None:
        super().__init__(message)
        self.near = near


@dataclass(frozen=True)
class Question:
    prompt: str
    options: list[str]
    answer: str
    explanation: str


@dataclass(frozen=True)
class Task:
    """Something to bring about, by any route. `start` is the query of the state to begin in."""

    prompt: str
    goal: Goal
    now: str = ""
    hint: str = ""
    learned: str = ""
    start: str | None = None


@dataclass(frozen=True)
class NumberQuestion:
    """Any number from `low` to `high` is right: the value of `formula`, `within` a tolerance."""

    prompt: str
    formula: str
    within: str
    low: float
    high: float
    learned: str


@dataclass(frozen=True)
class Exercise:
    """A line of the script, what to change it to, and what happens then."""

    line: str
    to: str
    then: str


@dataclass(frozen=True)
class Text:
    """`leads` and `ideas` are keyed by conditions. `tasks` has the questions too, all in order."""

    title: str
    terms: list[str]
    leads: dict[str, str]
    sections: dict[str, str]
    status: str
    phrases: dict[str, str]
    code: str
    ideas: dict[str, str]
    tasks: Mapping[str, Task | Question | NumberQuestion]
    exercise: Exercise | None

    @property
    def questions(self) -> dict[str, Question]:
        return {name: task for name, task in self.tasks.items() if isinstance(task, Question)}

    @cached_property
    def goals(self) -> dict[str, Task]:
        return {name: task for name, task in self.tasks.items() if isinstance(task, Task)}

    def lead(self, state: Mapping[str, Any]) -> str:
        """What to do first."""
        return self.leads[first_that_holds(self.leads, state)]

    @cached_property
    def script(self) -> str:
        return _with_sources(_VARIANTS.sub(r"\2", self.code))

    @cached_property
    def table_script(self) -> str:
        """The variant of the script that reads the learner's table."""
        return _with_sources(_VARIANTS.sub(r"\1", self.code))


def first_that_holds(conditions: Iterable[str], state: Mapping[str, Any]) -> str:
    """The first condition such as `view=3d` or `table` that holds, or else the empty one."""
    for condition in conditions:
        name, _, option = condition.partition("=")
        if name and (state[name] == option if option else state[name]):
            return condition
    return ""


def check_reading(name: str, readings: Mapping[str, Any], near: str) -> None:
    if name not in readings:
        known = ", ".join(sorted(readings))
        raise TextError(f"There is no reading “{name}”. The readings are {known}.", near)


def check_slots(words: str, readings: Mapping[str, Any], phrases: Mapping[str, str]) -> None:
    for slot in SLOT.finditer(words):
        if (name := slot[2].partition(".")[0])[0].isalpha():
            check_reading(name, readings, slot[0])
        if slot[1] == ">":
            if (phrase := str(readings.get(name))) not in phrases:
                raise TextError(f"There is no phrase “{phrase}”.", slot[0])
            check_slots(phrases[phrase], readings, phrases)


def parse_text(source: str) -> Text:
    head, *rest = re.split(r"^## (.+?) *\n", source + "\n", flags=re.MULTILINE)
    sections = dict(zip(rest[::2], rest[1::2], strict=True))
    if len(lines := head.strip().splitlines()) < 2 or not lines[0].startswith("# "):
        raise TextError("The text must start with “# A question?” and a line on what to do first.")
    for heading in ("Status", "Intuition", "Math", "Code"):
        if heading not in sections:
            raise TextError(f"The section “## {heading}” is missing.")
    title, lead, *others = filter(None, lines)
    for line in others:
        if not re.match(r"- \w+(=\S+)?: ", line):
            raise TextError("A further lead is written as “- view=table: Edit a cell.”", line)
    ideas: dict[str, str] = {}
    tasks: dict[str, Task | Question] = {}
    exercise = None
    for heading in list(sections):
        kind, _, name = heading.partition(": ")
        if kind == "Key idea":
            ideas[name] = sections.pop(heading)
        elif kind in ("Task", "Predict"):
            if name in tasks:
                raise TextError(f"Another task is also called “{name}”.", f"## {heading}")
            tasks[name] = (_task if kind == "Task" else parse_question)(
                heading, sections.pop(heading)
            )
        elif kind == "Try it":
            _, parts = fields(heading, sections.pop(heading), ("line", "to", "then"))
            exercise = Exercise(parts["line"].strip("`"), parts["to"].strip("`"), parts["then"])
    return Text(
        title=title.removeprefix("# "),
        terms=[" ".join(term.split()) for term in sections.pop("Terms", "").split(",") if term],
        leads={"": lead} | dict(line.removeprefix("- ").split(": ", 1) for line in others),
        status=" ".join(sections.pop("Status").split()),
        phrases=_items(sections.pop("Phrases", "")),
        code=sections.pop("Code").strip().removeprefix("```python").strip("`\n"),
        ideas=ideas,
        tasks=tasks,
        exercise=exercise,
        sections=sections,
    )


def _items(body: str) -> dict[str, str]:
    return {name: " ".join(words.split()) for name, words in _ITEM.findall(body)}


def fields(
    heading: str, body: str, required: Sequence[str], optional: Sequence[str] = ()
) -> tuple[str, dict[str, str]]:
    """A section's own words, and its items `- name: words`."""
    items = _items(body)
    for name in items.keys() - {*required, *optional}:
        raise TextError(f"The items are {', '.join([*required, *optional])}.", f"- {name}:")
    for name in required:
        if name not in items:
            raise TextError(f"The item “- {name}: …” is missing.", f"## {heading}")
    return " ".join(_ITEM.sub("", body).split()), items


def _task(heading: str, body: str) -> Task:
    prompt, items = fields(heading, body, ("goal", "now", "hint", "learned"), ("start",))
    try:
        goal = Goal(items["goal"].strip("`"))
    except ValueError as error:
        raise TextError(str(error), items["goal"]) from None
    return Task(prompt, goal, items["now"], items["hint"], items["learned"], items.get("start"))


def parse_question(heading: str, body: str) -> Question:
    prompt, *rest = re.split(r"((?:^- \[.\] .*\n)+)", body, flags=re.MULTILINE)
    marked = re.findall(r"- \[(.)\] (.*)", rest[0]) if len(rest) == 2 else []
    right = [option for mark, option in marked if mark == "x"]
    if len(right) != 1:
        raise TextError("A question needs one list of options, with one “- [x]”.", f"## {heading}")
    return Question(prompt, [option for _, option in marked], right[0], rest[1])


def _with_sources(script: str) -> str:
    """Replace each line `# source: module:name` with the library's own code."""
    return re.sub(
        r"^# source: (\S+)$",
        lambda match: inspect.getsource(pkgutil.resolve_name(match[1])).rstrip(),
        script,
        flags=re.MULTILINE,
    ).rstrip()
