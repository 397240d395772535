"""What every lesson's model shares: settings that round-trip through a link, and caching."""

import re
from collections.abc import Callable, Mapping
from functools import cache, cached_property
from pkgutil import resolve_name
from typing import Any, ClassVar, Self
from urllib.parse import parse_qsl, quote, urlencode

import numpy as np
import param

from mathviz.core.formula.parser import FormulaError

from .settings import Ambiguous, Setting

Frames = dict[str, np.ndarray]
Values = dict[str, Any]


def write_query(texts: Mapping[str, str]) -> str:
    return urlencode(texts, safe=":,", quote_via=quote)


def read_query(query: str) -> dict[str, str]:
    """In a formula, + is a plus. It is a space if an encoder has escaped the operators."""

    def keep_plus(pair: re.Match[str]) -> str:
        is_encoded = re.search("%(2B|5E|28|2A|2F|3D)", pair[0], re.I)
        return pair[0] if is_encoded else pair[0].replace("+", "%2B")

    query = re.sub(r"(?<![^&])formula=[^&]*", keep_plus, query.replace("?", "&"))
    return dict(parse_qsl(query, keep_blank_values=True))


class Refused(ValueError):
    """A value that a model cannot take. The message is for the learner."""


def gesture[Method: Callable[..., None]](method: Method) -> Method:
    """Mark a method that a handle or a button may call. Its arguments are numbers."""
    method.is_gesture = True  # type: ignore[attr-defined]
    return method


class Model(param.Parameterized):
    """Settings, and what follows from them.

    What follows is a `cached_property`, and is forgotten whenever a setting changes.
    """

    # Other defaults for inherited settings.
    defaults: ClassVar[Mapping[str, Any]] = {}

    # The setting that picks a row of the frames. The browser moves it without asking Python.
    cursor: ClassVar[str] = "step"

    # The view of a link that names settings but no view, if that is not the opening one.
    linked_view: ClassVar[str] = ""
    # The settings that a link can name without implying that view.
    neutral_keys: ClassVar[tuple[str, ...]] = ()

    def __init__(self, **settings: Any) -> None:
        super().__init__(**{**self.defaults, **settings})  # type: ignore[no-untyped-call]

    def forget(self) -> None:
        """Drop all that was worked out from the settings."""
        for key in list(self.__dict__):
            if isinstance(getattr(type(self), key, None), cached_property):
                del self.__dict__[key]

    def __setattr__(self, name: str, value: Any) -> None:
        self.forget()
        try:
            super().__setattr__(name, value)
        except FormulaError as error:
            raise Refused(f"That is no formula: {error}") from error
        except ValueError as error:
            # If the value was taken, the error is a watcher's.
            if (setting := self.settings().get(name)) and getattr(self, name) is not value:
                raise Refused(f"“{setting.label}” must be {setting.expects}.") from error
            raise

    # Panel and Jupyter call these two. The app is looked up only then, so the library stands alone.

    def __panel__(self) -> Any:
        return resolve_name("mathviz.app.holoviz.controls:all_controls")(self)

    def _repr_mimebundle_(self, include: Any = None, exclude: Any = None) -> Any:
        return resolve_name("mathviz.app.notebook:mime_bundle")(self)

    @classmethod
    @cache
    def settings(cls) -> dict[str, Any]:
        """The declarations of the settings, by their keys in a link."""
        return {name: p for name, p in cls.param.objects(False).items() if isinstance(p, Setting)}

    @property
    def state(self) -> Values:
        """Every setting's value."""
        return {name: getattr(self, name) for name in self.settings()}

    @property
    def query(self) -> str:
        """Every setting, as the query of a link."""
        texts = {name: p.spell(getattr(self, name)) for name, p in self.settings().items()}
        return write_query(texts)

    @classmethod
    def from_query(cls, query: str) -> tuple[Self, list[str]]:
        """The model that a link stands for, and a notice for each value that was refused."""
        model, texts = cls(), read_query(query)
        if cls.linked_view and texts.keys() & (cls.settings().keys() - cls.neutral_keys):
            texts.setdefault("view", cls.linked_view)
        return model, model.read(texts)

    def read(self, texts: Mapping[str, str]) -> list[str]:
        """Apply settings given as text. Unknown keys are ignored; bad values give notices."""
        notices = []
        for name, setting in self.settings().items():
            if name in texts:
                try:
                    setattr(self, name, setting.parse(texts[name].strip()))
                except ValueError as error:
                    shown = texts[name] if len(texts[name]) <= 24 else texts[name][:24] + "…"
                    cause = f"“{setting.label}” must be {setting.expects}."
                    if isinstance(error, Ambiguous | FormulaError):
                        cause = str(error)
                    notices.append(f"Ignored {name}={shown}: {cause}")
        return notices

    @property
    def history(self) -> np.ndarray | None:
        """Numbers that gestures have gathered, such as a tally, and that no link holds."""
        return None

    def restore_history(self, numbers: np.ndarray) -> None:
        """Take back a `history`, flattened, which the page kept through a reconnection."""

    @cached_property
    def values(self) -> Values:
        """The numbers and the names of phrases that hold for the whole state."""
        return {}

    @cached_property
    def frames(self) -> Frames:
        """Columns with one row for each step. Empty for a lesson without a run."""
        return {}

    @property
    def final_step(self) -> int:
        """The step at which Play pauses, because the run has shown what it will."""
        return self.cursor_row

    @property
    def cursor_row(self) -> int:
        """The row of the frames that the cursor is on. A step may lie past the end of a run."""
        if self.cursor == "step":
            return int(getattr(self, "step", 0))
        return int(np.searchsorted(self.frames[self.cursor], getattr(self, self.cursor)))

    def readings(self, row: int | None = None) -> Values:
        """All that the page's text can show, at the cursor unless a row is given."""
        row = self.cursor_row if row is None else row
        cells = {name: column[min(row, len(column) - 1)] for name, column in self.frames.items()}
        return {**self.state, **self.values, **{name: c.tolist() for name, c in cells.items()}}

    def live_readings(self) -> Any:
        """The readings as a reactive expression, for `pn.bind`, `param.depends` and `.rx`."""
        inputs = self.param.objects().values()
        return param.rx(param.bind(lambda *_: self.readings(), *inputs))
