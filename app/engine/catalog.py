"""A course's lessons, in order."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from .lesson import Lesson


class Catalog(Mapping[str, Lesson[Any]]):
    """The lessons by their slugs. `parts` groups them under headings."""

    def __init__(self, parts: Mapping[str, Sequence[Lesson[Any]]]) -> None:
        self.parts = {name: lessons for name, lessons in parts.items() if lessons}
        self._lessons = {lesson.slug: lesson for part in parts.values() for lesson in part}

    def __getitem__(self, slug: str) -> Lesson[Any]:
        return self._lessons[slug]

    def __iter__(self) -> Iterator[str]:
        return iter(self._lessons)

    def __len__(self) -> int:
        return len(self._lessons)

    def part_of(self, lesson: Lesson[Any]) -> str:
        return next(part for part, lessons in self.parts.items() if lesson in lessons)

    def neighbors(self, lesson: Lesson[Any]) -> tuple[Lesson[Any] | None, Lesson[Any] | None]:
        """The lessons before and after this one."""
        course = [None, *self.values(), None]
        place = course.index(lesson)
        return course[place - 1], course[place + 1]
