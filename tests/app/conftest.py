import asyncio
import logging

import pytest
from tornado.httpserver import HTTPServer
from tornado.netutil import bind_sockets

from mathviz.app.server.capacity import Room
from mathviz.app.server.health import Health
from mathviz.app.server.logs import OneLine
from mathviz.app.server.options import Options
from mathviz.app.server.site import make_site
from tests.app.loop import run_async


@pytest.fixture(scope="session")
def application():
    return make_site(Options())


@pytest.fixture
def attend(application, caplog):
    """Runs `scenario(url)` against a room for two in this process, where tests can break it."""
    application.settings.update(room=Room(2), health=Health(application.settings["pages"]))
    caplog.set_level(logging.INFO, "mathviz")
    caplog.handler.setFormatter(OneLine())

    async def serve(scenario):
        server, sockets = HTTPServer(application), bind_sockets(0, "127.0.0.1")
        server.add_sockets(sockets)
        try:
            await scenario(f"http://127.0.0.1:{sockets[0].getsockname()[1]}")
            async with asyncio.timeout(20):  # Every place is given back.
                while any(application.settings["room"].counts):
                    await asyncio.sleep(0.01)
        finally:
            server.stop()
            await server.close_all_connections()

    return lambda scenario: run_async(serve(scenario))
