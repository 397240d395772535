"""One visitor's model, widgets and Bokeh document."""

import json
import logging
import math
from typing import Any
from urllib.parse import unquote_plus

from bokeh.core.properties import String
from bokeh.document import Document
from bokeh.model import DataModel
from panel.io.state import state

from mathviz.data.tables.table import TableError
from mathviz.models.shared.base import Refused
from mathviz.models.shared.own_table import TableModel

from .lesson import Lesson, Weight
from .scene import Packer, scene_of
from .tables import Desk, Shelf
from .widgets import control_for

log = logging.getLogger(__name__)
FAILED = "Something went wrong with that change, so it was undone."
Request = dict[str, Any]
LONGEST_REQUEST = 2**16  # as for a link; only a piece of a file may be longer


def names_table(query: str) -> bool:
    """Whether a link may name a table, however it is spelled."""
    pairs = (pair.partition("=") for pair in unquote_plus(query).replace("?", "&").split("&"))
    return any(key == "table" and value for key, _, value in pairs)


class Channel(DataModel):
    """Every request from the browser gets exactly one reply. `version` is that of the scripts."""

    request = String()
    scene = String()
    version = String()


class Visit:
    def __init__(
        self, lesson: Lesson[Any], query: str, shelf: Shelf | None = None, version: str = ""
    ) -> None:
        self.lesson = lesson
        self.model, _ = lesson.model.from_query(query)
        self.desk = Desk(shelf or Shelf())
        self.document = Document()
        self.channel = Channel(name="channel", version=version)
        self._shown = self.model.state
        self._notices: list[str] = []
        self._packer = Packer()

        names = [name for name in (*lesson.controls, *lesson.more) if isinstance(name, str)]
        self.controls = {name: control_for(self.model, name) for name in names}
        with self.document.models.freeze():
            self.document.add_root(self.channel)
            for name, control in self.controls.items():
                control.bind(self.model, self._refuse)
                root = control.get_root(self.document, preprocess=False)
                root.name = name
                self.document.add_root(root)

    def close(self) -> None:
        """Let go of all that is large now, without waiting for the garbage collector."""
        for root in self.document.roots:
            state._views.pop(root.id, None)  # Panel's only hold on the visit
        self.desk.forget()
        self.model.forget()
        if isinstance(self.model, TableModel):
            self.model.dataset = None
        self.channel.update(request="", scene="")

    def take_request(self) -> Request:
        """The request on the channel. Raises ValueError for what no page sends."""
        text = str(self.channel.request)
        request = json.loads(text)
        if not isinstance(request, dict):
            raise ValueError("Not a request")
        if len(text) > LONGEST_REQUEST and request.get("table") != "piece":
            raise ValueError("Too long a request")
        return request

    def weight(self, request: Request) -> Weight:
        brings_table = "table" in request or names_table(str(request.get("query", "")))
        return self.lesson.weight(bool(brings_table or getattr(self.model, "table", "")))

    def answer(self, request: Request | None = None) -> str:
        """Carry out a request, by default the channel's. The reply is as a rule a packed scene."""
        request = self.take_request() if request is None else request
        try:
            if "has" in request:
                self._packer = Packer(map(str, request["has"]))
            if "table" in request:
                return json.dumps({"id": request.get("id"), "answer": self._on_table(request)})
            self._apply(request)
            return self._pack(request)
        except (Refused, TableError) as refusal:
            problem = str(refusal)
        except Exception:
            log.exception("Could not answer a change in %s", self.lesson.slug)
            problem = FAILED
        if "table" in request:
            return json.dumps({"id": request.get("id"), "answer": {"problem": problem}})
        self.model.param.update(self._shown)
        self._refuse([problem])
        return self._pack(request)

    def reply(self, scene: str) -> None:
        """Bring the widgets up to date, and put the scene on the channel."""
        for control in self.controls.values():
            control.follow(self.model)
        self.channel.update(scene=scene)

    def _refuse(self, notices: list[str]) -> None:
        self._notices = (self._notices + notices)[-8:]

    def _apply(self, request: Request) -> None:
        if "query" in request:
            model, notices = self.lesson.model.from_query(request["query"])
            self.model.param.update(model.state)
            self._refuse(notices)
        if "cursor" in request:
            self.model.read({self.model.cursor: str(request["cursor"])})
        if "gesture" in request:
            method = getattr(self.model, str(request["gesture"]), None)
            numbers = [float(number) for number in request.get("numbers", ())]
            if not (hasattr(method, "is_gesture") and all(map(math.isfinite, numbers))):
                raise Refused("This lesson cannot do that.")
            if isinstance(self.model, TableModel):
                self.desk.supply(self.model)
            method(*numbers)  # type: ignore[misc]

    def _on_table(self, request: Request) -> dict[str, Any]:
        """The steps of getting a table in or out. None of them changes the picture."""
        if not isinstance(self.model, TableModel):
            raise Refused("This lesson takes no table.")
        match request["table"]:
            case "piece":
                self.desk.receive(request["piece"], int(request["offset"]))
            case "read":
                return self.desk.preview(self.desk.read(request.get("sheet"), self.model.table))
            case "preview":
                return self.desk.preview(request["name"])
            case "csv":
                self.desk.supply(self.model)
                return {"csv": self.model.dataset.to_csv().decode()}
            case "forget":
                self.desk.forget()
        return {}

    def _pack(self, request: Request) -> str:
        scene = scene_of(self.lesson, self.model, self.desk)
        packed = self._packer.pack({**scene, "notices": self._notices, "id": request.get("id")})
        self._notices, self._shown = [], self.model.state
        return packed
