"""A lecture hall arrives at a server on this machine, with one real browser among the crowd.

uv run python -m benchmarks.hall [must aim memory open full tenfold uploads] [--workers N]
"""

import argparse
import asyncio
import random
import time
from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import cycle
from urllib.parse import urlsplit

import psutil

from benchmarks.crowd import CLASS, SETTINGS, TABLE_SETTINGS, Crowd, ms, onlooker, percentile
from benchmarks.visitor import TurnedAway, Visitor, fetch, table_file
from mathviz.app.cli.serve import allow_many_connections
from tests.serving import Server, running_server


class Hall:
    def __init__(self, server: Server) -> None:
        self.url = server.url
        parent = psutil.Process(server.process.pid)
        self.processes = [parent, *parent.children()]

    def cpu(self) -> float:
        """Seconds, over all workers."""
        return float(sum(sum(process.cpu_times()[:2]) for process in self.processes))

    def memory(self) -> float:
        """Resident MB, over all workers."""
        return float(sum(process.memory_info().rss for process in self.processes)) / 1e6


@contextmanager
def hall(workers: int, places: int) -> Iterator[Hall]:
    with running_server("--workers", str(workers), "--max-visitors", str(places)) as server:
        server.wait_for_workers()
        yield Hall(server)
        if log := server.log():
            print(f"\nThe server logged:\n\n```\n{log[:2000]}```")


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def table(title: str, *heads: str) -> None:
    print(f"\n### {title}\n")
    row(*heads)
    row(*["---"] * len(heads))


def spread(seconds: list[float]) -> str:
    return " / ".join(ms(percentile(seconds, share)) for share in (50, 95, 100))


async def lecture(server: Hall, size: int, within: float, every: float, lasting: float) -> None:
    title = f"{size} visitors arrive within {within:g} s, then change a setting every {every:g} s"
    table(title, "what", "measured")
    crowd, empty = Crowd(server.url), server.memory()
    async with onlooker(server.url, after=within / 2, every=every) as browser:
        await crowd.arrive(size, within)
        row("got in", f"{len(crowd.visitors)} of {size}")
        row("wait for page, assets and websocket, ms (median / 95% / worst)", spread(crowd.waits))
        cpu, began = server.cpu(), time.monotonic()
        await crowd.work(every, lasting)
        cpu, took = server.cpu() - cpu, time.monotonic() - began
    row(f"{len(crowd.answers)} answers, ms (median / 95% / worst)", spread(crowd.answers))
    row("failures", dict(crowd.failures) or 0)
    each = ms(cpu / max(len(crowd.answers), 1))
    row("server CPU", f"{cpu / took:.2f} cores, {each} ms a change")
    row("memory a visitor", f"{(server.memory() - empty) / max(len(crowd.visitors), 1):.2f} MB")
    row("Chromium: opening to ready, ms", ms(browser.opening))
    row("Chromium: change to answered, ms (median / 95% / worst)", spread(browser.answers))
    await crowd.leave()


async def must(workers: int) -> None:
    with hall(workers, 500) as server:
        await lecture(server, CLASS, within=60, every=5, lasting=30)


async def aim(workers: int) -> None:
    with hall(workers, 500) as server:
        await lecture(server, CLASS, within=30, every=2, lasting=30)


async def memory(workers: int) -> None:
    """Arrivals and changes are faster than in a lecture; only memory is reported."""
    with hall(workers, 500) as server:
        empty = server.memory()
        heads = "class", "got in", "MB when seated", "MB a visitor", "MB after leaving"
        table(f"Five classes come and go; the server starts at {empty:.0f} MB", *heads)
        for number in range(1, 6):
            crowd = Crowd(server.url, seed=number)
            await crowd.arrive(CLASS, within=6)
            await crowd.work(every=2, lasting=4)
            seated, size = server.memory(), len(crowd.visitors)
            await crowd.leave()
            each = f"{(seated - empty) / size:.2f}"
            row(number, size, f"{seated:.0f}", each, f"{server.memory():.0f}")


async def opening(workers: int) -> None:
    with hall(workers, 500) as server:
        table("Server CPU per open, ms", "lesson", "empty cache", "assets cached", "page alone")
        for slug in SETTINGS:
            costs = []
            for kind in ("cold", "cached", "page"):
                before = server.cpu()
                for _ in range(50):
                    if kind == "page":
                        await fetch(f"{server.url}/{slug}", **{"Accept-Encoding": "gzip"})
                    else:
                        (await Visitor(server.url, f"/{slug}").open(kind == "cold")).close()
                costs.append(ms((server.cpu() - before) / 50))
            row(slug, *costs)


async def full(workers: int) -> None:
    """As many again wait outside, and retry as the page does."""
    with hall(workers, CLASS) as server:
        crowd = Crowd(server.url)
        await crowd.arrive(CLASS, within=10)
        heads = "outside", "answers inside, ms (median / 95% / worst)", "failures", "turned away"
        table(f"A full room of {len(crowd.visitors)}", *heads)
        refusals = 0

        async def knock() -> None:
            nonlocal refusals
            await asyncio.sleep(random.uniform(0, 4.5))
            while True:
                try:
                    (await Visitor(server.url, "/loss-bowl").open()).close()
                except TurnedAway:
                    refusals += 1
                await asyncio.sleep(random.uniform(3, 6))

        for outside in (0, CLASS):
            crowd.answers.clear()
            knocking = [asyncio.create_task(knock()) for _ in range(outside)]
            await crowd.work(every=5, lasting=15)
            for task in knocking:
                task.cancel()
            row(outside, spread(crowd.answers), dict(crowd.failures) or 0, refusals)
        await crowd.leave()


async def tenfold(workers: int) -> None:
    """The class grows in steps, until it is ten times the size or answers take seconds."""
    with hall(workers, 10 * CLASS) as server:
        crowd, empty = Crowd(server.url), server.memory()
        table(
            "A growing class: 30 arrive a second, then all change a setting every 5 s",
            *("visitors", "wait, ms (median / 95% / worst)", "answers, ms (the same)"),
            *("failures", "server's cores", "crowd's cores", "MB a visitor"),
        )
        for size in (2 * CLASS, 3 * CLASS, 4 * CLASS, 6 * CLASS, 10 * CLASS):
            crowd.waits.clear()
            crowd.answers.clear()
            newcomers = size - len(crowd.visitors)
            await crowd.arrive(newcomers, within=newcomers / 30)
            cpu, own, began = server.cpu(), time.process_time(), time.monotonic()
            await crowd.work(every=5, lasting=15)
            took = time.monotonic() - began
            row(
                *(len(crowd.visitors), spread(crowd.waits), spread(crowd.answers)),
                dict(crowd.failures) or 0,
                f"{(server.cpu() - cpu) / took:.2f}",
                f"{(time.process_time() - own) / took:.2f}",
                f"{(server.memory() - empty) / len(crowd.visitors):.2f}",
            )
            if percentile(crowd.answers, 95) > 5:
                break
        await crowd.leave()


async def uploads(workers: int, size: int = CLASS) -> None:
    """A quarter upload 1 MB at once. A twentieth have a table already. Then the server restarts."""
    table(f"{size} visitors, {size // 4} uploads at once, and a restart", "what", "measured")
    files = [table_file(6000, 20, seed) for seed in range(size // 4 + size // 20)]
    with hall(workers, 500) as server:
        crowd, bystanders = Crowd(server.url), Crowd(server.url)
        await crowd.arrive(size - len(files), within=size / 30)
        slugs = cycle(TABLE_SETTINGS)
        owners = [await Visitor(server.url, f"/{next(slugs)}").open() for _ in files]
        for owner in owners[size // 4 :]:
            await owner.upload(files.pop())
            bystanders.visitors[owner] = owner.slug

        cpu, began = server.cpu(), time.monotonic()
        moves = asyncio.gather(
            crowd.work(every=5, lasting=600),
            bystanders.work(every=1, lasting=600, settings=TABLE_SETTINGS),
        )
        waits = await _times(began, map(Visitor.upload, owners, files, strict=False))
        crowd.stop()
        bystanders.stop()
        await moves
        row("upload to first plot, ms (median / 95% / worst)", spread(waits))
        row("meanwhile, answers to those with a table, ms (the same)", spread(bystanders.answers))
        row("and to the others, ms (the same)", spread(crowd.answers))
        row("failures", dict(crowd.failures + bystanders.failures) or 0)
        row("server", f"{server.cpu() - cpu:.1f} s of CPU, {server.memory():.0f} MB")
        stopped = time.monotonic()
    row("SIGTERM to exit, ms", ms(time.monotonic() - stopped))
    await restart(server.url, workers, [*crowd.visitors, *owners])


async def restart(url: str, workers: int, visitors: list[Visitor]) -> None:
    async def come_back(visitor: Visitor) -> None:
        before = visitor.query
        if (await visitor.come_back())["needs"] or before not in ("", visitor.query):
            raise ValueError(f"A visitor of {visitor.slug} came back in another state.")

    waits = asyncio.create_task(_times(time.monotonic(), map(come_back, visitors)))
    with ExitStack() as stack:
        starting = running_server("--workers", str(workers), port=urlsplit(url).port)
        server = await asyncio.to_thread(stack.enter_context, starting)
        row("restart to own state, ms (median / 95% / worst)", spread(await waits))
        row("server", f"{Hall(server).cpu():.1f} s of CPU since its start")
        row("visitors at each worker", [len(w.net_connections()) - 1 for w in server.workers()])
        row("log", server.log() or "empty")
        for visitor in visitors:
            visitor.close()


async def _times(began: float, jobs: Iterable[Awaitable[object]]) -> list[float]:
    async def timed(job: Awaitable[object]) -> float:
        await job
        return time.monotonic() - began

    return await asyncio.gather(*map(timed, jobs))


SCENARIOS: dict[str, Callable[[int], Awaitable[None]]] = {
    "must": must,
    "aim": aim,
    "memory": memory,
    "open": opening,
    "full": full,
    "tenfold": tenfold,
    "uploads": uploads,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenarios", nargs="*", help=f"of {', '.join(SCENARIOS)}; by default all")
    parser.add_argument("--workers", type=int, default=2)
    arguments = parser.parse_args()
    if unknown := set(arguments.scenarios) - set(SCENARIOS):
        parser.error(f"no such scenario: {', '.join(unknown)}")
    allow_many_connections()
    print(f"{psutil.cpu_count()} cores, shared with the crowd; {arguments.workers} workers.")
    for name in arguments.scenarios or SCENARIOS:
        asyncio.run(asyncio.wait_for(SCENARIOS[name](arguments.workers), 600))


if __name__ == "__main__":
    main()
