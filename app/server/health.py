"""Whether the lessons can still be built."""

import logging
import time
from functools import partial
from itertools import cycle

from ..catalog import LESSONS
from ..pages.pages import Pages
from .threads import compute

log = logging.getLogger(__name__)


class Health:
    """Start-up builds every lesson. After that a check rebuilds one, at most once a second."""

    def __init__(self, pages: Pages) -> None:
        self.pages = pages
        self.lessons = cycle(LESSONS.values())
        self.lesson = next(self.lessons)
        self.checked = 0.0
        self.well = True

    async def check(self) -> bool:
        if time.monotonic() - self.checked > 1:
            self.checked, lesson = time.monotonic(), self.lesson
            try:
                await compute(lesson.weight(False), partial(self.pages.lesson, lesson, ""))
            except Exception:  # This lesson is tried again until it builds.
                log.exception("Cannot build %s", lesson.slug)
                self.well = False
            else:
                self.well, self.lesson = True, next(self.lessons)
        return self.well
