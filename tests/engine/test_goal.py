import numpy as np
import pytest

from mathviz.app.engine.goal import Goal

READINGS = {
    "rate": 0.5,
    "view": "3d",
    "weights": (1.0, -4.0),
    "step": np.arange(4),
    "path": np.array([[0, 3], [0, 2], [0, 1], [0, 0]]),
    "verdict": np.array(["moving", "moving", "converged", "converged"]),
}


@pytest.mark.parametrize(
    ("text", "met"),
    [
        ('rate * 2 >= 1 and view == "3d"', [1]),
        ("abs(weights[1]) - 1 == 3", [1]),
        ("not -rate < 0", [0]),
        ("0 < step <= 2", [0, 1, 1, 0]),
        ('verdict == "converged" and step < 3 or path[1] == 3', [1, 0, 1, 0]),
        ("1 / step > 5", [1, 0, 0, 0]),
        ("missing > 0", [0]),
        ("weights[2] > 0", [0]),
    ],
)
def test_a_goal_is_judged_at_every_step(text, met):
    assert Goal(text).is_met(READINGS).tolist() == list(map(bool, met))


@pytest.mark.parametrize(
    "text", ["", "rate = 1", "rate.real", "open('x')", "9**9**9", "[a for a in b]", "(" * 300]
)
def test_anything_else_is_refused(text):
    with pytest.raises(ValueError, match="This can have"):
        Goal(text)
