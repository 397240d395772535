"""Present, the clicker and lectures."""

import re

import pytest
from playwright.sync_api import expect

from mathviz.app.catalog import LESSONS
from mathviz.app.teaching.course import read_course

XGA = {"viewport": {"width": 1024, "height": 768}}
FITS = """[...document.querySelectorAll("html, .side, main .sheet")]
    .every(e => e.scrollHeight <= e.clientHeight + 1 && e.scrollWidth <= e.clientWidth + 1)"""


def press(student, key):
    student.page.keyboard.press(key)
    student.rest()


@pytest.mark.parametrize("slug", LESSONS)
def test_nothing_scrolls_on_a_projector(visit, slug):
    student = visit(f"/{slug}?present=1", **XGA)
    for width, height in [(1024, 768), (1280, 800), (1920, 1080)]:
        student.page.set_viewport_size({"width": width, "height": height})
        student.page.wait_for_function(FITS)
        expect(student.status).to_be_in_viewport(ratio=0.99)


def test_present_and_the_keys(visit):
    student = visit("/loss-bowl?step=0")
    page = student.page
    student.press("Present")
    assert student.link["present"] == "1"
    expect(page.get_by_role("tablist")).to_be_hidden()

    # The mouse leaves the focus on a slider; the clicker must still step.
    page.get_by_role("slider", name="Learning rate η").click()
    student.rest()
    rate = student.link["rate"]
    for key in ("PageDown", "ArrowRight", "PageDown", "PageUp", "ArrowLeft", "PageDown"):
        press(student, key)
    assert (student.link["step"], student.link["rate"]) == ("2", rate)
    press(student, " ")
    expect(page.locator("#play")).to_have_text("Pause")
    expect(student.status).to_have_attribute("aria-live", "off")
    press(student, " ")
    expect(student.status).to_have_attribute("aria-live", "polite")

    step = student.link["step"]
    page.locator("[data-control=rate] [type=text]").focus()
    for key in ("ArrowRight", "Tab", "PageUp", "ArrowRight"):
        press(student, key)
    assert student.link["step"] == step
    assert student.link["rate"] != rate

    press(student, "?")
    expect(page.get_by_role("dialog", name="Keys")).to_be_visible()
    press(student, "Escape")
    press(student, "Escape")
    expect(page.get_by_role("tablist")).to_be_visible()
    assert "present" not in student.link


def test_without_a_run_the_clicker_walks_the_presets(visit):
    student = visit("/l1-l2?present=1")
    for key, words in [("PageDown", "corner"), ("PageDown", "edge"), ("PageUp", "corner")]:
        press(student, key)
        expect(student.status).to_contain_text(words)


@pytest.mark.parametrize("lecture", read_course().lectures.values(), ids=lambda one: one.name)
def test_a_clicker_alone_walks_a_lecture(visit, lecture):
    student = visit("/", **XGA)
    page = student.page
    page.get_by_role("link", name=lecture.title, exact=True).click()
    for number, entry in enumerate(lecture.entries, 1):
        expect(page.locator("#caption")).to_have_text(re.compile(f"^{number}/"))
        student.rest()
        page.wait_for_function(FITS)
        for step in range(entry.first + 1, entry.first + entry.steps + 1):
            page.keyboard.press("PageDown")
            expect(student.status).to_contain_text(f"Step {step}.")
        if entry.question:
            page.keyboard.press("PageDown")
            expect(page.locator(".explanation")).to_be_visible()
        page.keyboard.press("PageDown")
    expect(page.locator("#notices")).to_contain_text("end of the lecture")
    page.keyboard.press("PageUp")
    expect(page.locator("#caption")).to_have_text(re.compile(f"^{len(lecture.entries) - 1}/"))


def test_with_reduced_motion_play_shows_whole_steps_only(visit):
    student = visit("/loss-bowl?step=0", reduced_motion="reduce")
    trail = (
        "view.model.renderers.find(r => r.glyph.type == 'Line' && r.glyph.line_width.value == 2)"
    )
    seen = student.in_plot(
        "bowl",
        f"""new Promise(done => {{
            const heads = new Set();
            view.repainted.connect(() => heads.add(({trail}).data_source.data.x.at(-1)));
            document.getElementById("play").click();
            setTimeout(() => done([...heads]), 900);
        }})""",
    )
    assert len(seen) > 1
    assert set(seen) <= set(LESSONS["loss-bowl"].model().run.path[:, 0])
