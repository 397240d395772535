"""Every lesson's opening, slowest control, drag, Step, tabs, export and saved file.

Usage: uv run python -m benchmarks.lessons [--large] [--phone] [SLUG[?QUERY] …]
"""

import argparse
import tempfile
import time
from operator import itemgetter
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, sync_playwright

from benchmarks.delay import delayed
from benchmarks.timing import Timed, print_table
from mathviz.app.catalog import LESSONS
from mathviz.app.engine.lesson import Lesson
from mathviz.app.engine.scene import scene_of
from mathviz.app.engine.wire import Packer
from mathviz.models.shared.settings import Count
from tests.serving import launch_chromium, running_server

HEADER = ("lesson", "open", "slowest slider", "ms", "costliest", "CPU", "η CPU")
HEADER += ("drag", "CPU", "Step", "Play fps")
HEADER += ("tab", "slowest button", "ms", "PNG", "saved file", "kB")


def large_query(lesson: Lesson[Any]) -> str:
    """The view with the largest scene, once every count is at the top of its slider."""
    counts = lesson.model.settings().items()
    tops = {name: s.slider[1] for name, s in counts if isinstance(s, Count) and s.slider}
    models = [lesson.model.from_query(query)[0] for query in lesson.views()]
    for model in models:
        model.param.update(tops)
    return str(max(models, key=lambda m: len(Packer().pack(scene_of(lesson, m)))).query)


def sliders(timed: Timed) -> tuple[object, ...]:
    """The slowest slider, the one that costs the server most, and what η costs it."""
    page = timed.page
    page.evaluate("document.getElementById('more').open = true")
    found = [("", 0.0, 0.0)]
    for control in page.locator(".control.slider:visible").all():
        slider = control.locator("[type=range]")
        slider.focus()
        low = slider.evaluate("s => s.value - s.min < s.max - s.value")
        keys = ["ArrowRight", "ArrowLeft"][:: 1 if low else -1]  # away from the nearer end first

        def nudge(turn: int, keys: list[str] = keys) -> None:
            page.keyboard.press(keys[turn // 4 % 2])

        found.append((f"`{control.get_attribute('data-control')}`", *timed.time(nudge, 12)))
    page.evaluate("document.getElementById('more').open = false; scrollTo(0, 0)")
    slowest, costliest = (max(found, key=itemgetter(column)) for column in (1, 2))
    rate = next((cpu for name, _, cpu in found if name == "`rate`"), "")
    return *slowest[:2], costliest[0], costliest[2], rate


def slowest_button(timed: Timed) -> tuple[str, float]:
    page = timed.page
    page.evaluate("document.getElementById('more').open = true")
    found = [("", 0.0)]
    for button in page.locator("[data-gesture]").all():
        if button.is_visible():
            button.focus()
            found.append(
                (button.inner_text(), timed.time(lambda _: page.keyboard.press("Enter"), 1)[0])
            )
    return max(found, key=lambda row: row[1])


def drag(timed: Timed) -> tuple[object, ...]:
    if not timed.page.locator(".handle:visible").count():
        return "", ""
    mouse, (x, y) = timed.page.mouse, timed.center(".handle:visible")
    mouse.move(x, y)
    mouse.down()
    found = timed.time(lambda turn: mouse.move(x + 4 * turn + 6, y - 3 * turn - 4), 12)
    mouse.up()
    return found


def run(timed: Timed, lesson: Lesson[Any]) -> tuple[object, ...]:
    if not lesson.has_run:
        return "", ""
    page = timed.page
    page.click("#reset")
    place = timed.center("#step")
    step, _ = timed.time(lambda _: page.mouse.click(*place), 5)
    page.click("#reset")

    def play() -> None:
        page.click("#play")
        page.wait_for_timeout(1200)
        page.dispatch_event("#scrubber", "input")

    return step, timed.frame_rate(play)


def take_away(timed: Timed, folder: str) -> tuple[float, float]:
    """The ms to export a PNG, and to open the saved file."""
    page = timed.page
    page.click("#open-export")
    button = page.get_by_role("button", name="PNG of").first
    button.wait_for()
    began = time.perf_counter()
    with page.expect_download():
        button.dispatch_event("click")
    png = 1000 * (time.perf_counter() - began)
    with page.expect_download() as saved:
        page.click("#save")
    saved.value.save_as(file := Path(folder, "saved.html"))
    return png, timed.open(file.as_uri())


def measure(browser: Browser, url: str, pid: int, lesson: Lesson[Any], slow: bool) -> list[object]:
    timed = Timed(browser, pid, slow)
    row: list[object] = [timed.open(url)]
    size = timed.page.evaluate("performance.getEntriesByType('navigation')[0].transferSize / 1000")
    dragging, running = drag(timed), run(timed, lesson)
    row += [*sliders(timed), *dragging, *running]
    tabs = timed.page.get_by_role("tab")
    row.append(timed.time(lambda turn: tabs.nth(turn + 1).click(), 2)[0])
    row += slowest_button(timed)
    with tempfile.TemporaryDirectory() as folder:
        row += [*take_away(timed, folder), float(size)]
    timed.close()
    return row


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("slugs", nargs="*", default=list(LESSONS))
    parser.add_argument("--large", action="store_true", help="every count at its largest")
    parser.add_argument("--phone", action="store_true", help="CPU slowed 4×, 100 ms of delay")
    options = parser.parse_args()
    with (
        running_server() as server,
        delayed(server.url, 0.1 * options.phone) as site,
        sync_playwright() as playwright,
    ):
        browser = launch_chromium(playwright)

        def row(link: str) -> list[object]:
            lesson = LESSONS[link.partition("?")[0]]
            url = f"{site}/{link}?{large_query(lesson) if options.large else ''}"
            return [link, *measure(browser, url, server.process.pid, lesson, options.phone)]

        print_table(HEADER, map(row, options.slugs))


if __name__ == "__main__":
    main()
