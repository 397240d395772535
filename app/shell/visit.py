"""One visitor's model, widgets and Bokeh document."""

import json
import logging
import math
from typing import Any

from bokeh.core.properties import String
from bokeh.document import Document
from bokeh.model import DataModel
from panel.io.state import state

from mathviz.models.base import Refused

from .lesson import Lesson
from .scene import Packer, scene_of
from .widgets import control_for

log = logging.getLogger(__name__)
FAILED = "Something went wrong with that change, so it was undone."


class Channel(DataModel):
    """Every request from the browser gets exactly one scene in reply."""

    request = String()
    scene = String()


class Visit:
    def __init__(self, lesson: Lesson[Any], query: str) -> None:
        self.lesson = lesson
        self.model, _ = lesson.model.from_query(query)
        self.document = Document()
        self.channel = Channel(name="channel")
        self._shown = self.model.state
        self._notices: list[str] = []
        self._packer = Packer()

        names = [name for name in (*lesson.controls, *lesson.more) if isinstance(name, str)]
        self.controls = {name: control_for(self.model, name) for name in names}
        with self.document.models.freeze():
            self.document.add_root(self.channel)
            for name, control in self.controls.items():
                control.bind(self.model, self._notices.extend)
                root = control.get_root(self.document, preprocess=False)
                root.name = name
                self.document.add_root(root)

    def close(self) -> None:
        for root in self.document.roots:
            state._views.pop(root.id, None)  # Panel's only hold on the visit

    def answer(self) -> str:
        """Carry out the channel's request, and return the packed scene."""
        request = dict(json.loads(str(self.channel.request)))
        try:
            self._apply(request)
            return self._pack(request)
        except Exception:
            log.exception("Could not answer a change in %s", self.lesson.slug)
            self.model.param.update(self._shown)
            self._notices.append(FAILED)
            return self._pack(request)

    def reply(self, scene: str) -> None:
        """Bring the widgets up to date, and put the scene on the channel."""
        for control in self.controls.values():
            control.follow(self.model)
        self.channel.update(scene=scene)

    def _apply(self, request: dict[str, Any]) -> None:
        if "query" in request:
            model, notices = self.lesson.model.from_query(request["query"])
            self.model.param.update(model.state)
            self._notices += notices
        if "cursor" in request:
            self.model.read({self.model.cursor: str(request["cursor"])})
        if "gesture" in request:
            method = getattr(self.model, request["gesture"])
            numbers = [float(number) for number in request.get("numbers", ())]
            if not (method.is_gesture and all(map(math.isfinite, numbers))):
                raise ValueError("Not a gesture")
            before = self.model.state
            try:
                method(*numbers)
            except Refused as refusal:
                self.model.param.update(before)
                self._notices.append(str(refusal))

    def _pack(self, request: dict[str, Any]) -> str:
        scene = scene_of(self.lesson, self.model)
        packed = self._packer.pack({**scene, "notices": self._notices, "id": request.get("id")})
        self._notices.clear()
        self._shown = self.model.state
        return packed
