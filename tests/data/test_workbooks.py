"""Which sheet of a workbook is read, and what is said of cells that hold nothing."""

import pytest

from mathviz.data.tables.table import TableError, read_table
from tests.workbooks import workbook

SHEETS = {name: [["x", name], [1, 2], [2, 5]] for name in ("Old", "R&D", "New")}


@pytest.mark.parametrize(
    ("active", "hidden", "chosen"),
    [
        (None, [], "Old"),
        (2, [], "New"),
        (None, ["Old"], "R&D"),
        (2, ["New"], "Old"),
        (7, [], "Old"),
    ],
)
def test_the_default_sheet_is_the_one_that_opens(active, hidden, chosen):
    table = read_table(workbook(SHEETS, active=active, hidden=hidden))
    assert table.columns[1].name == table.sheets.chosen == chosen
    assert set(table.sheets.offered) == set(SHEETS) - set(hidden)


def test_a_hidden_sheet_is_read_only_by_name():
    content = workbook(SHEETS, hidden=SHEETS)
    assert read_table(content, "New").columns[1].name == "New"
    with pytest.raises(TableError, match="hidden"):
        read_table(content)


def test_merged_cells_are_named_as_the_cause_of_gaps():
    rows = [["year", "y"], [2020, 1], [None, 2], [2021, 4], [2022, 4]]
    merged = '<mergeCells count="1"><mergeCell ref="A2:A3"/></mergeCells>'
    assert (
        "merged cells (A2:A3)"
        in read_table(workbook({"A": rows}, after=merged)).dataset("y").notes[0]
    )


@pytest.mark.parametrize("formula", ["<f>A2*2</f>", "<f>A2*2</f><v/>", "<f>A2*2</f><v></v>"])
def test_formulas_with_no_saved_result_are_named_as_the_cause(formula):
    rows = [["x", "y"], [1, formula], [2, formula], [4, formula]]
    with pytest.raises(TableError, match="3 formulas with no saved result, from B2 on"):
        read_table(workbook({"A": rows})).dataset("y")


def test_formulas_count_with_their_saved_results():
    def read(*results):
        rows = [[x, f"<f>A2*2</f><v>{result}</v>"] for x, result in enumerate(results)]
        return read_table(workbook({"A": [["x", "y"], *rows]})).dataset("y")

    assert (read(0, 2, 4).y.tolist(), read(0, 2, 4).notes) == ([0, 2, 4], ())
    assert "never calculated" in read(0, 0, 0).notes[0]
