"""Start-up, the commands, the plain pages and the library's import, in ms.

Usage: uv run --group benchmark python -m benchmarks.commands
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from statistics import median
from urllib.request import urlopen

import numpy as np
import psutil
from playwright.sync_api import sync_playwright

from benchmarks.timing import print_table
from benchmarks.versus_dash import running_dash
from tests.serving import MATHVIZ, launch_chromium, running_server


def timed(work: Callable[[], object]) -> float:
    def once() -> float:
        began = time.perf_counter()
        work()
        return 1000 * (time.perf_counter() - began)

    return median(once() for _ in range(5))


def command(*words: object) -> float:
    return timed(lambda: subprocess.run(list(map(str, words)), check=True, capture_output=True))


@contextmanager
def first_lesson() -> Iterator[None]:
    with running_server() as server, urlopen(f"{server.url}/loss-bowl"):
        yield


def until_ready(start: Callable[[], AbstractContextManager[object]]) -> float:
    def once() -> float:
        began = time.perf_counter()
        with start():
            return 1000 * (time.perf_counter() - began)

    return median(once() for _ in range(5))


def memory() -> float:
    """Resident MB, once every lesson has been built."""
    with running_server() as server, urlopen(f"{server.url}/healthz"):
        return float(psutil.Process(server.process.pid).memory_info().rss) / 1e6


def plain_pages() -> list[tuple[str, float]]:
    painted = "performance.getEntriesByName('first-contentful-paint')[0]?.startTime"
    with running_server() as server, sync_playwright() as playwright:
        browser = launch_chromium(playwright)

        def cold(path: str) -> float:
            with browser.new_context() as profile:
                page = profile.new_page()
                page.goto(server.url + path)
                return float(page.wait_for_function(painted).json_value())

        return [
            (f"`{p}`, to first paint", median(cold(p) for _ in range(5))) for p in ("/", "/guide")
        ]


def main() -> None:
    rows = [
        ("`mathviz --help`", command(MATHVIZ, "--help")),
        ("`mathviz serve`, to the first lesson's HTML", until_ready(first_lesson)),
        ("the Dash baseline, to its first HTML", until_ready(running_dash)),
        ("a worker's memory after start-up, MB", memory()),
        ("importing `LossBowl`", command(sys.executable, "-c", "import mathviz.models.loss_bowl")),
        *plain_pages(),
    ]
    with tempfile.TemporaryDirectory() as folder:
        output, table = Path(folder, "out.html"), Path(folder, "table.csv")
        rows.append(("`mathviz export`", command(MATHVIZ, "export", "/loss-bowl", "-o", output)))
        for n in (100, 100_000):
            cells, names = np.random.default_rng(0).normal(size=(n, 20)), "abcdefghijklmnopqrst"
            np.savetxt(table, cells, "%.4f", ",", header=",".join(names), comments="")
            rows.append(
                (f"`mathviz fit`, {n:,} × 20", command(MATHVIZ, "fit", table, "--target", "a"))
            )
    print_table(("", "ms"), rows)


if __name__ == "__main__":
    main()
