import pytest

from mathviz.app.catalog import LESSONS
from mathviz.app.engine.errors import SetupError
from mathviz.app.teaching.course import read_course
from tests.outside_lesson import write_lesson


def test_a_lesson_joins_the_end_of_the_course_and_its_lectures(tmp_path):
    (lecture := tmp_path / "week.md").write_text("- [Guess](/mean?guess=3)")
    course = read_course([write_lesson(tmp_path / "mine")], lectures=[lecture])
    assert list(course.catalog) == [*LESSONS, "mean"]
    assert course.lectures["week"].entries[0].slug == "mean"


@pytest.mark.parametrize(
    ("file", "right", "wrong", "cause"),
    [
        ("model.py", "(7 + self.last)", "(7 + self.lats)", "AttributeError"),
        ("model.py", "def loss_at(self, guesses):", "def loss_at(self, guesses)", "expected ':'"),
        ("view.py", '["guess", "last"]', '["guess", "lost"]', "no setting “lost”"),
        ("view.py", 'slug="mean"', 'slug="valley"', "must be a new one"),
        ("view.py", 'Axis("guess")', 'Axis("guess", size=3)', "size"),
        ("view.py", '"bowl"', '"blue"', "“blue” is not one of"),
        ("view.py", '"move_guess"', '"move_gess"', "no @gesture “move_gess”"),
        ("view.py", 'layout=["loss"]', 'layout=["loss curve"]', "“curve” must be both"),
        ("view.py", "it is [[loss]]", "it is [[los]]", "no reading “los”"),
        ("text.md", "The loss is [[loss]]", "The loss is [[los]]", "no reading “los”"),
        ("text.md", "below the mean, [[mean]]", "below the mean, [[man]]", "no reading “man”"),
        ("text.md", "- [ ] Up\n- [x] Down", "- [x] Up\n- [ ] Down", "answer is “Down”"),
    ],
)
def test_a_mistake_is_named_with_its_file_and_line(tmp_path, file, right, wrong, cause):
    path = write_lesson(tmp_path) / file
    text = path.read_text("utf-8")
    path.write_text(text.replace(right, wrong), "utf-8")
    line = text[: text.index(right)].count("\n") + 1
    with pytest.raises(SetupError, match=f"{file}, line {line}: .*{cause}"):
        read_course([tmp_path])


def test_a_missing_file_is_named(tmp_path):
    (write_lesson(tmp_path) / "text.md").unlink()
    with pytest.raises(SetupError, match=r"text\.md is missing"):
        read_course([tmp_path])
