"""Takes connections, so that visitors spread evenly over the workers."""

from contextlib import suppress
from socket import socket

from tornado.httpserver import HTTPServer
from tornado.ioloop import IOLoop
from tornado.iostream import IOStream

from .capacity import Room

HEAD_START = 0.01  # seconds
AT_ONCE = 128  # A flood of connections must leave time for those inside.


class Door:
    """All workers hear each knock. Left to race, the same one would win most visitors.

    A fuller worker gives the others a head start, and still answers if they are busy or dead.
    """

    def __init__(self, listener: socket, server: HTTPServer, room: Room) -> None:
        self.listener, self.server, self.room = listener, server, room
        self.loop = IOLoop.current()
        self.waiting: object = None
        self.loop.add_handler(listener, self._hear, IOLoop.READ)

    def _hear(self, *event: object) -> None:
        if self.room.is_ahead:
            self.loop.remove_handler(self.listener)
            self.waiting = self.loop.call_later(HEAD_START, self._answer_late)
        else:
            self._answer()

    def _answer_late(self) -> None:
        self.loop.add_handler(self.listener, self._hear, IOLoop.READ)
        self._answer()

    def _answer(self) -> None:
        with suppress(BlockingIOError, ConnectionAbortedError):
            for _ in range(AT_ONCE):
                connection, address = self.listener.accept()
                self.server.handle_stream(IOStream(connection), address)

    def close(self) -> None:
        if self.waiting:
            self.loop.remove_timeout(self.waiting)
        self.loop.remove_handler(self.listener)
        self.listener.close()
