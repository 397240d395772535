import numpy as np
import pytest

from mathviz.models.valley import Valley

LINK = (
    "w0=-2&w1=0.5&rate=0.05&n=10&offset=5.5&spread=9&noise=0.4&y_scale=1&seed=7&moved=&step=10"
    "&rates=best"
)


@pytest.mark.parametrize(
    ("kind", "condition", "limit"),
    [
        ("given", 187.1158678390219, 0.02545175397949929),
        ("centered", 8.25, 0.12121212121212122),
        ("standardized", 1, 1),
    ],
)
def test_the_link_for_x_from_1_to_10_gives_the_worked_example(kind, condition, limit):
    model, _ = Valley.from_query(LINK)
    assert list(model.points.x) == list(range(1, 11))
    assert model.values[f"condition_{kind}"] == pytest.approx(condition, rel=1e-9)
    assert model.values[f"limit_{kind}"] == pytest.approx(limit, rel=1e-9)


def test_the_three_lines_end_up_the_same():
    model = Valley(step=500)
    assert model.readings()["comparison"] == "same_line"
    for kind, run in model.runs.items():
        line = model.problems[kind].scaling.to_line(run.path[-1])
        assert line[::-1] == pytest.approx(np.polyfit(*model.points, 1), rel=1e-6)


def test_one_run_diverges_and_the_others_go_on():
    shown = Valley(rates="shared", rate=0.2, step=50).readings()
    assert (shown["state_given"], shown["state_centered"]) == ("run_diverged", "run_converged")


@pytest.mark.parametrize(
    ("settings", "comparison"),
    [
        ({"spread": 0}, "trough"),
        ({"n": 1}, "trough"),
        ({"offset": 0, "step": 0}, "untilted"),
        ({"rates": "shared", "rate": 0}, "frozen"),
        ({"rates": "shared", "rate": 1}, "limits"),
    ],
)
def test_edge_cases_are_named(settings, comparison):
    assert Valley(**settings).readings()["comparison"] == comparison


def test_each_at_its_best_needs_the_fewest_steps():
    assert [run.steps_needed for run in Valley().runs.values()] == [88, 8, 1]


def test_a_far_start_does_not_make_a_wrong_line_converged():
    link = "w0=-0.16&w1=4.12&rate=0.006&offset=10&spread=4&rates=shared&step=382"
    shown = Valley.from_query(link)[0].readings()
    assert (shown["state_given"], shown["comparison"]) == ("run_going", "tilted")
