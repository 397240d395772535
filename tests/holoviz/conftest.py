import pytest

from tests.holoviz.framed import Framed


@pytest.fixture
def student(browser):
    """Makes visitors. The test fails if one's page logs an error or calls another origin."""
    students = []

    def at(site, kind=Framed, **options):
        students.append(kind(browser, site, **options))
        return students[-1]

    yield at
    faults = [fault for one in students for fault in one.faults]
    for one in students:
        one.page.context.close()
    assert faults == []
