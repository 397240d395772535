"""A visitor without a browser: fetches the page, then speaks Bokeh's protocol as the page does."""

import asyncio
import gzip
import json
import re
from itertools import count
from typing import Any
from urllib.parse import urlsplit

from tornado.httpclient import AsyncHTTPClient, HTTPRequest, HTTPResponse
from tornado.websocket import WebSocketClientConnection, websocket_connect

PATIENCE = 60  # seconds


class TurnedAway(Exception):
    """The server gave this HTTP status, or closed the websocket with this code."""


async def fetch(url: str, **headers: str) -> HTTPResponse:
    client = AsyncHTTPClient(force_instance=True)  # The shared one would queue visitors.
    try:
        return await client.fetch(
            url,
            headers=headers,
            raise_error=False,
            decompress_response=False,
            connect_timeout=PATIENCE,
            request_timeout=PATIENCE,
        )
    finally:
        client.close()


class Visitor:
    socket: WebSocketClientConnection
    token = ""

    def __init__(self, site: str, link: str) -> None:
        self.url = urlsplit(site + link)
        self.models: dict[str, str] = {}
        self._ids = count(1)

    async def open(self, assets: bool = False) -> Visitor:
        """With `assets`, also download what the page names, as a browser with no cache does."""
        page = await fetch(self.url.geturl(), **{"Accept-Encoding": "gzip"})
        if page.code != 200:
            raise TurnedAway(page.code)
        html = gzip.decompress(page.body).decode()
        self.token = re.findall(r'"token": "(.+?)"', html)[0]
        if assets:
            await self._download(set(re.findall(r'(?:src|href)="([^"]*/static/[^"]+)"', html)))
        return await self.connect()

    async def _download(self, paths: set[str]) -> None:
        """Over one kept connection, and unparsed, so that the crowd itself takes little CPU."""
        reader, writer = await asyncio.open_connection(self.url.hostname, self.url.port)
        try:
            for path in paths:
                headers = f"Host: {self.url.netloc}\r\nAccept-Encoding: gzip"
                writer.write(f"GET {path} HTTP/1.1\r\n{headers}\r\n\r\n".encode())
                head = (await reader.readuntil(b"\r\n\r\n")).decode()
                if (status := int(head.split()[1])) != 200:
                    raise TurnedAway(status)
                await reader.readexactly(int(re.findall(r"Content-Length: (\d+)", head)[0]))
        finally:
            writer.close()

    async def connect(self, origin: str = "") -> Visitor:
        address = self.url._replace(scheme="ws", path=f"{self.url.path}/ws").geturl()
        headers = {"Origin": origin or f"http://{self.url.netloc}"}
        request = HTTPRequest(
            address, headers=headers, connect_timeout=PATIENCE, request_timeout=PATIENCE
        )
        self.socket = await websocket_connect(request, subprotocols=["bokeh", self.token or "none"])
        assert self.socket.protocol is not None
        assert self.socket.protocol.stream is not None
        self._stream = self.socket.protocol.stream
        self._stream.set_nodelay(True)
        await self.receive("ACK")
        self.send("PULL-DOC-REQ", {})
        document = (await self.receive("PULL-DOC-REPLY"))["doc"]
        self.models = {root["attributes"]["name"]: root["id"] for root in document["roots"]}
        return self

    def send(self, kind: str, content: dict[str, Any]) -> None:
        for part in ({"msgid": str(next(self._ids)), "msgtype": kind}, {}, content):
            self.socket.write_message(json.dumps(part))

    async def receive(self, kind: str) -> Any:
        """The content of the next message of this kind."""
        while True:
            parts = []
            for _ in range(3):
                async with asyncio.timeout(PATIENCE):
                    part = await self.socket.read_message()
                if part is None:
                    self.close()
                    raise TurnedAway(self.socket.close_code)
                parts.append(part)
            if json.loads(parts[0])["msgtype"] == kind:
                return json.loads(parts[2])

    def set(self, model: str, attribute: str, value: Any) -> None:
        change = {"model": {"id": self.models[model]}, "attr": attribute, "new": value}
        self.send("PATCH-DOC", {"events": [{"kind": "ModelChanged", **change}]})

    async def ask(self, **request: Any) -> Any:
        """Send a request, and return the scene or answer."""
        self.set("channel", "request", json.dumps({"id": next(self._ids), **request}))
        events = (await self.receive("PATCH-DOC"))["events"]
        await self.receive("OK")  # Left unread, it would keep pings from being answered.
        reply = json.loads(next(event["new"] for event in events if event["attr"] == "scene"))
        return reply.get("scene", reply)

    async def change(self, setting: str, text: str) -> Any:
        self.set(setting, "value", text)
        return await self.ask()

    def close(self) -> None:
        """Leave at once, with no closing handshake to wait for."""
        self.socket.close()
        self._stream.close()
