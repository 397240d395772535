"""The site, and the loop that serves it."""

import asyncio
import contextlib
import gc
import signal
from collections.abc import Callable
from socket import socket
from typing import Any

from tornado.httpserver import HTTPServer
from tornado.web import Application

from .catalog import LESSONS
from .shell.bundle import Bundle
from .shell.pages import Pages
from .web import handlers
from .web.socket import LessonSocket


def make_site() -> Application:
    """Build everything that visitors share, so that none of them waits for it."""
    pages = Pages(Bundle())
    routes: list[Any] = [
        ("/", handlers.Home),
        ("/healthz", handlers.Health),
        ("/static/(.+)", handlers.Static),
    ]
    for slug, lesson in LESSONS.items():
        for query in lesson.views():
            pages.lesson(lesson, query, token="")
        routes += [
            (f"/{slug}", handlers.LessonPage, {"lesson": lesson}),
            (f"/{slug}/", handlers.WithoutSlash),
            (f"/{slug}/ws", LessonSocket, {"lesson": lesson}),
        ]
    for asset in pages.bundle.assets.values():
        _ = asset.gzipped
    return Application(
        routes,
        pages=pages,
        default_handler_class=handlers.NotFound,
        compress_response=True,
        websocket_max_message_size=64_000,
        log_function=lambda handler: None,
    )


def serve(sockets: list[socket], on_ready: Callable[[], None]) -> None:
    """Serve on sockets that are already bound, until Ctrl-C or SIGTERM."""
    site = make_site()
    gc.freeze()  # Collections need not walk the libraries again.

    async def run() -> None:
        server = HTTPServer(site)
        server.add_sockets(sockets)
        stop = asyncio.Event()
        with contextlib.suppress(NotImplementedError):  # Windows has no such handlers.
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, stop.set)
        on_ready()
        try:
            await stop.wait()
        finally:
            server.stop()

    asyncio.run(run())
