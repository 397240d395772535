import fcntl
import os
import subprocess
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from tests.browser.student import Student
from tests.outside_lesson import write_lesson
from tests.serving import MATHVIZ
from tests.static.files import serving_files

EXAMPLE = Path(__file__).parents[2] / "examples/lecture/week3.md"


def write_course(folder):
    write_lesson(folder / "mean")
    (folder / "data").mkdir(exist_ok=True)
    rng = np.random.default_rng(0)
    area, floor = rng.uniform(30, 120, 40).round(1), rng.integers(1, 4, 40)
    price = (3 * area + 10 * floor + rng.normal(0, 9, 40)).round(2)
    rows = (f"{a},{f},{p}\n" for a, f, p in zip(area, floor, price, strict=True))
    (folder / "data/flats.csv").write_text("area,floor,price\n" + "".join(rows))
    (folder / "flats.md").write_text(
        "# Flats\n\n1. [Floors as levels](/workbench?table=flats&reading=category:floor)\n"
    )


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """One site for all tests and workers, with a lecturer's lesson, table and lectures."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "static"
    folder.mkdir(exist_ok=True)
    said = folder / "output"
    with (folder / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not said.exists():
            write_course(folder)
            options = ["--lesson=mean", "--data=data", "--lecture=flats.md", f"--lecture={EXAMPLE}"]
            done = subprocess.run(
                [MATHVIZ, "build", "site", *options], cwd=folder, capture_output=True, text=True
            )
            said.write_text(f"{done.returncode}\n{done.stdout}{done.stderr}")
    code, output = said.read_text().split("\n", 1)
    assert code == "0", output
    return SimpleNamespace(course=folder, site=folder / "site", output=output)


@pytest.fixture
def files(built):
    with serving_files(built.site) as server:
        yield server


@pytest.fixture
def student(browser, files):
    """The test fails if a page logs an error, or asks for something outside the site."""
    student = Student(browser, files.url)
    yield student
    student.page.context.close()
    assert student.faults == []
