"""Keeps one visitor's slow change from holding up the others."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from ..engine.lesson import Weight

# Tables have threads of their own, so that a queue of uploads delays no lesson.
_THREADS = {"heavy": ThreadPoolExecutor(3, "lesson"), "table": ThreadPoolExecutor(2, "table")}


async def compute[Result](weight: Weight, work: Callable[[], Result]) -> Result:
    if weight == "light":
        return work()
    return await asyncio.get_running_loop().run_in_executor(_THREADS[weight], work)
