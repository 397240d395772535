"""Sums and means at the end of a table are left out, and rows that only look like them are not."""

from itertools import product

import numpy as np
import pytest

from mathviz.data.tables.corrections import Corrections
from mathviz.data.tables.table import read_table

PUPILS = "pupil,hours,score\n" + "".join(f"p{i},{i},{10 + 3 * i}\n" for i in range(1, 13))
NUMBERED = "nr,hours,score\n" + "".join(f"{i},{i},{10 + 3 * i}\n" for i in range(1, 13))
BARE = "hours,score\n" + "".join(f"{i},{10 + 3 * i}\n" for i in range(1, 13))
NAMED = "who,x,y\nAnna,3.1,52\nBoris,4.7,61\nChen,2.2,45\nDana,5.9,70\nEmil,4.0,55\nFay,1.5,41\n"


def read(text, corrections=""):
    return read_table(text.encode(), None, Corrections.parse(corrections))


@pytest.mark.parametrize(
    ("body", "ending"),
    [
        (PUPILS, "Moyenne,6.5,29.5\nSomme,78,354"),
        (PUPILS, "合計,78,354\n平均,6.5,29.5"),
        (PUPILS, "Итого,,354"),
        (PUPILS, "Yhteensä,78,29.5"),
        (PUPILS, ",6.5,29.5"),
        (PUPILS, "Keskiarvo,7,30"),
        (PUPILS, "Min,1,13\nMax,12,46\nMedia,6.5,29.5\nDesv.,3.61,10.82\nN,12,12"),
        (NUMBERED, "Razem,78,354"),
        (NUMBERED, "13,78,354"),
        (BARE, "78,354"),
        (BARE, "78,354\n7,30"),
        (BARE, "7,30\n78,354"),
        (PUPILS, "Total,84,380"),
        (BARE, "6.5,29.5"),
        (BARE, "78,354\n\n6.5,29.5"),
        (BARE, "Toplam,354"),
        (NAMED, "Mittelwert,3.57,54"),
        (NAMED, "Gennemsnit,3.6,54.0\nI alt,21.4,324"),
        (NAMED, "Celkem,21.5,324"),
        ("who,x,y\nAnn,1,13\nBob,2,16\nCy,3,19\n", "Summe,6,48"),
        ("who,x,y\nAnn,10,20\nBob,13,27\n", "Total,23,47"),
        ("x,y\n1,2\n2,4\n", "\n3,6"),
        ("x;y\n1;950 €\n2;1.200 €\n4;1.450 €\n5;990 €\n", "Σ;4.590 €"),
        ("land,people,area,density\nA,10,2,5\nB,30,3,10\nC,24,4,6\nD,28,4,7\n", "All,92,13,7.08"),
    ],
)
def test_summaries_are_left_out_with_a_note(body, ending):
    clean, table = read(body), read(body + ending)
    assert table.rows == clean.rows
    assert len(table.notes) == len(ending.split("\n")) - ending.split("\n").count("")
    for got, expected in zip(table.columns, clean.columns, strict=True):
        assert np.array_equal(got.values, expected.values)


def test_a_footer_does_not_hide_a_total():
    table = read(PUPILS + "Total,78,354\nSource: the register,,\n")
    assert list(table.extra_rows) == [14]
    assert len(table.dataset("score", ["hours"]).y) == 12


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n1,2\n2,4\n3,6",
        "x,y\n1,3\n2,5\n3,7",
        "x,y\n17,34\n25,50\n42,84",
        "who,x,y\nAnn,1,2\nBob,2,4\nCy,3,6",
        "who,x,y\np1,10,25\np2,20,50\np3,30,75",
        "x,y\n1,2\n2,4\n3,6\n6,12",
        "x,y\n1,2\n2,4\n3,6\n4,8\n10,20",
        "x,y\n1,5\n3,9\n2,7",
        "x,y\n1,13\n2,16\n4,22\n5,25\n3,19",
        "x,y\n1,4\n2,9\n3,11\n4,13\n5,19\n15,50",
        "x,z,y\n1,5,2\n2,7,4\n3,,6",
        "x,y\n" + "".join(f"{2**k},{3 * 2**k}\n" for k in range(20)),
        "x,y\n1,3\n" + "".join(f"{2**k},{3 * 2**k}\n" for k in range(20)),
        "a,b,y\n-1,-1,10.2\n1,-1,14.1\n-1,1,12.3\n1,1,17.9\n0,0,13.6",
        "firm,wells,staff\nShell,31,90\nBP,22,67\nEni,15,32\nTotal,28,101",
        "x,y\n0,0\n0,0\n1,1\n0,0\n1,0\n0,0\n0,0",
        PUPILS + "p13,78,49",
        "x,y\n" + "1,2\n2,4\n3,6\n" * 5,
        "run,x,y\n" + "a,1,2\nb,2,4\nc,3,6\n" * 5,
    ],
)
def test_rows_that_match_by_chance_stay(text):
    assert read(text).rows == len(text.split()) - 1


def test_random_tables_keep_their_rows():
    rng = np.random.default_rng(0)
    for _ in range(60):
        cells = rng.integers(0, rng.choice([3, 6, 20]), (rng.integers(3, 12), rng.integers(2, 5)))
        lines = [",".join("abcd"[: cells.shape[1]]), *(",".join(map(str, row)) for row in cells)]
        assert read("\n".join(lines)).rows == len(cells), lines


def rents(rows=40):
    rng = np.random.default_rng(1)
    area = rng.uniform(30, 130, rows).round(1)
    return np.column_stack([area, (11 * area + rng.normal(150, 60, rows)).round(2)])


def lines(label, cells):
    return "".join(f"{label},{a:.10g},{b:.10g}\n" for a, b in np.atleast_2d(cells))


@pytest.mark.parametrize("code", [-999, -9999, 99999])
@pytest.mark.parametrize("rows", [12, 40, 1200])
@pytest.mark.parametrize("ways", list(product(["before", "with", "without"], repeat=2)))
def test_a_total_is_found_however_it_treats_the_codes_for_a_gap(code, rows, ways):
    true = rents(rows)
    coded = true.copy()
    coded[[2, 7], 0] = coded[5, 1] = code
    terms = {"before": true, "with": coded, "without": np.where(coded == code, 0, coded)}
    total = [terms[way][:, j].sum() for j, way in enumerate(ways)]
    table = read("part,area,rent\n" + lines("north", coded) + lines("Summe", total))
    assert (table.rows, list(table.extra_rows)) == (rows, [rows + 2])


@pytest.mark.parametrize("last", ["south,400,4500", "south,,9000", "north,3100,1200"])
def test_a_large_last_value_stays(last):
    cells = rents()
    cells[3] = -999
    assert read("part,area,rent\n" + lines("north", cells) + last).rows == 41


@pytest.mark.parametrize("sizes", [(2, 2, 3), (4, 3), (5, 40, 6)])
@pytest.mark.parametrize("label", ["Zwischensumme", "", "part {}"])
@pytest.mark.parametrize("has_total", [False, True])
def test_subtotals_are_left_out(sizes, label, has_total):
    cells = rents(sum(sizes))
    text = "part,area,rent\n"
    for k, group in enumerate(np.split(cells, np.cumsum(sizes)[:-1])):
        text += lines(f"part {k}", group) + lines(label.format(k), group.sum(axis=0))
    table = read(text + has_total * lines("All", cells.sum(axis=0)))
    assert np.array_equal(table.column("rent").values, cells[:, 1])
    assert table.notes[0].startswith(f"Skipped the subtotals in rows {sizes[0] + 2}")
    assert read(text, f"keep:{sizes[0] + 2}").rows == len(cells) + 1


def test_the_user_decides():
    text = PUPILS + "Total,78,354\nAverage,6.5,29.5"
    table = read(text, "keep:15,skip:2")
    assert table.column("hours").values.tolist() == [*range(2, 13), 6.5]
    assert sorted(table.extra_rows) == [2, 14, 15]
    assert read("x,y\n1,2\nlost\n3,4\n", "keep:3").rows == 3
