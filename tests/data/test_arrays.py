import numpy as np
import pandas as pd
import polars as pl
import pytest

from mathviz.app.catalog import LESSONS
from mathviz.app.engine.scene import scene_of
from mathviz.data.tables.table import TableError, read_table
from mathviz.models.loss_bowl import LossBowl
from mathviz.models.workbench import Workbench

RNG = np.random.default_rng(0)
X = RNG.normal(size=(40, 3)) * [1, 1e6, 1e-7]
Y = X @ [2, 1e-6, 0] + RNG.normal(size=40)
HOUSES = {
    "area": [50.5, 61.25, None, 80.125, 95.0, 101.5, 77.0, 66.0, 58.5, 120.0, 88.0, 71.0, 99.0],
    "town": ["a", "b", "a", None, "b", "a", "b", "a", "b", "a", "b", "a", "b"],
    "rooms": [2, 3, 3, 4, 4, 5, 3, 2, 2, 6, 4, 3, 5],
    "price": [1.234, 2.5, 2.125, 3.0, 3.75, 4.0, 2.875, 2.25, 1.5, 5.125, 3.5, 2.0, 4.25],
}


@pytest.mark.parametrize("slug", [slug for slug in LESSONS if LESSONS[slug].takes_tables])
def test_every_lesson_with_tables_takes_arrays(slug):
    lesson = LESSONS[slug]
    y = 1.0 * (np.median(Y) < Y) if lesson.model.two_level_target else Y
    model = lesson.model.from_data(X, y, ["age", "dose", "trace"])
    width = 1 if model.one_feature else 3
    np.testing.assert_array_equal(model.dataset.X, X[:, :width])
    np.testing.assert_array_equal(model.dataset.y, y)
    assert model.dataset.names == ("age", "dose", "trace")[:width]
    assert scene_of(lesson, model).table.startswith("40 rows: y from")


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_a_data_frame_is_read_as_its_file_is(frame):
    wanted = read_table(pl.DataFrame(HOUSES).write_csv().encode()).dataset("price")
    found = Workbench.from_data(frame(HOUSES), "price").dataset
    np.testing.assert_equal((found.X, found.y), (wanted.X, wanted.y))
    assert found.names == wanted.names == ("area", "town=b", "rooms")
    # A file's first row is its header.
    renumbered = [n.replace("row 4", "row 3").replace("row 5", "row 4") for n in wanted.notes]
    assert list(found.notes) == renumbered
    assert found.notes[0].startswith("Dropped 2 of 13 rows")


def test_given_settings_stay_and_the_others_suit_the_data():
    frame = pd.DataFrame(HOUSES).convert_dtypes()
    model = LossBowl.from_data(frame, "price", "area", w1=0.5)
    assert (model.w1, str(model.run.verdict)) == (0.5, "converged")
    complete = frame.dropna(subset="area").astype({"area": float, "price": float})
    line = np.polyfit(complete["area"], complete["price"], 1)[::-1]
    np.testing.assert_allclose(model.problem.best_line(model.start), line)


def test_a_number_is_never_taken_for_thousands():
    frame = pl.DataFrame({"x": ["1,5", "2,25", "3,5"], "y": [1.234, 2.345, 4.567]})
    data = LossBowl.from_data(frame, "y").dataset
    assert (data.X[:, 0].tolist(), data.y.tolist()) == ([1.5, 2.25, 3.5], [1.234, 2.345, 4.567])


def test_dates_masks_and_series_are_understood():
    days = pd.Series(pd.to_datetime(["2024-01-31", None, "2024-03-01", "2024-03-05"]), name="day")
    data = LossBowl.from_data(days, np.ma.masked_equal([1, 2, 4, 0], 0)).dataset
    file = read_table(b"day,y\n2024-01-31,1\n,2\n2024-03-01,4\n2024-03-05,\n").dataset("y", ["day"])
    np.testing.assert_equal((data.X, data.y, data.names), (file.X, file.y, file.names))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((X, Y[:-1]), r"each of the 40 rows, and has the shape \(39,\)"),
        ((X[None], Y), r"not of shape \(1, 40, 3\)"),
        (([[1, 2], [3]], [1, 2]), "differ in length"),
        ((X, "y"), "no named columns"),
        ((X, Y, ["one"]), "3 columns, but 1 name"),
        (([], []), "empty"),
        ((pl.DataFrame(HOUSES), "cost"), "There is no column “cost”. The table has “area”"),
        ((pl.DataFrame(HOUSES), "town"), "The target must be numbers"),
        ((X, np.full(40, np.nan)), "“y” cannot be used"),
    ],
)
def test_what_cannot_be_used_is_refused_with_its_cause(arguments, message):
    with pytest.raises(TableError, match=message):
        LossBowl.from_data(*arguments)
