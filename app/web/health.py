"""Whether the lessons can still be built."""

import logging
import time
from itertools import cycle

from ..catalog import LESSONS
from ..shell.pages import Pages

log = logging.getLogger(__name__)


class Health:
    """Start-up builds every lesson. After that a check rebuilds one, at most once a second."""

    def __init__(self, pages: Pages) -> None:
        self.pages = pages
        self.lessons = cycle(LESSONS.values())
        self.lesson = next(self.lessons)
        self.checked = 0.0
        self.well = True

    def check(self) -> bool:
        if time.monotonic() - self.checked > 1:
            self.checked = time.monotonic()
            try:
                self.pages.lesson(self.lesson, "")
            except Exception:  # This lesson is tried again until it builds.
                log.exception("Cannot build %s", self.lesson.slug)
                self.well = False
            else:
                self.well, self.lesson = True, next(self.lessons)
        return self.well
