"""A lesson's websocket, which speaks Bokeh's protocol. The visit lives as long as the socket."""

import asyncio
import logging
import time
from functools import partial
from typing import Any

from bokeh.document.events import DocumentPatchedEvent
from bokeh.protocol import Protocol
from bokeh.protocol.message import Message
from bokeh.protocol.receiver import Receiver
from tornado.websocket import WebSocketClosedError, WebSocketHandler

from ..engine.lesson import Lesson
from ..engine.visit import Visit
from .threads import compute

log = logging.getLogger(__name__)
PROTOCOL = Protocol()
ROOM_IS_FULL = 1013  # the close code for "try again later"
# After a burst of this many busy seconds, a visitor gets at most this share of the server's time.
BURST, SHARE = 2.0, 0.5
LONGEST_REST = 3.0  # A page takes a longer silence for a lost line.


class LessonSocket(WebSocketHandler):
    """Tornado refuses a socket whose Origin is not the page's own host."""

    visit: Visit | None = None
    answering = False

    def initialize(self, lesson: Lesson[Any]) -> None:
        self.lesson = lesson
        self.receiver = Receiver(PROTOCOL)
        self.changes: list[DocumentPatchedEvent] = []
        self.rested_at = 0.0

    def select_subprotocol(self, subprotocols: list[str]) -> str | None:
        return "bokeh" if "bokeh" in subprotocols else None

    def open(self, *args: str, **kwargs: str) -> None:
        if not self.settings["room"].enter():
            self.close(ROOM_IS_FULL, "The room is full")
            return
        try:
            pages = self.settings["pages"]
            self.visit = Visit(self.lesson, self.request.query, pages.shelf, pages.bundle.version)
        except Exception:
            self.settings["room"].leave()
            raise
        self.visit.document.on_change(self.note_change)
        self.set_nodelay(True)  # Otherwise each round trip stalls for 40 ms.
        self.send(PROTOCOL.create("ACK"))

    def on_close(self) -> None:
        if visit := self.visit:
            self.visit = None
            self.settings["room"].leave()
            if not self.answering:
                visit.close()

    def note_change(self, event: Any) -> None:
        if event.setter is not self:
            self.changes.append(event)

    async def on_message(self, message: str | bytes) -> None:
        """Tornado reads no further message until this one is done."""
        if not (visit := self.visit):
            return
        began, self.answering = time.monotonic(), True
        try:
            if isinstance(message, bytes):
                raise ValueError("No page sends buffers")
            whole = await self.receiver.consume(message)
            reply = await self.handle(whole, visit) if whole else None
            self.rested_at = max(self.rested_at, began) + (time.monotonic() - began) / SHARE
            if reply:
                await self.send(reply)  # so that nothing piles up for a browser that does not read
                rest = self.rested_at - BURST / SHARE - time.monotonic()
                await asyncio.sleep(min(rest, LONGEST_REST))  # Even with none, others get a turn.
        except WebSocketClosedError:
            pass
        except Exception as error:
            log.warning("Closed a %s socket: %s", self.lesson.slug, type(error).__name__)
            self.close(1008, "Bad message")
        finally:
            self.answering = False
            if not self.visit:  # It closed while a thread was still at work on it.
                visit.close()

    async def handle(self, message: Message[Any], visit: Visit) -> Message[Any]:
        request_id = message.header["msgid"]
        if message.msgtype == "PULL-DOC-REQ":
            return PROTOCOL.create("PULL-DOC-REPLY", request_id, visit.document)
        if message.msgtype == "SERVER-INFO-REQ":
            return PROTOCOL.create("SERVER-INFO-REPLY", request_id)
        if self.take_changes(message.content["events"], visit):
            request = visit.take_request()
            visit.reply(await compute(visit.weight(request), partial(visit.answer, request)))
            self.send(PROTOCOL.create("PATCH-DOC", self.changes))
            self.changes = []
        return PROTOCOL.create("OK", request_id)

    def take_changes(self, events: list[dict[str, Any]], visit: Visit) -> bool:
        """Take text for a widget or the channel, and say whether that is a request.

        A browser can change nothing else.
        """
        if len(events) > len(visit.controls) + 1:
            raise ValueError("More changes than widgets")
        asked = False
        for event in events:
            if event["kind"] != "ModelChanged":
                continue
            model = visit.document.get_model_by_id(event["model"]["id"])
            asks = model is visit.channel
            writable = "request" if asks else "value"
            if model is None or event["attr"] != writable or not isinstance(event["new"], str):
                raise ValueError("Not a widget's value")
            text = event["new"] if asks else event["new"][:1000]
            model.set_from_json(writable, text, setter=self)  # type: ignore[arg-type]
            asked = asked or asks
        return asked

    def send(self, message: Message[Any]) -> asyncio.Future[None]:
        for part in (message.header_json, message.metadata_json, message.content_json):
            sent = self.write_message(part)
            sent.add_done_callback(lambda done: done.cancelled() or done.exception())
        return sent
