"""A projector or a phone in a live room, without a browser."""

import asyncio
import json
from typing import Any
from urllib.request import urlopen

from websockets import ClientConnection, connect


async def new_room(site: str) -> dict[str, str]:
    def post() -> Any:
        with urlopen(f"{site}/room/new", b"") as reply:
            return json.load(reply)

    return dict(await asyncio.to_thread(post))


class RoomClient:
    socket: ClientConnection

    async def enter(self, site: str, code: str, kind: str, **fields: Any) -> RoomClient:
        address = f"ws{site.removeprefix('http')}/room/{code}/ws"
        self.socket = await connect(
            address, compression=None, proxy=None, max_queue=None, ping_interval=None
        )
        await self.send(kind, **fields)
        return self

    async def send(self, kind: str, **fields: Any) -> None:
        await self.socket.send(json.dumps({"type": kind, **fields}))

    async def until(self, kind: str, holds: Any = lambda reply: True) -> Any:
        async with asyncio.timeout(30):
            while True:
                reply = json.loads(await self.socket.recv() or "{}")
                if reply.get("type") == kind and holds(reply):
                    return reply

    def drop(self) -> None:
        self.socket.transport.abort()
