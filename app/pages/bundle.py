"""The scripts, styles, fonts and pictures that pages load. Each is prepared when first needed."""

import gzip
import json
from base64 import b64encode
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

from xxhash import xxh3_64_hexdigest

from ..engine.catalog import Catalog
from ..marks import theme
from .fonts import MATH, TEXT, package_folder

_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_TYPES |= {".woff": "font/woff", ".webp": "image/webp"}


@dataclass(frozen=True)
class Asset:
    """`source` stands for the content in `version`, where making the content is slow."""

    name: str
    make: Callable[[], bytes]
    source: str = ""

    @cached_property
    def content(self) -> bytes:
        return self.make()

    @property
    def media_type(self) -> str:
        return _TYPES[Path(self.name).suffix]

    @cached_property
    def gzipped(self) -> bytes:
        return gzip.compress(self.content, 6, mtime=0)

    @cached_property
    def data_url(self) -> str:
        return f"data:{self.media_type};base64,{b64encode(self.content).decode()}"

    @cached_property
    def version(self) -> str:
        return xxh3_64_hexdigest(self.source.encode() or self.content)[:12]

    @property
    def path(self) -> str:
        """The address under the site's root. It changes with the content."""
        return f"static/{self.name}?v={self.version}"


ASSETS = package_folder("mathviz.assets")


def assets_for(catalog: Catalog) -> dict[str, Asset]:
    files = {
        "bokeh.min.js": package_folder("bokeh") / "server/static/js/bokeh.min.js",
        "icon.svg": ASSETS / "icon.svg",
        **{path.name: path for path in ASSETS.glob("pictures/*.webp")},
        **{
            f"{slug}-{path.name}": path
            for slug, lesson in catalog.items()
            for path in lesson.folder.glob("*.webp")
        },
    }
    assets = [
        *(Asset(name, path.read_bytes) for name, path in files.items()),
        Asset("lesson.js", partial(_modules, "#page/main")),
        Asset("home.js", partial(_modules, "#page/home", "#page/dom", "#page/progress")),
        Asset("site.css", _styles),
        Asset("text.woff", TEXT.woff, TEXT.key),
        Asset("math.woff", MATH.woff, MATH.key),
    ]
    return {asset.name: asset for asset in assets}


def _styles() -> bytes:
    sheets = sorted(ASSETS.glob("styles/[0-9]*.css"))
    return theme.stylesheet().encode() + b"".join(path.read_bytes() for path in sheets)


def _modules(main: str, *needed: str) -> bytes:
    """Modules, unchanged, in one file: those `needed`, or else all. An import map links them."""
    sources = {
        f"#{path.parent.name}/{path.stem}": path.read_text("utf-8")
        for path in sorted(ASSETS.glob("scripts/*/[a-z]*.js"))
        if not path.stem.endswith(".test")
    }
    loader = (ASSETS / "scripts/loader.js").read_text("utf-8")
    chosen = {name: sources[name] for name in (main, *needed)} if needed else sources
    return f'{loader}\nstartModules({json.dumps(chosen, ensure_ascii=False)}, "{main}");'.encode()
