"""The HTTP routes."""

from functools import partial
from typing import Any

from bokeh.util.token import generate_jwt_token, generate_session_id
from tornado.web import HTTPError, RequestHandler

from ..shell.lesson import Lesson
from ..shell.pages import Pages
from .work import compute

# Browsers enforce what the pages promise: no request leaves this origin.
_POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:"


class Handler(RequestHandler):
    @property
    def pages(self) -> Pages:
        pages: Pages = self.settings["pages"]
        return pages

    def set_default_headers(self) -> None:
        self.set_header("Content-Security-Policy", _POLICY)
        self.set_header("X-Content-Type-Options", "nosniff")
        self.clear_header("Server")

    def head(self, *args: str) -> Any:
        return self.get(*args)

    def write_error(self, status_code: int, **kwargs: Any) -> None:
        if status_code == 404:
            words = "There is no such page", "The address may have a typo in it."
        elif status_code < 500:
            words = "That request was not understood", "Try the page's own address."
        else:
            words = "Something went wrong", "This page could not be made. The fault was logged."
        self.finish(self.pages.error(*words))


class Home(Handler):
    def get(self) -> None:
        self.write(self.pages.home)


class LessonPage(Handler):
    def initialize(self, lesson: Lesson[Any]) -> None:
        self.lesson = lesson

    def compute_etag(self) -> None:
        return None  # The token differs every time.

    async def get(self) -> None:
        # Bokeh's handshake wants a token. It grants nothing: the state is all in the link.
        token = generate_jwt_token(generate_session_id())
        page = partial(self.pages.lesson, self.lesson, self.request.query, token)
        self.write(await compute(self.lesson, page))


class Static(Handler):
    def compute_etag(self) -> None:
        return None  # The address changes with the content.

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


class Health(Handler):
    def get(self) -> None:
        self.set_header("Content-Type", "text/plain")
        self.write("ok\n")


class WithoutSlash(Handler):
    def get(self) -> None:
        query = f"?{self.request.query}" if self.request.query else ""
        self.redirect(self.request.path.rstrip("/") + query, permanent=True)


class NotFound(Handler):
    def prepare(self) -> None:
        raise HTTPError(404)
