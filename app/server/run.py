"""Runs the site under Uvicorn."""

# A supervisor needs none of these, and so starts its workers sooner.
__lazy_modules__ = [
    "mathviz.app.pages.pages",
    "mathviz.app.teaching.course",
    "mathviz.app.server.routes",
]

import gc
import sys
from collections.abc import Callable
from socket import socket
from typing import Any

import uvicorn
from starlette.applications import Starlette

from ..pages.pages import Pages
from ..teaching.course import read_course
from . import event_loop
from .capacity import Capacity
from .options import Options
from .protocols import Http, WebSocket
from .routes import Site


def make_site(
    options: Options, capacity: Capacity | None = None, rooms_port: int | None = None
) -> Site:
    """Raises `SetupError` for a mistake in the lecturer's files."""
    memory = options.table_memory // options.workers
    course = read_course(options.lessons, options.data, options.lectures, memory)
    return Site(
        Pages(course, f"{options.prefix}/"), capacity or Capacity(options.max_visitors), rooms_port
    )


def configure(application: Callable[[], Starlette], **more: Any) -> uvicorn.Config:
    return uvicorn.Config(
        application,
        factory=True,
        loop=f"{event_loop.__name__}:new_event_loop",
        http=Http,
        ws=WebSocket,
        ws_max_size=10**6,
        ws_per_message_deflate=False,
        h11_max_incomplete_event_size=2**17,  # A link holds the whole state, and so does Referer.
        timeout_keep_alive=75,
        timeout_graceful_shutdown=1,
        proxy_headers=False,
        server_header=False,
        access_log=False,
        log_config=None,
        **more,
    )


def tune_interpreter() -> None:
    gc.freeze()
    gc.enable()
    sys.setswitchinterval(0.001)  # A heavy lesson's thread soon lets the others have a turn.


def serve(sockets: list[socket], options: Options, on_ready: Callable[[], None]) -> None:
    """Answer on sockets that already listen, until interrupted."""
    site = make_site(options)
    tune_interpreter()
    on_ready()
    uvicorn.Server(configure(site.application)).run(sockets)
