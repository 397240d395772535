"""The network, the laptop and the server fail, and the page carries on."""

import re
import time
from urllib.parse import urlsplit

import psutil
import pytest
from playwright.sync_api import expect

from tests.browser.relay import Relay
from tests.browser.student import Student
from tests.serving import running_server

LINK = "/loss-bowl?rate=0.11&w0=3&w1=3&step=0"
SLOW = 90_000  # ms, for what includes a server's start
# What Chromium and Bokeh themselves say about a failed connection
EXPECTED = re.compile("WebSocket connection to|Failed to connect to Bokeh|Failed to load resource")


@pytest.fixture
def seat(browser):
    """Seats students. A failed connection is all that their consoles may mention."""
    students = []

    def add(site, link=LINK):
        students.append(Student(browser, site))
        if link:
            students[-1].open(link)
        return students[-1]

    yield add
    faults = [fault for s in students for fault in s.faults if not EXPECTED.search(fault)]
    for student in students:
        student.page.context.close()
    assert faults == []


@pytest.fixture
def relay(site):
    with Relay(site) as relay:
        yield relay


def notice(student):
    return student.page.locator("#notices .trouble")


def step_offline(student, to):
    student.page.get_by_role("button", name="Step", exact=True).click()
    expect(student.status).to_contain_text(f"Step {to}.")


def state(student):
    return student.link, student.drawn(), student.status.inner_text()


def assert_comes_back(student, before):
    """The picture stays, and the new visit on the server holds the same state."""
    expect(notice(student)).to_have_count(0, timeout=SLOW)
    student.rest()
    assert state(student) == before
    student.type("rate", 0.07)
    assert student.link == {**before[0], "rate": "0.07"}
    assert student.drawn() != before[1]


def test_the_network_drops_for_ten_seconds(seat, relay):
    student = seat(relay.url)
    student.choose("Centered")
    relay.down, began = True, time.monotonic()
    step_offline(student, to=1)
    expect(notice(student)).to_contain_text("The connection is gone")
    step_offline(student, to=2)
    before = state(student)
    student.page.wait_for_timeout(max(10 - (time.monotonic() - began), 0) * 1000)
    relay.down = False
    assert_comes_back(student, before)


def test_a_change_made_without_a_connection_is_carried_out_later(seat, site):
    student = seat(site)
    student.page.context.set_offline(True)
    expect(notice(student)).to_be_visible()
    student.page.get_by_role("radio", name="Centered").check()
    student.page.context.set_offline(False)
    student.rest()
    assert student.link["scaling"] == "centered"


def test_a_laptop_sleeps_for_an_hour(seat, relay):
    student = seat(relay.url, link=None)
    student.page.clock.install()
    student.open(LINK)
    student.choose("Centered")
    student.press("Step")
    before = state(student)
    relay.down = True  # The server has long let go, and the browser has not heard.
    student.page.clock.fast_forward("01:00:00")
    student.page.clock.fast_forward("00:06")
    expect(notice(student)).to_contain_text("The connection is gone")
    relay.down = False
    relay.cut()
    assert_comes_back(student, before)


@pytest.mark.parametrize("how", ["refuse", "swallow"])
def test_a_proxy_blocks_websockets(seat, relay, how):
    relay.websockets = how
    student = seat(relay.url, link=None)
    student.page.goto(relay.url + LINK)
    expect(student.page.locator("#plots canvas").first).to_be_visible()
    step_offline(student, to=1)
    expect(notice(student)).to_contain_text("blocks websockets", timeout=SLOW)


def test_the_server_restarts(seat):
    with running_server() as first:
        student = seat(first.url)
        student.choose("Centered")
    assert first.process.returncode == 0
    expect(notice(student)).to_contain_text("The connection is gone")
    step_offline(student, to=1)
    before = state(student)
    student.page.evaluate(
        """new MutationObserver(() => { window.blamed ||= /proxy/.test(notices.textContent); })
            .observe(notices, {childList: true})"""
    )
    with running_server(port=urlsplit(first.url).port):
        assert_comes_back(student, before)
    assert not student.page.evaluate("window.blamed")


@pytest.fixture(scope="module")
def small_hall():
    with running_server("--workers", "2", "--max-visitors", "2") as server:
        yield server


def workers(server):
    return [
        p
        for p in psutil.Process(server.process.pid).children()
        if "--multiprocessing-fork" in p.cmdline()
    ]


def seat_one_at_each_worker(seat, server):
    """A worker that is stopped takes no connection, so the other gets the student."""
    students = []
    for other in reversed(workers(server)):
        other.suspend()
        try:
            students.append(seat(server.url))
        finally:
            other.resume()
    return students


def test_a_full_room_counts_all_workers_and_lets_the_next_one_in(seat, small_hall):
    inside, leaving = seat_one_at_each_worker(seat, small_hall)
    late = seat(small_hall.url, link=None)
    assert late.page.goto(small_hall.url + LINK).status == 503
    with late.page.expect_response(lambda response: "loss-bowl" in response.url) as retry:
        expect(late.page.get_by_role("heading")).to_have_text("The room is full")
    assert retry.value.status == 503

    inside.type("rate", 0.05)
    with inside.page.expect_navigation():
        inside.page.locator("a[href$='/valley']:visible").first.click()
    inside.rest()

    leaving.page.close()
    late.rest()
    assert late.link["rate"] == "0.11"


def test_a_worker_dies(seat, small_hall):
    doomed, survivor = workers(small_hall)
    unlucky, lucky = seat_one_at_each_worker(seat, small_hall)
    unlucky.choose("Centered")
    before, new_sockets = state(unlucky), []
    lucky.page.on("websocket", new_sockets.append)
    with unlucky.page.expect_websocket():
        doomed.kill()
    lucky.type("rate", 0.05)
    assert_comes_back(unlucky, before)
    assert (lucky.link["rate"], new_sockets, lucky.faults) == ("0.05", [], [])
    assert re.fullmatch(r".* Worker \d ended with code -9; replacing it\n", small_hall.log())

    for student in (unlucky, lucky):
        student.page.close()
    survivor.suspend()  # Only the replacement can answer now.
    try:
        newcomer = seat(small_hall.url, link=None)
        assert newcomer.page.goto(small_hall.url + "/healthz", timeout=SLOW).ok
    finally:
        survivor.resume()
