import doctest
import re
from pathlib import Path
from textwrap import dedent

from mathviz.app.teaching.course import read_course
from tools import link_keys, readings

ROOT = Path(__file__).parents[1]


def test_the_library_page_runs():
    result = doctest.testfile(
        str(ROOT / "docs/library.md"), module_relative=False, encoding="utf-8"
    )
    assert (result.failed, result.attempted > 0) == (0, True)


def test_every_link_key_is_documented():
    assert link_keys.PAGE.read_text("utf-8").endswith(link_keys.tables())


def test_every_reading_is_documented():
    assert re.findall("`.+?`", readings.PAGE.read_text("utf-8")) == re.findall(
        "`.+?`", readings.page()
    )


def test_the_examples_of_lecture_files_load(tmp_path):
    page = (ROOT / "docs/lectures.md").read_text("utf-8")
    text = "".join(re.findall(r"```markdown\n(.*?)```", page, re.S))
    (file := tmp_path / "all.md").write_text(text, "utf-8")
    lecture = read_course(lectures=[file]).lectures["all"]
    assert (len(lecture.entries), lecture.notices) == (5, [])
    assert list(lecture.questions) == ["double", "limit", "quick"]


def test_the_teaching_pages_lecture_loads(tmp_path):
    example = re.search(
        r"```markdown\n(.*?) *```", (ROOT / "docs/teaching.md").read_text("utf-8"), re.S
    )
    (file := tmp_path / "week3.md").write_text(dedent(example[1]))
    assert [entry.steps for entry in read_course(lectures=[file]).lectures["week3"].entries] == [
        5,
        3,
        0,
    ]


def test_the_docs_link_to_files_that_exist():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        prose = re.sub(r"```.*?```|`.*?`", "", page.read_text("utf-8"), flags=re.S)
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", prose):
            assert (page.parent / target).exists(), (page.name, target)
