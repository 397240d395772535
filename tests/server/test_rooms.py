"""Who can do what in a live room."""

import asyncio

import pytest
from websockets import ConnectionClosed

from benchmarks.room_client import RoomClient, new_room
from mathviz.app.server.rooms import service
from mathviz.app.server.rooms.messages import Poll, Show
from mathviz.app.server.rooms.room import Room
from tests.loop import run_async

POLL = {"id": 1, "kind": "choice", "question": "center", "options": 3, "stage": "open"}


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(service, "RETRY_PAUSE", 0)
    monkeypatch.setattr(service, "PHONE_PAUSE", 0)


async def claim(url, room, **more):
    show = {"link": "loss-bowl", "poll": POLL}
    return await RoomClient().enter(
        url, room["code"], "Claim", secret=room["secret"], show=show, **more
    )


async def join(url, room, voter):
    return await RoomClient().enter(url, room["code"], "Join", voter=voter)


def votes(tally):
    return sorted(vote for (vote,) in tally["votes"].values())


def test_a_browser_has_one_vote_which_it_can_change_until_the_vote_closes(attend, caplog):
    async def scenario(url):
        room = await new_room(url)
        projector = await claim(url, room)
        await projector.until("Tally")
        for voter, choice in [("ann", 0), ("bob", 1), ("ann", 2)]:  # Ann drops out, and is back.
            phone = await join(url, room, voter)
            assert await phone.until("Show") == {"type": "Show", "link": "loss-bowl", "poll": POLL}
            await phone.send("Cast", poll=1, vote=[choice])
            await phone.until("Cast")
            phone.drop()
        tally = await projector.until("Tally", lambda tally: votes(tally) == [1, 2])
        assert not {"ann", "bob"} & set(tally["votes"])

        phone = await join(url, room, "bob")
        await projector.send("Show", link="loss-bowl", poll=POLL | {"stage": "closed"})
        await phone.until("Show", lambda show: show["poll"]["stage"] == "closed")
        for choice in (0, 1):
            await phone.send("Cast", poll=1, vote=[choice])
        assert (await phone.until("Cast"))["vote"] == [1]

        await projector.send("Show", link="loss-bowl", poll=POLL | {"id": 2})
        assert votes(await projector.until("Tally", lambda tally: tally["poll"] == 2)) == []
        await projector.send("End")
        assert (await phone.until("Refusal"))["reason"] == "ended"

    attend(scenario)
    assert caplog.text == ""


def test_only_its_secret_drives_a_room_even_on_a_server_that_has_forgotten_it(attend):
    async def scenario(url):
        room, other = await new_room(url), await new_room(url)
        for is_open in (False, True):
            stranger = await claim(url, room | {"secret": other["secret"]})
            assert (await stranger.until("Refusal"))["reason"] == "unknown"
            if not is_open:
                assert (await (await join(url, room, "a")).until("Refusal"))["reason"] == "unknown"
                projector = await claim(url, room, votes={"a": [1], "b": [2], "c": [7]})
                assert votes(await projector.until("Tally")) == [1, 2]

    attend(scenario)


@pytest.mark.parametrize(
    "message",
    [
        {"kind": "Show", "link": "valley"},
        {"kind": "End"},
        {"kind": "Cast", "poll": 1, "vote": ["<b>"]},
        {"kind": "Cast", "poll": 1, "vote": [0] * 200},
    ],
    ids=range(4),
)
def test_a_phone_can_send_nothing_but_votes(attend, message):
    async def scenario(url):
        room = await new_room(url)
        projector = await claim(url, room)
        await projector.until("Tally")
        phone = await join(url, room, "a")
        await phone.send(**message)
        with pytest.raises(ConnectionClosed, match="1008"):
            await phone.until("nothing")
        assert (await (await join(url, room, "b")).until("Show"))["link"] == "loss-bowl"

    attend(scenario)


@pytest.mark.parametrize(
    ("kind", "vote"),
    [("choice", (3.0,)), ("choice", (0.5,)), ("number", (float("nan"),)), ("start", (1.0,))],
)
def test_a_vote_outside_the_poll_is_not_counted(kind, vote):
    room = Room("secret", Show("slope", Poll(1, kind, "q", 3, "open")))
    assert (room.cast("a", 1, vote), room.votes) == (False, {})


def test_rooms_and_members_are_bounded_and_idle_rooms_expire(attend, monkeypatch):
    monkeypatch.setattr(service, "MOST_ROOMS", 1)
    monkeypatch.setattr(service, "MOST_MEMBERS", 1)

    async def scenario(url):
        first, second = await new_room(url), await new_room(url)
        await (await claim(url, first)).until("Tally")
        inside = await join(url, first, "a")
        await inside.until("Show")
        for late in (await join(url, first, "b"), await claim(url, second)):
            assert (await late.until("Refusal"))["reason"] == "full"
        monkeypatch.setattr(service, "IDLE", 0)
        assert (await (await join(url, first, "b")).until("Refusal"))["reason"] == "unknown"
        assert (await inside.until("Refusal"))["reason"] == "ended"

    attend(scenario)


def test_wrong_guesses_delay_later_ones_and_a_long_queue_is_refused(monkeypatch):
    waits = []

    async def noting(seconds):
        waits.append(round(seconds))

    async def guess():
        throttle = service.Throttle()
        with monkeypatch.context() as patch:
            patch.setattr(asyncio, "sleep", noting)
            return [await throttle.turn(2) for _ in range(4)]

    assert (run_async(guess()), waits) == ([True, True, True, False], [0, 2, 4])
