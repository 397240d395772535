import asyncio
import logging
import socket

import pytest
import uvicorn

from mathviz.app.server.logs import OneLine
from mathviz.app.server.options import Options
from mathviz.app.server.run import configure, make_site
from tests.loop import run_async


@pytest.fixture
def local_site():
    """A site for two visitors in this process, where tests can break it."""
    return make_site(Options(max_visitors=2))


@pytest.fixture
def attend(local_site, caplog):
    """Runs `scenario(url)` against the local site, which does not warm up by itself."""
    caplog.set_level(logging.INFO, "mathviz")
    caplog.handler.setFormatter(OneLine())

    async def serve(scenario):
        server = uvicorn.Server(configure(local_site.application, lifespan="off"))
        listener = socket.create_server(("127.0.0.1", 0))
        serving = asyncio.create_task(server.serve([listener]))
        try:
            await scenario(f"http://127.0.0.1:{listener.getsockname()[1]}")
            async with asyncio.timeout(20):  # Every place is given back.
                while any(local_site.capacity.counts):
                    await asyncio.sleep(0.01)
        finally:
            server.should_exit = True
            await serving

    return lambda scenario: run_async(serve(scenario))
