"""The loss bowl in mathviz, in its Panel app and in Dash, in one run.

Usage: uv run --group benchmark python -m benchmarks.versus_dash
"""

import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from statistics import median
from urllib.request import urlopen

from playwright.sync_api import Browser, sync_playwright

from benchmarks.timing import Timed, print_table
from tests.serving import launch_chromium, running_server

OPENS, MOVES = 9, 30


@contextmanager
def running_dash() -> Iterator[tuple[str, int]]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "benchmarks.dash_bowl", str(port)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            for _ in range(3000):
                with suppress(OSError), urlopen(f"http://127.0.0.1:{port}"):
                    break
                time.sleep(0.01)
            yield f"http://127.0.0.1:{port}", process.pid
        finally:
            process.terminate()


def measure(browser: Browser, url: str, pid: int, host: str) -> dict[str, float]:
    ours = host != "dash"
    opens = []
    for _ in range(OPENS + 1):
        timed = Timed(browser, pid)
        before = timed.cpu()
        opens.append((timed.open(url), timed.cpu() - before, timed.downloaded()))
        timed.close()
    waits, cpus, sizes = zip(*opens[1:], strict=True)  # The first warms the server.
    found = {
        "open with an empty cache, to first plot (ms)": median(waits),
        "server CPU per open (ms)": sum(cpus) / OPENS,
    }
    if host != "panel":  # Its lesson comes through the websocket, which is not counted.
        found["download, cold (kB)"] = median(sizes)

    def note(name: str, figures: tuple[float, float]) -> None:
        found[f"{name}, to painted (ms)"], found[f"{name}, server CPU (ms)"] = figures

    timed = Timed(browser, pid)
    page, mouse = timed.page, timed.page.mouse
    timed.open(url)
    step = timed.center("#step")
    note("Step", timed.time(lambda _: mouse.click(*step), MOVES))

    timed.open(url)
    page.get_by_role("slider").nth(1 if host == "serve" else 0).focus()
    note(
        "η",
        timed.time(
            lambda turn: page.keyboard.press(("ArrowLeft", "ArrowRight")[turn % 7 > 3]), MOVES
        ),
    )

    # Dash has no drag, so its start moves by a click.
    x, y = timed.center(".handle" if ours else "#bowl")
    if ours:
        mouse.move(x, y)
        mouse.down()

    def move(turn: int) -> None:
        mouse.move(x + 12 * (turn % 15 + 1), y - 40 * (turn % 2))
        if not ours:
            page.wait_for_timeout(400)  # Plotly needs a hover first, and must see no double click.
            mouse.down()
            mouse.up()

    note("start", timed.time(move, MOVES))
    if host == "serve":
        note(
            "a fast drag's last move",
            timed.time(lambda turn: mouse.move(x + 200 * (turn % 2), y, steps=30), 6),
        )
        del found["a fast drag's last move, server CPU (ms)"]
        mouse.up()
        timed.open(f"{url}?rate=0.02&step=0")
        found["Play (frames a second)"] = timed.frame_rate(lambda: page.click("#play"))
        timed.open(f"{url}?view=3d")
        mouse.move(*timed.center(".canvas"))
        mouse.down()
        found["turning the 3D bowl (frames a second)"] = timed.frame_rate(
            lambda: mouse.move(600, 300, steps=120)
        )
        timed.open(url.replace("loss-bowl", "valley"))
        found["download, next lesson (kB)"] = timed.downloaded()

        def go(action: Callable[[], object]) -> None:
            page.wait_for_timeout(700)  # A reader gives the page this long to fetch ahead.
            action()

        timed.open(url)
        ways = [lambda: page.click("[rel=next]"), lambda: page.click("[rel=prev]")]
        note("Next and Previous", timed.time(lambda turn: go(ways[turn % 2]), 10))
        timed.open(url.replace("loss-bowl", "overfitting?present=1&lecture=regularization&entry=1"))
        note(
            "a lecture's next stop",
            timed.time(lambda _: go(lambda: page.keyboard.press("PageDown")), 15),
        )
    timed.close()
    return found


def measure_typing(browser: Browser, url: str, pid: int) -> dict[str, float]:
    """A typed surface against a built-in one. Each formula is new, so no cache has it."""
    timed = Timed(browser, pid)
    page, mouse = timed.page, timed.page.mouse
    timed.open(f"{url}/optimizers?view=rules")
    places = [timed.center(f"[name=surface][value={name}]") for name in ("saddle", "wells")]
    box = page.locator("[data-control=formula] input")

    def enter(turn: int) -> None:
        box.fill(f"(x^2 + y - 11)^2 + (x + y^2 - {7 + turn / 8})^2")
        box.press("Enter")

    found = {
        "a built-in surface": timed.time(lambda turn: mouse.click(*places[turn % 2]), MOVES),
        "Enter on a formula": timed.time(enter, MOVES),
    }
    x, y = timed.center(".handle")
    mouse.move(x, y)
    mouse.down()
    found["start on a typed surface"] = timed.time(
        lambda turn: mouse.move(x + 12 * (turn % 15 + 1), y + 40 * (turn % 2)), MOVES
    )
    timed.close()
    return {
        f"{name}, {what} (ms)": figure
        for name, figures in found.items()
        for what, figure in zip(("to painted", "server CPU"), figures, strict=True)
    }


def main() -> None:
    with (
        running_server() as server,
        running_server(host="panel") as app,
        running_dash() as dash,
        sync_playwright() as playwright,
    ):
        browser = launch_chromium(playwright)
        ours = measure(browser, f"{server.url}/loss-bowl", server.process.pid, "serve")
        ours |= measure_typing(browser, server.url, server.process.pid)
        panel = measure(browser, f"{app.url}/loss-bowl", app.process.pid, "panel")
        theirs = measure(browser, *dash, "dash")
    rows = ((k, v, panel.get(k, ""), theirs.get(k, "")) for k, v in ours.items())
    print_table(("", "mathviz", "Panel app", "Dash"), rows)


if __name__ == "__main__":
    main()
