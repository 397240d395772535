import pytest

from tests.browser.student import Student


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
