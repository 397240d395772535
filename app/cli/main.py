"""The `mathviz` command. Heavy imports wait until a command needs them."""

import contextlib
import errno
import gc
import os
import re
import signal
import threading
import webbrowser
from pathlib import Path
from socket import socket

import click

from ..server.logs import start_logging
from ..server.options import Options, StartError
from .fit import fit

_THREAD_LIMITS = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "POLARS_MAX_THREADS",
)
_data_option = click.option(
    "--data",
    envvar="MATHVIZ_DATA",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder of tables that links can name.",
)


@click.group(invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="mathviz", message="mathviz %(version)s")
@click.pass_context
def main(context: click.Context) -> None:
    """See and handle the math behind machine learning.

    Without a command, serve the lessons and open them in a browser.
    """
    if context.invoked_subcommand is None:
        serve.invoke(serve.make_context("serve", [], parent=context))


main.add_command(fit)


@main.command(context_settings={"show_default": True, "auto_envvar_prefix": "MATHVIZ"})
@click.option("--address", default="127.0.0.1", help="Where to listen; 0.0.0.0 admits others.")
@click.option("--port", default=5006, type=click.IntRange(0, 65535), help="0 picks a free one.")
@click.option("--workers", default=1, type=click.IntRange(1, 64), help="Server processes.")
@click.option("--prefix", default="", help="Serve under this path, such as /mathviz.")
@click.option("--max-visitors", default=500, type=click.IntRange(1), help="Over all workers.")
@click.option(
    "--table-memory", default=1000, type=click.IntRange(0), help="MB for all visitors' tables."
)
@click.option(
    "--lecture",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A lecture to put on the home page. May be repeated.",
)
@_data_option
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
    no_browser: bool,
) -> None:
    """Serve the lessons. Each option can also be set as MATHVIZ_PORT, MATHVIZ_WORKERS and so on."""
    prefix = f"/{prefix.strip('/')}".rstrip("/")
    if not re.fullmatch(r"(/[\w~-][\w.~-]*)*", prefix, re.ASCII):
        raise click.BadParameter("use letters, digits, - and /.", param_hint="--prefix")
    options = Options(prefix, workers, max_visitors, table_memory * 10**6, lecture, data)
    sockets = _bind(address, port)
    host = "127.0.0.1" if address == "0.0.0.0" else f"[{address}]" if ":" in address else address
    url = f"http://{host}:{sockets[0].getsockname()[1]}{prefix}/"

    def announce() -> None:
        click.echo(f"mathviz is running at {url} (Ctrl-C stops it)")
        if not no_browser:
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()

    # The arrays are small, and more threads would only fight the workers for the cores.
    os.environ.update(dict.fromkeys(_THREAD_LIMITS, "1"))
    allow_many_connections()
    start_logging()
    # Also during start-up: a container's first process ignores a signal that it does not handle.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with contextlib.suppress(KeyboardInterrupt):
            if workers == 1:
                gc.disable()  # Start-up makes little garbage; `serve` turns it back on.
                from ..server.site import serve as run
            else:
                from ..server.workers import supervise as run  # type: ignore[assignment]
            run(sockets, options, announce)
    except StartError as error:
        raise click.ClickException(str(error)) from None


def allow_many_connections() -> None:
    """A hall of phones opens more than the usual limit of 1,024 files."""
    with contextlib.suppress(ImportError, ValueError, OSError):  # not every system allows it
        import resource

        now, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 2**16 if most == resource.RLIM_INFINITY else most
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(now, wanted), most))


def _bind(address: str, port: int) -> list[socket]:
    from tornado.netutil import bind_sockets

    try:
        return bind_sockets(port, address, backlog=1024)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise click.ClickException(
                f"Port {port} is already in use. Try: mathviz serve --port {port + 1}"
            ) from None
        raise click.ClickException(f"Cannot listen on {address}:{port}: {error}") from None


@main.command()
@click.argument("link")
@click.option("-o", "--output", required=True, type=click.Path(dir_okay=False, path_type=Path))
@_data_option
def export(link: str, output: Path, data: Path | None) -> None:
    """Save a lesson as one HTML file that needs no server.

    LINK is a full address, or a path such as '/loss-bowl?rate=0.1'.
    """
    from ..engine.tables import Shelf
    from ..pages.pages import Pages
    from ..teaching.lecture import open_link

    try:
        shelf = Shelf(data, Options.table_memory)
        lesson, _, query = open_link(link, shelf)
    except (ValueError, StartError) as error:
        raise click.ClickException(str(error)) from None
    page = Pages(shelf=shelf).lesson(lesson, query, saved=True)
    try:
        output.write_text(page, "utf-8")
    except OSError as error:
        raise click.ClickException(f"Cannot write {output}: {error.strerror}.") from None
    click.echo(f"Saved {output} ({output.stat().st_size / 1e6:.1f} MB)")
