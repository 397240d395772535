"""`mathviz serve`."""

import contextlib
import errno
import gc
import os
import re
import signal
import socket
import sys
import threading
import webbrowser
from functools import partial
from pathlib import Path

import click

from ..engine.errors import SetupError
from ..server.logs import start_logging
from ..server.options import Options
from .options import data_option, lecture_option, lesson_option

_THREAD_LIMITS = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "POLARS_MAX_THREADS",
)


@click.command(context_settings={"show_default": True, "auto_envvar_prefix": "MATHVIZ"})
@click.option("--address", default="127.0.0.1", help="Where to listen; 0.0.0.0 admits others.")
@click.option("--port", default=5006, type=click.IntRange(0, 65535), help="0 picks a free one.")
@click.option("--workers", default=1, type=click.IntRange(1, 64), help="Server processes.")
@click.option("--prefix", default="", help="Serve under this path, such as /mathviz.")
@click.option("--max-visitors", default=500, type=click.IntRange(1), help="Over all workers.")
@click.option(
    "--table-memory", default=1200, type=click.IntRange(0), help="MB for all visitors' tables."
)
@lecture_option
@data_option
@lesson_option
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
def serve(
    address: str,
    port: int,
    workers: int,
    prefix: str,
    max_visitors: int,
    table_memory: int,
    lecture: tuple[Path, ...],
    data: Path | None,
    lesson: tuple[Path, ...],
    no_browser: bool,
) -> None:
    """Serve the lessons. Each option can also be set as MATHVIZ_PORT, MATHVIZ_WORKERS and so on."""
    prefix = f"/{prefix.strip('/')}".rstrip("/")
    if not re.fullmatch(r"(/[\w~-][\w.~-]*)*", prefix, re.ASCII):
        raise click.BadParameter("use letters, digits, - and /.", param_hint="--prefix")
    if workers > 1 and sys.platform == "win32":
        click.echo("Using one worker: on Windows, several would be limited to 512 sockets each.")
        workers = 1
    options = Options(prefix, workers, max_visitors, table_memory * 10**6, lecture, data, lesson)
    sockets = bind(address, port)
    host = "127.0.0.1" if address == "0.0.0.0" else f"[{address}]" if ":" in address else address
    url = f"http://{host}:{sockets[0].getsockname()[1]}{prefix}/"

    # The arrays are small, and more threads would only fight the workers for the cores.
    os.environ.update(dict.fromkeys(_THREAD_LIMITS, "1"))
    allow_many_connections()
    start_logging()
    # Also during start-up: a container's first process ignores a signal that it does not handle.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    gc.disable()  # Start-up makes little garbage. The server turns it back on.
    try:
        with contextlib.suppress(KeyboardInterrupt):
            if workers == 1:
                from ..server.run import serve as run
            else:
                from ..server.workers import serve as run
            run(sockets, options, partial(announce, url, not no_browser))
    except SetupError as error:
        raise click.ClickException(str(error)) from None
    if workers == 1:
        os._exit(0)  # Nobody waits for a table that a thread may still be reading.


def allow_many_connections() -> None:
    """A hall of phones opens more than the usual limit of 1,024 files."""
    with contextlib.suppress(ImportError, ValueError, OSError):  # not every system allows it
        import resource

        now, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 2**16 if most == resource.RLIM_INFINITY else most
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(now, wanted), most))


def announce(url: str, open_browser: bool) -> None:
    click.echo(f"mathviz is running at {url} (Ctrl-C stops it)")
    if open_browser:
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()


def bind(address: str, port: int, command: str = "serve") -> list[socket.socket]:
    try:
        family = socket.AF_INET6 if ":" in address else socket.AF_INET
        listener = socket.create_server((address, port), family=family, backlog=2048)
        # Connections inherit this. Without it each round trip stalls for 40 ms.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return [listener]
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise click.ClickException(
                f"Port {port} is already in use. Try: mathviz {command} --port {port + 1}"
            ) from None
        raise click.ClickException(f"Cannot listen on {address}:{port}: {error}") from None
