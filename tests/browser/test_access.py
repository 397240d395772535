"""Every page can be used with a screen reader and a keyboard, in both themes."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from mathviz.app.catalog import LESSONS


def serious_findings(page):
    violations = Axe().run(page).response["violations"]
    return [
        (violation["id"], node["html"][:120])
        for violation in violations
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]


@pytest.mark.parametrize("slug", [*LESSONS, "", "guide"])
def test_axe_finds_nothing_serious(visit, slug):
    page = visit(f"/{slug}").page
    assert serious_findings(page) == []
    page.get_by_role("button", name="Dark theme").click()
    if slug in LESSONS:
        page.get_by_role("tab", name="Math").click()
        page.locator("#more summary").click()
    assert serious_findings(page) == []


def test_axe_finds_nothing_serious_in_the_dialogs_and_predict(visit):
    student = visit("/paths")
    for button in ("Your data", "Share", "Export", "Predict"):
        student.press(button)
        assert serious_findings(student.page) == []
        student.page.keyboard.press("Escape")


def test_a_plots_description_follows_the_step(visit):
    student = visit("/loss-bowl")
    student.press("Step")
    expect(student.page.get_by_role("img", name="Contour map")).to_have_accessible_name(
        re.compile("At step 6 the intercept is")
    )
