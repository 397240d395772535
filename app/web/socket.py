"""A lesson's websocket, which speaks Bokeh's protocol. The visit lives as long as the socket."""

import logging
from typing import Any

from bokeh.document.events import DocumentPatchedEvent
from bokeh.protocol import Protocol
from bokeh.protocol.message import Message
from bokeh.protocol.receiver import Receiver
from tornado.websocket import WebSocketClosedError, WebSocketHandler

from ..shell.lesson import Lesson
from ..shell.visit import Visit
from .work import compute

log = logging.getLogger(__name__)
PROTOCOL = Protocol()


class LessonSocket(WebSocketHandler):
    """Tornado refuses a socket whose Origin is not the page's own host."""

    visit: Visit | None = None

    def initialize(self, lesson: Lesson[Any]) -> None:
        self.lesson = lesson
        self.receiver = Receiver(PROTOCOL)
        self.changes: list[DocumentPatchedEvent] = []

    def select_subprotocol(self, subprotocols: list[str]) -> str | None:
        return "bokeh" if "bokeh" in subprotocols else None

    def open(self, *args: str, **kwargs: str) -> None:
        self.set_nodelay(True)  # Otherwise each round trip stalls for 40 ms.
        self.visit = Visit(self.lesson, self.request.query)
        self.visit.document.on_change(self.note_change)
        self.send(PROTOCOL.create("ACK"))

    def on_close(self) -> None:
        if self.visit:
            self.visit.close()
            self.visit = None

    def note_change(self, event: Any) -> None:
        if event.setter is not self:
            self.changes.append(event)

    async def on_message(self, message: str | bytes) -> None:
        try:
            if (whole := await self.receiver.consume(message)) and self.visit:
                await self.handle(whole, self.visit)
        except WebSocketClosedError:
            pass
        except Exception as error:
            log.warning("Closed a %s socket: %s", self.lesson.slug, type(error).__name__)
            self.close(1008, "Bad message")

    async def handle(self, message: Message[Any], visit: Visit) -> None:
        request_id = message.header["msgid"]
        if message.msgtype == "PULL-DOC-REQ":
            self.send(PROTOCOL.create("PULL-DOC-REPLY", request_id, visit.document))
        elif message.msgtype == "SERVER-INFO-REQ":
            self.send(PROTOCOL.create("SERVER-INFO-REPLY", request_id))
        else:
            await self.patch(message.content["events"], visit)
            self.send(PROTOCOL.create("OK", request_id))

    async def patch(self, events: list[dict[str, Any]], visit: Visit) -> None:
        """Take text for a widget or the channel. A browser can change nothing else."""
        asked = False
        for event in events:
            if event["kind"] != "ModelChanged":
                continue
            model = visit.document.get_model_by_id(event["model"]["id"])
            asks = model is visit.channel
            writable = "request" if asks else "value"
            if model is None or event["attr"] != writable or not isinstance(event["new"], str):
                raise ValueError("Not a widget's value")
            model.set_from_json(writable, event["new"], setter=self)  # type: ignore[arg-type]
            asked = asked or asks
        if asked:
            visit.reply(await compute(self.lesson, visit.answer))
            self.send(PROTOCOL.create("PATCH-DOC", self.changes))
            self.changes = []

    def send(self, message: Message[Any]) -> None:
        for part in (message.header_json, message.metadata_json, message.content_json):
            self.write_message(part).add_done_callback(lambda sent: sent.exception())
