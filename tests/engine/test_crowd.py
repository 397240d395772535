import numpy as np
import pytest

from mathviz.app.catalog import LESSONS
from mathviz.app.engine.crowd import paths_from

STARTS = [(-1.0, 0.5), (1.5, 1.0), (0.25, -0.5)]


def test_each_path_is_descent_from_its_start():
    lesson = LESSONS["loss-bowl"]
    model = lesson.model(rate=0.2, scaling="centered")
    x, y = model.points
    X, w = np.column_stack([np.ones(len(x)), x - x.mean()]), np.array(STARTS)
    for row in paths_from(lesson, model, STARTS).transpose(1, 0, 2):
        assert row == pytest.approx(w, abs=1e-5)
        w = w + 0.2 * 2 / len(y) * (y - w @ X.T) @ X


@pytest.mark.parametrize("view", ["batches", "rules"])
def test_the_optimizers_maps_take_a_crowd_and_skip_a_start_out_of_bounds(view):
    lesson = LESSONS["optimizers"]
    model = lesson.model(view=view)
    paths = paths_from(lesson, model, [*STARTS, (1e300, 0.0)])
    assert paths[:, 0] == pytest.approx(np.array(STARTS))
    assert (model.loss(paths[:, -1]) < model.loss(paths[:, 0])).all()
