"""Keeps one visitor's slow change from holding up the others."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, Literal

from ..engine.lesson import Weight

Kind = Weight | Literal["asset"]
# Each kind has its own queue, so a class that uploads delays nobody whose table is already in.
_THREADS = {
    "heavy": ThreadPoolExecutor(3, "lesson"),
    "table": ThreadPoolExecutor(2, "table"),  # a move on a table
    "fit": ThreadPoolExecutor(1, "fit"),  # the first picture of one
    "read": ThreadPoolExecutor(1, "read"),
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
