import pytest

from mathviz.app.catalog import LESSONS
from mathviz.models.linear_regression import DOTS, START, LinearRegression


def lit(model):
    return {tuple(DOTS[k].tolist()) for k in model.lit}


def test_it_opens_the_course():
    assert next(iter(LESSONS)) == "linear-regression"


def test_dragging_one_end_leaves_the_other():
    model = LinearRegression(w0=20, w1=1)
    model.move_end(0, 12.04, 0)
    assert (model.w0, model.w1) == (12, 1.8)
    model.move_end(10, 42, 1)
    assert (model.w0, model.w1) == (12, 3)


def test_the_tally_and_the_record_survive_in_the_link():
    model = LinearRegression()
    model.move_line(12.3, 2.9)
    assert model.read({"w1": "5.9"}) == []
    model.move_line(500, 0)  # off the map
    reopened, notices = LinearRegression.from_query(model.query)
    assert (lit(reopened), notices) == ({START, (12, 2.8), (12, 6)}, [])
    assert reopened.own_best.tolist() == [12.3, 2.9]


def test_a_full_tally_keeps_the_link_short():
    model = LinearRegression()
    model.light_all()
    assert len(model.query) < 160
    assert LinearRegression.from_query(model.query)[0].values["dots"] == len(DOTS)


def test_a_short_link_has_tried_only_its_own_line():
    model, _ = LinearRegression.from_query("w0=0&w1=0")
    assert (lit(model), model.own_best.tolist()) == ({(0, 0)}, [0, 0])


@pytest.mark.parametrize("code", ["2.AA", "1.$$", "1.é", "1." + "_" * 71, "1." + "_" * 5000])
def test_a_damaged_tally_is_named(code):
    model, (notice,) = LinearRegression.from_query(f"w0=3&tried={code}")
    assert "Lines tried" in notice
    assert (model.w0, model.tried) == (3, ())


@pytest.mark.parametrize("seed", range(20))
def test_the_first_task_can_be_met_on_new_data(seed):
    assert LinearRegression(seed=seed).values["floor"] < 11
