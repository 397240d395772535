"""Pointing at a mark reads it, and pointing at a colored term lights its mark."""

import re

import pytest
from playwright.sync_api import expect

from mathviz.app.catalog import LESSONS
from mathviz.models.loss_bowl import LossBowl
from tests.browser.student import GARBAGE, PHONE
from tests.browser.test_redraw import PICTURE

PATH = LossBowl(rate=0.3).run.path
LINK = "/loss-bowl?rate=0.3&step=1"


def readout(student):
    return student.page.locator("[data-plot=bowl] .readout")


def numbers(box):
    lines = box.locator("span").all_inner_texts()
    return [float(line.split(": ")[1].replace("−", "-")) for line in lines]


def test_pointing_reads_the_steps_that_are_revealed_and_still_drops(visit):
    student = visit(LINK)
    mouse, box = student.page.mouse, readout(student)
    mouse.move(*student.pixel("bowl", *PATH[1]))
    expect(box).to_contain_text("step 1")
    assert numbers(box)[:2] == pytest.approx(PATH[1], rel=0.005)
    mouse.move(*student.pixel("bowl", *PATH[3]))
    expect(box).not_to_contain_text(re.compile("step [23]"))
    mouse.click(*student.pixel("bowl", *PATH[1]))
    expect(student.status).to_contain_text("Step 0.")
    expect(box).to_be_hidden()


def test_the_keyboard_reads_a_path_in_3d_aloud(visit):
    student = visit(f"{LINK}&view=3d")
    plot = student.page.locator("[data-plot=bowl]")
    keys = plot.get_by_role("button", name="Read the plot’s values")
    keys.press("End")
    assert numbers(readout(student)) == pytest.approx(
        [*PATH[1], LossBowl(rate=0.3).run.loss[1]], rel=0.005
    )
    keys.press("ArrowLeft")
    expect(plot.locator("[aria-live]")).to_contain_text(re.compile("step 0, .* Point 1 of 2"))
    expect(student.status).to_contain_text("Step 1.")
    keys.press("ArrowDown")
    expect(readout(student)).to_contain_text("Best fit")
    keys.press("Escape")
    expect(readout(student)).to_be_hidden()


READ_ALL = """() => [...document.querySelectorAll(".readout-keys")].flatMap(keys => {
    keys.focus();
    return Array(12).fill(["End", "Home", "ArrowDown"]).flat().map(key => {
        keys.dispatchEvent(new KeyboardEvent("keydown", {key}));
        return keys.parentNode.querySelector(".readout-spoken").textContent;
    });
})"""


@pytest.mark.parametrize("slug", LESSONS)
def test_every_lesson_has_marks_to_read(visit, slug):
    spoken = " ".join(set(visit(f"/{slug}").page.evaluate(READ_ALL)))
    assert re.search(r": −?\d", spoken)
    assert not GARBAGE.search(spoken)


def test_a_tap_reads_a_mark_until_the_next_touch(visit):
    student = visit(LINK, **PHONE)
    plot = student.page.locator("[data-plot=loss]")
    plot.scroll_into_view_if_needed()
    student.page.touchscreen.tap(*student.pixel("loss", 0, LossBowl().run.loss[0]))
    expect(plot.locator(".readout")).to_contain_text("step: 0")
    plot.locator("figcaption").tap()
    expect(plot.locator(".readout")).to_be_hidden()


def test_nothing_is_read_while_predict_asks(visit):
    student = visit("/loss-bowl?present=1")
    student.press("Predict")
    expect(student.page.locator("body")).to_have_class(re.compile("asking"))
    student.rest()
    student.page.mouse.move(*student.pixel("bowl", *PATH[0]))
    expect(readout(student)).to_be_hidden()


def test_a_colored_term_fades_the_other_marks_while_it_is_pointed_at(visit):
    student = visit("/l1-l2")
    page = student.page
    before = page.evaluate(PICTURE)
    page.locator("#panel-Intuition .in-lasso").first.hover()
    changed = {
        name.split()[0] for name, now in page.evaluate(PICTURE).items() if now != before[name]
    }
    assert changed == {"lasso"}
    page.locator("h1").hover()
    assert page.evaluate(PICTURE) == before
