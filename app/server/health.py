"""Whether the lessons can be built."""

import asyncio
import gc
import logging
import time
from collections import deque
from functools import cached_property, partial

from ..pages.pages import Pages
from .threads import compute

log = logging.getLogger(__name__)


async def _is_busy() -> bool:
    before = time.process_time()
    await asyncio.sleep(0.02)
    return time.process_time() - before > 0.005


class Health:
    """The warm-up builds every lesson. After it a check rebuilds one, at most once a second."""

    def __init__(self, pages: Pages) -> None:
        self.pages = pages
        self.lessons = deque(pages.course.catalog.values())
        self.broken: set[str] = set()
        self.checked = 0.0

    @cached_property
    def warming(self) -> asyncio.Task[None]:
        return asyncio.create_task(self._warm_up())

    async def _warm_up(self) -> None:
        """Runs behind the first visitors, who get their turns in the pauses."""
        await asyncio.sleep(0.2)
        for name in ("bokeh.min.js", "lesson.js", "text.woff", "math.woff"):
            await compute("asset", partial(getattr, self.pages.assets[name], "gzipped"))
        deadline = time.monotonic() + 10
        for _ in range(len(self.lessons)):
            while await _is_busy() and time.monotonic() < deadline:
                pass  # After a restart, the whole hall comes back first.
            await self._build_next()
        gc.freeze()  # Collections need not walk the libraries again, which would stall everyone.

    async def check(self) -> bool:
        await asyncio.shield(self.warming)
        if time.monotonic() - self.checked > 1:
            self.checked = time.monotonic()
            while self.broken and self.lessons[0].slug not in self.broken:
                self.lessons.rotate(-1)
            await self._build_next()
        return not self.broken

    async def _build_next(self) -> None:
        lesson = self.lessons[0]
        self.lessons.rotate(-1)
        try:
            await compute(lesson.weight(False), partial(self.pages.lesson, lesson, ""))
        except Exception:
            log.exception("Cannot build %s", lesson.slug)
            self.broken.add(lesson.slug)
        else:
            self.broken.discard(lesson.slug)
