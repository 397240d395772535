"""Lessons as parts for Panel and HoloViews. docs/library.md shows them."""

__lazy_modules__ = ["mathviz.app.holoviz.figures"]  # A view does without HoloViews.

from .binding import widgets
from .controls import lesson_controls
from .figures import figure
from .view import LessonView

__all__ = ["LessonView", "figure", "lesson_controls", "widgets"]
