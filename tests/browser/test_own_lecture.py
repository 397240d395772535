"""The example lecture, on a projector and as homework."""

import csv
import re
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.student import PHONE
from tests.serving import MATHVIZ, running_server

EXAMPLE = Path(__file__).parents[2] / "examples/lecture/week3.md"


@pytest.fixture(scope="module")
def course():
    with running_server("--lecture", str(EXAMPLE)) as server:
        yield server.url
        assert server.log() == ""


def arrive(student, number):
    expect(student.page.locator("#caption")).to_have_text(re.compile(f"^{number}/"))
    student.rest()


def test_a_clicker_walks_slides_and_questions(visit, course):
    student = visit("/", at=course)
    page, key = student.page, student.page.keyboard.press
    page.get_by_role("link", name="Week 3").click()
    arrive(student, 1)
    expect(page.get_by_role("img", name="Prices rise")).to_be_in_viewport(ratio=0.99)
    assert page.get_by_role("img", name="Prices rise").evaluate("img => img.naturalWidth") == 360
    expect(page.locator("#plots")).to_be_hidden()

    key("PageDown")
    arrive(student, 2)
    expect(page.locator("#slide math")).to_be_in_viewport(ratio=0.99)
    expect(page.get_by_role("slider", name="Learning rate α")).to_be_visible()
    axes = page.get_by_role("button", name="Export", include_hidden=True)
    with page.expect_download() as download:
        axes.dispatch_event("click")
        page.get_by_role("button", name="CSV of").first.click()
    assert "intercept θ₀,slope θ₁" in download.value.path().read_text("utf-8-sig")
    key("Escape")

    page.locator("#play").click()
    expect(student.status).to_contain_text(re.compile(r"Step \d\d"))
    key("PageUp")
    expect(student.status).to_contain_text("Step 4.")

    key("o")
    page.get_by_role("link", name="Question: double").click()
    arrive(student, 4)
    expect(page.get_by_role("button", name="It never converges")).to_be_in_viewport(ratio=0.99)
    key("PageDown")
    expect(page.locator(".explanation")).to_contain_text("The limit of this bowl is 0.374.")
    expect(student.status).to_contain_text("Diverged: α is above")
    key("PageDown")
    arrive(student, 5)
    expect(page.get_by_text("Above which")).to_be_in_viewport(ratio=0.99)
    expect(page.get_by_text("diverges above")).to_be_hidden()
    key("PageDown")
    expect(page.locator(".task")).to_contain_text("The answer is 1")
    expect(page.get_by_text("diverges above")).to_be_visible()


def test_homework_is_kept_handed_in_and_collected(visit, course, tmp_path):
    student = visit("/", at=course, **PHONE)
    page = student.page
    page.get_by_role("link", name="Do it as homework").first.click()
    for number in (2, 3, 4):
        page.get_by_role("link", name="Stop after").click()
        arrive(student, number)
    student.press("It converges later")
    page.reload()
    student.rest()
    student.press("It never converges")  # too late to count

    page.get_by_role("link", name="Stop after").click()
    arrive(student, 5)
    for number, mark in (("2", "Not yet"), ("0.99", "Right")):
        page.get_by_role("spinbutton", name="Your answer").fill(number)
        student.press("Check")
        expect(page.locator(".task")).to_contain_text(mark)
    page.get_by_role("link", name="Go on to the next stop").click()
    arrive(student, 6)
    student.type("rate", 0.6)
    expect(page.locator("#task-now")).to_have_text("Now: 4 steps")
    student.press("Play")
    expect(page.locator("#task-number")).to_have_text("Task done")

    page.reload()
    student.press("Hand in")
    expect(page.locator("#unanswered")).to_have_text("You have answered every question.")
    page.get_by_label("Your name").fill("Zoë Ng")
    with page.expect_download() as download:
        student.press("Save my answers")
    download.value.save_as(file := tmp_path / download.value.suggested_filename)
    subprocess.run([MATHVIZ, "collect", EXAMPLE, file, "-o", tmp_path / "out.csv"], check=True)
    _, row = csv.reader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert row[:6] == ["Zoë Ng", "2", "3", "0", "1", "1"]
