"""What lessons keep of a table is inside the budget, and one visitor cannot push out the rest."""

import gc
import re
import tracemalloc

import pytest

from benchmarks.visitor import table_file
from mathviz.app.catalog import LESSONS
from mathviz.app.engine import messages as m
from mathviz.app.engine.tables import SharedTables, TableFile
from mathviz.app.engine.visit import Visit
from mathviz.data.tables.table import TableError, read_table
from mathviz.models.shared import sweep

CHANGES = [("view", "choose"), ("penalty", "lasso"), ("fitted", "few"), ("n", "30"), ("n", "60")]


def lecturers_table(rows, columns, memory, two_levels=False):
    content = table_file(rows, columns)
    if two_levels:  # The signs of the first column and the last.
        content = re.sub(rb"(?m)^(-?)\d[\d.]*(,.*,-?)[\d.]+$", rb"\g<1>1\g<2>1", content)
    return SharedTables({"t": TableFile(content, None, read_table(content))}, memory)


def open_table(shared, slug, query=""):
    visit = Visit(LESSONS, shared)
    visit.answer(m.Open(slug, f"table=t&{query}"))
    assert visit.answer(m.Refresh()).needs == ""
    return visit


@pytest.mark.parametrize("slug", [slug for slug, one in LESSONS.items() if one.takes_tables])
@pytest.mark.parametrize("shape", [(30_000, 4), (100, 30)])
def test_all_that_visitors_derive_from_a_table_is_counted(slug, shape):
    def use(query):
        visit = open_table(shared, slug, query)
        for name, text in CHANGES:
            visit.answer(m.Change(name, text))
        return visit

    shared = lecturers_table(*shape, 10**9, LESSONS[slug].model.two_level_target)
    visits = [use("")]  # It pays for imports.
    free = shared.memory._free
    tracemalloc.start()
    try:
        visits += [use("seed=1"), use("seed=2"), use("target=x1")]
        gc.collect()
        used, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    with pytest.raises(TableError, match="no room"):
        shared.memory.take(free - used + 1)


@pytest.mark.parametrize("others_stay", [True, False])
def test_one_visitors_seeds_leave_what_the_others_share(monkeypatch, others_stay):
    seeds, split = [], sweep.split
    monkeypatch.setattr(sweep, "split", lambda *args: seeds.append(args[-1]) or split(*args))
    shared = lecturers_table(200, 4, memory=3 * 10**6)
    for visit in [open_table(shared, "paths", "view=choose&seed=0") for _ in range(3)]:
        if not others_stay:
            visit.close()
    restless = open_table(shared, "paths", "view=choose&seed=0")
    for seed in range(1, 70):
        assert restless.answer(m.Change("seed", str(seed))).needs == ""
    open_table(shared, "paths", "view=choose&seed=0")
    assert seeds == list(range(70))
