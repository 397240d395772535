"""A lesson's plots, handles, player and status as a Panel component.

Each place that shows the component is a frame with a visit of its own. A frame asks for its
`page` and, if no other has, for the `assets`. It then sends each `request` and gets a `reply`,
tells where the player's `cursor` is, gets a `scene` when others change the model, and says `close`.
"""

from base64 import b64encode
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, ClassVar

import param
from panel.custom import JSComponent
from param.parameterized import Watcher, batch_call_watchers

from mathviz.models.shared.base import Model

from ..engine import messages as m
from ..engine.catalog import Catalog
from ..engine.lesson import Lesson
from ..engine.tables import SharedTables
from ..pages.bundle import ASSETS
from ..pages.pages import Pages
from ..teaching.course import Course
from .lookup import lesson_of
from .visit import ModelVisit

_UNSERVED = "mathviz:"  # the root of pages whose assets travel through Panel's own channel


class LessonView(JSComponent):
    """Shows a model, and changes it. Give `lesson` for a lesson of your own.

    `pages` are those of a site that serves their assets, and `link` holds keys such as `hide`.
    """

    plot_height = param.Integer(400, bounds=(100, None), doc="In pixels. The rest adds to it.")
    text = param.Boolean(False, constant=True, doc="Also show the lead, the card and the tabs.")
    keeps_address = param.Boolean(False, constant=True, doc="Write the state in the address bar.")
    scene: Any = param.Parameter(doc="The latest scene.")

    _esm = ASSETS / "panel/view.js"
    _rename: ClassVar = {"scene": None}

    def __init__(
        self,
        model: Model,
        lesson: Lesson[Any] | None = None,
        pages: Pages | None = None,
        link: str = "",
        **params: Any,
    ) -> None:
        if not params.keys() & {"width", "sizing_mode"}:
            params["sizing_mode"] = "stretch_width"
        super().__init__(**params)  # type: ignore[no-untyped-call]
        self.model, self.lesson = model, lesson or lesson_of(model)
        self._pages, self._link = pages or _pages_of(self.lesson), link
        self._frames: dict[str, ModelVisit] = {}
        self._watcher: Watcher | None = None
        self._notices: list[str] = []
        self._own = self._visit()  # for requests that come from Python
        self.request(m.Refresh())

    def request(self, request: m.StateRequest) -> None:
        """Change the model as the page's own controls would."""
        with batch_call_watchers(self.model):
            self._own.answer(request)
            self.scene = self._own.scene
        self.notify(self._own.scene.notices)

    def notify(self, notices: Sequence[str]) -> None:
        """Show messages above the plots."""
        if notices:
            self._notices = list(notices)
            self._catch_up()

    def _visit(self) -> ModelVisit:
        return ModelVisit(self.lesson, self.model, self._pages.course.tables, self._pages.version)

    def _handle_msg(self, data: Any) -> None:
        frame = data["frame"]
        # Watchers run afterward, once, and so never see half of a gesture.
        with batch_call_watchers(self.model):
            match data["type"], self._frames.get(frame):
                case "page", None:
                    self._open(frame)
                case "assets", _:
                    self._send(frame, "assets", files=_files(self._pages))
                case "request", ModelVisit() as visit:
                    text = visit.answer_packed(m.parse_request(data["text"]))
                    self._send(frame, "reply", text=text)
                    self.scene = visit.scene
                    self._catch_up()
                case "cursor", ModelVisit() as visit:
                    visit.follow_player(data["value"], data["moves"])
                case "close", ModelVisit():
                    self._close(frame)

    def _open(self, frame: str) -> None:
        visit = self._frames[frame] = self._visit()
        if not self._watcher:
            self._watcher = self.model.param.watch(self._catch_up, list(self.model.param))
        pages = self._pages
        html = pages.lesson(self.lesson, self._link, scene=visit.current([]))
        self._send(frame, "page", html=html, version=pages.version, served=pages.root != _UNSERVED)

    def _close(self, frame: str) -> None:
        """A model must not keep alive a view that nobody sees."""
        self._frames.pop(frame).close()
        if self._watcher and not self._frames:
            self.model.param.unwatch(self._watcher)
            self._watcher = None

    def _cleanup(self, root: Any = None) -> None:
        super()._cleanup(root)
        if not self._models:
            self._own.close()
            for frame in list(self._frames):
                self._close(frame)

    def _catch_up(self, *events: Any) -> None:
        with batch_call_watchers(self.model):
            frames = {frame: visit for frame, visit in self._frames.items() if visit.is_open}
            for frame, visit in frames.items():
                if visit.is_behind or self._notices:
                    text = visit.catch_up(self._notices)
                    self._send(frame, "scene", text=text, moves=visit.moves)
                    self.scene = visit.scene
            if frames:
                self._notices = []

    def _send(self, frame: str, kind: str, **fields: Any) -> None:
        self._send_msg({"frame": frame, "type": kind, **fields})


@lru_cache(64)
def _pages_of(lesson: Lesson[Any]) -> Pages:
    return Pages(Course(Catalog({"": [lesson]}), SharedTables(), {}), _UNSERVED, "frame")


def _files(pages: Pages) -> dict[str, dict[str, str]]:
    return {
        name: {"type": asset.media_type, "gzip": b64encode(asset.gzipped).decode()}
        for name, asset in pages.assets.items()
        if asset.media_type != "image/webp"
    }
