"""A learner's table drives the workbench and the paths, however awkward it is."""

import contextlib
import gc
import io
import json
import re
import weakref

import numpy as np
import pytest
from sklearn.linear_model import Lasso, Ridge
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from mathviz.app.engine.scene import scene_of
from mathviz.app.engine.text import SLOT
from mathviz.app.engine.wire import Packer
from mathviz.app.lessons.paths import view as paths
from mathviz.app.lessons.workbench import view as workbench
from mathviz.app.marks.plot import Plot
from mathviz.core.regularization.cross_validation import folds
from mathviz.data.dataset import Dataset
from tests.test_contract import as_python, assert_filled

STATES = [
    (paths.LESSON, {"view": "paths", "lam": 0.3}),
    (paths.LESSON, {"view": "net", "lam": 0.123}),
    (paths.LESSON, {"view": "choose"}),
    (workbench.LESSON, {"step": 500}),
    (workbench.LESSON, {"penalty": "lasso"}),
    (workbench.LESSON, {"view": "descent", "step": 500}),
    (workbench.LESSON, {"view": "descent", "penalty": "ridge", "scaling": "given", "rate": 1e-5}),
    (workbench.LESSON, {"penalty": "lasso", "view": "choose"}),
    (workbench.LESSON, {"scaling": "given", "rate": 1000, "step": 500}),
    (workbench.LESSON, {"view": "descent", "scaling": "given", "rate": 1000, "step": 500}),
]


def table(n, p, change=lambda X, y: (X, y)):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, p)) * rng.uniform(1, 9, p) + 5
    X, y = change(X, X @ rng.normal(size=p) + rng.normal(size=n))
    return Dataset(X, y, tuple(f"[[lam]] {j}" for j in range(X.shape[1])), "y")


AWKWARD = {
    "two rows": (2, 1),
    "wide": (6, 30),
    "huge offset": (40, 3, lambda X, y: (X.round() + 1.7e12, y + 1e9)),
    "far apart": (40, 3, lambda X, y: (X * [1e-6, 1, 1e6], y)),
    "huge": (40, 2, lambda X, y: (X * 1e38, y * 1e38)),
    "tiny": (40, 2, lambda X, y: (X * 1e-38, y * 1e-38)),
    "exact": (40, 2, lambda X, y: (X, X @ [1, 0])),
    "copies": (4000, 3, lambda X, y: (X[:, [0, 1, 1, 2]] * [1, 1, 3, 0], y)),
    "powers": (80, 1, lambda X, y: (X ** np.arange(1, 13), y)),
    "rare level": (4000, 3, lambda X, y: (np.column_stack([X, np.arange(4000) == 7]), y)),
    "constant target": (9, 2, lambda X, y: (X, 0 * y)),
    "constant features": (9, 2, lambda X, y: (0 * X + 3, y)),
}


@pytest.mark.parametrize("name", AWKWARD)
def test_an_awkward_table_gives_finite_numbers_or_a_named_state(name):
    dataset = table(*AWKWARD[name])
    for lesson, settings in STATES:
        model = lesson.model(dataset=dataset, **settings)
        scene, text = scene_of(lesson, model), lesson.text
        Packer().pack(scene)
        captions = json.dumps(scene.plots, default=lambda _: None)
        assert "[[lam]] " not in captions.replace("= [[lam]]", "")
        words = " ".join([text.status, text.script, captions, *text.sections.values()])
        assert_filled(words, model.readings(), text.phrases)
        for plot in lesson.draw(model).plots:
            if isinstance(plot, Plot):
                assert np.isfinite([plot.frame.x, plot.frame.y]).all()
                assert (0 if plot.y.log else -np.inf) < plot.frame.y[0] < plot.frame.y[1]


@pytest.mark.parametrize(("lesson", "settings"), STATES)
def test_the_script_gets_the_page_from_the_exported_rows(lesson, settings, tmp_path, monkeypatch):
    dataset = table(600, 25)
    (tmp_path / "mathviz-data.csv").write_bytes(dataset.to_csv())
    monkeypatch.chdir(tmp_path)
    readings = lesson.model(dataset=dataset, **settings).readings()
    script = SLOT.sub(lambda slot: as_python(readings[slot[2]]), lesson.text.script)
    assert dataset.names[0] not in script
    with contextlib.redirect_stdout(io.StringIO()) as output:
        exec(script, {})
    printed = re.findall(r"^(\w+) = (.*)$", output.getvalue(), re.MULTILINE)
    assert len(printed) >= 3
    for name, numbers in printed:
        got = [float(number) for number in numbers.split(",")]
        assert got == pytest.approx(np.ravel(readings[name]), rel=6e-3, abs=1e-6), name


def test_the_workbench_lists_every_weight_by_its_full_name(tmp_path, monkeypatch, capsys):
    rows = table(60, 12)
    names = tuple(f'#{j}, "año" of a name that is much longer than a label' for j in range(12))
    dataset = Dataset(rows.X, rows.y, names, "y")
    opening = workbench.draw(workbench.Workbench(dataset=dataset)).plots[-1]
    assert [row[0] for row in opening.rows] == ["intercept", *names]
    model = workbench.Workbench(dataset=dataset, view="descent")
    listed, readings = workbench.weights(model).rows[:-1], model.readings()
    assert [row[0] for row in listed] == ["intercept", *names]

    (tmp_path / "mathviz-data.csv").write_bytes(dataset.to_csv())
    monkeypatch.chdir(tmp_path)
    exec(SLOT.sub(lambda slot: as_python(readings[slot[2]]), workbench.LESSON.text.script), {})
    printed = [line.split(maxsplit=2) for line in capsys.readouterr().out.splitlines()[-13:]]
    assert [name for *_, name in printed] == ["intercept", *names]
    assert [float(line[1]) for line in printed] == pytest.approx(
        [row[2].value for row in listed], rel=1e-5
    )


@pytest.mark.parametrize(
    ("penalty", "peer"), [("ridge", Ridge(2400 * 0.5)), ("lasso", Lasso(0.25, tol=1e-12))]
)
def test_a_reduced_table_is_validated_as_the_full_one_is(penalty, peer):
    dataset = table(3000, 6)
    model = workbench.Workbench(dataset=dataset, penalty=penalty, lam=0.5)
    assert len(model.sweep.regression.y) == 7
    pipeline, split = make_pipeline(StandardScaler(), peer), PredefinedSplit(folds(3000, 42))
    scores = cross_val_score(
        pipeline, dataset.X, dataset.y, cv=split, scoring="neg_mean_squared_error"
    )
    assert model.values["held_out"] == pytest.approx(-scores.mean(), rel=1e-9)


def test_ridge_has_room_on_the_axis_whatever_the_units_of_y():
    lams = paths.Paths(dataset=table(50, 3, lambda X, y: (X, 1e6 * y))).sweep.lams
    assert lams[0] <= 0.01 < 1e7 < lams[-1]


@pytest.mark.parametrize(("lesson", "settings"), STATES)
def test_no_cache_outlives_the_table(lesson, settings):
    model = lesson.model(dataset=table(50, 3), **settings)
    scene_of(lesson, model)
    rows = weakref.ref(model.dataset.X)
    gc.disable()
    try:
        model.dataset = None
        assert rows() is None
    finally:
        gc.enable()
