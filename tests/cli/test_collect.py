"""`mathviz collect`, on hand-ins for the example lecture."""

import csv
import io
import json
import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner

from mathviz.app.cli.main import main
from mathviz.app.teaching.course import read_course

EXAMPLE = Path(__file__).parents[2] / "examples/lecture/week3.md"
RIGHT = {
    "double": "It never converges",
    "limit": 1.01,
    "ten steps": "scaling=centered&rate=0.6&step=5",
}


@pytest.fixture(scope="module")
def hand_in():
    lecture = read_course(lectures=[EXAMPLE]).lectures["week3"]

    def write(student, answers=RIGHT, **changes):
        head = {"format": "mathviz hand-in", "version": 1, "assignment": lecture.title}
        versions = lecture.place(1)["versions"]
        work = {"student": student, "saved": "2027-01-05T10:00:00.000Z", "answers": answers}
        return json.dumps(head | work | {"questions": versions} | changes)

    return write


def collect(*paths):
    result = CliRunner().invoke(main, ["collect", str(EXAMPLE), *map(str, paths)])
    rows = csv.DictReader(io.StringIO(result.stdout_bytes.decode("utf-8-sig")))
    return {row["student"]: row for row in rows}, result.stderr


def test_every_answer_is_checked_again(tmp_path, hand_in):
    wrong = {"double": "It converges later", "limit": 1.03, "ten steps": "rate=0.1&step=5"}
    files = {"Zoë": RIGHT, "Bo": wrong, "=1+1": {"limit": 1}}
    for number, (student, answers) in enumerate(files.items()):
        (tmp_path / f"{number}.json").write_text(hand_in(student, answers))
    rows, summary = collect(tmp_path)
    assert {student: list(row.values())[1:6] for student, row in rows.items()} == {
        "Zoë": ["3", "3", "1", "1", "1"],
        "Bo": ["0", "3", "0", "0", "0"],
        "'=1+1": ["1", "3", "", "1", ""],
    }
    assert (
        "Missed by 2 of 3: double\nMissed by 2 of 3: ten steps\nMissed by 1 of 3: limit" in summary
    )


def test_a_file_that_is_not_scored_is_named(tmp_path, hand_in):
    versions = json.loads(hand_in("A"))["questions"]
    files = {
        "cut.json": (hand_in("A")[:90], "damaged"),
        "odd.json": (hand_in("B", {"ten steps": "rate=fast"}), "damaged"),
        "nameless.json": (hand_in(" "), "damaged"),
        "essay.pdf": ("%PDF", "not a hand-in"),
        "future.json": (hand_in("C", version=2), "saved in a format"),
        "old.json": (hand_in("D", questions=versions | {"limit": "0"}), "for another version"),
        "other.json": (
            hand_in("E", {}, assignment="Week 4", questions={}),
            "for another assignment",
        ),
        "early.json": (hand_in("ann  LEE", {}, saved="2027-01-04T10:00:00Z"), "repeated"),
    }
    with zipfile.ZipFile(archive := tmp_path / "course.zip", "w") as folder:
        folder.writestr("Ann Lee_1_assignsubmission_file_/work.txt", "\ufeff" + hand_in("Ann Lee"))
        folder.writestr("__MACOSX/._work.txt", "litter")
        for name, (content, _) in files.items():
            folder.writestr(name, content)
    (broken := tmp_path / "broken.zip").write_bytes(archive.read_bytes()[:100])
    rows, summary = collect(archive, broken)
    assert {student: row["score"] for student, row in rows.items()} == {"Ann Lee": "3"}
    assert "Files not scored: 9." in summary
    for name, (_, why) in (files | {"broken.zip": ("", "damaged")}).items():
        assert f"{name}: {why}" in summary
