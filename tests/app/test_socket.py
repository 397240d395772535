"""What a websocket accepts, and what a visit leaves behind."""

import asyncio
import gc
import json
import threading
import weakref

import pytest
from bokeh.util.token import get_session_id
from tornado.httpclient import HTTPClientError

from benchmarks.visitor import TurnedAway, Visitor
from mathviz.app.catalog import LESSONS
from mathviz.app.engine import visit as visits
from mathviz.app.server import socket

BAD_TEXTS = ["1e300", "-1e300", "nan", "inf", "", "9" * 900, "1," * 400, "<b>"]


def test_the_handshake_is_bokehs_and_a_foreign_origin_is_refused(attend):
    async def scenario(url):
        visitor = await Visitor(url, "/valley").open()
        assert get_session_id(visitor.token)
        assert visitor.socket.selected_subprotocol == "bokeh"
        visitor.close()
        for origin in ("http://elsewhere.example", "http://127.0.0.1:1", "null"):
            with pytest.raises(HTTPClientError, match="403"):
                await visitor.connect(origin)

    attend(scenario)


@pytest.mark.parametrize("slug", LESSONS)
def test_widgets_meet_the_same_bounds_as_links(attend, caplog, slug):
    async def scenario(url):
        visitor = await Visitor(url, f"/{slug}").open()
        start = (await visitor.ask())["query"]
        for text in BAD_TEXTS:
            model, notices = LESSONS[slug].model.from_query(start)
            for name in visitor.models.keys() - {"channel"}:
                notices += model.read({name: text})
                visitor.set(name, "value", text)
            scene = await visitor.ask()
            assert scene["query"] == model.query
            assert scene["notices"]
            assert set(scene["notices"]) <= set(notices)
            start = scene["query"]
        visitor.close()

    attend(scenario)
    assert caplog.text == ""


@pytest.mark.parametrize("slug", LESSONS)
def test_gestures_cannot_get_past_a_bound(attend, caplog, slug):
    kind = LESSONS[slug].model
    gestures = [name for name in dir(kind) if hasattr(getattr(kind, name, None), "is_gesture")]

    async def scenario(url):
        visitor = await Visitor(url, f"/{slug}").open()
        for gesture in [*gestures, "forget"]:
            for numbers in ([], [1e308, -1e308], [1e308, 1e308, 0], [1, 1, 1e9], [1, 1, -7], ["x"]):
                scene = await visitor.ask(gesture=gesture, numbers=numbers)
                model, notices = kind.from_query(scene["query"])
                assert (model.query, notices) == (scene["query"], [])
        visitor.close()

    attend(scenario)


@pytest.mark.parametrize(
    "send",
    [
        lambda visitor: [visitor.socket.write_message("not JSON") for _ in range(3)],
        lambda visitor: visitor.socket.write_message(b"\0", binary=True),
        lambda visitor: visitor.socket.write_message("x" * (10**6 + 1)),
        lambda visitor: visitor.send("PUSH-DOC", {"doc": {}}),
        lambda visitor: visitor.set("channel", "scene", "{}"),
        lambda visitor: visitor.set("rate", "value", [1]),
        lambda visitor: visitor.set("channel", "request", "[]"),
        lambda visitor: visitor.set("channel", "request", json.dumps({"query": "a&" * 10**5})),
    ],
)
def test_what_no_page_sends_closes_that_socket_alone(attend, send):
    async def scenario(url):
        sender, other = [await Visitor(url, "/valley").open() for _ in range(2)]
        send(sender)
        with pytest.raises(TurnedAway):
            await sender.receive("the end")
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
        assert "needs" in await visitor.ask(query=query)
        visitor.close()

    monkeypatch.setattr(visits, "scene_of", noting)
    attend(scenario)
    assert [name.split("_")[0] for name in threads] == ["table"]


def test_a_visitor_who_has_used_up_the_burst_is_made_to_rest(attend, monkeypatch):
    rests, sleep = [], asyncio.sleep

    async def noting(seconds):
        rests.append(seconds)
        await sleep(0)

    async def scenario(url):
        for burst in (1000, 0):
            monkeypatch.setattr(socket, "BURST", burst)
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
        parts.extend(map(weakref.ref, [visit.model, visit.document, *visit.controls.values()]))
        return visit

    async def scenario(url):
        for slug in ("loss-bowl", "paths"):
            visitor = await Visitor(url, f"/{slug}").open()
            await visitor.change("noise", "1")
            visitor.set("channel", "request", "{}")  # It leaves before the answer.
            if says_goodbye:
                visitor.socket.close()
                with pytest.raises(TurnedAway):
                    await visitor.receive("the end")
            visitor.close()

    attend(scenario)  # Panel keeps the very first document in which a widget changes.
    monkeypatch.setattr(socket, "Visit", noting)
    attend(scenario)
    gc.collect()
    assert parts
    assert [part() for part in parts if part() is not None] == []
