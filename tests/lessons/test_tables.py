"""The lessons of one feature, on a learner's table."""

import contextlib
import io
import json
import re
import subprocess
import sys
from base64 import b64encode
from fractions import Fraction
from hashlib import blake2b

import numpy as np
import pytest

from mathviz.app.catalog import LESSONS
from mathviz.app.engine.scene import scene_of
from mathviz.app.engine.tables import SharedTables, TableFile, VisitorTables
from mathviz.app.engine.text import SLOT
from mathviz.app.engine.wire import Packer
from mathviz.app.teaching.course import read_course
from mathviz.core.descent.bowl import Bowl
from mathviz.core.descent.line import LineSummary
from mathviz.core.linalg.scaling import SCALINGS
from mathviz.core.regularization.polynomial import fit_polynomial
from mathviz.data.dataset import Dataset
from mathviz.data.tables.limits import memory_to_read
from mathviz.data.tables.table import TableError, read_table
from mathviz.models.loss_bowl import LossBowl
from mathviz.models.overfitting import Overfitting
from mathviz.models.valley import Valley
from tests.test_contract import as_python, assert_filled
from tests.workbooks import workbook

RNG = np.random.default_rng(5)
T, NOISE = RNG.uniform(size=1000), RNG.normal(size=1000)
TABLES = {
    "plain": (T, 1 + 2 * T + 0.3 * NOISE),
    "years": (1990 + np.round(30 * T), 300 + 50 * T + NOISE),
    "timestamps": (1.7e12 + np.round(6e4 * T), 20 + 3 * T + 0.1 * NOISE),
    "timestamp target": (T, 1.7e12 + np.round(100 * T + 20 * NOISE)),
    "tiny x": (1e-6 * T, 1e6 * (T + NOISE)),
    "huge x": (1e9 * T, 5 + 1e-3 * (T + 0.1 * NOISE)),
    "two values": (np.round(T), T + NOISE),
    "constant x": (np.full(50, 0.1), NOISE[:50]),
    "constant y": (T[:50], np.full(50, 0.1)),
    "exact": (np.arange(9.0), 3 * np.arange(9.0)),
    "four rows": (T[:4], NOISE[:4]),
}
STATES = {
    "loss-bowl": [{}, {"view": "3d", "kept": "given"}, *({"scaling": kind} for kind in SCALINGS)],
    "valley": [{}, {"rates": "shared"}, {"rates": "shared", "rate": 1000}],
    "overfitting": [
        {},
        {"degree": 0},
        {"degree": 9, "lam": 0.01, "view": "sizes"},
        {"degree": 4, "fitted": "few", "n": 1},
        {"degree": 6, "view": "refits", "n": 20},
    ],
}


def on_table(model, name, **settings):
    x, y = TABLES[name]
    made = model(dataset=Dataset(x[:, None], y, ("a",), "b"))
    made.suit_table()
    made.param.update(settings)
    return made


def exact_line(x, y):
    x, y = (np.array([Fraction(value) for value in column]) for column in (x, y))
    dx, dy = x - x.sum() / len(x), y - y.sum() / len(y)
    slope = (dx * dy).sum() / (dx * dx).sum()
    floor = ((dy - slope * dx) ** 2).sum() / len(x)
    return [float(v) for v in ((y - slope * x).sum() / len(x), slope, floor)]


@pytest.mark.parametrize("name", list(TABLES)[:7])
def test_the_best_line_matches_exact_arithmetic(name):
    bowl, valley = on_table(LossBowl, name, scaling="given"), on_table(Valley, name)
    expected = exact_line(*TABLES[name])
    for values in (bowl.values, {**valley.values, "floor": valley.runs["centered"].bowl.floor}):
        got = [values[key] for key in ("best_intercept", "best_slope", "floor")]
        assert got == pytest.approx(expected, rel=1e-9, abs=0)
    assert bowl.values["shape"] == "bowl"
    assert {run.verdict for run in valley.runs.values()} <= {"converged", "crawling"}
    assert valley.values["outcome_standardized"] == "1 step"


@pytest.mark.parametrize("name", TABLES)
def test_the_first_state_of_the_bowl_converges(name):
    assert on_table(LossBowl, name).values["verdict"] == "converged"


@pytest.mark.parametrize("kind", SCALINGS)
@pytest.mark.parametrize("name", ["plain", "years", "constant x"])
def test_the_closed_form_is_the_bowl_of_the_rows(name, kind):
    summary = LineSummary.of(*TABLES[name])
    scaling = summary.scaling(kind)
    closed, solved = (
        summary.bowl(scaling),
        Bowl.of(scaling.design(TABLES[name][0]), TABLES[name][1]),
    )
    assert closed.minimum == pytest.approx(solved.minimum)
    assert closed.curvatures == pytest.approx(solved.curvatures)
    assert closed.shares(np.array([3, -2])).sum() == pytest.approx(solved.shares([3, -2]).sum())


@pytest.mark.parametrize("lam", [0, 0.01])
@pytest.mark.parametrize("name", ["plain", "timestamps", "two values"])
def test_the_reduced_polynomial_is_the_fit_of_the_training_rows(name, lam):
    model, (x, y) = on_table(Overfitting, name, degree=7, lam=lam), TABLES[name]
    train, test = model.own.train, model.own.test
    assert (sorted([*train, *test]), len(test)) == (list(range(1000)), 250)
    fit = fit_polynomial(x[train], y[train], 7, lam)
    assert model.fit.weights == pytest.approx(fit.weights, rel=1e-6)
    assert model.values["test_rmse"] == pytest.approx(fit.rmse(x[test], y[test]))


@pytest.mark.parametrize(
    ("settings", "verdict"),
    [
        ({}, "holds"),
        ({"degree": 0}, "underfit"),
        ({"lam": 10}, "underfit"),
        ({"fitted": "few", "degree": 8}, "overfit"),
        ({"fitted": "few", "degree": 10}, "memorized"),
    ],
)
def test_a_polynomial_on_a_table_is_judged_by_held_out_rows(settings, verdict):
    assert on_table(Overfitting, "plain", **settings).values["verdict"] == verdict


@pytest.mark.parametrize("name", TABLES)
@pytest.mark.parametrize("slug", STATES)
def test_each_state_can_be_shown_and_its_script_prints_its_numbers(
    slug, name, tmp_path, monkeypatch
):
    lesson, text = LESSONS[slug], LESSONS[slug].text
    monkeypatch.chdir(tmp_path)
    assert "mathviz-data" not in text.script
    words = " ".join([text.status, *text.sections.values()])
    words = re.sub('<div class="without-table">.*</div>', "", words, flags=re.S)
    for state in STATES[slug]:
        model = on_table(lesson.model, name, **state)
        scene, readings = scene_of(lesson, model), model.readings()
        Packer().pack(scene)
        assert_filled(words + json.dumps(scene.plots, default=str), readings, text.phrases)
        (tmp_path / "mathviz-data.csv").write_bytes(model.dataset.to_csv())
        script = SLOT.sub(lambda slot, r=readings: as_python(r[slot[2]]), text.table_script)
        with contextlib.redirect_stdout(io.StringIO()) as output:
            exec(script, {})
        printed = re.findall(r"^(\w+) = (.*)$", output.getvalue(), re.MULTILINE)
        assert len(printed) >= 4
        if readings.get("verdict") == "diverged":  # A blown-up slope drowns the intercept.
            printed.pop(0)
        floor = 1e-14 * max(np.abs(model.dataset.y).max(), 1000)
        for key, number in printed:
            assert float(number) == pytest.approx(readings[key], rel=6e-3, abs=floor), (key, state)


def test_a_link_keeps_its_settings_and_gets_the_rest_from_its_table(tmp_path):
    (tmp_path / "years.csv").write_text("year,y\n1990,1\n2000,3\n2010,4\n")
    model, _ = LossBowl.from_query("table=years&scaling=centered&w1=7")
    scene = scene_of(LESSONS["loss-bowl"], model, VisitorTables(read_course(data=tmp_path).tables))
    assert (model.scaling, model.w1, model.rate) == ("centered", 7, 0.012)  # 0.8 of 3/200
    assert (scene.settings, scene.query) == (model.state, model.query)


GAPPY = b"x,gappy,y\n" + b"".join(b"%d,%s,%d\n" % (i, b"1" * (i % 3), i * i) for i in range(900))


def test_a_read_is_counted_and_a_visitor_gives_back_all_that_they_took():
    budget = 10**6
    shared = SharedTables(memory=budget)
    first, second = VisitorTables(shared), VisitorTables(shared)
    for tables in (first, second):
        if tables is second:
            tables.arriving += GAPPY
            with (
                shared.memory.reserved(budget - 400_000 - memory_to_read(GAPPY)),
                pytest.raises(TableError, match="no room"),
            ):
                tables.read(None)
            first.close()
        tables.receive(b64encode(GAPPY).decode(), 0)
        model = Overfitting(table=tables.read(None))
        tables.supply(model)
        assert model.dataset.X.shape == (900, 1)  # Gaps in an unused column cost no rows.
    with pytest.raises(TableError, match="needs that same file"):
        first.supply(model)
    second.close()
    shared.memory.take(budget)


def test_what_is_made_of_a_lecturers_table_is_counted_once():
    shared = SharedTables({"t": TableFile(GAPPY, None, read_table(GAPPY))}, 10**6)
    visitors = [VisitorTables(shared) for _ in range(30)]
    models = [Valley(table="t", reading="skip:2") for _ in visitors]
    for tables, model in zip(visitors, models, strict=True):
        tables.supply(model)
    assert [len(dataset.y) for dataset in {model.dataset for model in models}] == [899]
    with pytest.raises(TableError, match="no room"):
        shared.memory.take(10**6)
    shared.memory.take(400_000)
    for tables in visitors:
        tables.close()
    shared.memory.take(600_000)


def test_a_released_link_to_a_workbook_still_means_its_first_sheet():
    content = workbook({name: [["x", name], [1, 2], [2, 5]] for name in "AB"}, active=1)
    released = "mine:" + blake2b(content, digest_size=5).hexdigest()
    tables = VisitorTables(SharedTables(memory=10**9))
    for expected, sheet in ((released, "A"), ("", "B")):
        tables.arriving += content
        name = tables.read(None, expected=expected)
        assert (name == released, tables.preview(name).sheet) == (sheet == "A", sheet)


def test_a_data_folder_offers_its_tables_and_passes_over_the_rest(tmp_path, caplog):
    sheets = {name: [["x", name], [1, 2], [2, 5]] for name in ("a", "b c", "key")}
    for name, content in {
        "README": b"These are the tables for week 3.\nEnjoy, and ask me.\n",
        "README.md": b"# Tables\n\n| a | b |\n|---|---|\n| 1 | 2 |\n",
        "notes.txt": b"Cars first, then houses.\nAsk me, or Kim.\n",
        "cars.png": b"\x89PNG\r\n\x1a\n",
        "desktop.ini": "[.ShellClassInfo]".encode("utf-16"),
        "cars.csv": b"x,mpg\n1,2\n2,5\n",
        "cars.xlsx": workbook(sheets, hidden=["key"]),
        "wind.txt": b"x,speed\n1,2\n2,5\n",
        "broken.csv": b"x,y\n1,2\n3,4,5\n6,7\n",
    }.items():
        (tmp_path / name).write_bytes(content)
    shared = read_course(data=tmp_path).tables
    assert list(shared.tables) == ["cars.csv", "cars.xlsx", "cars.xlsx/b c", "wind"]
    (complaint,) = caplog.messages
    assert "broken.csv is not offered. Row 3 has 3 cells" in complaint
    for name, target in {"cars": "mpg", "cars/b c": "b c", "cars.xlsx/a": "a"}.items():
        VisitorTables(shared).supply(model := Valley(table=name))
        assert model.dataset.target == target


def test_only_reading_a_file_imports_its_libraries():
    script = "import sys, mathviz.app.catalog, mathviz.app.engine.visit; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert not {b"polars", b"fastexcel"} & set(loaded.stdout.split())
