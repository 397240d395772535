"""A visit to a model that others hold and change too."""

from typing import Any, ClassVar
from weakref import WeakSet

from mathviz.data.dataset import Dataset
from mathviz.models.shared.base import Model
from mathviz.models.shared.own_table import TableModel

from ..engine import messages as m
from ..engine.lesson import Lesson
from ..engine.tables import SharedTables, VisitorTables
from ..engine.visit import Visit


class _Tables(VisitorTables):
    """Leaves alone a data set that the model's owner gave it."""

    _supplied: ClassVar[WeakSet[Dataset]] = WeakSet()  # by any visit, since they share models

    def supply(self, model: TableModel) -> None:
        if model.table or model.dataset in self._supplied:
            super().supply(model)
            if model.dataset:
                self._supplied.add(model.dataset)


class ModelVisit(Visit):
    """Remembers what its page shows, so that a change from elsewhere can follow."""

    scene: m.Scene

    def __init__(
        self, lesson: Lesson[Any], model: Model, tables: SharedTables, version: str
    ) -> None:
        super().__init__({lesson.slug: lesson}, tables, version)
        self.lesson, self.model, self.tables = lesson, model, _Tables(tables)
        self.is_open = False
        self.moves = 0  # how often a change from elsewhere has moved the player
        self._shown: dict[str, Any] = {}

    @property
    def is_behind(self) -> bool:
        return self._shown != self._state()

    def current(self, notices: list[str]) -> str:
        """The model's scene, packed."""
        return self._packer.pack(self._scene(notices))

    def catch_up(self, notices: list[str]) -> str:
        """The same for a page that did not ask. The player stays, unless its setting changed."""
        cursor = self.model.cursor
        self.moves += cursor != "step" or self._shown.get(cursor) != self._state().get(cursor)
        return self.current(notices)

    def follow_player(self, value: float, moves: int) -> None:
        """The page has moved its player, and needs no scene for that."""
        cursor = self.model.cursor
        if moves == self.moves and cursor in self._shown:
            self._shown[cursor] = value
            self.model.read({cursor: repr(value)})

    def _state(self) -> dict[str, Any]:
        return {**self.model.state, "dataset": getattr(self.model, "dataset", None)}

    def _open(self, request: m.Open) -> m.Opened:
        self.is_open = True
        return m.Opened(self.version)

    def _scene(self, notices: list[str]) -> m.Scene:
        self.scene = super()._scene(notices)
        self._shown = self._state()
        return self.scene
