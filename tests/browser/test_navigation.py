"""Going from lesson to lesson in place, and what Predict and presets leave alone."""

import re

from playwright.sync_api import expect

from mathviz.app.catalog import LESSONS
from tests.browser.student import PHONE
from tests.outside_lesson import write_lesson
from tests.serving import running_server

BOWL = LESSONS["loss-bowl"]
NEXT = LESSONS.neighbors(BOWL)[1]


def arrive(student, lesson):
    expect(student.page).to_have_title(f"{lesson.name} · mathviz")
    student.rest()


def test_next_back_and_forward_behave_like_page_loads_but_are_none(visit):
    student = visit("/loss-bowl?step=0")
    page, sockets = student.page, []
    page.on("websocket", sockets.append)
    page.evaluate("window.stayed = true")
    student.choose("Centered")
    student.press("Step")
    before = student.link, student.drawn()

    page.get_by_role("link", name="The next lesson asks").click()
    arrive(student, NEXT)
    assert page.url.endswith(f"/{NEXT.slug}")
    assert page.evaluate("scrollY") == 0
    assert student.drawn() == visit(f"/{NEXT.slug}").drawn()
    page.keyboard.press("Tab")
    expect(page.get_by_role("link", name="mathviz")).to_be_focused()
    step = NEXT.model().step
    page.keyboard.press("PageDown")  # A listener of the old lesson would act as well.
    assert student.link["step"] == str(step + 1)

    page.go_back()
    arrive(student, BOWL)
    assert (student.link, student.drawn()) == before
    assert page.evaluate("scrollY") > 0
    page.go_forward()
    arrive(student, NEXT)
    student.type("offset", 5)
    assert (student.link["offset"], student.link["step"]) == ("5", str(step + 1))
    assert (page.evaluate("window.stayed"), sockets) == (True, [])


def test_the_next_lesson_is_fetched_ahead(visit):
    student = visit("/")
    with student.page.expect_request_finished(lambda request: request.url.endswith(NEXT.slug)):
        student.open("/loss-bowl")
    student.page.context.route(f"**/{NEXT.slug}", lambda route: route.abort())
    student.page.get_by_role("link", name="Next ›").click()
    arrive(student, NEXT)


def test_closing_predict_brings_back_the_learners_settings(visit):
    student = visit("/loss-bowl?rate=0.11&w0=3&step=4")
    student.type("rate", "0,12")
    own = student.link
    assert own["rate"] == "0.12"
    for answers in (False, True):
        student.press("Predict")
        assert student.link != own
        if answers:
            student.page.locator(".options button:visible").first.click()
            student.rest()
        student.press("Close")
        assert student.link == own


def test_on_a_phone_the_predict_card_stays_in_view(visit):
    student = visit("/loss-bowl", **PHONE)
    student.press("Predict")
    options = student.page.locator(".options button:visible")
    expect(options.first).to_be_in_viewport(ratio=0.99)
    expect(options.last).to_be_in_viewport(ratio=0.99)
    options.first.click()
    expect(student.page.locator(".explanation:visible")).to_be_in_viewport(ratio=0.9)


def test_a_preset_keeps_the_3d_view(visit):
    student = visit("/loss-bowl?view=3d")
    name = list(BOWL.presets)[-1]
    student.press(name)
    assert student.link["view"] == "3d"
    expect(student.page.get_by_role("button", name=name)).to_have_attribute("aria-pressed", "true")


def test_the_lesson_of_the_docs_is_served_from_its_own_folder(visit, tmp_path):
    with running_server("--lesson", str(write_lesson(tmp_path)), "--workers", "2") as server:
        student = visit("/", at=server.url)
        student.page.get_by_role("link", name=re.compile("closest to all the points")).click()
        student.rest()
        expect(student.status).to_have_text("The loss is 13.5. The guess is below the mean, 4.")
        student.drag(student.pixel("loss", 2, 13.5), student.pixel("loss", 8, 13.5))
        expect(student.status).to_contain_text("above the mean")
        student.page.goto("about:blank")
        assert server.log() == ""
