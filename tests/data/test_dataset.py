"""From a table to the numbers that a fit uses."""

import csv
import io
import weakref

import numpy as np
import pytest

from mathviz.data.dataset import Dataset
from mathviz.data.tables.table import TableError, read_table

TABLE = read_table(b""",id,x,again,one,kind,who,day,y
1,11,1,1,7,b,Al,2024-01-01,2
2,12,2,2,7,None,Bo,2024-01-01,3
3,13,?,?,7,A,Cy,2024-01-02,5
4,14,4,4,7,b,Di,2024-01-02,4
5,15,6,6,7,NA,Ed,2024-01-03,9
6,16,5,5,7,c,Fa,2024-01-03,8
""")


def test_each_column_says_how_it_was_read():
    assert [(c.kind, c.note.split(".")[0]) for c in TABLE.columns] == [
        ("unusable", "Row numbers"),
        ("number", "Row numbers or labels"),
        ("number", "1 gap (1 “?”), in row 4"),
        ("number", "Duplicate of “x”"),
        ("number", "Constant"),
        ("category", "4 levels: “A”, “None”, “b” and “c”"),
        ("category", "Many levels for so few rows"),
        ("date", "Dates count in days since 2024-01-01"),
        ("number", ""),
    ]
    assert TABLE.column("X").examples == ("1", "2", "gap", "4", "6")
    assert TABLE.usable("y") == ["x", "kind", "day"]
    assert TABLE.usable("again") == ["kind", "day", "y"]


def test_rows_are_dropped_only_for_gaps_in_the_chosen_columns():
    assert [len(TABLE.dataset("y", f).y) for f in (["id"], ["x"], ["x", "kind"])] == [6, 5, 4]
    assert TABLE.dataset("y").notes[0].startswith("Dropped 2 of 6 rows for gaps. “x” has 1 gap")


def test_the_base_is_the_first_level_among_the_rows_used():
    assert TABLE.dataset("y", ["kind"]).names == ("kind=None", "kind=b", "kind=c")
    dataset = TABLE.dataset("y", ["x", "kind"])
    assert dataset.names == ("x", "kind=b", "kind=c")
    assert dataset.X.tolist() == [[1, 1, 0], [2, 0, 0], [4, 1, 0], [5, 0, 1]]


def test_constant_and_duplicate_features_are_kept_on_request_and_named():
    assert TABLE.dataset("y", ["x", "again", "one"]).notes[1:] == (
        "“again” is a duplicate of “x”.",
        "“one” is constant in the rows used.",
    )


@pytest.mark.parametrize(
    ("rows", "levels", "message"), [(600, 150, "298 columns"), (26_000, 100, "5,148,000 cells")]
)
def test_limits_count_expanded_categories(rows, levels, message):
    lines = "".join(f"a{i % levels},b{i % levels},{i}\n" for i in range(rows))
    with pytest.raises(TableError, match=message):
        read_table(f"a,b,y\n{lines}".encode()).dataset("y", ["a", "b"])


def test_exported_names_are_never_formulas():
    names = ("=1+1", "+a", "-b", "@c", 'say "hi",\nthen')
    text = Dataset(np.full((1, 5), 0.1 + 0.2), np.ones(1), names, "y").to_csv().decode()
    header, row = csv.reader(io.StringIO(text))
    assert header == ["'=1+1", "'+a", "'-b", "'@c", 'say "hi", then', "y"]
    assert float(row[0]) == 0.1 + 0.2


def test_cached_results_live_and_die_with_the_data_set():
    dataset = TABLE.dataset("y")
    result = weakref.ref(dataset.cached("sums", lambda: np.ones(3)))
    assert dataset.cached("sums", lambda: None) is result()
    del dataset
    assert result() is None


@pytest.mark.parametrize("name", ["Nr", "Lfd. Nr.", "序号"])
@pytest.mark.parametrize("ending", ["", ",70,800\n"])
def test_row_numbers_are_a_default_feature_only_if_nothing_else_is(name, ending):
    rows = [f"{i},{30 + i * 37 % 90},{400 + i * 37 % 90 * 9 + i % 7}\n" for i in range(1, 41)]
    table = read_table(f"{name},area,rent\n{''.join(rows)}{ending}".encode())
    assert table.usable("rent") == ["area"]
    assert table.column(name).note.startswith("Only numbers the rows.")
    assert table.dataset("rent", [name]).X[:3, 0].tolist() == [1, 2, 3]
    assert read_table(f"{name},rent\n1,5\n2,9\n3,4\n4,7".encode()).usable("rent") == [name]


def test_a_quantity_that_happens_to_count_the_rows_stays_a_feature():
    rows = [f"{i},{i * 7 % 5},{2 * i + 30 * (i * 7 % 5) + i % 2}\n" for i in range(1, 21)]
    table = read_table(f"years,grade,pay\n{''.join(rows)}".encode())
    assert table.usable("pay") == ["years", "grade"]
