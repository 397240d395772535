"""Uvicorn's protocols, with deadlines that tell a slow line from a dead one."""

import asyncio
from typing import override

from uvicorn.protocols.http.h11_impl import H11Protocol
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol


class Http(H11Protocol):
    """Uvicorn times only the silence after a response. Here the time runs until a request is in."""

    @override
    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.timeout_keep_alive_task = self.loop.call_later(
            self.timeout_keep_alive, self.timeout_keep_alive_handler
        )

    @override
    def data_received(self, data: bytes) -> None:
        self.conn.receive_data(data)
        self.handle_events()


class WebSocket(WebSocketsSansIOProtocol):
    """On a slow line a ping's answer waits behind other data, so any data counts as one."""

    _heard_at = 0.0

    @override
    def data_received(self, data: bytes) -> None:
        self._heard_at = self.loop.time()
        super().data_received(data)

    @override
    def keepalive_timeout(self) -> None:
        if self._heard_at > self.ping_sent_at:
            self.send_keepalive_ping()
        else:
            self.transport.abort()  # Closing would wait for a dead line to take what is unsent.
