"""Keeps one visitor's slow change from holding up the others."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, Literal

from ..engine.lesson import Weight

Kind = Weight | Literal["asset"]
# Tables have threads of their own, so that a queue of uploads delays no lesson.
_THREADS = {
    "heavy": ThreadPoolExecutor(3, "lesson"),
    "table": ThreadPoolExecutor(2, "table"),
    "asset": ThreadPoolExecutor(1, "asset"),
}


def submit[Result](kind: Kind, work: Callable[..., Result], *args: Any) -> Future[Result]:
    """Light work is done at once."""
    if kind != "light":
        return _THREADS[kind].submit(work, *args)
    done = Future[Result]()
    done.set_result(work(*args))
    return done


async def compute[Result](kind: Kind, work: Callable[[], Result]) -> Result:
    return work() if kind == "light" else await asyncio.wrap_future(submit(kind, work))
