"""The course: its parts and their lessons, in order."""

from importlib import import_module
from typing import Any

from .engine.lesson import Lesson

# Each name is a module in lessons/.
_COURSE = {
    "Probability": ["distributions", "bayes"],
    "Linear algebra": ["dot_product", "least_squares"],
    "Descent": ["slope", "loss_bowl", "valley", "gradient", "learning_rate", "optimizers"],
    "Losses": ["regression_loss", "classification_loss"],
    "Regularization": ["overfitting", "l1_l2", "paths", "collinearity", "priors"],
    "Putting it together": ["workbench"],
}

PARTS: dict[str, list[Lesson[Any]]] = {
    part: [import_module(f".lessons.{name}.view", __package__).LESSON for name in names]
    for part, names in _COURSE.items()
}
LESSONS = {lesson.slug: lesson for lessons in PARTS.values() for lesson in lessons}


def part_of(lesson: Lesson[Any]) -> str:
    return next(part for part, lessons in PARTS.items() if lesson in lessons)


def neighbors(lesson: Lesson[Any]) -> tuple[Lesson[Any] | None, Lesson[Any] | None]:
    """The lessons before and after this one."""
    course = [None, *LESSONS.values(), None]
    place = course.index(lesson)
    return course[place - 1], course[place + 1]
