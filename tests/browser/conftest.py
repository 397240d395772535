import re

import pytest

from tests.browser.relay import Relay
from tests.browser.student import LINK, Student

# What Chromium itself says about a failed connection
EXPECTED = re.compile("WebSocket connection to|Failed to load resource")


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
