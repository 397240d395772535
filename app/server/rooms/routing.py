"""Brings a room's sockets to the one process that holds it.

With several workers that is their supervisor, on a loopback port which only they are told.
"""

__lazy_modules__ = ["websockets.asyncio.client", "websockets.exceptions"]

import asyncio
from contextlib import suppress

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect
from websockets.asyncio.client import connect
from websockets.exceptions import WebSocketException

from ..websocket import is_same_origin
from .room import new_room
from .service import Rooms, Throttle


def room_routes(root: str, port: int | None = None) -> list[BaseRoute]:
    """With a `port`, the rooms are those of the process that listens there."""
    rooms, opening = Rooms(), Throttle()

    async def create(request: Request) -> Response:
        if not await opening.turn(0.2):
            return Response(status_code=429)
        return JSONResponse(
            await asyncio.to_thread(new_room), headers={"Cache-Control": "no-store"}
        )

    async def attend(socket: WebSocket) -> None:
        code = socket.path_params["code"]
        if not (is_same_origin(socket) and code.isascii() and code.isalnum() and len(code) < 20):
            return await socket.close()
        with suppress(WebSocketDisconnect, OSError):
            await socket.accept()
            await (rooms.serve(socket, code) if port is None else _forward(socket, code, port))

    return [
        Route(f"{root}room/new", create, methods=["POST"]),
        WebSocketRoute(root + "room/{code}/ws", attend),
    ]


async def _forward(socket: WebSocket, code: str, port: int) -> None:
    address = f"ws://127.0.0.1:{port}/room/{code}/ws"
    try:
        async with (
            connect(address, compression=None, ping_interval=None, proxy=None) as room,
            asyncio.TaskGroup() as tasks,
        ):

            async def pass_replies() -> None:
                while True:
                    await socket.send_text(await room.recv(decode=True))

            tasks.create_task(pass_replies())
            while (message := await socket.receive())["type"] == "websocket.receive":
                await room.send(message.get("text", "not text"))
            raise WebSocketDisconnect
    except* WebSocketException, WebSocketDisconnect, OSError:
        pass
    with suppress(RuntimeError):  # It may be closed already.
        await socket.close()
