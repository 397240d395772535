"""The rooms of one process, and their websockets."""

import asyncio
import secrets
import time
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any

from starlette.websockets import WebSocket, WebSocketDisconnect

from ...engine.messages import BadRequest
from ..websocket import BAD_MESSAGE, HEARTBEAT
from . import messages as m
from .room import MOST_MEMBERS, Room, Signal, code_for

MOST_ROOMS, MOST_SOCKETS = 200, 5000
IDLE = 3 * 3600  # seconds without a word from the projector
PHONE_PAUSE, PROJECTOR_PAUSE = 0.2, 0.03  # seconds between one sender's messages
RETRY_PAUSE = 2  # seconds before the answer that there is no such room
LONGEST_CLAIM, LONGEST_VOTE = 2**17, 200


class Throttle:
    """Lets callers pass one at a time, each after the costs of those before it."""

    def __init__(self) -> None:
        self.free_at = 0.0

    async def turn(self, cost: float) -> bool:
        """False if the queue is too long to join."""
        now = time.monotonic()
        if (wait := max(self.free_at - now, 0)) > 5:
            return False
        self.free_at = now + wait + cost
        await asyncio.sleep(wait)
        return True


class Rooms:
    def __init__(self) -> None:
        self.rooms: dict[str, Room] = {}
        self.sockets = 0
        self.guesses, self.claims = Throttle(), Throttle()

    async def serve(self, socket: WebSocket, code: str) -> None:
        """Takes a socket that is already accepted."""
        self.sockets += 1
        close_code = 1000
        try:
            refusal = m.Refusal("full")
            if self.sockets <= MOST_SOCKETS:
                refusal = await self._attend(socket, code)
            await socket.send_text(m.encode(refusal))
            await asyncio.sleep(RETRY_PAUSE)
        except* BadRequest, TimeoutError:
            close_code = BAD_MESSAGE
        except* WebSocketDisconnect, OSError:
            pass
        finally:
            self.sockets -= 1
        with suppress(WebSocketDisconnect, OSError, RuntimeError):
            await socket.close(close_code)

    async def _attend(self, socket: WebSocket, code: str) -> m.Refusal:
        """Returns why the visitor cannot come in, or cannot stay."""
        async with asyncio.timeout(10):
            first = await _receive(socket, LONGEST_CLAIM)
        self._expire()
        match first:
            case m.Claim():
                return await self._drive(socket, code, first)
            case m.Join(voter) if len(voter) <= 64:
                return await self._follow(socket, code, voter)
        raise BadRequest("Not a first message")

    def _expire(self) -> None:
        for code, room in list(self.rooms.items()):
            if room.ended or time.monotonic() - room.used_at > IDLE:
                self.rooms.pop(code).end()

    async def _drive(self, socket: WebSocket, code: str, claim: m.Claim) -> m.Refusal:
        secret = claim.secret[:100].encode("ascii", "replace").decode()
        if not ((known := self.rooms.get(code)) and secrets.compare_digest(known.secret, secret)):
            if not await self.claims.turn(0.2) or len(self.rooms) >= MOST_ROOMS:
                return m.Refusal("full")
            if await asyncio.to_thread(code_for, secret) != code:
                return m.Refusal("unknown")
        room = self.rooms.setdefault(code, Room(secret, claim.show))
        if room.secret != secret:
            return m.Refusal("unknown")
        room.update(claim.show)
        room.restore(claim.votes)

        async def listen() -> None:
            while True:
                match await _receive(socket, LONGEST_CLAIM):
                    case m.Show() as show:
                        room.update(show)
                    case m.End():
                        room.end()
                    case _:
                        raise BadRequest("Not a projector's message")
                await asyncio.sleep(PROJECTOR_PAUSE)

        return await self._relay(socket, room, room.counted, lambda: m.encode(room.tally), listen())

    async def _follow(self, socket: WebSocket, code: str, voter: str) -> m.Refusal:
        # A wrong code delays all later tries, right ones too, or the delay would give it away.
        if not await self.guesses.turn(0 if code in self.rooms else 0.005):
            return m.Refusal("full")
        if not (room := self.rooms.get(code)):
            return m.Refusal("unknown")
        if room.members.total() >= MOST_MEMBERS:
            return m.Refusal("full")

        async def listen(key: str) -> None:
            while isinstance(cast := await _receive(socket, LONGEST_VOTE), m.Cast):
                if room.cast(key, cast.poll, cast.vote):
                    await socket.send_text(m.encode(cast))
                await asyncio.sleep(PHONE_PAUSE)
            raise BadRequest("Not a vote")

        with room.member(voter) as key:
            return await self._relay(socket, room, room.shown, lambda: room.text, listen(key))

    async def _relay(
        self,
        socket: WebSocket,
        room: Room,
        signal: Signal,
        text: Callable[[], str],
        listen: Coroutine[Any, Any, None],
    ) -> m.Refusal:
        """Send the latest `text` at each signal, and heartbeats between, until the room ends."""
        async with asyncio.TaskGroup() as tasks:
            listening = tasks.create_task(listen)
            while not room.ended and time.monotonic() - room.used_at <= IDLE:
                news = signal.next
                await socket.send_text(text())
                await asyncio.sleep(0.05)
                while not news.is_set() and time.monotonic() - room.used_at <= IDLE:
                    try:
                        await asyncio.wait_for(news.wait(), HEARTBEAT)
                    except TimeoutError:
                        await socket.send_text("")
            listening.cancel()
        self._expire()
        return m.Refusal("ended")


async def _receive(socket: WebSocket, longest: int) -> m.RoomRequest:
    while (message := await socket.receive())["type"] == "websocket.receive":
        if text := message.get("text", "not text"):
            return m.parse(text, longest)
        await asyncio.sleep(PHONE_PAUSE)  # after a heartbeat
    raise WebSocketDisconnect
