"""What a websocket accepts, and what a visit leaves behind."""

import asyncio
import gc
import json
import threading
import weakref

import pytest
from websockets import InvalidStatus

from benchmarks.visitor import TurnedAway, Visitor
from mathviz.app.catalog import LESSONS
from mathviz.app.engine import visit as visits
from mathviz.app.server import routes, websocket


def test_a_foreign_origin_is_refused(attend):
    async def scenario(url):
        for origin in ("http://elsewhere.example", "http://127.0.0.1:1", "null", "http://["):
            with pytest.raises(InvalidStatus, match="403"):
                await Visitor(url, "/valley").connect(origin)

    attend(scenario)


@pytest.mark.parametrize(
    "message",
    [
        "not JSON",
        b"\0",
        "x" * (10**6 + 1),
        json.dumps({"type": "Open", "lesson": "nothing"}),
        json.dumps({"type": "Load", "query": "a&" * 10**5}),
    ],
    ids=range(5),
)
def test_what_no_page_sends_closes_that_socket_alone(attend, message):
    async def scenario(url):
        sender, other = [await Visitor(url, "/valley").open() for _ in range(2)]
        await sender.socket.send(message)
        with pytest.raises(TurnedAway):
            await sender.receive()
        assert (await other.change("rate", "0.01"))["settings"]["rate"] == 0.01
        other.close()

    attend(scenario)


@pytest.mark.parametrize("query", ["table=x", "%74able=x", "rate=1?table=x"])
def test_a_table_is_worked_on_in_a_thread_however_it_is_named(attend, monkeypatch, query):
    threads, scene_of = [], visits.scene_of

    def noting(*args):
        threads.append(threading.current_thread().name)
        return scene_of(*args)

    async def scenario(url):
        slug = next(slug for slug, lesson in LESSONS.items() if lesson.takes_tables)
        visitor = await Visitor(url, f"/{slug}").open()
        assert (await visitor.ask("Load", query=query))["needs"]
        visitor.close()

    monkeypatch.setattr(visits, "scene_of", noting)
    attend(scenario)
    assert [name.split("_")[0] for name in threads] == ["fit"]


def test_a_visitor_who_has_used_up_the_burst_is_made_to_rest(attend, monkeypatch):
    rests, sleep = [], asyncio.sleep

    async def noting(seconds):
        if asyncio.current_task().get_coro().__name__ == "_answer":
            rests.append(seconds)
            seconds = 0
        await sleep(seconds)

    async def scenario(url):
        for burst in (1000, 0):
            monkeypatch.setattr(websocket, "BURST", burst)
            visitor = await Visitor(url, "/valley").open()
            with monkeypatch.context() as patch:
                patch.setattr(asyncio, "sleep", noting)
                for _ in range(5):
                    await visitor.ask()
            assert (max(rests) > 0) == (burst == 0)
            visitor.close()

    attend(scenario)


@pytest.mark.parametrize("says_goodbye", [True, False])
def test_a_visit_that_has_ended_leaves_nothing_behind(attend, monkeypatch, says_goodbye):
    parts = []

    def noting(*args):
        visit = visits.Visit(*args)
        parts.append(weakref.ref(visit))
        return visit

    async def scenario(url):
        for slug in ("loss-bowl", "paths"):
            visitor = await Visitor(url, f"/{slug}").open()
            await visitor.change("noise", "1")
            await visitor.send("Refresh")  # It leaves before the answer.
            if says_goodbye:
                await visitor.socket.close()
            visitor.close()

    monkeypatch.setattr(routes, "Visit", noting)
    attend(scenario)
    gc.collect()
    assert parts
    assert [part() for part in parts if part() is not None] == []
