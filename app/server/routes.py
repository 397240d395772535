"""The site as an ASGI application."""

import asyncio
import gzip
from collections.abc import AsyncIterator, Coroutine, MutableMapping
from contextlib import asynccontextmanager
from functools import partial
from typing import Any
from urllib.parse import unquote
from weakref import WeakValueDictionary

from cachetools import TTLCache
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.websockets import WebSocket

from ..engine.lesson import Lesson
from ..engine.tables import OWN
from ..engine.visit import Visit, names_table
from ..pages.pages import Pages
from ..pages.qr import qr_svg
from .capacity import Capacity
from .health import Health
from .rooms.routing import room_routes
from .threads import compute
from .websocket import serve_visit

_HEADERS = {
    # Browsers enforce what the pages promise: no request leaves this origin.
    "Content-Security-Policy": "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:",
    "X-Content-Type-Options": "nosniff",
}


def _html(page: str, status: int = 200, headers: dict[str, str] | None = None) -> Response:
    return HTMLResponse(page, status, _HEADERS | (headers or {}))


async def _unless_gone(request: Request, page: Coroutine[Any, Any, str]) -> str:
    """A page that still waits for a thread is not made once its visitor has left."""

    async def watch() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass
        making.cancel()

    making, watching = asyncio.create_task(page), asyncio.create_task(watch())
    await asyncio.wait([making])
    watching.cancel()
    return "" if making.cancelled() else making.result()


class Site:
    def __init__(self, pages: Pages, capacity: Capacity, rooms_port: int | None = None) -> None:
        self.rooms_port = rooms_port
        self.pages, self.capacity, self.health = pages, capacity, Health(pages)
        # A hall asks for the same few pages at once. A lecture file may change, so they expire.
        self._recent: MutableMapping[tuple[str, str], bytes] = TTLCache(10**7, 1, getsizeof=len)
        self._making = WeakValueDictionary[tuple[str, str], asyncio.Lock]()

    def application(self) -> Starlette:
        root = self.pages.root
        routes: list[BaseRoute] = [
            Route(root, self.home),
            Route(f"{root}guide", self.guide),
            Route(f"{root}join", self.join),
            *room_routes(root, self.rooms_port),
            Route(f"{root}qr.svg", self.qr_code),
            Route(root + "static/{name}", self.asset),
            WebSocketRoute(f"{root}ws", self.visit),
            # A container's health check need not know the prefix.
            *(Route(f"{start}healthz", self.check_health) for start in {root, "/"}),
            Route(root + "{slug}/", self.to_proper_path),
            Route(root + "{slug}/saved", self.saved_lesson),
            Route(root + "{slug}", self.lesson),
            *(Route(path, self.to_proper_path) for path in {root[:-1] or "/", "/"}),
        ]
        application = Starlette(
            routes=routes,
            # Pages are compressed for each visitor, and assets only once.
            middleware=[Middleware(GZipMiddleware, compresslevel=3)],
            exception_handlers={HTTPException: self.error, Exception: self.error},
            lifespan=self._lifespan,
        )
        application.router.redirect_slashes = False
        return application

    @asynccontextmanager
    async def _lifespan(self, application: Starlette) -> AsyncIterator[None]:
        warming = self.health.warming
        yield
        warming.cancel()

    async def home(self, request: Request) -> Response:
        return _html(self.pages.home)

    async def guide(self, request: Request) -> Response:
        return _html(self.pages.guide)

    async def join(self, request: Request) -> Response:
        return _html(self.pages.join)

    async def lesson(self, request: Request) -> Response:
        lesson = self._lesson(request)
        if self.capacity.is_full and "Mathviz-Returning" not in request.headers:
            return _html(self.pages.full, 503, {"Retry-After": "5"})
        key = lesson.slug, request.url.query
        if names_table(request.url.query):
            return _html(await _unless_gone(request, self._page(lesson, request.url.query)))
        async with self._making.setdefault(key, asyncio.Lock()):  # One makes it for all who ask.
            if (page := self._recent.get(key)) is None:
                text = await _unless_gone(request, self._page(lesson, request.url.query))
                page = gzip.compress(text.encode(), 3)
                if text:
                    self._recent[key] = page
        if "gzip" in request.headers.get("Accept-Encoding", ""):
            return HTMLResponse(page, 200, _HEADERS | {"Content-Encoding": "gzip"})
        return _html(gzip.decompress(page).decode())

    async def saved_lesson(self, request: Request) -> Response:
        lesson = self._lesson(request)
        headers = {
            "Content-Disposition": f'attachment; filename="{lesson.slug}.html"',
            "Content-Encoding": "identity",  # Most of it is compressed already.
        }
        page = self._page(lesson, request.url.query, saved=True)
        return _html(await _unless_gone(request, page), 200, headers)

    async def visit(self, socket: WebSocket) -> None:
        course = self.pages.course
        visit = Visit(course.catalog, course.tables, self.pages.version)
        await serve_visit(socket, visit, self.capacity)

    async def asset(self, request: Request) -> Response:
        if not (asset := self.pages.assets.get(request.path_params["name"])):
            raise HTTPException(404)
        if "gzipped" not in vars(asset):
            await compute("asset", lambda: asset.gzipped)
        headers = _HEADERS | {"Cache-Control": "public, max-age=31536000, immutable"}
        if "gzip" not in request.headers.get("Accept-Encoding", ""):
            return Response(asset.content, 200, headers, asset.media_type)
        headers |= {"Content-Encoding": "gzip", "Vary": "Accept-Encoding"}
        return Response(asset.gzipped, 200, headers, asset.media_type)

    async def qr_code(self, request: Request) -> Response:
        link = request.query_params.get("link", "")
        if not (svg := await compute("heavy", partial(qr_svg, link))):
            raise HTTPException(414)
        return Response(svg, 200, _HEADERS, "image/svg+xml")

    async def check_health(self, request: Request) -> Response:
        if await self.health.check():
            return PlainTextResponse("ok\n")
        return PlainTextResponse("A lesson cannot be built.\n", 503)

    async def to_proper_path(self, request: Request) -> Response:
        """Only the home page ends in a slash."""
        slug, query = request.path_params.get("slug", ""), request.url.query
        if slug not in ("", "guide", *self.pages.course.catalog):
            raise HTTPException(404)
        return RedirectResponse(self.pages.root + slug + (f"?{query}" if query else ""), 302)

    async def error(self, request: Request, error: Exception) -> Response:
        status = error.status_code if isinstance(error, HTTPException) else 500
        if status == 404:
            words = "There is no such page", "The address may have a typo in it."
        elif status < 500:
            words = "That request was not understood", "Try the page's own address."
        else:
            words = "Something went wrong", "This page could not be made. The fault was logged."
        return _html(self.pages.error(*words), status)

    def _lesson(self, request: Request) -> Lesson[Any]:
        if not (lesson := self.pages.course.catalog.get(request.path_params["slug"])):
            raise HTTPException(404)
        return lesson

    async def _page(self, lesson: Lesson[Any], query: str, saved: bool = False) -> str:
        weight = lesson.weight(names_table(query))
        if weight == "table" and f"table={OWN}" not in unquote(query):  # Those only ask for it.
            weight = "fit"
        page = partial(self.pages.lesson, lesson, query, saved)
        return await compute("heavy" if saved and weight == "light" else weight, page)
