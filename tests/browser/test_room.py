"""A projector and three phones, on two workers, through a restart."""

import csv
import re
from contextlib import ExitStack
from urllib.parse import urlsplit

from playwright.sync_api import expect

from tests.browser.student import PHONE, Student
from tests.browser.test_own_lecture import EXAMPLE, arrive
from tests.serving import running_server

OPTIONS = "--workers", "2", "--lecture", str(EXAMPLE)
LOST = re.compile("WebSocket connection to|Failed to load resource")


def choose(phone, option):
    expect(phone.page.locator("#room-note")).to_have_text(re.compile("Choose|Send a|Counted"))
    phone.page.get_by_role("button", name=option).click()
    expect(phone.page.locator("#room-note")).to_contain_text("Counted")


def bars(projector):
    return [bar.get_attribute("data-votes") for bar in projector.page.locator("[data-votes]").all()]


def test_a_hall_follows_votes_and_drops_starts(browser, tmp_path):
    with ExitStack() as stack:
        server = stack.enter_context(running_server(*OPTIONS))
        projector = Student(browser, server.url)
        phones = [Student(browser, server.url, **PHONE) for _ in range(3)]
        for student in (projector, *phones):
            stack.callback(student.page.context.close)
        page, key = projector.page, projector.page.keyboard.press
        count = page.locator("#room-count")

        projector.open("/loss-bowl?rate=0.32&step=0&present=1&lecture=week3&entry=3")
        projector.press("Open a room")
        expect(count).to_have_text("0 joined")
        code = page.locator("#room-code").inner_text()
        secret = page.evaluate("JSON.parse(sessionStorage['mathviz.hosting']).value.secret")
        assert secret not in page.content() + page.url
        heard = []
        phones[0].page.on(
            "websocket",
            lambda socket: "room" in socket.url and socket.on("framereceived", heard.append),
        )
        phones[0].open("/join")
        phones[0].page.get_by_label("Code").fill(code.lower())
        phones[0].page.get_by_role("button", name="Join").click()
        for phone in phones[1:]:
            phone.open(f"/loss-bowl?room={code}")
        expect(count).to_have_text("3 joined")

        ann, bob, cy = phones
        arrive(cy, 3)
        cy.press("Explore")
        key("PageDown")
        expect(ann.status).to_contain_text("Step 1.")
        projector.type("rate", 0.1)
        expect(bob.status).to_have_text(projector.status.inner_text())
        expect(cy.status).to_contain_text("Step 0.")
        cy.press("Follow again")
        expect(cy.status).to_have_text(projector.status.inner_text())

        for _ in range(3):
            key("PageDown")
        expect(count).to_have_text("0 of 3 voted")
        choose(ann, "It converges sooner")
        choose(ann, "It never converges")
        choose(bob, "It converges later")
        bob.page.reload()
        expect(bob.page.get_by_role("button", name="later")).to_have_attribute(
            "aria-pressed", "true"
        )
        expect(count).to_have_text("2 of 3 voted")
        bob.page.screenshot(path=tmp_path / "phone.png")
        bob.page.goto("about:blank")  # Only the projector can bring this vote back.

        server.process.terminate()
        server.process.wait(30)
        assert server.log() == ""
        server = stack.enter_context(running_server(*OPTIONS, port=urlsplit(server.url).port))
        expect(cy.page.locator("#room-following")).to_have_text(f"Following {code}", timeout=60_000)
        choose(cy, "It never converges")
        expect(count).to_have_text("3 of 3 voted")
        assert bars(projector) == []
        key("PageDown")
        assert bars(projector) == ["0", "1", "2"]
        page.screenshot(path=tmp_path / "projector.png")
        expect(ann.page.locator("#room-note")).to_have_text("The vote is closed.")
        assert not re.search(
            f"never|0\\.4\\b.*kept_w0|{secret}", " ".join(heard).replace("noise=0.4", "")
        )

        key("PageUp")
        expect(count).to_have_text("0 of 2 voted")
        choose(ann, "It never converges")
        expect(count).to_have_text("1 of 2 voted")
        key("PageDown")
        key("PageDown")
        expect(ann.page.locator(".explanation")).to_contain_text("Right.")
        expect(cy.status).to_contain_text("Diverged")

        key("PageDown")
        arrive(ann, 5)
        ann.page.get_by_role("spinbutton").fill("3")
        choose(ann, "Check")
        expect(count).to_have_text("1 of 2 answered")
        key("PageDown")
        assert bars(projector) == ["0", "0", "1"]
        key("PageDown")
        expect(cy.page.locator(".task")).to_contain_text("The answer is 1")

        key("o")
        page.get_by_role("link", name="Everyone drops").click()
        arrive(projector, 7)
        projector.press("Everyone drops a start")
        for phone, start in [(ann, (3, 3)), (cy, (-1, -1))]:
            expect(phone.page.locator("#room-note")).to_contain_text("Tap the map")
            phone.rest()
            phone.page.touchscreen.tap(*phone.pixel("bowl", *start))
        expect(count).to_have_text("2 of 2 dropped a start")
        key("PageDown")
        expect(page.locator("[data-plot=bowl]")).to_contain_text("2 in all")
        projector.rest()
        heads = "view.model.renderers.at(-1).data_source.data.x"
        assert sorted(projector.in_plot("bowl", f"[...{heads}].map(Math.round)")) == [-1, 3]
        key("PageDown")
        expect(projector.status).to_contain_text("Converged")
        assert projector.in_plot("bowl", f"[...{heads}].map(Math.round)") == [1, 1]
        page.screenshot(path=tmp_path / "starts.png")

        with page.expect_download() as download:
            projector.press("Save tallies")
        rows = list(csv.reader(download.value.path().read_text("utf-8-sig").splitlines()))
        assert ["1", "loss-bowl", "double", "It never converges", "2"] in rows
        assert ["2", "loss-bowl", "double", "It never converges", "1"] in rows
        page.once("dialog", lambda dialog: dialog.accept())
        projector.press("End room")
        expect(ann.page.locator("#room-following")).to_have_text("The room has ended.")
        faults = [fault for student in (projector, *phones) for fault in student.faults]
        assert [fault for fault in faults if not LOST.search(fault)] == []
        assert server.log() == ""
