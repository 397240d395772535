"""The event loop. On Windows it is the Proactor loop, since `select` takes only 512 sockets."""

import asyncio
import sys
from collections.abc import Awaitable, Callable
from functools import partial
from socket import socket


def new_event_loop() -> asyncio.AbstractEventLoop:
    if sys.platform == "win32":
        proactor = asyncio.IocpProactor()
        accept = partial(_accept_next, proactor.accept)
        proactor.accept = lambda listener: asyncio.ensure_future(accept(listener))
        return asyncio.ProactorEventLoop(proactor)
    return asyncio.SelectorEventLoop()


async def _accept_next[T](accept: Callable[[socket], Awaitable[T]], listener: socket) -> T:
    """That loop stops listening for good if a browser gives up before it has been accepted."""
    while True:
        try:
            return await accept(listener)
        except OSError:
            if listener.fileno() == -1:
                raise
            await asyncio.sleep(0.001)
