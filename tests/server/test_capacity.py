"""Who gets a place, and who keeps one."""

import asyncio
import socket
import struct
from urllib.parse import urlsplit

import pytest

from benchmarks.visitor import RETURNING, TurnedAway, Visitor, fetch
from mathviz.app.server import capacity
from tests.loop import until

HANDSHAKE = (
    b"GET /ws HTTP/1.1\r\nHost: here\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
    b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)


def enter(url, **options):
    return Visitor(url, "/valley").connect(**options)


def test_only_a_websocket_takes_a_place(attend):
    async def scenario(url):
        assert [(await fetch(f"{url}/valley")).code for _ in range(5)] == [200] * 5
        inside = [await enter(url) for _ in range(2)]

        refusal = await fetch(f"{url}/valley")
        assert (refusal.code, refusal.headers["retry-after"]) == (503, "5")
        assert len(refusal.body) < 1400
        with pytest.raises(TurnedAway, match="1013"):
            await enter(url)
        assert (await fetch(f"{url}/guide")).code == 200
        assert (await fetch(f"{url}/valley", **RETURNING)).code == 200
        for visitor in inside:
            assert (await visitor.change("rate", "0.01"))["settings"]["rate"] == 0.01
            visitor.close()

    attend(scenario)


@pytest.mark.parametrize("resets", [False, True])
def test_browsers_that_give_up_in_the_handshake_keep_no_place(
    attend, local_site, monkeypatch, caplog, resets
):
    async def scenario(url):
        for _ in range(12):
            with socket.create_connection(("127.0.0.1", urlsplit(url).port)) as early:
                early.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", resets, 0))
                early.sendall(HANDSHAKE)
        await fetch(f"{url}/guide")
        await until(lambda: local_site.capacity.counts == [0])
        for visitor in [await enter(url) for _ in range(2)]:
            visitor.close()

    monkeypatch.setattr(capacity, "GRACE", 1000)
    attend(scenario)
    assert caplog.text == ""


def test_a_place_in_a_full_room_waits_for_the_visitor_who_reloads(attend, local_site, monkeypatch):
    async def scenario(url):
        stays, reloads = await enter(url), await enter(url)
        reloads.close()
        await until(lambda: local_site.capacity.counts == [1])
        assert (await fetch(f"{url}/valley")).code == 503
        with pytest.raises(TurnedAway, match="1013"):
            await enter(url)
        (await enter(url, returning=True)).close()

        await until(lambda: local_site.capacity.counts == [1])
        local_site.capacity.reserved_until[0] -= 1000
        (await Visitor(url, "/valley").open()).close()
        stays.close()

    monkeypatch.setattr(capacity, "GRACE", 1000)
    attend(scenario)


def test_after_a_drop_all_get_past_their_own_lost_sockets_and_no_more_do(attend):
    async def scenario(url):
        lost = [await enter(url) for _ in range(2)]
        back = await asyncio.gather(*(enter(url, returning=True) for _ in lost))
        with pytest.raises(TurnedAway, match="1013"):
            await enter(url, returning=True)
        for visitor in lost + back:
            visitor.close()

    attend(scenario)
