import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.student import Student
from tests.serving import launch_chromium

expect.set_options(timeout=15_000)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        chromium = launch_chromium(playwright)
        yield chromium
        chromium.close()


@pytest.fixture
def visit(browser, site):
    """Opens pages. The test fails if one logs an error or sends a request to another origin."""
    students = []

    def open_page(link, at=site, **options):
        students.append(Student(browser, at, **options))
        students[-1].open(link)
        return students[-1]

    yield open_page
    faults = [fault for student in students for fault in student.faults]
    for student in students:
        student.page.context.close()
    assert faults == []
