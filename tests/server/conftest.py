import asyncio
import logging
import socket

import pytest
import uvicorn

from mathviz.app.server import capacity
from mathviz.app.server.logs import OneLine
from mathviz.app.server.options import Options
from mathviz.app.server.run import configure, make_site
from tests.loop import run_async, until


@pytest.fixture
def local_site(monkeypatch):
    """A site for two visitors in this process, where tests can break it."""
    monkeypatch.setattr(capacity, "GRACE", 0)
    return make_site(Options(max_visitors=2))


@pytest.fixture
def attend(local_site, caplog):
    """Runs `scenario(url)` against the local site, which does not warm up by itself.

    Keywords change Uvicorn's settings.
    """
    caplog.set_level(logging.INFO, "mathviz")
    caplog.handler.setFormatter(OneLine())

    async def serve(scenario, config):
        server = uvicorn.Server(configure(local_site.application, lifespan="off"))
        vars(server.config).update(config)
        listener = socket.create_server(("127.0.0.1", 0))
        serving = asyncio.create_task(server.serve([listener]))
        try:
            await scenario(f"http://127.0.0.1:{listener.getsockname()[1]}")
            await until(lambda: not any(local_site.capacity.counts))  # Every place is given back.
        finally:
            server.should_exit = True
            await serving

    return lambda scenario, **config: run_async(serve(scenario, config))
