"""The HTTP routes."""

import logging
from functools import partial
from io import BytesIO
from typing import Any
from urllib.parse import urlsplit

import segno
from bokeh.util.token import generate_jwt_token, generate_session_id
from tornado.web import GZipContentEncoding, HTTPError, RequestHandler

from ..catalog import LESSONS
from ..engine.lesson import Lesson
from ..engine.visit import names_table
from ..pages.pages import Pages
from .threads import compute

log = logging.getLogger(__name__)

# Browsers enforce what the pages promise: no request leaves this origin.
_POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:"


class QuickGzip(GZipContentEncoding):
    GZIP_LEVEL = 3  # Pages are compressed for each visitor; assets only once.


class Handler(RequestHandler):
    @property
    def pages(self) -> Pages:
        pages: Pages = self.settings["pages"]
        return pages

    def set_default_headers(self) -> None:
        self.set_header("Content-Security-Policy", _POLICY)
        self.set_header("X-Content-Type-Options", "nosniff")
        self.clear_header("Server")

    def compute_etag(self) -> None:
        return None  # Assets' addresses change with their content, and lessons' tokens always.

    def head(self, *args: str) -> Any:
        return self.get(*args)

    def log_exception(self, *exc_info: Any) -> None:
        if not isinstance(exc_info[1], HTTPError):
            log.error("Could not make a %s", type(self).__name__, exc_info=exc_info)

    def write_error(self, status_code: int, **kwargs: Any) -> None:
        if status_code == 404:
            words = "There is no such page", "The address may have a typo in it."
        elif status_code < 500:
            words = "That request was not understood", "Try the page's own address."
        else:
            words = "Something went wrong", "This page could not be made. The fault was logged."
        self.finish(self.pages.error(*words))


class PlainPage(Handler):
    def initialize(self, page: str) -> None:
        self.page = page

    def get(self) -> None:
        self.write(self.page)


class LessonPage(Handler):
    def initialize(self, lesson: Lesson[Any]) -> None:
        self.lesson = lesson

    async def get(self) -> None:
        if self.settings["room"].is_full and not self.comes_from_a_lesson():
            self.set_status(503)
            self.set_header("Retry-After", "5")
            self.write(self.pages.full)
            return
        # Bokeh's handshake wants a token. It grants nothing: the state is all in the link.
        token = generate_jwt_token(generate_session_id())
        await self.write_page(token=token)

    def comes_from_a_lesson(self) -> bool:
        """Such a visitor's old page holds a place until the new one has arrived."""
        try:
            before = urlsplit(self.request.headers.get("Referer", ""))
        except ValueError:
            return False
        return (
            before.netloc == self.request.host
            and before.path.removeprefix(self.pages.root) in LESSONS
            and (before.path, before.query) != (self.request.path, self.request.query)  # a retry
        )

    async def write_page(self, **options: Any) -> None:
        page = partial(self.pages.lesson, self.lesson, self.request.query, **options)
        self.write(await compute(self.lesson.weight(names_table(self.request.query)), page))


class SavedPage(LessonPage):
    async def get(self) -> None:
        self.set_header("Content-Disposition", f'attachment; filename="{self.lesson.slug}.html"')
        self.set_header("Content-Encoding", "identity")  # Compressing 2 MB would stall the others.
        await self.write_page(saved=True)


class QRCode(Handler):
    async def get(self) -> None:
        link = self.get_argument("link")

        def draw() -> bytes:
            segno.make_qr(link, error="L").save(
                svg := BytesIO(), "svg", omitsize=True, light="#fff"
            )
            return svg.getvalue()

        try:
            self.write(await compute("heavy", draw))
        except segno.DataOverflowError:
            raise HTTPError(414) from None
        self.set_header("Content-Type", "image/svg+xml")


class Static(Handler):
    def get(self, name: str) -> None:
        asset = self.pages.bundle.assets.get(name)
        if asset is None:
            raise HTTPError(404)
        self.set_header("Content-Type", asset.media_type)
        self.set_header("Cache-Control", "public, max-age=31536000, immutable")
        if "gzip" in self.request.headers.get("Accept-Encoding", ""):
            self.set_header("Content-Encoding", "gzip")
            self.write(asset.gzipped)
        else:
            self.write(asset.content)


class HealthCheck(Handler):
    async def get(self) -> None:
        well = await self.settings["health"].check()
        self.set_status(200 if well else 503)
        self.set_header("Content-Type", "text/plain")
        self.write("ok\n" if well else "A lesson cannot be built.\n")


class ToProperPath(Handler):
    """Only the home page ends in a slash."""

    def get(self) -> None:
        path = self.request.path.rstrip("/")
        query = f"?{self.request.query}" if self.request.query else ""
        self.redirect((path if len(path) > len(self.pages.root) else self.pages.root) + query)


class NotFound(Handler):
    def prepare(self) -> None:
        raise HTTPError(404)
