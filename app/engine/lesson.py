"""What a lesson declares. Every host makes its pages from this."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import numpy as np

from mathviz.models.shared.base import Model, Values
from mathviz.models.shared.own_table import TableModel
from mathviz.models.shared.settings import Choice

from ..marks.plot import Plot
from ..marks.table import Table
from .text import NumberQuestion, Question, Task, Text, parse_text

Weight = Literal["light", "heavy", "table", "fit", "read"]
Settings = Mapping[str, Any]


@dataclass(frozen=True)
class Hint:
    """How one control looks in this state. `limit` marks a slider; `low` extends it."""

    hidden: bool = False
    note: str = ""
    limit: float | None = None
    low: float | None = None


@dataclass(frozen=True)
class Picture:
    """All that one state shows. `layout` names the plots in rows, as CSS grid areas do."""

    plots: Sequence[Plot | Table]
    layout: Sequence[str]
    columns: str = ""
    rows: str = ""
    hints: Mapping[str, Hint] = field(default_factory=dict)


@dataclass(frozen=True)
class Button:
    """A control that calls one of the model's gestures."""

    gesture: str
    label: str


@dataclass(frozen=True)
class Prediction[M: Model]:
    """A question is asked in the state `setup`; the experiment then applies `change`.

    `judge` gives the right option from the models before and after. The words are in the
    lesson's text, under "Predict: name".
    """

    name: str
    setup: Settings
    change: Settings
    judge: Callable[[M, M], str]

    def models(self, model: type[M]) -> tuple[M, M]:
        start = {"step": 0} if "step" in model.settings() else {}
        return model(**{**start, **self.setup}), model(**{**start, **self.setup, **self.change})

    def readings(self, model: type[M]) -> Values:
        """What the explanation may quote: the experiment's end, and `before_…` for the setup's."""
        before, after = (m.readings(m.final_step) for m in self.models(model))
        return {**after, **{f"before_{name}": value for name, value in before.items()}}


@dataclass(frozen=True, eq=False)
class Lesson[M: Model]:
    """`controls` show at first and `more` fold away; both name settings or are buttons.

    A `heavy` lesson can take more than a few milliseconds to draw, so it does that in a thread.
    `display` names the settings that only choose how a state is shown. Presets leave them alone.
    `path` gives the run from the start that `move_start` sets, so that a hall can drop many.
    `tasks` replace those of the text, as a lecturer's own question does.
    """

    slug: str
    name: str
    model: type[M]
    draw: Callable[[M], Picture]
    controls: Sequence[str | Button]
    more: Sequence[str | Button]
    presets: Mapping[str, Settings]
    predictions: Sequence[Prediction[M]]
    heavy: bool = False
    display: Sequence[str] = ()
    path: Callable[[M], np.ndarray] | None = None
    tasks: Mapping[str, Task | Question | NumberQuestion] | None = None

    @property
    def folder(self) -> Path:
        """Where `draw` is written. The lesson's text and pictures lie beside it."""
        return Path(inspect.getfile(self.draw)).parent

    @cached_property
    def text(self) -> Text:
        text = parse_text((self.folder / "text.md").read_text("utf-8-sig"))
        return text if self.tasks is None else replace(text, tasks=self.tasks)

    @property
    def has_run(self) -> bool:
        return "step" in self.model.settings()

    @property
    def takes_tables(self) -> bool:
        return issubclass(self.model, TableModel)

    def weight(self, on_table: bool) -> Weight:
        """Where this lesson's work is done: at once, or in which kind of thread."""
        return "table" if on_table and self.takes_tables else "heavy" if self.heavy else "light"

    def views(self) -> list[str]:
        """Links that between them show each of the lesson's figures."""
        choices = [
            {name: option}
            for name, setting in self.model.settings().items()
            if isinstance(setting, Choice)
            for option in setting.labels
        ]
        return [self.model(**state).query for state in ({}, *self.presets.values(), *choices)]
