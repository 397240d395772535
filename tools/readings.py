"""Writes docs/readings.md from the lessons' models."""

from pathlib import Path
from typing import Any

import numpy as np

from mathviz.app.catalog import LESSONS
from mathviz.app.engine.lesson import Lesson

PAGE = Path(__file__).parents[1] / "docs/readings.md"
HEAD = """# Readings

A [question](lectures.md#questions) can use these names, and its lesson's [settings](links.md).
Each is shown with its value in the lesson's default state, or in the first view that has it. A list
is shown by its name alone. `uv run python -m tools.readings` writes this page.
"""


def shown(name: str, value: Any) -> str:
    if np.ndim(value):
        return f"`{name}[…]`"
    if isinstance(value, str):
        return f'`{name}` "{value}"' if len(value) < 25 and value.isprintable() else f"`{name}`"
    return f"`{name}` {value if abs(value) > 1e-6 else 0:.3g}"


def section(lesson: Lesson[Any]) -> str:
    found: dict[str, Any] = {}
    for query in lesson.views():
        found = lesson.model.from_query(query)[0].readings() | found
    names = sorted(found.keys() - lesson.model.settings().keys())
    return f"\n## {lesson.slug}\n\n{' · '.join(shown(name, found[name]) for name in names)}\n"


def page() -> str:
    return HEAD + "".join(map(section, LESSONS.values()))


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
