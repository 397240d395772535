"""Keeps one visitor's slow change from holding up the others."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from ..shell.lesson import Lesson

_THREADS = ThreadPoolExecutor(4, "lesson")


async def compute(lesson: Lesson[Any], work: Callable[[], str]) -> str:
    if lesson.heavy:
        return await asyncio.get_running_loop().run_in_executor(_THREADS, work)
    return work()
