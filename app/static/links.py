"""The links whose scenes a build makes, so that pages show them before Python has loaded."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from ..engine.lesson import Lesson
from ..teaching.course import Course
from ..teaching.lecture import Lecture


class Link(NamedTuple):
    """`goal` is a lecturer's own, as in the request `Open`."""

    slug: str
    query: str = ""
    goal: tuple[str, str] | None = None


def of_lesson(lesson: Lesson[Any]) -> list[Link]:
    """Its default state, its presets, its predictions and the starts of its tasks."""
    return [Link(lesson.slug, query) for query in dict.fromkeys(_queries(lesson))]


def of_stop(course: Course, lecture: Lecture, number: int) -> list[Link]:
    """The stop's first and last step, and all that its page offers."""
    entry, goal = lecture.entries[number - 1], lecture.place(number)["goal"]
    lesson = entry.question.lesson if entry.question else course.catalog[entry.slug]
    ends = [lecture.link(number, at_end).partition("?")[2] for at_end in (False, True)]
    queries = dict.fromkeys([*ends, *_queries(lesson)])
    return [Link(entry.slug, query, goal and tuple(goal)) for query in queries]


def of_course(course: Course) -> list[Link]:
    groups: list[Iterable[Link]] = [*map(of_lesson, course.catalog.values())]
    for lecture in course.lectures.values():
        groups += (of_stop(course, lecture, n + 1) for n in range(len(lecture.entries)))
    return list(dict.fromkeys(link for group in groups for link in group))


def _queries(lesson: Lesson[Any]) -> Iterator[str]:
    default = lesson.model()
    yield from ("", default.query)
    display = {name: default.state[name] for name in lesson.display}
    for preset in lesson.presets.values():
        yield lesson.model(**{**preset, **display}).query
    for prediction in lesson.predictions:
        yield from (model.query for model in prediction.models(lesson.model))
    yield from (task.start for task in lesson.text.goals.values() if task.start)
