import re

import pytest

from mathviz.app.engine.errors import SetupError
from mathviz.app.pages.typeset import lecturers
from mathviz.app.teaching.course import read_course


def shown(lecture, markdown):
    return lecturers(lecture, markdown, inline=True)


def read(tmp_path, text, encoding="utf-8"):
    (file := tmp_path / "week 3.md").write_bytes(text.encode(encoding))
    return read_course(lectures=[file]).lectures["week 3"]


@pytest.mark.parametrize(
    "item",
    [
        "1. [Zigzag, η large](/loss-bowl?rate=0.3&step=2) (4 steps)",
        "- [Zigzag, η large](http://127.0.0.1:5006/m/loss-bowl?rate=0.3&step=2) (4 steps)",
        "* /loss-bowl?rate=0.3&step=2 — Zigzag, η large (4 steps)",
        "- Zigzag, η large: <http://example.edu/loss-bowl?rate=0.3&step=2>\n  (4 steps)",
        "- [Zigzag, *η* large](/loss-bowl?rate=0.3&step=2) (4 steps)\n  - a note to myself",
    ],
)
def test_an_entry_reads_the_same_however_it_is_written(tmp_path, item):
    text = f"# Week 3\n\nSome notes.\n\n{item}\n".replace("\n", "\r\n")
    lecture = read(tmp_path, text, "utf-8-sig")
    (entry,) = lecture.entries
    assert (lecture.title, shown(lecture, entry.caption).striptags()) == (
        "Week 3",
        "Zigzag, η large",
    )
    assert (entry.slug, entry.query, entry.first, entry.steps) == (
        "loss-bowl",
        "rate=0.3&step=2",
        2,
        4,
    )


@pytest.mark.parametrize(
    ("item", "cause"),
    [
        ("[A](/loss-bowel)", "no lesson “loss-bowel”"),
        ("[A](/loss-bowl?rate=fast)", "rate=fast"),
        ("[A](/loss-bowl?rat=0.1)", "no setting called rat"),
        ("[A](/l1-l2) (2 steps)", "has no run"),
        ("[A](/loss-bowl?step=0) (400 steps)", "ends at step 50"),
        ("[A](/paths?table=cars)", "needs the table “cars”"),
        ("Only words", "no link"),
    ],
)
def test_a_bad_link_is_reported_with_its_line(tmp_path, item, cause):
    with pytest.raises(SetupError, match=f"week 3.md, line 4: .*{cause}"):
        read(tmp_path, f"# Title\n\n- [Fine](/valley)\n- {item}\n")


def test_going_back_arrives_at_the_last_step_of_the_entry_before(tmp_path):
    lecture = read(tmp_path, "- [A](/loss-bowl?step=1) (3 steps)\n- [B](/paths)\n")
    assert lecture.place(2)["previous"].startswith("loss-bowl?step=4&")
    assert lecture.place(2)["next"] is None


@pytest.mark.parametrize(
    "text",
    [
        "1. [A](/slope)\n\nSay this.\n2. [B](/loss-bowl?step=0) (5 Steps)\n3. [C](/paths)",
        "1.[A](/slope)\n2.[B](/loss-bowl?step=0) (5 steps)\n3.[C](/paths)",
        "\t1.\t[A](/slope)\n\t2.\t[B](/loss-bowl?step=0) (5 steps)\n\t3.\t[C](/paths)",
        "1. [A](/slope)\n\t2. [B](/loss-bowl?step=0) (5 steps)\n3. [C](/paths)",
        "- [A](/slope) <!-- slowly -->\n<!--\n- [Old](/valley)\n-->\n"
        "- [B](/loss-bowl?step=0) (5 steps)\n- [C][last]\n\n[last]: /paths",
        "## 1\n• [A](/slope)\n## 2\n1) [B (5 steps)](/loss-bowl?step=0)\n2) [C](/paths)",
    ],
)
def test_no_stop_is_lost_to_loose_writing(tmp_path, text):
    lecture = read(tmp_path, text)
    stops = [(shown(lecture, e.caption).strip(), e.slug, e.steps) for e in lecture.entries]
    assert stops == [("A", "slope", 0), ("B", "loss-bowl", 5), ("C", "paths", 0)]
    assert lecture.notices == []


def test_a_link_that_is_no_stop_is_reported_with_its_line(tmp_path):
    text = "[See](/valley)\n\n1. [A](/slope) or [B](/bayes)\n   - [note](/paths)\n\n> - /priors"
    lecture = read(tmp_path, text)
    assert [entry.slug for entry in lecture.entries] == ["slope"]
    assert [notice.split(" is no stop")[0] for notice in lecture.notices] == [
        f"week 3.md, line {place}"
        for place in ("1: /valley", "3: /bayes", "4: /paths", "6: /priors")
    ]


def test_a_lecturers_words_are_typeset_and_their_html_stays_text(tmp_path):
    (tmp_path / "my fig.png").write_bytes(b"picture")
    lecture = read(
        tmp_path,
        "# On *θ*\n## Slide: $\\theta_1$ costs $5 or $6\n<b>x</b> ![fig](my%20fig.png)\n\n"
        "### More\n- a point\n"
        "- $\\text{<img src=x onerror=go>} \\href{javascript:go}{y}$ $\\frac{$\n",
    )
    (entry,) = lecture.entries
    assert shown(lecture, lecture.title) == "On <em>θ</em>"
    assert "<msub><mi>θ</mi><mn>1</mn></msub>" in shown(lecture, entry.caption)
    assert shown(lecture, entry.caption).endswith("costs $5 or $6")
    slide = lecturers(lecture, entry.slide)
    assert "&lt;b&gt;x&lt;/b&gt;" in slide
    assert 'src="data:image/png;base64,cGljdHVyZQ=="' in slide
    assert "<li>a point</li>" in slide
    assert not re.search(r"<[^>]*(onerror|javascript)", slide)


@pytest.mark.parametrize(
    "source", ["../up.png", "http://example.edu/a.png", "week%203.md", "no.png"]
)
def test_a_picture_comes_from_the_lectures_folder(tmp_path, source):
    (tmp_path / "up.png").touch()
    (folder := tmp_path / "lecture").mkdir()
    with pytest.raises(SetupError, match=r"line 3: (A picture must be|Cannot read no.png)"):
        read(folder, f"## Slide: A\n\n![]({source})")


def test_a_symbol_is_typed_as_it_is_shown(tmp_path):
    with pytest.raises(SetupError, match=r"line 3: Type the symbols"):
        read(tmp_path, "- [A](/slope)\n## Symbols\n- w: $\\beta$")


QUESTION = "- [A](/slope)\n\n## {}: q\nWhat?\n\n- start: /loss-bowl?rate=0.1&step=0\n{}"


@pytest.mark.parametrize(
    ("kind", "rest", "line", "cause"),
    [
        ("Task", "- goal: los < 1", 7, "no reading “los”"),
        ("Task", "- goal: loss > 1", 7, "already met"),
        ("Task", "- goal: loss + 1", 7, "not a condition"),
        ("Task", "- goal: loss < 1\n- now: [[lost]]", 8, "no reading “lost”"),
        ("Task", "- gaol: loss < 1", 7, "The items are goal"),
        ("Number", "- answer: verdict", 7, "not one number"),
        ("Number", "- answer: limit\n- within: some", 8, "A tolerance"),
        ("Predict", "- change: rate=fast\n\n- [x] A\n- [ ] B\n", 7, "rate=fast"),
        ("Predict", "\n- [ ] A\n- [ ] B\n", 3, "with one"),
        ("Predict", "\n- [x] A\n- [ ] B\n\nIt is [[before_los]].", 11, "no reading"),
    ],
)
def test_a_mistake_in_a_question_is_reported_with_its_line(tmp_path, kind, rest, line, cause):
    with pytest.raises(SetupError, match=f"line {line}: .*{cause}"):
        read(tmp_path, QUESTION.format(kind, rest))


def test_a_changed_file_is_read_again_and_a_broken_one_keeps_its_last_good_form(tmp_path):
    (file := tmp_path / "week.md").write_text("- [A](/slope)")
    lectures = read_course(lectures=[file]).lectures
    file.write_text("- [A](/slope)\n- [B](/valley)")
    assert len(lectures["week"].entries) == 2
    file.write_text("- [A](/slop)")
    assert len(lectures["week"].entries) == 2
    assert "line 1: There is no lesson “slop”" in lectures["week"].notices[0]
