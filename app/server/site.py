"""The site, and the loop that serves it."""

import asyncio
import contextlib
import gc
import re
import signal
import sys
from collections.abc import Callable
from socket import socket
from typing import Any

from tornado.httpserver import HTTPServer
from tornado.web import Application

from ..catalog import LESSONS
from ..engine.tables import Shelf
from ..pages.pages import Pages
from ..teaching.lecture import read_lectures
from . import handlers
from .acceptor import Door
from .capacity import Room
from .health import Health
from .options import Options
from .socket import LessonSocket


def make_site(options: Options, room: Room | None = None) -> Application:
    """Build everything that visitors share, so that none of them waits for it."""
    shelf = Shelf(options.data, options.table_memory // options.workers)
    pages = Pages(f"{options.prefix}/", shelf, read_lectures(options.lectures, shelf))
    routes: list[Any] = [
        ("", handlers.ToProperPath),
        ("/", handlers.PlainPage, {"page": pages.home}),
        ("/guide", handlers.PlainPage, {"page": pages.guide}),
        ("/guide/", handlers.ToProperPath),
        ("/healthz", handlers.HealthCheck),
        ("/qr.svg", handlers.QRCode),
        ("/static/(.+)", handlers.Static),
    ]
    for slug, lesson in LESSONS.items():
        for query in lesson.views():
            pages.lesson(lesson, query)
        routes += [
            (f"/{slug}", handlers.LessonPage, {"lesson": lesson}),
            (f"/{slug}/", handlers.ToProperPath),
            (f"/{slug}/saved", handlers.SavedPage, {"lesson": lesson}),
            (f"/{slug}/ws", LessonSocket, {"lesson": lesson}),
        ]
    for asset in pages.bundle.assets.values():
        _ = asset.gzipped
    routes = [(re.escape(options.prefix) + path, *rest) for path, *rest in routes]
    if options.prefix:  # A container's health check need not know the prefix.
        routes += [("/healthz", handlers.HealthCheck), ("/", handlers.ToProperPath)]
    return Application(
        routes,
        pages=pages,
        room=room or Room(options.max_visitors),
        health=Health(pages),
        default_handler_class=handlers.NotFound,
        transforms=[handlers.QuickGzip],
        websocket_max_message_size=10**6,
        websocket_ping_interval=20,  # A phone that has left without a word gives its place back.
        log_function=lambda handler: None,
    )


async def listen(site: Application, sockets: list[socket], on_ready: Callable[[], None]) -> None:
    """Answer on sockets that are already bound, until SIGTERM."""
    server = HTTPServer(site, max_body_size=1000, idle_connection_timeout=75, body_timeout=10)
    doors = [Door(listener, server, site.settings["room"]) for listener in sockets]
    stop = asyncio.Event()
    with contextlib.suppress(NotImplementedError, RuntimeError):  # on Windows, or in a thread
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, stop.set)
    sweeper = asyncio.create_task(sweep(site.settings["room"]))
    on_ready()
    try:
        await stop.wait()
    finally:
        sweeper.cancel()
        for door in doors:
            door.close()


async def sweep(room: Room, every: float = 1) -> None:
    """Free what a class has left behind once it is gone, when the pause holds nobody up."""
    was_used = False
    while True:
        await asyncio.sleep(every)
        is_used = room.counts[room.worker] > 0
        if was_used and not is_used:
            gc.collect()
        was_used = is_used


def serve(
    sockets: list[socket], options: Options, on_ready: Callable[[], None], room: Room | None = None
) -> None:
    """Give this process over to serving."""
    site = make_site(options, room)
    gc.collect()
    gc.freeze()  # Collections need not walk the libraries again, which would stall everyone.
    gc.enable()
    sys.setswitchinterval(0.001)  # A heavy lesson's thread soon lets the others have a turn.
    asyncio.run(listen(site, sockets, on_ready))
