"""A live lesson inside Jupyter."""

import socket
import threading
from dataclasses import dataclass
from functools import cache
from html import escape

import uvicorn

from mathviz.models.shared.base import Model

from .catalog import LESSONS
from .server.options import Options
from .server.run import configure, make_site


@dataclass(frozen=True)
class Embedded:
    url: str
    height: int

    def _repr_html_(self) -> str:
        size = f'width="100%" height="{self.height}" style="border: 0"'
        return f'<iframe src="{escape(self.url)}" title="mathviz lesson" {size}></iframe>'


def show(model: Model, height: int = 680) -> Embedded:
    """The model's lesson at its settings, served from this process on loopback."""
    if getattr(model, "dataset", None) is not None:
        raise ValueError("A link cannot carry a data set. Load the table on the page instead.")
    for lesson in LESSONS.values():
        if isinstance(model, lesson.model):
            return Embedded(f"{_server()}/{lesson.slug}?{model.query}&embed=1", height)
    raise TypeError("show() takes a lesson's model, such as LossBowl(rate=0.1).")


@cache
def _server() -> str:
    listener = socket.create_server(("127.0.0.1", 0))
    server = uvicorn.Server(configure(make_site(Options()).application))
    threading.Thread(target=server.run, args=[[listener]], daemon=True).start()
    return f"http://127.0.0.1:{listener.getsockname()[1]}"
