"""From choosing a file to its first plot, and a move of η or λ afterwards, in Chromium."""

import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from tests.serving import launch_chromium, running_server

from .timing import Timed, print_table
from .visitor import table_file

SIZES = (1_000, 10_000, 100_000)
COLUMNS = 20
MOVES = 9
# The setting that is moved in each lesson.
LESSONS = {
    "workbench": "rate",
    "paths": "lam",
    "loss-bowl": "rate",
    "valley": "rate",
    "overfitting": "lam",
}
HEADER = (
    *("rows", "lesson", "first plot, ms", "its server CPU, ms", "server memory at peak, +MB"),
    *("afterwards, +MB", "move, ms", "its server CPU, ms"),
)
# Accepts the preview the moment it shows, so that none of the driver's time is counted.
_ACCEPT = """() => {
    const button = document.getElementById("use-table");
    new MutationObserver(() => button.hidden || button.click()).observe(button, {attributes: true});
    addEventListener("change", () => { watch.chosen ??= performance.now(); }, true);
}"""


def upload(timed: Timed, file: Path, idle: int) -> tuple[float, ...]:
    """The ms to the last paint, the server's CPU ms, and its MB at the peak and afterwards."""
    page, cpu, sizes = timed.page, timed.cpu(), []
    page.click("#open-data")
    page.evaluate(_ACCEPT)
    page.set_input_files("#file", file)
    deadline = time.monotonic() + 60
    while page.is_hidden("#table-note"):
        if time.monotonic() > deadline:
            raise TimeoutError(page.inner_text("#data-message"))
        for _ in range(20):
            sizes.append(timed.server.memory_info().rss)
            time.sleep(0.01)
    watch, after = timed.settle(), timed.server.memory_info().rss
    memory = [(size - idle) / 1e6 for size in (max([*sizes, after]), after)]
    return watch["frames"][-1] - watch["chosen"], timed.cpu() - cpu, *memory


def move(timed: Timed, slug: str) -> tuple[float, float]:
    if slug == "valley":
        timed.page.get_by_role("radio", name="One for all").check()
    box = timed.page.locator(f"[data-control={LESSONS[slug]}] input[type=text]")

    def enter(turn: int) -> None:
        box.fill(f"0.01{turn}")
        box.press("Enter")

    return timed.time(enter, MOVES)


def measure(browser: Browser, folder: Path) -> Iterator[tuple[object, ...]]:
    for rows in (0, *SIZES):
        (file := folder / "table.csv").write_bytes(table_file(rows, COLUMNS))
        with running_server() as server:  # A fresh one, so that its memory is this size's.
            idle = 0
            for slug in LESSONS:
                timed = Timed(browser, server.process.pid)
                timed.open(f"{server.url}/{slug}")
                idle = idle or timed.server.memory_info().rss
                figures = upload(timed, file, idle) if rows else ("",) * 4
                yield f"{rows:,}" if rows else "built in", slug, *figures, *move(timed, slug)
                timed.close()


def main() -> None:
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        print_table(HEADER, measure(launch_chromium(playwright), Path(folder)))


if __name__ == "__main__":
    main()
