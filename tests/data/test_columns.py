"""Gap codes, money, categories and dates, each beside what only looks like it."""

from datetime import date, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mathviz.data.tables.corrections import WORDS, Corrections
from mathviz.data.tables.table import AmbiguousColumn, TableError, read_table

NAN = np.nan


def table(cells, corrections="", separator="\t", name="x"):
    lines = (f'"{cell}"{separator}{7 * i * i + 1000}\n' for i, cell in enumerate(cells))
    text = f"{name}{separator}y\n{''.join(lines)}"
    return read_table(text.encode(), None, Corrections.parse(corrections))


def column(*arguments, **options):
    return table(*arguments, **options).columns[0]


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        ([3, 0, 12.5, 7], [-999]),
        ([3, 0, 12.5, 7], ["-9999.0", "-999,9"]),
        ([-12, -3, 4, 18, 25], [-99]),
        ([-12, -3, 4, 18, 25], [-99.9, -99.9]),
        ([2.6, 2.0, 2.2, 1.6], [-200]),
        ([*range(2, 1480, 7)], [-200] * 9),
        ([7, 40, 64, 88, 112, 150, 1189], [-200] * 30),
        ([21_000, 25_500, 32_000, 38_000, 44_000, 52_000], [-9999]),
        ([1, 2, 3, 4, 5], [99]),
        ([1, 2, 3, 4, 5], [998, 999]),
        ([61, 75, 83, 99, 104], [9999, -9999]),
        ([18, 19, 20, 22, 23, 25, 40], [-1, -1]),
        ([-170, -20, 35, 178], [-32768]),
    ],
)
def test_codes_far_from_the_rest_are_gaps(values, codes):
    read = column([*values[:2], *codes, *values[2:]])
    assert np.array_equal(read.values, [*values[:2], *[NAN] * len(codes), *values[2:]], True)
    assert "is read as a gap" in read.note


@pytest.mark.parametrize(
    "values",
    [
        [-105, -99, -93, -87],
        [-99, -97, -90, -85, -71],
        [-99, -80, -79, -78],
        [-99, -66, -33, 0, 33],
        [-99, 1, 101, 201],
        [-200, -100, 0, 100, 200],
        [-200, 0, 200, 400, 600],
        [-200, 150, 900, 2300, 400, 610],
        [-999, -640, -120, 300, 870],
        [-5000, -999, 20, 3000],
        [-1, -10, -100, -1000],
        [-1, 1, -1, 1, 1],
        [-1, 0, 1, 2, -1],
        [-987, 1, 2, 3],
        [70, 72, 75, 99],
        [18, 25, 40, 65, 99],
        [9, 19, 29, 999],
        ["$5", "$12", "$20", "$999"],
        [1, 10, 100, 1000],
        [0, 99, 0, 99],
    ],
)
def test_numbers_amid_neighbors_are_values(values):
    assert not np.isnan(column(values).values).any()


def test_a_code_in_one_column_tips_the_balance_in_another():
    rows = "a,b\n1.5,300\n-200,-200\n2.5,900\n2,2400\n"
    assert np.isnan(read_table(rows.encode()).column("b").values[1])
    alone = column([300, -200, 900, 2400])
    assert alone.values[1] == -200
    assert "“-200” in row 3 could be a code" in alone.note


@pytest.mark.parametrize("separator", "\t;,")
@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["625,-", "1.250,--", "562,50", "-20,-"], [625, 1250, 562.5, -20]),
        (["50.–", "1'250.—", "12.50"], [50, 1250, 12.5]),
        (["Fr. 50.–", "Fr. 7.20"], [50, 7.2]),
        (["CHF 50.-", "CHF 1’200.-"], [50, 1200]),
        (["€ 625,=", "€ 1.100,-"], [625, 1100]),
        (["625,- Kč", "1 250,- Kč"], [625, 1250]),
        (["625:-", "1 250:-"], [625, 1250]),
        (["625,- din", "700,- din"], [625, 700]),
        (["ZAR 12.50", "ZAR 7.25"], [12.5, 7.25]),
        (["625,00-", "5-", "-$5", "($7.50)"], [-625, -5, -5, -7.5]),
        (["18.500 €", "7.249 €"], [18500, 7249]),
        (["18.500\xa0EUR", "950 EUR"], [18500, 950]),
        (["189.900 kr.", "75.000 kr."], [189900, 75000]),
        (["R$ 18.500", "R$ 7.249"], [18500, 7249]),
        (["€18.500", "€7.250"], [18500, 7250]),
        (["€18,500", "€7,250"], [18500, 7250]),
        (["$25,000", "$7,249"], [25000, 7249]),
        (["£25,000", "£950"], [25000, 950]),
        (["25,000円", "7,249円"], [25000, 7249]),
        (["1,659 €", "1,700 €"], [1.659, 1.7]),
        (["$3.459", "$3.500"], [3.459, 3.5]),
        (["1,659 €/l", "1,702 €/l"], [1.659, 1.702]),
    ],
)
def test_money(cells, values, separator):
    assert column(cells, separator=separator).values.tolist() == values


def test_a_currency_in_the_name_counts():
    assert column(["18.500", "7.250"], name="Preis (€)").values.tolist() == [18500, 7250]
    assert column(["1.659", "1.702"]).values.tolist() == [1.659, 1.702]


@pytest.mark.parametrize(
    "cells", [["€1.659", "€1.702"], ["1,659 $", "1,702 $"], ["$18.500", "$7.250"], ["1.250 kg"] * 2]
)
def test_what_custom_does_not_decide_is_asked(cells):
    with pytest.raises(AmbiguousColumn, match="could mean") as refusal:
        table(cells).dataset("y")
    choices = dict(refusal.value.column.choices)
    assert len(set(choices.values())) == 2
    for word, value in choices.items():
        assert column(cells, f"{word}:x").values[0] == float(value)


@pytest.mark.parametrize(
    ("cells", "levels"),
    [
        (["south", "North", "South ", "north", "south"], ("North", "south")),
        (["Yes", "yes.", "ＹＥＳ", "Yes", "no"], ("no", "Yes")),
        (["Straße", "STRASSE", "Straße", "Weg"], ("Straße", "Weg")),
        (["Kadın", "KADIN", "Kadın", "İzmir", "izmir", "İzmir"], ("İzmir", "Kadın")),
        (["A", "A+", "A-", "A", "ano", "año"], ("A", "A+", "A-", "ano", "año")),
        (["0", "1", "2", "3+", "1"], ("0", "1", "2", "3+")),
        (["1", "2", "3 oder mehr", "1"], ("1", "2", "3 oder mehr")),
        (["1", "2", "más de 2", "1"], ("1", "2", "más de 2")),
        (["1", "2", "3以上", "≥3"], ("1", "2", "3以上", "≥3")),
        (["<1", "1", "2", "3-5"], ("1", "2", "3-5", "<1")),
        (["Room 12", "Room 14"], ("Room 12", "Room 14")),
        (["2011-12", "2012-13"], ("2011-12", "2012-13")),
        (["May", "June"], ("June", "May")),
    ],
)
def test_levels(cells, levels):
    read = column(cells)
    assert read.levels == levels
    assert not np.isnan(read.values).any()


@pytest.mark.parametrize(
    "cells", [["1", "2", "refused", "5"], ["0.7", "1.3", "<0.5", "2"], ["1", "2", "1O", "5"]]
)
def test_a_stray_word_does_not_make_a_category(cells):
    assert np.isnan(column(cells).values).tolist() == [False, False, True, False]


@pytest.mark.parametrize(
    "form",
    [
        *("%Y-%m-%d", "%Y/%m/%d", "%Y%m%d", "%Y. %m. %d.", "%Y年%m月%d日", "%Y-%m-%dT08:30:00Z"),
        *("%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%m/%d/%y", "%d-%m-%Y 17:05", "%m/%d/%Y 5:05 PM"),
        *("%d %B %Y", "%b %d, %Y", "%d-%b-%y", "%A, %B %d, %Y", "%a %d/%m/%Y"),
    ],
)
def test_dates_count_in_days_since_the_first(form):
    days = [40, 0, 3, 61, 62, 100]
    read = column([(date(2023, 12, 30) + timedelta(day)).strftime(form) for day in days])
    assert (read.kind, read.suggested) == ("date", True)
    assert read.values == pytest.approx(days, abs=1e-9)
    assert "since 2023-12-30" in read.note


@pytest.mark.parametrize(
    ("cells", "days"),
    [
        (["1. März 2024", "3. Mai 2024", "?"], [0, 63, NAN]),
        (["1er févr. 2024", "2 juil. 2024", "31 juin 2024"], [0, 152, NAN]),
        (["5 de enero de 2024", "5 de abril de 2024"], [0, 91]),
        (["2024-01", "2024-03"], [0, 60]),
        (["Jan 2024", "Mar 2024"], [0, 60]),
        (["01.02.2024", "02.02.2024"], [0, 1]),
        (["1/1/2024", "2/2/2024"], [0, 32]),
        (["2024-01-01 06:00", "2024-01-02 00:00", "2024-01-02 08:00+02:00"], [0, 0.75, 1]),
    ],
)
def test_other_dates(cells, days):
    assert column(cells).values == pytest.approx(days, nan_ok=True)


@pytest.mark.parametrize(
    "cells", [["18.00.00", "19.00.00"], ["18:00", "19:30"], ["1.2.3", "1.2.4"]]
)
def test_times_and_versions_are_no_dates(cells):
    assert column(cells).kind != "date"


def test_day_and_month_are_the_users_choice():
    cells = ["01/02/2024", "01/03/2024", "01/04/2024"]
    with pytest.raises(AmbiguousColumn, match="could mean 2024-02-01 or 2024-01-02"):
        table(cells).dataset("y")
    assert column(cells, "day-first:x").values.tolist() == [0, 29, 60]
    assert column(cells, "month-first:x").values.tolist() == [0, 1, 2]
    assert column(["13/01/2024", "01/14/2024", "15/01/2024"]).choices
    assert column(["24-01-05", "24-01-06"], "year-first:x").values.tolist() == [0, 1]
    assert column(["24-01-05", "24-01-06"]).choices


@pytest.mark.parametrize(
    ("cells", "correction", "values"),
    [
        ([3, 1, 3], "category:x", [1, 0, 1]),
        (["AA", "Aa", "aa"], "exact-category:x", [0, 1, 2]),
        (["0", "1", "3+"], "number:x", [0, 1, NAN]),
        (["$5", "7 €"], "number:X", [5, 7]),
        ([20240101, 20240201], "date:x", [0, 31]),
        (["1.250", "1.375"], "decimal-comma:x", [1250, 1375]),
        ([1, -999, 2, 0], "gaps:x", [1, -999, 2, 0]),
        ([1, -999, "0.0", 7], "gaps:x:0:7", [1, -999, NAN, NAN]),
        (["EU", "NA", "none", ""], "gaps:x:none", [0, 1, NAN, NAN]),
    ],
)
def test_corrections(cells, correction, values):
    assert np.array_equal(column(cells, correction).values, values, equal_nan=True)


@pytest.mark.parametrize(
    ("correction", "message"),
    [
        ("category:z", "no column “z”"),
        ("colour:x", "not a way to read"),
        ("keep:x", "not a way to read"),
        ("skip:2:3", "Every row"),
        ("gaps:x:1:2", "No numbers"),
        ("date:x", "cannot be read"),
    ],
)
def test_corrections_that_do_not_fit_are_refused(correction, message):
    with pytest.raises(TableError, match=message):
        table([1, 2], correction).dataset("y", ["x"])


@given(st.text(min_size=1), st.sampled_from([*WORDS]), st.lists(st.text()), st.integers(1, 10**6))
def test_corrections_survive_as_text(name, word, gaps, row):
    corrections = Corrections().add(word, name).add("gaps", name, *gaps).add("keep", str(row))
    assert Corrections.parse(str(corrections)) == corrections
