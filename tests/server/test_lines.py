"""Connections that are slow, silent or dead, and work that waits in a queue."""

import asyncio
import threading
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

import pytest

from benchmarks.visitor import Visitor, fetch, table_file
from mathviz.app.pages import pages
from mathviz.app.server import threads, websocket
from tests.loop import until

PINGS = {"ws_ping_interval": 0.05, "ws_ping_timeout": 0.5}


@contextmanager
def occupied(kind):
    """All threads of this kind are busy. Gives their queue."""
    pool, free = threads._THREADS[kind], threading.Event()
    for _ in range(pool._max_workers):
        started = threading.Event()
        pool.submit(lambda started=started: (started.set(), free.wait(60)))
        started.wait(60)
    try:
        yield pool._work_queue
    finally:
        free.set()


@pytest.mark.parametrize("earlier", [b"", b"GET /guide HTTP/1.1\r\nHost: here\r\n\r\n"])
@pytest.mark.parametrize("trickles", [False, True])
def test_a_connection_that_never_finishes_its_request_is_dropped(attend, earlier, trickles):
    async def scenario(url):
        reader, writer = await asyncio.open_connection("127.0.0.1", urlsplit(url).port)
        writer.write(earlier + b"GET /" * trickles)
        reading = asyncio.create_task(reader.read())
        async with asyncio.timeout(20):
            while not reading.done():
                writer.write(b"x" * trickles)
                await asyncio.sleep(0.05)
        with suppress(ConnectionError):
            assert reading.result().startswith(b"HTTP/1.1 200") == bool(earlier)
        writer.close()

    attend(scenario, timeout_keep_alive=0.3)


def test_a_dead_line_frees_its_place_even_with_a_reply_stuck_in_it(
    attend, local_site, monkeypatch, caplog
):
    async def scenario(url):
        visitor = await Visitor(url, "/valley").connect()
        monkeypatch.setattr(websocket.Visit, "answer_packed", lambda *_: "x" * 3 * 10**7)
        visitor.socket.transport.pause_reading()
        await visitor.send("Refresh")
        await until(lambda: local_site.capacity.counts == [0])
        visitor.close()

    attend(scenario, **PINGS)
    assert caplog.text == ""


def test_a_line_too_slow_to_answer_pings_lives_for_as_long_as_anything_arrives(attend):
    async def scenario(url):
        visitor = await Visitor(url, "/valley").connect()
        visitor.socket.transport.pause_reading()
        for _ in range(30):
            await visitor.socket.send("")
            await asyncio.sleep(0.05)
        visitor.socket.transport.resume_reading()
        assert (await visitor.ask())["type"] == "Scene"
        visitor.close()

    attend(scenario, **PINGS)


def test_a_visitor_in_a_queue_hears_heartbeats_and_is_not_dropped(attend, monkeypatch):
    async def scenario(url):
        visitor = await Visitor(url, "/paths").connect()
        with occupied("heavy"):
            await visitor.send("Refresh")
            assert [await visitor.socket.recv() for _ in range(15)] == [""] * 15
        assert (await visitor.receive())["type"] == "Scene"
        visitor.close()

    monkeypatch.setattr(websocket, "HEARTBEAT", 0.1)
    attend(scenario, **PINGS)


def test_no_work_is_done_for_visitors_who_left_the_queue(attend, local_site, monkeypatch):
    done = []

    async def scenario(url):
        visitor = await Visitor(url, "/paths").connect()
        monkeypatch.setattr(websocket.Visit, "answer_packed", lambda *_: done.append("change"))
        monkeypatch.setattr(pages.Pages, "lesson", lambda *_: done.append("page"))
        with occupied("heavy") as queue:
            await visitor.send("Refresh")
            page = asyncio.create_task(fetch(f"{url}/paths?seed=1"))
            await until(lambda: queue.qsize() == 2)
            page.cancel()
            visitor.close()
            await until(lambda: local_site.capacity.counts == [0])
            await fetch(f"{url}/guide")
        await until(queue.empty)
        await threads.compute("heavy", lambda: done.append("next"))

    attend(scenario)
    assert done == ["next"]


def test_a_move_on_a_table_does_not_wait_for_the_uploads_of_others(attend):
    async def scenario(url):
        bystander, uploader = [await Visitor(url, "/paths").connect() for _ in range(2)]
        scene = await bystander.upload(table_file(50, 3))
        with occupied("read") as reads, occupied("fit"):
            uploading = asyncio.create_task(uploader.upload(table_file(60, 3)))
            await until(reads.qsize)
            assert (await bystander.change("lam", "0.3"))["table"].startswith("50 rows")
            assert (await bystander.ask("Load", query=scene["query"]))["query"] == scene["query"]
        assert (await uploading)["table"].startswith("60 rows")
        bystander.close()
        uploader.close()

    attend(scenario)
