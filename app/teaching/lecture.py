"""A lecture: stops at lessons' states, with captions, slides and questions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from mathviz.models.shared.base import read_query, write_query

from ..engine.text import Task
from .questions import OwnQuestion


@dataclass(frozen=True)
class Entry:
    """One stop. `caption` and `slide` are Markdown.

    A slide that stands `alone` covers its neighbor's lesson, so every stop is a lesson's page.
    """

    slug: str
    query: str
    caption: str
    first: int = 0
    steps: int = 0
    slide: str = ""
    alone: bool = False
    question: OwnQuestion | None = None


@dataclass(frozen=True, eq=False)
class Lecture:
    """`pictures` has data URLs by their paths in the file, and `references` its link definitions.

    `notices` name links that are not stops, and mistakes made since the file was last good.
    """

    name: str
    title: str
    entries: Sequence[Entry]
    symbols: Mapping[str, str] = field(default_factory=dict)
    pictures: Mapping[str, str] = field(default_factory=dict)
    references: Mapping[str, Any] = field(default_factory=dict)
    notices: Sequence[str] = ()

    @property
    def questions(self) -> dict[str, OwnQuestion]:
        return {entry.question.name: entry.question for entry in self.entries if entry.question}

    def link(self, number: int, at_end: bool = False, present: bool = True) -> str:
        """The address of an entry, counted from 1, relative to the home page."""
        entry = self.entries[number - 1]
        keys = read_query(entry.query)
        if at_end and entry.steps:
            keys["step"] = str(entry.first + entry.steps)
        keys.pop("present", None)
        keys |= {"present": "1"} if present else {}
        keys |= {"lecture": self.name, "entry": str(number)}
        return f"{entry.slug}?{write_query(keys)}"

    def place(self, number: int, present: bool = True) -> dict[str, Any]:
        """What an entry's page needs to know to walk the lecture."""
        entry, last = self.entries[number - 1], len(self.entries)
        question = entry.question
        return {
            "title": self.title,
            "first": entry.first,
            "last": entry.first + entry.steps,
            "previous": self.link(number - 1, present, present) if number > 1 else None,
            "next": self.link(number + 1, False, present) if number < last else None,
            "symbols": self.symbols,
            "question": question and question.name,
            "goal": [question.name, question.task.goal.text]
            if question and isinstance(question.task, Task)
            else None,
            "versions": {name: question.version for name, question in self.questions.items()},
        }
