"""The `mathviz` command. Heavy imports wait until a command needs them."""

import contextlib
import errno
import logging
import threading
import webbrowser

import click


@click.group(invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="mathviz", message="mathviz %(version)s")
@click.pass_context
def main(context: click.Context) -> None:
    """See and handle the math behind machine learning.

    Without a command, serve the lessons and open them in a browser.
    """
    if context.invoked_subcommand is None:
        serve.invoke(serve.make_context("serve", [], parent=context))


@main.command(context_settings={"show_default": True})
@click.option("--address", default="127.0.0.1", help="Where to listen; 0.0.0.0 admits others.")
@click.option("--port", default=5006, type=click.IntRange(0, 65535), help="0 picks a free one.")
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
def serve(address: str, port: int, no_browser: bool) -> None:
    """Serve the lessons."""
    from tornado.netutil import bind_sockets

    try:
        sockets = bind_sockets(port, address, backlog=1024)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise click.ClickException(
                f"Port {port} is already in use. Try: mathviz serve --port {port + 1}"
            ) from None
        raise click.ClickException(f"Cannot listen on {address}:{port}: {error}") from None
    host = "127.0.0.1" if address == "0.0.0.0" else f"[{address}]" if ":" in address else address
    url = f"http://{host}:{sockets[0].getsockname()[1]}/"

    def announce() -> None:
        click.echo(f"mathviz is running at {url} (Ctrl-C stops it)")
        if not no_browser:
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()

    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    with contextlib.suppress(KeyboardInterrupt):
        from . import server

        server.serve(sockets, announce)
