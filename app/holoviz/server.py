"""Panel's server for the app, with the pages that need no session beside it."""

import asyncio
import logging
from collections.abc import Callable
from typing import Any

import panel as pn
from panel.io.server import get_server
from panel.reactive import Syncable
from tornado.web import HTTPError, RequestHandler

from ..engine.lesson import Lesson
from ..pages.pages import Pages
from ..teaching.course import Course
from .app import lesson_page

log = logging.getLogger(__name__)


class _Plain(RequestHandler):
    """The index, the guide and the assets."""

    def initialize(self, pages: Pages) -> None:
        self.pages = pages

    def get(self, name: str = "") -> None:
        if self.request.path in ("/", "/guide"):
            self.write(self.pages.home if self.request.path == "/" else self.pages.guide)
        elif asset := self.pages.assets.get(name):
            self.set_header("Content-Type", asset.media_type)
            self.set_header("Cache-Control", "public, max-age=31536000, immutable")
            self.write(asset.content)
        else:
            raise HTTPError(404)

    def write_error(self, status_code: int, **kwargs: Any) -> None:
        self.finish(self.pages.error("There is no such page", "The address may have a typo in it."))


def _factory(pages: Pages, lesson: Lesson[Any]) -> Callable[[], Any]:
    def page() -> Any:
        try:
            assert pn.state.location
            return lesson_page(pages, lesson, pn.state.location.search.removeprefix("?"))
        except Exception:  # Panel would show the visitor a traceback.
            log.exception("Could not make the page of %s", lesson.slug)
            return pn.pane.HTML("<h1>Something went wrong</h1><p>This page could not be made.</p>")

    return page


async def serve(course: Course, port: int, announce: Callable[[], None]) -> None:
    """Serve on loopback, until the task is cancelled."""
    Syncable._debounce = 0  # Panel would hold each widget's change for longer than it takes.
    pages = Pages(course, transport="frame")
    plain = {"pages": pages}
    server = get_server(
        {slug: _factory(pages, lesson) for slug, lesson in course.catalog.items()},
        port=port,
        address="127.0.0.1",
        websocket_origin=[f"127.0.0.1:{port}", f"localhost:{port}"],
        websocket_nodelay=True,
        use_index=False,
        extra_patterns=[(path, _Plain, plain) for path in ("/", "/guide", "/static/([^/]+)")],
        default_handler_class=_Plain,
        default_handler_args=plain,
    )
    server.start()
    announce()
    await asyncio.Event().wait()
