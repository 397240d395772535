"""Windows' two event loops, simulated from asyncio's own source."""

import asyncio
import selectors
import socket
from asyncio.proactor_events import BaseProactorEventLoop
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
import uvicorn

from benchmarks.visitor import Visitor, fetch
from mathviz.app.cli.serve import allow_many_connections
from mathviz.app.server import event_loop
from mathviz.app.server.run import configure

LocalLoop = asyncio.SelectorEventLoop


class Select(selectors.DefaultSelector):
    def select(self, timeout=None):
        if len(self.get_map()) > 512:
            raise ValueError("too many file descriptors in select()")
        return super().select(timeout)


class Proactor:
    """Every tenth connection finds that the one before it was reset while it waited."""

    calls = 0

    def accept(self, listener):
        self.calls += 1
        return asyncio.ensure_future(self._accept(listener))

    async def _accept(self, listener):
        if self.calls % 10 == 0:
            raise OSError(64, "The specified network name is no longer available")
        return await asyncio.get_running_loop().sock_accept(listener)


class ProactorLoop(LocalLoop):
    _start_serving = BaseProactorEventLoop._start_serving

    def __init__(self, proactor):
        super().__init__()
        self._proactor, self._accept_futures = proactor, {}


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr(event_loop, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(asyncio, "SelectorEventLoop", lambda: LocalLoop(Select()))
    monkeypatch.setattr(asyncio, "ProactorEventLoop", ProactorLoop, raising=False)
    monkeypatch.setattr(asyncio, "IocpProactor", Proactor, raising=False)


def test_the_server_holds_600_sockets_and_outlives_failed_accepts(windows, local_site):
    allow_many_connections()
    config = configure(local_site.application, lifespan="off")

    async def scenario():
        server, listener = uvicorn.Server(config), socket.create_server(("127.0.0.1", 0))
        serving = asyncio.create_task(server.serve([listener]))
        host, port = listener.getsockname()
        idle = [await asyncio.open_connection(host, port) for _ in range(600)]
        assert (await fetch(f"http://{host}:{port}/guide")).code == 200
        visitor = await Visitor(f"http://{host}:{port}", "/valley").connect()
        assert len(server.server_state.connections) > 600
        visitor.close()
        for _, writer in idle:
            writer.close()
        server.should_exit = True
        await serving

    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, scenario(), loop_factory=config.get_loop_factory()).result()
