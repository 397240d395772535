"""300 phones follow a lecture and vote. Usage: uv run python -m benchmarks.room [WORKERS]

A phone can paint a stop once it has the message and the page. Nothing is fetched ahead here, as
after a jump from the overview; a browser already holds the next page.
"""

import asyncio
import random
import sys
import time
from collections import Counter

from benchmarks.crowd import CLASS, ms, percentile
from benchmarks.room_client import RoomClient, new_room
from benchmarks.timing import print_table
from benchmarks.visitor import Visitor, fetch
from mathviz.app.cli.serve import allow_many_connections
from mathviz.app.teaching.course import read_course
from tests.serving import running_server


async def attend(site: str) -> None:
    lecture, room = read_course().lectures["descent"], await new_room(site)
    await fetch(f"{site}/healthz")
    projector = await RoomClient().enter(
        site, room["code"], "Claim", secret=room["secret"], show={"link": "slope"}
    )
    await projector.until("Tally")
    phones = [
        (
            await RoomClient().enter(site, room["code"], "Join", voter=str(number)),
            await Visitor(site, "/slope").connect(),
        )
        for number in range(CLASS)
    ]
    told, seen = [], []

    async def follow(phone: RoomClient, visitor: Visitor, link: str, began: float) -> None:
        await phone.until("Show", lambda show: show["link"] == link)
        told.append(time.monotonic() - began)
        assert (await fetch(f"{site}/{link}", **{"Accept-Encoding": "gzip"})).code == 200
        seen.append(time.monotonic() - began)
        slug, _, query = link.partition("?")
        await visitor.ask("Open", lesson=slug, query=query)

    for number in range(1, len(lecture.entries) + 1):
        await asyncio.sleep(1.5)
        link, began = lecture.link(number, present=False), time.monotonic()
        await projector.send("Show", link=link)
        await asyncio.gather(*(follow(*phone, link, began) for phone in phones))

    poll = {"id": 1, "kind": "choice", "question": "center", "options": 3, "stage": "open"}
    await projector.send("Show", link=link, poll=poll)

    async def vote(phone: RoomClient) -> int:
        await phone.until("Show", lambda show: show["poll"])
        for choice in random.sample(range(3), 2):
            await phone.send("Cast", poll=1, vote=[choice])
            await phone.until("Cast")
        return choice

    cast = Counter(await asyncio.gather(*(vote(phone) for phone, _ in phones)))
    await asyncio.sleep(0.2)
    await projector.send("Show", link=link, poll=poll | {"stage": "closed"})
    tally = await projector.until(
        "Tally", lambda tally: Counter(vote for (vote,) in tally["votes"].values()) == cast
    )
    rows = [
        (what, " / ".join(ms(percentile(times, share)) for share in (50, 95, 100)))
        for what, times in (("told of a stop", told), ("holding its page", seen))
    ]
    rows.append(("votes counted, each changed once", f"{len(tally['votes'])} of {CLASS}"))
    print_table(("", "ms (median / 95% / worst)"), rows)


if __name__ == "__main__":
    allow_many_connections()
    with running_server("--workers", sys.argv[1] if sys.argv[1:] else "2") as server:
        asyncio.run(attend(server.url))
