"""The scripts, styles and fonts that pages load, prepared once and held in memory."""

import gzip
import re
from base64 import b64encode
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from importlib.resources import files
from pathlib import PurePath

from ..marks import theme
from .fonts import math_font, text_font

_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_TYPES |= {".woff": "font/woff", ".webp": "image/webp"}


@dataclass(frozen=True)
class Asset:
    content: bytes
    media_type: str

    @cached_property
    def gzipped(self) -> bytes:
        return gzip.compress(self.content, mtime=0)

    @cached_property
    def data_url(self) -> str:
        return f"data:{self.media_type};base64,{b64encode(self.content).decode()}"

    @cached_property
    def version(self) -> str:
        return blake2b(self.content, digest_size=6).hexdigest()


class Bundle:
    def __init__(self) -> None:
        assets = files("mathviz.assets")
        scripts = {
            f"{folder}/{path.name}": path.read_bytes()
            for folder in ("page", "plot", "transport")
            for path in (assets / "scripts" / folder).iterdir()
            if PurePath(path.name).suffixes == [".js"]
        }
        styles = sorted((assets / "styles").iterdir(), key=lambda path: path.name)
        contents = {
            **scripts,
            **{path.name: path.read_bytes() for path in (assets / "pictures").iterdir()},
            **{
                f"{folder.name.replace('_', '-')}-{path.name}": path.read_bytes()
                for folder in files("mathviz.app.lessons").iterdir()
                if folder.is_dir()
                for path in folder.iterdir()
                if path.name.endswith(".webp")
            },
            "bokeh.min.js": (files("bokeh") / "server/static/js/bokeh.min.js").read_bytes(),
            "site.css": theme.stylesheet().encode() + b"".join(s.read_bytes() for s in styles),
            "icon.svg": (assets / "icon.svg").read_bytes(),
            "text.woff": text_font(),
            "math.woff": math_font(),
        }
        self.assets = {
            name: Asset(content, _TYPES[PurePath(name).suffix])
            for name, content in contents.items()
        }
        self.modules = sorted(name.removesuffix(".js") for name in scripts)
        self._imports = {
            name: re.findall(
                r'^import .* from "#(.+)";', scripts[f"{name}.js"].decode(), re.MULTILINE
            )
            for name in self.modules
        }
        versions = "".join(self.assets[name].version for name in sorted(scripts))
        self.version = blake2b(versions.encode(), digest_size=6).hexdigest()

    def imported_by(self, module: str) -> set[str]:
        """A module and all that it needs at once. What it imports later loads when asked for."""
        needed = {module}
        for name in self._imports[module]:
            needed |= self.imported_by(name)
        return needed

    def path(self, name: str) -> str:
        """The asset's address under the site's root. It changes with the content."""
        return f"static/{name}?v={self.assets[name].version}"
