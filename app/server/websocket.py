"""Carries a visit's messages. The visit and its place last exactly as long as the socket.

A request is one text message. A reply is one line of JSON, sent in pieces, and an empty message
is a heartbeat. So a page that hears nothing for a few seconds knows that the line is lost.
A page that had a place a moment ago connects with `?returning`.
"""

import asyncio
import logging
import time
from concurrent.futures import Future
from contextlib import suppress

from starlette.websockets import WebSocket, WebSocketDisconnect

from ..engine.messages import BadRequest, Request, parse_request
from ..engine.visit import Visit
from .capacity import Capacity
from .threads import submit

log = logging.getLogger(__name__)
BAD_MESSAGE, FULL = 1008, 1013  # close codes
HEARTBEAT = 3  # seconds
PIECE = 2**14  # characters; the slowest line carries them well within a page's patience
# After a burst of this many busy seconds, a visitor gets at most this share of the server's time.
BURST, SHARE = 2.0, 0.5


def is_same_origin(socket: WebSocket) -> bool:
    host = socket.headers.get("Host", "").lower()
    return socket.headers.get("Origin", f"//{host}").lower().partition("//")[2] == host


async def serve_visit(socket: WebSocket, visit: Visit, capacity: Capacity) -> None:
    if not is_same_origin(socket):
        return await socket.close()
    with suppress(WebSocketDisconnect, OSError):
        await socket.accept()
        session = _Session(socket, visit)
        with capacity.place("returning" in socket.query_params) as admitted:
            code = await session.run() if admitted else FULL
            if session.work and not code:
                capacity.reserve()
        if code:
            await socket.close(code)


class _Session:
    def __init__(self, socket: WebSocket, visit: Visit) -> None:
        self.socket, self.visit = socket, visit
        self.requests: asyncio.Queue[str] = asyncio.Queue(1)
        self.work: Future[str] | None = None

    async def run(self) -> int | None:
        """Until the socket closes, or has to be closed with the code that is returned."""
        code = None
        try:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._beat())
                tasks.create_task(self._answer())
                await self._listen()  # also during slow work, which ends if the visitor leaves
        except* WebSocketDisconnect, OSError:
            pass
        except* BadRequest as refusals:
            log.warning("Closed a socket: %s", refusals.exceptions[0])
            code = BAD_MESSAGE
        finally:
            if self.work:  # A thread may still be using the visit.
                self.work.add_done_callback(lambda _: self.visit.close())
        return code

    async def _listen(self) -> None:
        while (message := await self.socket.receive())["type"] == "websocket.receive":
            if (text := message.get("text")) != "":
                await self.requests.put(text or "")
        raise WebSocketDisconnect

    async def _beat(self) -> None:
        while True:
            await asyncio.sleep(HEARTBEAT)
            await self.socket.send_text("")

    async def _answer(self) -> None:
        rested_at = 0.0
        while True:
            request = parse_request(await self.requests.get())
            began = time.monotonic()
            self.work = submit(self.visit.weight(request), self._timed, request)
            line = self.work.result() if self.work.done() else await asyncio.wrap_future(self.work)
            for start in range(0, len(line), PIECE):
                await self.socket.send_text(line[start : start + PIECE])
            rested_at = max(rested_at, began) + self.spent / SHARE
            await asyncio.sleep(rested_at - BURST / SHARE - time.monotonic())

    def _timed(self, request: Request) -> str:
        """Time spent in a queue is not held against the visitor."""
        began = time.monotonic()
        line = self.visit.answer_packed(request) + "\n"
        self.spent = time.monotonic() - began
        return line
