"""A file as people save it reads like a clean one, or is refused with the cause and the place."""

import contextlib
import csv
import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mathviz.data.tables.table import MAX_BYTES, TableError, read_table
from tests.workbooks import workbook

NAN = np.nan


def read(text):
    return read_table(text.encode())


def spell(cents, decimal, thousands, currency, minus):
    digits = f"{abs(cents) / 100:,.2f}".translate({44: thousands, 46: decimal})
    return (minus if cents < 0 else "{}").format(currency.format(digits))


@given(st.data(), st.integers(0, 10**6))
def test_a_known_table_survives_any_ordinary_spelling(data, seed):
    def pick(*options):
        return data.draw(st.sampled_from(options))

    rng = np.random.default_rng(seed)
    n = int(rng.integers(8, 30))
    cents = rng.integers(-(10**8), 10**8, (n, 3)) // 10 ** rng.integers(0, 6, 3)
    towns = np.array(["Århus", 'Big "A"', "New  York, NY"])[rng.permutation(n) % 3]
    decimal, separator = pick(".", ","), pick(",", ";", "\t", "|")
    style = (
        decimal,
        pick("", " ", "\u202f", "'", "," if decimal == "." else "."),
        pick("{}", "${}", "{} €"),
        pick("-{}", "−{}", "({})", "{}-"),
    )
    rows = [
        [town, *(spell(c, *style) for c in row)] for town, row in zip(towns, cents, strict=True)
    ]
    gap = int(rng.integers(n))
    rows[gap][2] = pick("", "NA", "n/a", "?", "-", "NaN", "#DIV/0!", "not measured", "inf")
    rows.insert(0, ["town", "size, m²", "b  c", "price"])
    if pick(False, True):
        rows = [[str(i or ""), *row] for i, row in enumerate(rows)]
    pad, end = pick("{}", " {} ", "{}\xa0"), pick([], [""])
    rows = [[*map(pad.format, row), *end] for row in rows]
    rows.insert(int(rng.integers(1, n)), pick([], [""] * len(rows[0]), ["  "]))
    title = pick([], [["Prices, by town"], []], [["Exported", "today"], ["Rows", "12"]])
    file = io.StringIO()
    quoting, newline = pick(csv.QUOTE_MINIMAL, csv.QUOTE_ALL), pick("\n", "\r\n", "\r")
    writer = csv.writer(file, delimiter=separator, quoting=quoting, lineterminator=newline)
    writer.writerows(title + rows)

    dataset = read_table(file.getvalue().encode(pick("utf-8", "utf-8-sig"))).dataset("price")
    kept = np.arange(n) != gap
    assert dataset.names == ("town=New  York, NY", "town=Århus", "size, m²", "b  c")
    expected = np.column_stack([towns == "New  York, NY", towns == "Århus", cents / 100])[kept]
    assert np.array_equal(np.column_stack([dataset.X, dataset.y]), expected)


@given(st.lists(st.floats(-1e30, 1e30).filter(lambda v: abs(v) > 1e-30), min_size=3, max_size=9))
def test_every_digit_survives_a_workbook_and_the_cleaned_csv(values):
    rows = [["x", "y"], *([value, i] for i, value in enumerate(values))]
    dataset = read_table(workbook({"Data": rows})).dataset("y", ["x"])
    assert dataset.X[:, 0].tolist() == values
    assert read_table(dataset.to_csv()).dataset("y", ["x"]).X[:, 0].tolist() == values


@given(st.text('ab12.,;"\n\t -%#\0', max_size=40))
def test_any_text_gives_a_table_or_a_message(text):
    with contextlib.suppress(TableError):
        table = read(text)
        dataset = table.dataset(table.columns[-1].name)
        assert np.isfinite(dataset.X).all()


@pytest.mark.parametrize(
    ("cells", "values", "said"),
    [
        (["1e3", "+.5", "2.", "1.5E-02"], [1000, 0.5, 2, 0.015], ""),
        (["1,5E+03", "2,25"], [1500, 2.25], "Decimal commas"),
        (["1.234", "2.000,5"], [1234, 2000.5], "Decimal commas"),
        (["1,234", "0,500"], [1.234, 0.5], "Decimal commas"),
        (["1,234", "7"], [1.234, 7], "“1,234” in row 2 is read as 1.234"),
        (["12,34,567", "1,000"], [1234567, 1000], ""),
        (["12%", "7.5 %", "0"], [0.12, 0.075, 0], "fractions"),
        (["12 kg", "7kg", "NA"], [12, 7, NAN], "“kg”"),
        (["１２", "'7"], [12, 7], ""),
        (["1.5", "2,5"], [1.5, 2.5], "“2,5” in row 3"),
        (["1", "10²", "3", "4 5"], [1, NAN, 3, NAN], "“10²”"),
        (["1", "lost", "lost", "lost", "2"], [1, NAN, NAN, NAN, 2], "3 “lost”"),
    ],
)
def test_numbers(cells, values, said):
    column = read("k;x\n" + "".join(f"{i};{cell}\n" for i, cell in enumerate(cells))).column("x")
    assert column.kind == "number"
    assert np.array_equal(column.values, values, equal_nan=True)
    assert said in column.note


@pytest.mark.parametrize(
    "text",
    [
        "x^2,y\n1,5\n2,7\n3,8",
        "sep=;\nx^2;y\n1;5\n2;7\n3;8\n",
        "  x^2    y\n  1   5\n  2   7\n  3   8\n",
        "x^2 y\n1,0 5,0\n2,0 7,0\n3,0 8,0\n",
        '"x^2" , "y"\n1, "5" \n2, "7"\n3, "8"\n',
        '"x^2" "y"\n"1" 1 5\n"2" 2 7\n"3" 3 8\n',
        "Author,Ann\nYear,2020\n\nx^2,y\n1,5\n2,7\n3,8\n",
        "Input,\nx^2,y\ncm,kg\n1,5\n2,7\n3,8\nTotal,20\n",
        "```csv\nx^2,y\n1,5\n# checked\n2,7\n3,8\n```\n",
        'x^2,y,pipe\n1,5,5" wide\n2,7,"two\nlines"\n3,8,\n',
    ],
)
def test_layouts(text):
    dataset = read(text).dataset("y")
    assert (dataset.names, dataset.X.tolist()) == (("x^2",), [[1], [2], [3]])
    assert dataset.y.tolist() == [5, 7, 8]


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("1.5\t2\n3\t4\n", ["column 1", "column 2"], 2),
        ("land,2020,2021\nA,1,2\nB,3,5\n", ["land", "2020", "2021"], 2),
        ("x,x,\n1,2,3\n4,5,7\n", ["x", "x (2)", "column 3"], 2),
        ("who,y\nAl,absent\nBo,3\nCy,4\n", ["who", "y"], 3),
        ("y\n1\n\n2\n", ["y"], 2),
    ],
)
def test_headers(text, names, rows):
    table = read(text)
    assert ([column.name for column in table.columns], table.rows) == (names, rows)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b"x,y\n", "no rows"),
        (b"x,y\n1,2\n3,4,5\n6,7\n", "Row 3 has 3 cells"),
        (b"x,y\n1,5,2,5\n3,5,4,5\n", "Row 2 has 4 cells"),
        (b'x,y\n1,2\n"3,4\n5,6\n', "line 3"),
        (b"x;y\n950;1\n1.234;2\n", "“1.234” in row 3 could mean 1.234 or 1234"),
        (b"x\ty\n1,250\t1\n1,234\t2\n", "“1,250” in row 2 could mean"),
        (workbook({"A": [["x", "y"], ["1.234", "1,5"], ["2.000", 3.5]]}), "could mean"),
        (b"x,y\n5%,1\n7,2\n", "“5%” in row 2 and “7” in row 3"),
        ("x,y\n$5,1\n€7,2\n".encode(), "different units"),
        (b"x,y\n1,1e200\n2,3\n", "too extreme"),
        (b"x,y\n1,a\n2,b\n", "must be numbers"),
        (b"x,y\n1,2\n2,?\n3,\n", "at least 2 rows"),
        (b"x,z\n1,2\n2,3\n", "no column “y”. The table has “x” and “z”"),
        ("x,y\n1,2\né,3\n".encode("latin-1"), "Line 3 .* “CSV UTF-8”"),
        ("x,y\n1,2\n".encode("utf-16"), "“CSV UTF-8”"),
        (b"\xd0\xcf\x11\xe0", "old xls"),
        (workbook({"Data": [["x"]]})[:200], "not an xlsx workbook"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_cause_and_the_place(content, message):
    with pytest.raises(TableError, match=message):
        read_table(content).dataset("y")


def test_a_workbook_names_its_errors_and_offers_its_sheets():
    rows = [["Title"], [], ["x", "y"], [1, 2], ["#DIV/0!", 3], ["2,5", 4], [4, None], [5, 1.234]]
    content = workbook({"Cover": [], "Data": rows})
    assert read_table(content).sheets.offered == ("Cover", "Data")
    with pytest.raises(TableError, match="Pick another"):
        read_table(content).dataset("y")
    with pytest.raises(TableError, match="no sheet “Other”"):
        read_table(content, "Other")
    dataset = read_table(content, "Data").dataset("y")
    assert (dataset.X[:, 0].tolist(), dataset.y.tolist()) == ([1, 2.5, 5], [2, 4, 1.234])
    assert "(1 “#DIV/0!”), in row 5" in " ".join(dataset.notes)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: b"1" * (MAX_BYTES + 1), "20 MB"),
        (lambda: b"," * 999 + b"\n" * 19_999 + b"1", "row 20,000 and column 1,000"),
        (lambda: b"1,2\n" * 500_001, "limit is 500,000"),
        (lambda: workbook({"A": []}, " " * MAX_BYTES), "Unpacked"),
        (lambda: workbook({"A": [["x" * 30_000]] * 1000}), "Written out"),
        (
            lambda: workbook({"A": [[1]]}, '<row r="99999"><c r="ZZ99999"><v>1</v></c></row>'),
            "row 99,999 and column 702",
        ),
    ],
)
def test_files_past_the_limits_are_refused(make, message):
    with pytest.raises(TableError, match=message):
        read_table(make())


def test_a_far_cell_that_is_only_formatted_is_harmless():
    far = '<row r="999999"><c r="XFD999999" s="0"/></row>'
    assert read_table(workbook({"A": [["x"], [1], [2]]}, far)).rows == 2
