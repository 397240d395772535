import asyncio
from concurrent.futures import ThreadPoolExecutor


def run_async(coroutine):
    """Once a browser test has run, Playwright's event loop holds the main thread."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, coroutine).result()


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():
            await asyncio.sleep(0.01)
