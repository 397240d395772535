"""A visitor without a browser: fetches the page, then sends the requests that a page would."""

import asyncio
import gzip
import json
import random
import re
from base64 import b64encode
from contextlib import suppress
from dataclasses import dataclass
from io import BytesIO
from itertools import count
from typing import Any
from urllib.parse import urlsplit

import numpy as np
from websockets import ClientConnection, ConnectionClosed, InvalidHandshake, connect

PATIENCE = 60  # seconds
PIECE = 600_000  # bytes of a file, as the page sends them
RETURNING = {"Mathviz-Returning": "1"}


class TurnedAway(Exception):
    """The server gave this HTTP status, or closed the websocket with this code."""


@dataclass
class Response:
    code: int
    headers: dict[str, str]
    body: bytes


async def fetch(url: str, **headers: str) -> Response:
    """Barely parsed, so that a crowd takes little of the CPU that it shares with the server."""
    address = urlsplit(url)
    reader, writer = await asyncio.open_connection(address.hostname, address.port)
    try:
        lines = [f"{name}: {value}" for name, value in {"Host": address.netloc, **headers}.items()]
        path = address._replace(scheme="", netloc="").geturl() or "/"
        writer.write("\r\n".join([f"GET {path} HTTP/1.1", *lines, "", ""]).encode())
        async with asyncio.timeout(PATIENCE):
            status, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
            found = dict(line.split(": ", 1) for line in lines)
            body = await reader.readexactly(int(found["content-length"]))
        return Response(int(status.split()[1]), found, body)
    finally:
        writer.close()


def table_file(rows: int, columns: int, seed: int = 0) -> bytes:
    """A CSV file whose last column follows from the others."""
    rng = np.random.default_rng([rows, seed])
    X = rng.normal(size=(rows, columns - 1))
    y = X @ rng.normal(size=columns - 1) + rng.normal(size=rows)
    header = ",".join([*(f"x{j}" for j in range(1, columns)), "y"])
    np.savetxt(file := BytesIO(), np.c_[X, y], "%.5f", ",", header=header, comments="")
    return file.getvalue()


class Visitor:
    socket: ClientConnection
    file = b""

    def __init__(self, site: str, link: str) -> None:
        self.site, self.link = site, link
        self.slug, _, self.query = link.removeprefix("/").partition("?")
        self.host = urlsplit(site).netloc

    async def open(self, assets: bool = False) -> Visitor:
        """With `assets`, also download all that a browser with no cache does."""
        html = gzip.decompress(await self._get(self.site + self.link)).decode()
        if assets:
            for path in re.findall(r'"([^"]*/static/[^"]+)"', html):
                await self._get(f"http://{self.host}{path}")
            for path in re.findall(r'rel="(?:prev|next)" href="([^"]+)"', html):
                await self._get(f"http://{self.host}{path}", **RETURNING)
        return await self.connect()

    async def _get(self, url: str, **headers: str) -> bytes:
        response = await fetch(url, **{"Accept-Encoding": "gzip"}, **headers)
        if response.code != 200:
            raise TurnedAway(response.code)
        return response.body

    async def connect(self, origin: Any = None, returning: bool = False) -> Visitor:
        self.socket = await connect(
            f"ws{self.site.removeprefix('http')}/ws{'?returning' * returning}",
            origin=origin or f"http://{self.host}",
            open_timeout=PATIENCE,
            ping_interval=None,
            max_queue=None,
            compression=None,
            proxy=None,
        )
        await self.ask("Open", lesson=self.slug, query=self.query)
        return self

    async def receive(self) -> Any:
        line = ""
        try:
            async with asyncio.timeout(PATIENCE):
                while not line.endswith("\n"):
                    line += await self.socket.recv(decode=True)
        except ConnectionClosed:
            raise TurnedAway(self.socket.close_code) from None
        reply = json.loads(line)["reply"]
        self.query = reply.get("query", self.query)
        return reply

    async def send(self, kind: str, **fields: Any) -> None:
        try:
            await self.socket.send(json.dumps({"type": kind, **fields}))
        except ConnectionClosed:
            raise TurnedAway(self.socket.close_code) from None

    async def ask(self, kind: str = "Refresh", **fields: Any) -> Any:
        await self.send(kind, **fields)
        return await self.receive()

    async def change(self, setting: str, text: str) -> Any:
        return await self.ask("Change", name=setting, text=text)

    async def upload(self, file: bytes) -> Any:
        """Gives the table's first scene."""
        self.file = file
        name = await self._send_file()
        return await self.ask("Load", query=f"table={name}", gesture="suit_table")

    async def _send_file(self) -> str:
        for offset in range(0, len(self.file), PIECE):
            piece = b64encode(self.file[offset : offset + PIECE]).decode()
            await self.ask("TablePiece", offset=offset, piece=piece)
        if (preview := await self.ask("ReadTable"))["type"] == "Problem":
            raise ValueError(preview["message"])
        return str(preview["table"])

    async def come_back(self) -> Any:
        """Retry as the page does after a loss, send the table again, and give the scene."""
        for failures in count():
            await asyncio.sleep(min(0.4 * 2**failures, 3) * random.uniform(0.5, 1.5))
            with suppress(OSError, InvalidHandshake, TurnedAway):
                await self.connect(returning=True)
                break
        if self.file:
            await self._send_file()
        return await self.ask()

    def close(self) -> None:
        """Leave at once, with no closing handshake to wait for."""
        self.socket.transport.abort()
