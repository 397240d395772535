"""The course: its parts and their lessons, in order."""

from typing import Any

from .lessons import loss_bowl, valley
from .shell.lesson import Lesson

PARTS: dict[str, list[Lesson[Any]]] = {
    "Descent": [loss_bowl.LESSON, valley.LESSON],
}
LESSONS = {lesson.slug: lesson for lessons in PARTS.values() for lesson in lessons}


def part_of(lesson: Lesson[Any]) -> str:
    return next(part for part, lessons in PARTS.items() if lesson in lessons)


def neighbors(lesson: Lesson[Any]) -> tuple[Lesson[Any] | None, Lesson[Any] | None]:
    """The lessons before and after this one."""
    course = [None, *LESSONS.values(), None]
    place = course.index(lesson)
    return course[place - 1], course[place + 1]
