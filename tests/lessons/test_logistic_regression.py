import json

import numpy as np
import pytest
from sklearn import linear_model

from mathviz.app.catalog import LESSONS
from mathviz.app.engine.scene import scene_of
from mathviz.app.engine.tables import SharedTables, TableFile, VisitorTables
from mathviz.app.engine.text import SLOT
from mathviz.app.engine.wire import Packer
from mathviz.data.dataset import Dataset
from mathviz.data.tables.table import read_table
from mathviz.models.logistic_regression import LogisticRegression
from tests.claims.test_guidance import printed
from tests.test_contract import as_python, assert_filled

LESSON = LESSONS["logistic-regression"]
RNG = np.random.default_rng(3)
T, U = RNG.normal(size=(2, 6000))
LABELS = (T + RNG.logistic(size=6000) > 0.5).astype(float)
TABLES = {
    "plain": (np.c_[T, U][:300], LABELS[:300]),
    "many rows": (np.c_[T], LABELS),
    "many columns": (np.c_[T[:90], RNG.normal(size=(90, 40))], LABELS[:90]),
    "timestamps": (np.c_[1.7e12 + np.round(1e4 * T), 1e-9 * U][:200], LABELS[:200]),
    "indicators": (np.c_[T > 0, T > 0, U > 0][:200].astype(float), LABELS[:200]),
    "constant": (np.full((40, 2), 0.1), LABELS[:40]),
    "one class": (np.c_[T[:20]], np.zeros(20)),
    "one of a class": (np.c_[T[:4]], np.array([0.0, 0, 0, 1])),
}


def at_end(query):
    model, notices = LogisticRegression.from_query(f"step=100&{query}")
    assert notices == []
    return model.readings()


@pytest.mark.parametrize(
    ("query", "reading", "state"),
    [
        ("gap=6", "fit", "separable"),
        ("gap=6&lam=0.02&penalty=l2", "fit", "converged"),
        ("base_rate=0", "fit", "one_class"),
        ("base_rate=1", "ties", "no_pairs"),
        ("step=0", "fit", "tied"),
        ("lam=1", "ties", "all_tied"),
        ("moved=0:6.123:1,59:6.123:0", "ties", "some_tied"),
    ],
)
def test_a_degenerate_state_is_named(query, reading, state):
    assert at_end(query)[reading] == state


def test_never_flagging_a_rare_event_is_accurate():
    page = LogisticRegression(**LESSON.presets["Rare event"], threshold=1).readings()
    assert (page["accuracy"], page["recall"], page["precision"]) == ("91.8%", "0%", "–")


def test_the_squeeze_keeps_the_auc_and_ruins_the_calibration():
    before, after = (at_end(f"view=calibration&squeeze={share}") for share in (0, 0.75))
    assert after["auc"] == before["auc"]
    assert after["calibration_error"] > 4 * before["calibration_error"]


def test_training_auc_outruns_held_out_auc_until_l1_drops_the_noise():
    free, sparse = at_end("inputs=many"), at_end("inputs=many&lam=0.08")
    assert free["training_auc"] > sparse["training_auc"]
    assert free["training_auc"] - 0.09 > free["auc"] < sparse["auc"] - 0.05
    assert (free["noise_used"], sparse["noise_used"]) == (17, 1)


def test_the_run_is_kept_only_through_changes_that_leave_it_alone():
    model = LogisticRegression()
    run = model.run
    model.move_threshold(0, 0.2)
    assert model.run is run
    model.move_point(1, 0.1, 0)
    assert model.run.training.y.sum() == run.training.y.sum() - 1


@pytest.mark.parametrize("name", TABLES)
def test_each_view_of_a_table_shows_and_its_script_prints_its_numbers(name, tmp_path, monkeypatch):
    X, y = TABLES[name]
    names, text = tuple(f"[[x{j}]]" for j in range(X.shape[1])), LESSON.text
    data = Dataset(X, y, names, "y", levels=("no", "yes"))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mathviz-data.csv").write_bytes(data.to_csv())
    words = " ".join([text.status, *text.sections.values()])
    for state in ({"inputs": "one"}, {"inputs": "two"}, {"lam": 0.02}, {"view": "calibration"}):
        model = LogisticRegression(dataset=data)
        model.suit_table()
        model.param.update(state)
        scene, page = scene_of(LESSON, model), model.readings()
        Packer().pack(scene)
        assert_filled(words + json.dumps(scene.plots, default=lambda _: None), page, text.phrases)
        assert "overshoots" not in model.frames["fit"]
        script = SLOT.sub(lambda slot, page=page: as_python(page[slot[2]]), text.table_script)
        numbers = printed(script)
        assert len(numbers) >= 3
        assert numbers == pytest.approx({key: page[key] for key in numbers}, rel=6e-3)


def test_one_feature_of_a_table_is_its_strongest():
    data = Dataset(np.c_[1e6 * U, -T], LABELS, ("noise", "real"), "y", levels=("0", "1"))
    assert LogisticRegression(dataset=data).names == ("real",)


def linked(content, query=""):
    shared = SharedTables({"t": TableFile(content, None, read_table(content))}, 10**7)
    model, _ = LogisticRegression.from_query(f"table=t&{query}")
    return model, scene_of(LESSON, model, VisitorTables(shared))


def file_with(no, yes):
    rows = zip(T[:200].round(3), LABELS[:200], strict=True)
    return ("left,x\n" + "".join(f"{yes if y else no},{x}\n" for x, y in rows) + ",1\n").encode()


@pytest.mark.parametrize(
    "levels", [("no", "Yes"), ("FALSE", "TRUE"), ("stayed", "churned"), ("0", "1"), ("-1", "2.5")]
)
@pytest.mark.parametrize("query", ["", "target=left&features=x"])
def test_a_link_fits_a_target_of_two_levels(levels, query):
    model, scene = linked(file_with(*levels), query)
    assert (model.classes, list(model.dataset.y)) == (levels, list(LABELS[:200]))
    assert f"the probability of “{levels[1]}”" in scene.table
    X, y = model.run.training.X, model.run.training.y
    theirs = linear_model.LogisticRegression(alpha=0).fit(X, y).decision_function(X)
    assert model.run.training.logits[-1] == pytest.approx(theirs, abs=0.05)


@pytest.mark.parametrize("levels", [("no", "yes"), (1, 2)])
def test_arrays_from_python_give_labels_too(levels):
    model = LogisticRegression.from_data(T[:50], np.array(levels)[LABELS[:50].astype(int)])
    assert (model.classes, list(model.dataset.y)) == (tuple(map(str, levels)), list(LABELS[:50]))


def test_yes_is_the_class_to_find_even_if_it_is_the_more_common():
    assert linked(file_with("yes", "no"))[0].classes == ("no", "yes")


@pytest.mark.parametrize(
    ("content", "query", "cause"),
    [
        (b"x,y\n1,a\n2,b\n3,c\n4,a\n", "target=y", "“y” has 3 different values"),
        (b"x,y\n1,1\n2,1\n3,1\n4,1\n", "target=y", "“y” has 1 different value"),
        (b"x,y\n1,2\n2,5\n3,7\n4,1\n", "", "no column of two values"),
    ],
)
def test_another_target_is_refused_with_the_cause(content, query, cause):
    assert cause in linked(content, query)[1].needs
