import pytest

from mathviz.app.engine.errors import SetupError
from mathviz.app.teaching.course import read_course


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
    assert (lecture.title, entry.caption) == ("Week 3", "Zigzag, η large")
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
