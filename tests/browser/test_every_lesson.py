"""What every lesson in the catalog does in a real browser."""

import re

import pytest
from playwright.sync_api import expect

from mathviz.app.catalog import LESSONS
from tests.browser.student import GARBAGE, PHONE

pytestmark = pytest.mark.parametrize("lesson", LESSONS.values(), ids=LESSONS)


def assert_readable(student):
    for tab in ("Math", "Intuition"):
        student.page.get_by_role("tab", name=tab).dispatch_event("click")
        assert not GARBAGE.findall(student.page.inner_text("main"))


def test_it_fits_a_laptop_and_each_preset_and_question_works(visit, lesson):
    student = visit(f"/{lesson.slug}")
    page = student.page
    expect(page.locator("canvas").first).to_be_in_viewport()
    for part in ("#status", "#controls", "#predict"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    if lesson.has_run:
        expect(student.status).to_contain_text(re.compile(r"^Step \d"))
    assert_readable(student)

    for name in lesson.presets:
        student.press(name)
        assert_readable(student)

    student.press("Predict")
    for number, question in enumerate(lesson.text.questions.values()):
        if number:
            student.press("Next question")
        expect(page.get_by_role("tablist")).to_be_hidden()
        page.locator("#predict").get_by_role("button", name=question.answer, exact=True).click()
        expect(page.locator(".explanation:visible")).to_contain_text("Right.")
    assert_readable(student)


def test_it_fits_a_phone_in_the_dark(visit, lesson):
    student = visit(f"/{lesson.slug}", color_scheme="dark", **PHONE)
    assert student.page.evaluate("document.documentElement.scrollWidth") <= 360
    expect(student.page.locator(".plot.lead").first).to_be_in_viewport(ratio=0.95)
    if lesson.has_run:
        expect(student.page.locator("#step")).to_be_in_viewport(ratio=0.95)
