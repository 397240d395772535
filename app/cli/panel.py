"""`mathviz panel`."""

import asyncio
import contextlib
import os
import signal
from functools import partial
from pathlib import Path

import click

from ..engine.errors import SetupError
from .options import data_option, lesson_option
from .serve import announce, bind


@click.command(context_settings={"show_default": True})
@click.option("--port", default=5007, type=click.IntRange(0, 65535), help="0 picks a free one.")
@data_option
@lesson_option
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
def panel(port: int, data: Path | None, lesson: tuple[Path, ...], no_browser: bool) -> None:
    """Serve the lessons on this computer as a Panel app."""
    with bind("127.0.0.1", port, "panel")[0] as free:  # Panel binds a socket of its own.
        port = free.getsockname()[1]

    from ..holoviz.server import serve
    from ..teaching.course import read_course

    try:
        course = read_course(lesson, data)
    except SetupError as error:
        raise click.ClickException(str(error)) from None
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    ready = partial(announce, f"http://127.0.0.1:{port}/", not no_browser)
    with contextlib.suppress(KeyboardInterrupt):
        asyncio.run(serve(course, port, ready))
    os._exit(0)  # Panel's threads would keep the process alive.
