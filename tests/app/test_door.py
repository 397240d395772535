import asyncio

import pytest
from tornado.httpserver import HTTPServer
from tornado.netutil import bind_sockets
from tornado.web import Application, RequestHandler

from benchmarks.visitor import fetch
from mathviz.app.server import acceptor as door
from mathviz.app.server.capacity import Room
from tests.app.loop import run_async


class Enter(RequestHandler):
    def get(self):
        self.settings["room"].enter()


async def arrive(visitors, counts, alive):
    (listener,) = bind_sockets(0, "127.0.0.1")
    doors = []
    for worker in alive:
        room = Room(100, counts, worker)
        server = HTTPServer(Application([("/", Enter)], room=room))
        doors.append(door.Door(listener.dup(), server, room))
    with listener:
        for _ in range(visitors):
            assert (await fetch(f"http://127.0.0.1:{listener.getsockname()[1]}/")).code == 200
    for each in doors:
        each.close()
        await each.server.close_all_connections()


@pytest.mark.parametrize("counts", [[6, 0], [0, 6]])
def test_newcomers_go_to_the_emptier_worker(counts, monkeypatch):
    monkeypatch.setattr(door, "HEAD_START", 60)
    counts = list(counts)
    run_async(asyncio.wait_for(arrive(6, counts, alive=(0, 1)), 30))
    assert counts == [6, 6]


def test_a_fuller_worker_answers_when_the_other_is_dead():
    counts = [6, 0]
    run_async(arrive(3, counts, alive=(0,)))
    assert counts == [9, 0]
