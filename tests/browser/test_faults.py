"""The network, the laptop and the server fail, and the page carries on."""

import re
import time
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.relay import Relay
from tests.browser.student import LINK
from tests.serving import running_server

SLOW = 90_000  # ms, for what includes a server's start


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


def test_an_answer_that_is_still_arriving_is_not_a_lost_line(seat, relay):
    student, sockets, pieces = seat(relay.url, link=None), [], []
    student.page.on("websocket", sockets.append)
    student.open("/paths")
    student.page.click("#more summary")
    sockets[0].on("framereceived", pieces.append)
    student.type("noise", 2)
    relay.speed, began = sum(map(len, pieces)) // 10, time.monotonic()
    student.type("noise", 3)
    assert time.monotonic() - began > 8  # the page's patience
    assert (student.link["noise"], len(sockets)) == ("3", 1)


def test_a_visitor_who_waits_for_a_busy_server_is_told_so(seat, site):
    student, held = seat(site, link=None), []

    def hold_changes(page_end):
        server_end = page_end.connect_to_server()
        page_end.on_message(
            lambda text: (
                held.append(lambda: server_end.send(text))
                if "Change" in text
                else server_end.send(text)
            )
        )

    student.page.route_web_socket(re.compile("/ws"), hold_changes)
    student.open(LINK)
    student.page.get_by_role("radio", name="Centered").check()
    expect(notice(student)).to_contain_text("Waiting for the server")
    held.pop()()
    student.rest()
    expect(notice(student)).to_have_count(0)


def test_the_tally_survives_a_reconnection(seat, relay):
    student = seat(relay.url, "/l1-l2")
    handle = student.page.locator(".handle").first

    def move():
        box = handle.bounding_box()
        start = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        student.drag(start, (start[0], start[1] - 15))

    move()
    move()
    expect(student.page.locator("#plots")).to_contain_text("of 3")
    with student.page.expect_websocket():
        relay.cut()
    student.rest()
    move()
    expect(student.page.locator("#plots")).to_contain_text("of 4")


def test_without_the_server_the_page_does_what_it_can_and_says_what_waits(seat, relay):
    student = seat(relay.url)
    page = student.page
    page.context.set_offline(True)
    expect(notice(student)).to_be_visible()

    page.click("#open-share")
    expect(page.locator("#no-qr")).to_contain_text("The QR code needs the server")
    expect(page.locator("#snippet")).to_have_value(re.compile("<iframe .*rate=0.11"))
    page.keyboard.press("Escape")

    page.click("#open-export")
    for kind in ("SVG", "PNG", "CSV"):
        with page.expect_download() as download:
            page.locator("#downloads").get_by_text(kind).first.click()
        assert download.value.path().stat().st_size > 100
    page.click("#save")
    expect(page.locator("#notices")).to_contain_text("That needs the server")

    page.set_viewport_size({"width": 390, "height": 844})
    page.click("#unfold")  # No notice covers it.


def test_the_clicker_stays_in_a_lecture_whose_server_is_gone(seat, relay):
    student = seat(relay.url, "/")
    student.page.locator("a[href*='lecture=descent']").first.click()
    student.rest()
    relay.down = True
    relay.cut()
    expect(notice(student)).to_be_visible()
    waits = student.page.get_by_text("That page needs the server")
    for _ in range(60):
        student.page.keyboard.press("PageDown")
        if waits.count():
            break
    expect(waits).to_be_visible()
    expect(student.page.locator("#plots canvas").first).to_be_visible()

    entry = int(student.link["entry"])
    relay.down = False
    relay.cut()
    expect(notice(student)).to_have_count(0, timeout=SLOW)
    student.page.keyboard.press("PageDown")
    expect(student.page).to_have_url(re.compile(f"entry={entry + 1}"))


@pytest.fixture
def small_hall():
    with running_server("--workers", "2", "--max-visitors", "2") as server:
        server.wait_for_workers()
        yield server


def seat_one_at_each_worker(seat, server):
    students = [seat(server.url) for _ in range(2)]
    for student, worker in zip(students, server.workers(), strict=True):
        with server.only(worker):  # briefly, or the other student would give up on theirs
            student.page.evaluate("['offline', 'online'].map(e => dispatchEvent(new Event(e)))")
            student.rest()
    return students


def test_a_full_room_counts_all_workers_and_lets_the_next_one_in(seat, small_hall):
    inside, leaving = seat_one_at_each_worker(seat, small_hall)
    late = seat(small_hall.url, link=None)
    assert late.page.goto(small_hall.url + LINK).status == 503
    with late.page.expect_response(lambda response: "loss-bowl" in response.url) as retry:
        expect(late.page.get_by_role("heading")).to_have_text("The room is full")
    assert retry.value.status == 503

    sockets = []
    inside.page.on("websocket", sockets.append)
    inside.page.click(".menu summary")
    inside.page.click(".menu a[href$='/paths']")
    expect(inside.page).to_have_url(re.compile("/paths"))
    inside.page.click("#more summary")
    inside.type("noise", 2)
    assert sockets == []

    assert inside.page.reload().status == 503
    inside.rest()
    inside.choose("Elastic net")
    assert (inside.link["noise"], inside.link["view"]) == ("2", "net")
    expect(late.page.get_by_role("heading")).to_have_text("The room is full")

    leaving.page.close()
    expect(late.status).to_be_visible(timeout=SLOW)
    late.rest()
    assert late.link["rate"] == "0.11"


def test_a_visitor_in_a_full_room_is_back_at_once_after_a_drop(seat):
    with running_server("--max-visitors", "1") as server, Relay(server.url) as relay:
        student = seat(relay.url)
        relay.down = True  # so the server does not hear that the first socket is gone
        student.page.evaluate("dispatchEvent(new Event('offline'))")
        student.page.wait_for_timeout(100)
        relay.down = False
        student.type("rate", 0.05)
        assert student.link["rate"] == "0.05"


def test_a_worker_dies(seat, small_hall):
    doomed, _ = small_hall.workers()
    unlucky, lucky = seat_one_at_each_worker(seat, small_hall)
    unlucky.choose("Centered")
    before, new_sockets = state(unlucky), []
    lucky.page.on("websocket", new_sockets.append)
    with unlucky.page.expect_websocket():
        doomed.kill()
    lucky.type("rate", 0.05)
    assert_comes_back(unlucky, before)
    assert (lucky.link["rate"], new_sockets, lucky.faults) == ("0.05", [], [])
    while len(small_hall.workers()) < 2:
        time.sleep(0.1)
    small_hall.wait_for_workers()
    assert re.fullmatch(r".* Worker \d ended, and was replaced\n", small_hall.log())
