"""A page in real Chromium with a stopwatch inside it."""

import ctypes
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from statistics import median
from typing import Any

import psutil
from playwright.sync_api import Browser


def cpu_time(pid: int) -> float:
    """A process's CPU time so far, in ms. psutil's counter moves in steps of 10 ms, too coarse."""
    clock = ctypes.c_int()
    if error := ctypes.CDLL(None).clock_getcpuclockid(pid, ctypes.byref(clock)):
        raise OSError(error, f"No CPU clock for process {pid}")
    return 1000 * time.clock_gettime(clock.value)


class Timed:
    """A fresh browser profile. A `slow` one has a quarter of the CPU and 100 ms of delay."""

    def __init__(self, browser: Browser, server_pid: int, slow: bool = False) -> None:
        self.server = psutil.Process(server_pid)
        self.page = browser.new_context(viewport={"width": 1366, "height": 700}).new_page()
        self.page.add_init_script(path=Path(__file__).with_name("stopwatch.js"))
        self.quiet = 400 if slow else 100
        if slow:
            tools = self.page.context.new_cdp_session(self.page)
            tools.send("Emulation.setCPUThrottlingRate", {"rate": 4})

    def close(self) -> None:
        self.page.context.close()

    def cpu(self) -> float:
        return cpu_time(self.server.pid)

    def settle(self) -> dict[str, Any]:
        """Wait until something was painted and nothing more has been for a while."""
        watch: dict[str, Any] = self.page.evaluate(
            """quiet => new Promise(resolve => {
                const began = performance.now();
                const timer = setInterval(() => {
                    const last = watch.frames.at(-1) ?? 0, now = performance.now();
                    const busy = document.querySelector(".stage:not([data-state=idle])");
                    const painted = last > watch.input && !busy && now - last > quiet;
                    if (painted || now - began > (busy || !watch.first ? 30000 : 1000)) {
                        clearInterval(timer);
                        resolve(watch);
                    }
                }, 25);
            })""",
            self.quiet,
        )
        return watch

    def open(self, url: str) -> float:
        """From the start of navigation to the first painted plot, in ms."""
        self.page.goto(url)
        return float(self.settle()["first"])

    def downloaded(self) -> float:
        """The kB that this page took over the network."""
        entries = "performance.getEntries().reduce((sum, e) => sum + (e.transferSize ?? 0), 0)"
        return float(self.page.evaluate(entries)) / 1000

    def time(self, action: Callable[[int], object], times: int) -> tuple[float, float]:
        """The median ms from input to last paint, and the server's mean CPU ms."""
        before, waits = self.cpu(), []
        for turn in range(times):
            action(turn)
            watch = self.settle()
            waits.append(watch["frames"][-1] - watch["input"])
        return median([wait for wait in waits if wait > 0] or [0]), (self.cpu() - before) / times

    def frame_rate(self, action: Callable[[], object]) -> float:
        """Painted frames a second while an action and what it starts go on."""
        self.page.evaluate("watch.frames = []")
        action()
        frames = self.settle()["frames"]
        return float(1000 * (len(frames) - 1) / (frames[-1] - frames[0]))

    def center(self, selector: str) -> tuple[float, float]:
        """Of an element in the lesson, which the Panel app has in a frame."""
        box = self.page.frames[-1].locator(selector).first.bounding_box()
        assert box
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    def cell(value: object) -> str:
        if isinstance(value, float):
            return f"{value:,.0f}" if value >= 20 or value == 0 else f"{value:.1f}"
        return str(value)

    print(f"\n| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(cell, row))} |", flush=True)
