"""A static site against Dash, and against a bare Pyodide that imports NumPy, in one run.

Usage: uv run --group benchmark python -m benchmarks.static [OPENS]
"""

import gzip
import os
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, sync_playwright

from benchmarks.timing import Timed, print_table
from benchmarks.versus_dash import MOVES, running_dash
from mathviz.app.static.runtime import fetch_packages, fetch_pyodide
from tests.serving import MATHVIZ, launch_chromium
from tests.static.files import serving_files

BARE_WORKER = """
import { loadPyodide } from "./pyodide/pyodide.mjs";
const pyodide = await loadPyodide({ packages: [new URL("wheels/WHEEL", location).href] });
postMessage(pyodide.runPython("import numpy; float(numpy.ones(3).sum())"));
"""
BARE_PAGE = """<!doctype html><script>
window.answered = new Promise((resolve, reject) => {
  const worker = new Worker("worker.js", { type: "module" });
  Object.assign(worker, { onmessage: () => resolve(performance.now()), onerror: reject });
});
</script>"""


def write_bare(folder: Path) -> None:
    """Pyodide and NumPy as they are published."""
    folder.mkdir()
    fetch_pyodide(folder, folder / "pyodide")
    fetch_packages(folder)
    (wheel,) = folder.glob("wheels/numpy-*.whl")
    (folder / "worker.js").write_text(BARE_WORKER.replace("WHEEL", wheel.name))
    (folder / "index.html").write_text(BARE_PAGE)


def first_plot(browser: Browser, url: str, opens: int) -> float:
    """Each open has an empty cache. The first only warms the server."""
    waits = []
    for _ in range(opens + 1):
        timed = Timed(browser, os.getpid())
        waits.append(timed.open(url))
        timed.close()
    return median(waits[1:])


def bare_answer(browser: Browser, url: str, opens: int) -> float:
    waits = []
    for _ in range(opens + 1):
        with browser.new_context() as context:
            (page := context.new_page()).goto(url)
            waits.append(float(page.evaluate("answered")))
    return median(waits[1:])


def move(browser: Browser, url: str, slider: int) -> float:
    """A change of η by its slider, from the key to the painted picture."""
    timed = Timed(browser, os.getpid())
    timed.open(url)
    timed.page.get_by_role("slider").nth(slider).focus()
    press = timed.page.keyboard.press
    wait, _ = timed.time(lambda turn: press(("ArrowLeft", "ArrowRight")[turn % 7 > 3]), MOVES)
    timed.close()
    return wait


def downloads(browser: Browser, url: str, sent: list[str]) -> tuple[float, float]:
    """The kB of a first visit, with all that is kept for offline use: gzipped, and as they are."""
    sent.clear()
    with browser.new_context() as context:
        (page := context.new_page()).goto(url)
        page.wait_for_function("navigator.serviceWorker.controller", timeout=120_000)
    contents = [Path(path).read_bytes() for path in sent]
    packed = sum(min(len(content), len(gzip.compress(content, 6))) for content in contents)
    return packed / 1000, sum(map(len, contents)) / 1000


def main(opens: int = 5) -> None:
    with TemporaryDirectory() as name:
        folder = Path(name)
        subprocess.run([MATHVIZ, "build", folder / "site"], check=True, stdout=subprocess.DEVNULL)
        write_bare(folder / "bare")
        with serving_files(folder) as files, running_dash() as (dash, _), sync_playwright() as p:
            browser, bowl = launch_chromium(p), f"{files.url}/site/loss-bowl/"
            times = {
                "first plot of a default page, against Dash": (
                    first_plot(browser, bowl, opens),
                    first_plot(browser, dash, opens),
                ),
                # The build has no scene for this link, so its first plot is Python's answer.
                "opening to the first live answer, against a bare Pyodide with NumPy": (
                    first_plot(browser, f"{bowl}?rate=0.123", opens),
                    bare_answer(browser, f"{files.url}/bare/", opens),
                ),
                "η, to painted, against Dash": (move(browser, bowl, 1), move(browser, dash, 0)),
            }
            sizes = downloads(browser, bowl, files.sent)
    rows = ((what, ours, other, f"{ours / other:.2f}") for what, (ours, other) in times.items())
    print_table(("", "static site (ms)", "the other (ms)", "ratio"), rows)
    print_table(("first visit, compressed (kB)", "from a server that compresses nothing"), [sizes])


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
