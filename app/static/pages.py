"""The pages of a static site. Each is NAME/index.html, and every address in it is relative."""

import re
from base64 import b64encode
from dataclasses import dataclass
from typing import Any

from ..engine.lesson import Lesson
from ..pages.bundle import Asset
from ..pages.pages import Pages
from ..teaching.course import Course
from ..teaching.links import PAGE_KEYS

# Stands for the build's name, which is a hash of all its pages, until they are all written.
BUILD = "MATHVIZ-BUILD-NAME"


@dataclass(frozen=True)
class File(Asset):
    """A file server ignores queries, so the version is in the name."""

    @property
    def path(self) -> str:
        return f"static/{self.version}-{self.name}"


class StaticPages(Pages):
    """`root` leads from these pages to the home page. `worker` is the path of Python's worker."""

    def __init__(self, course: Course, root: str, worker: str) -> None:
        super().__init__(course, root, "worker")
        self.assets = {name: File(name, a.make, a.source) for name, a in self.assets.items()}
        self._site: dict[str, Any] = {"root": root, "worker": worker, "build": BUILD}
        self._lesson: dict[str, Any] = {}
        names = "|".join(map(re.escape, ["guide", *course.catalog]))
        self._link = re.compile(rf'(<a\b[^<>]* href=")(?:{re.escape(root)}|/)?({names})(?=[?#"])')

    @property
    def version(self) -> str:
        return BUILD

    def live(self, lesson: Lesson[Any], query: str, scene: str, **site: object) -> str:
        """`site` is for assets/scripts/page/static.js, which adapts the page to each link."""
        self._lesson = site | {"keys": PAGE_KEYS}
        return self.lesson(lesson, query, scene=scene)

    def unfilled(self, lesson: Lesson[Any]) -> str:
        """The saved page, with the paths of the files that the browser is to put into it."""
        page = self.lesson(lesson, "", saved=True, scene="{}")
        bokeh = self.assets["bokeh.min.js"]
        page = page.replace(b64encode(bokeh.gzipped).decode(), f"@@gzip,{bokeh.path}@@")
        for asset in self.assets.values():
            start = f"data:{asset.media_type};base64,"
            if start in page:
                page = page.replace(asset.data_url, f"{start}@@plain,{asset.path}@@")
        return page

    def _render(self, template: str, saved: bool = False, **context: Any) -> str:
        if saved:
            return super()._render(template, saved, **context)
        static = self._site | (self._lesson if "lesson" in context else {})
        page = super()._render(template, static=static, **context)
        return self._link.sub(rf"\1{self.root}\2/", page)
