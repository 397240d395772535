"""One visitor's lesson and state. A host carries its messages."""

import logging
import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any
from urllib.parse import unquote_plus

import numpy as np

from mathviz.data.tables.table import TableError
from mathviz.models.shared.base import Model, Refused, read_query
from mathviz.models.shared.own_table import TableModel

from . import messages as m
from .goal import Goal
from .lesson import Lesson, Weight
from .scene import scene_of
from .tables import SharedTables, VisitorTables
from .text import Task
from .wire import Packer

log = logging.getLogger(__name__)
FAILED = "Something went wrong with that change, so it was undone."
_TABLE_KEYS = "table", "target", "features", "reading"


def names_table(query: str) -> bool:
    """Whether a link may name a table, however it is spelled."""
    pairs = (pair.partition("=") for pair in unquote_plus(query).replace("?", "&").split("&"))
    return any(key == "table" and value for key, _, value in pairs)


class Visit:
    """Its first request is `Open`, and each further `Open` moves it to another lesson."""

    lesson: Lesson[Any]
    model: Model

    def __init__(
        self,
        catalog: Mapping[str, Lesson[Any]],
        tables: SharedTables | None = None,
        version: str = "",
    ) -> None:
        self.catalog, self.version = catalog, version
        self.tables = VisitorTables(tables or SharedTables())
        self._packer = Packer()
        self._starts: tuple[tuple[float, float], ...] = ()

    def answer(self, request: m.Request) -> m.Reply:
        """Carry out a request. A change that fails is undone, and its scene says why."""
        if isinstance(request, m.Open):
            return self._open(request)
        if not hasattr(self, "model"):
            raise m.BadRequest("No lesson is open")
        before = self.model.state
        try:
            if isinstance(request, m.TableRequest):
                return self._on_table(request)
            return self._scene(self._change(request))
        except (Refused, TableError) as refusal:
            problem = str(refusal)
        except Exception:
            log.exception("Could not answer a change in %s", self.lesson.slug)
            problem = FAILED
        if isinstance(request, m.TableRequest):
            return m.Problem(problem)
        self.model.param.update(before)
        return self._scene([problem])

    def answer_packed(self, request: m.Request) -> str:
        """The reply as it goes on the wire."""
        reply = self.answer(request)
        return self._packer.pack(reply)

    def weight(self, request: m.Request) -> Weight:
        if isinstance(request, m.Open | m.TablePiece) or not hasattr(self, "model"):
            return "light"
        if self._starts or isinstance(request, m.Crowd):
            return "fit"  # Hundreds of runs are as slow as a new table.
        if not isinstance(model := self.model, TableModel):
            return self.lesson.weight(on_table=False)
        if isinstance(request, m.TableRequest):
            return "read"
        now = wanted = {key: getattr(model, key) for key in _TABLE_KEYS}
        if isinstance(request, m.Load):
            link = read_query(request.query)
            wanted = {key: link.get(key, "") for key in _TABLE_KEYS}
        elif isinstance(request, m.Change) and request.name in now:
            wanted = now | {request.name: request.text}
        if wanted["table"] and (wanted != now or model.dataset is None):
            return "fit"
        return self.lesson.weight(on_table=bool(wanted["table"]))

    def close(self) -> None:
        """Give back the memory that the visitor's tables took."""
        self.tables.close()

    def _open(self, request: m.Open) -> m.Opened:
        if request.lesson not in self.catalog:
            raise m.BadRequest("No such lesson")
        self.tables.close()  # The page sends its table to each lesson that uses it.
        self.lesson = self.catalog[request.lesson]
        self.model, _ = self.lesson.model.from_query(request.query)
        self.model.restore_history(np.nan_to_num(request.history))
        self._packer, self._starts = Packer(request.has), ()
        if request.goal:
            name, condition = request.goal
            try:
                self.lesson = replace(self.lesson, tasks={name: Task("", Goal(condition))})
            except ValueError as error:
                raise m.BadRequest("Not a goal") from error
        return m.Opened(self.version)

    def _change(self, request: m.StateRequest) -> list[str]:
        """Returns the notices about values that were refused."""
        if isinstance(request, m.Load):
            loaded, notices = self.lesson.model.from_query(request.query)
            self.model.param.update(loaded.state)
            if request.gesture:
                self._call(request.gesture, ())
            return list(notices)
        if request.cursor is not None:
            self.model.read({self.model.cursor: repr(request.cursor)})
        match request:
            case m.Change(name, text):
                return self.model.read({name: text})
            case m.Crowd(starts):
                self._starts = tuple(start for start in starts if all(map(math.isfinite, start)))
            case m.Gesture(name, numbers):
                self._call(name, numbers)
        return []

    def _call(self, gesture: str, numbers: tuple[float, ...]) -> None:
        method: Any = getattr(type(self.model), gesture, None)
        if not (hasattr(method, "is_gesture") and all(map(math.isfinite, numbers))):
            raise Refused("This lesson cannot do that.")
        if isinstance(self.model, TableModel):
            self.tables.supply(self.model)
        method(self.model, *numbers)

    def _on_table(self, request: m.TableRequest) -> m.Reply:
        """The steps of getting a table in or out. None of them changes the picture."""
        if not isinstance(self.model, TableModel):
            raise Refused("This lesson takes no table.")
        match request:
            case m.TablePiece(offset, piece):
                self.tables.receive(piece, offset)
            case m.ReadTable(sheet, reading, name):
                in_use = self.model.table
                name = self.tables.read(sheet, reading, name or in_use, in_use)
                return self.tables.preview(name, reading)
            case m.PreviewTable(name, reading):
                return self.tables.preview(name, reading)
            case m.ExportTable():
                self.tables.supply(self.model)
                return m.Csv(self.model.dataset.to_csv().decode())
            case m.ForgetTable():
                self.tables.close()
        return m.Done()

    def _scene(self, notices: list[str]) -> m.Scene:
        return replace(
            scene_of(self.lesson, self.model, self.tables, self._starts), notices=notices
        )
