"""From choosing a file to its first plot, and a move of η or λ afterwards, in Chromium."""

import statistics
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil
from playwright.sync_api import Browser, Page, sync_playwright

from tests.serving import launch_chromium, running_server

SIZES = (1_000, 10_000, 100_000)
COLUMNS = 20
MOVES = 15
# The setting that is moved in each lesson.
LESSONS = {
    "workbench": "rate",
    "paths": "lam",
    "loss-bowl": "rate",
    "valley": "rate",
    "overfitting": "lam",
}

_HELPERS = """
const until = async (done) => { while (!done()) await new Promise((go) => setTimeout(go, 1)); };
const painted = async () => {
  await until(() => document.querySelector(".stage").dataset.state === "idle");
  await new Promise((go) => requestAnimationFrame(() => setTimeout(go)));
};
"""
# Accepts the preview the moment it shows, so that no time of the driver's is counted.
_WATCH = f"""() => {{ {_HELPERS}
  const byId = (id) => document.getElementById(id);
  window.upload = new Promise((done) => byId("file").addEventListener("change", async () => {{
    const began = performance.now();
    await until(() => !byId("use-table").hidden);
    byId("use-table").click();
    await until(() => !byId("table-note").hidden);
    await painted();
    done(performance.now() - began);
  }}));
}}"""
_MOVE = f"""async ([name, value]) => {{ {_HELPERS}
  const box = document.querySelector(`[data-control=${{name}}] input[type=text]`);
  const began = performance.now();
  box.value = value;
  for (const type of ["input", "change"]) box.dispatchEvent(new Event(type));
  await painted();
  return performance.now() - began;
}}"""


def write_table(path: Path, rows: int) -> Path:
    rng = np.random.default_rng(rows)
    X = rng.normal(size=(rows, COLUMNS - 1))
    y = X @ rng.normal(size=COLUMNS - 1) + rng.normal(size=rows)
    header = ",".join([*(f"x{j}" for j in range(1, COLUMNS)), "y"])
    np.savetxt(path, np.c_[X, y], "%.5f", ",", header=header, comments="")
    return path


def open_lesson(browser: Browser, url: str) -> Page:
    page = browser.new_page(viewport={"width": 1366, "height": 700})
    page.goto(url)
    page.wait_for_selector(".stage[data-state=idle]")
    return page


def upload(page: Page, file: Path, server: psutil.Process) -> tuple[float, float]:
    """Seconds to the first plot, and the most MB that the server held meanwhile."""
    page.click("#open-data")
    page.evaluate(_WATCH)
    page.set_input_files("#file", file)
    page.evaluate("void upload.then((ms) => { window.took = ms; })")
    peak, deadline = 0, time.monotonic() + 60
    while time.monotonic() < deadline:
        for _ in range(20):
            peak = max(peak, server.memory_info().rss)
            time.sleep(0.01)
        if took := page.evaluate("window.took"):
            return took / 1000, peak / 1e6
    raise TimeoutError(page.inner_text("#data-message"))


def move(page: Page, slug: str) -> float:
    """The median milliseconds from a new η or λ to its painted answer."""
    if slug == "valley":
        page.get_by_role("radio", name="One for all").check()
    values = np.geomspace(0.01, 0.02, MOVES).tolist()
    return float(statistics.median(page.evaluate(_MOVE, [LESSONS[slug], v]) for v in values))


def main() -> None:
    print("| rows | lesson | first plot, s | server peak, +MB | server after, +MB | move, ms |")
    print("|---|---|---|---|---|---|")
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser = launch_chromium(playwright)
        for rows in SIZES:
            file = write_table(Path(folder, "table.csv"), rows)
            with running_server() as server:  # A fresh one, so that its memory is this size's.
                process = psutil.Process(server.process.pid)
                idle = process.memory_info().rss / 1e6
                for slug in LESSONS:
                    if rows == SIZES[0]:
                        page = open_lesson(browser, f"{server.url}/{slug}")
                        print(f"| built in | {slug} | | | | {move(page, slug):.0f} |")
                        page.close()
                    page = open_lesson(browser, f"{server.url}/{slug}")
                    seconds, peak = upload(page, file, process)
                    after = process.memory_info().rss / 1e6
                    cells = f"{seconds:.2f} | {peak - idle:.0f} | {after - idle:.0f}"
                    print(f"| {rows:,} | {slug} | {cells} | {move(page, slug):.0f} |", flush=True)
                    page.close()


if __name__ == "__main__":
    main()
