"""A class of visitors spread over the four main lessons, and a real browser to sit among them."""

import asyncio
import math
import random
import threading
import time
from collections import Counter
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from itertools import cycle

from playwright.sync_api import sync_playwright

from benchmarks.visitor import Visitor
from tests.serving import launch_chromium

Spans = Mapping[str, Mapping[str, tuple[float, float]]]
CLASS = 300
# What visitors change, and within which span. Values are random, so no cache can answer them.
SETTINGS = {
    "loss-bowl": {"rate": (0.01, 0.35), "noise": (0.1, 2.0)},
    "valley": {"rate": (0.01, 0.1), "offset": (0.0, 3.0)},
    "l1-l2": {"budget": (0.2, 2.5), "correlation": (-0.9, 0.9)},
    "paths": {"rho": (0.1, 0.9), "noise": (1.0, 8.0)},
}
TABLE_SETTINGS = {
    "workbench": {"rate": (0.01, 0.3)},
    "paths": {"lam": (0.01, 1.0)},
    "loss-bowl": {"rate": (0.01, 0.3)},
    "overfitting": {"lam": (0.001, 1.0)},
}


def percentile(values: list[float], share: float) -> float:
    return sorted(values)[math.ceil(len(values) * share / 100) - 1] if values else math.nan


def ms(seconds: float) -> str:
    return f"{seconds * 1000:.{1 if seconds < 0.1 else 0}f}"


class Crowd:
    """Times run from when a visitor meant to act, so a server that falls behind cannot hide it."""

    def __init__(self, site: str, seed: int = 0) -> None:
        self.site, self.random = site, random.Random(seed)
        self.visitors: dict[Visitor, str] = {}
        self.waits: list[float] = []
        self.answers: list[float] = []
        self.failures: Counter[str] = Counter()

    async def arrive(self, size: int, within: float) -> None:
        async def one(slug: str, due: float) -> None:
            await asyncio.sleep(due - time.monotonic())
            try:
                self.visitors[await Visitor(self.site, f"/{slug}").open(assets=True)] = slug
                self.waits.append(time.monotonic() - due)
            except Exception as error:
                self.failures[repr(error)] += 1

        times = [time.monotonic() + self.random.uniform(0, within) for _ in range(size)]
        await asyncio.gather(*map(one, cycle(SETTINGS), times))

    async def work(self, every: float, lasting: float, settings: Spans = SETTINGS) -> None:
        async def one(visitor: Visitor, slug: str) -> None:
            due = began + self.random.uniform(0, every)
            while max(due, time.monotonic()) < self._end:
                await asyncio.sleep(due - time.monotonic())
                if not self._end:
                    return
                name, span = self.random.choice(list(settings[slug].items()))
                value = self.random.uniform(*span)
                try:
                    scene = await visitor.change(name, repr(value))
                    if scene["settings"][name] != value or scene["notices"]:
                        raise ValueError(f"{slug} did not take {name}")
                except Exception as error:
                    self.failures[repr(error)] += 1
                    return
                self.answers.append(time.monotonic() - due)
                due += every

        began = time.monotonic()
        self._end = began + lasting
        await asyncio.gather(*map(one, self.visitors, self.visitors.values(), strict=True))

    def stop(self) -> None:
        """End the `work` early."""
        self._end = 0

    async def leave(self) -> None:
        for visitor in self.visitors:
            visitor.close()
        self.visitors.clear()
        await asyncio.sleep(3)


@dataclass
class Timings:
    opening: float = math.nan
    answers: list[float] = field(default_factory=list)


# Both are timed inside the page, to the moment at which it has shown Python's answer.
_WATCH = """new MutationObserver(([{target}]) => {
    if (target.dataset.state !== "idle") return;
    window.ready ??= performance.now();
    window.onIdle?.();
}).observe(document, {subtree: true, attributeFilter: ["data-state"]})"""
_CHANGE = """value => new Promise((resolve, reject) => {
    const began = performance.now();
    const box = document.querySelector("[data-control=rate] input[type=text]");
    setTimeout(reject, 30000, "No answer");
    window.onIdle = () => resolve(performance.now() - began);
    box.value = value;
    for (const type of ["input", "change"]) box.dispatchEvent(new Event(type));
})"""


@asynccontextmanager
async def onlooker(site: str, after: float, every: float) -> AsyncIterator[Timings]:
    """Chromium opens the loss bowl `after` some seconds, and then changes η again and again."""
    timings, launched, over = Timings(), threading.Event(), threading.Event()

    def attend() -> None:
        with sync_playwright() as playwright:
            page = launch_chromium(playwright).new_page()
            page.add_init_script(_WATCH)
            launched.set()
            over.wait(after)
            page.goto(f"{site}/loss-bowl")
            timings.opening = page.wait_for_function("window.ready").json_value() / 1000
            while not over.wait(every):
                rate = f"{random.uniform(0.01, 0.35):.6f}"
                timings.answers.append(page.evaluate(_CHANGE, rate) / 1000)

    attending = asyncio.create_task(asyncio.to_thread(attend))
    await asyncio.to_thread(launched.wait, 60)
    try:
        yield timings
    finally:
        over.set()
        await attending
