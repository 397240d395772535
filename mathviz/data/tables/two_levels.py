"""A target of two levels, numbers or text, as labels of 0 and 1."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mathviz.data.dataset import Dataset

from .column import Column
from .limits import TableError
from .table import Table
from .wording import counted, quoted

_YES = {"yes", "y", "true", "positive"}


def has_two_levels(column: Column) -> bool:
    values = column.values[~np.isnan(column.values)]
    if column.kind not in ("number", "category") or not values.size:
        return False
    low, high = values.min(), values.max()
    return bool(low < high and np.all((values == low) | (values == high)))


def labeled_dataset(table: Table, target: str, features: Sequence[str] | None) -> Dataset:
    """The target is by default the last column of two levels."""
    goal = table.column(target) if target else _last_of_two_levels(table)
    if goal.kind == "unusable":
        return table.dataset(goal.name, features)  # which refuses it, and says why
    if not has_two_levels(goal):
        count = len(np.unique(goal.values[~np.isnan(goal.values)]))
        raise TableError(
            "The target must have two values, such as yes and no. "
            f"{quoted(goal.name)} has {counted(count, 'different value')}."
        )
    (zero, no), (one, yes) = _levels(goal)
    values = np.select([goal.values == one, goal.values == zero], [1.0, 0.0], np.nan)
    labels = replace(goal, kind="number", values=values, levels=())
    columns = tuple(labels if column is goal else column for column in table.columns)
    data = replace(table, columns=columns).dataset(goal.name, features)
    note = f"The model gives the probability of {quoted(yes)}."
    return replace(data, levels=(no, yes), notes=(note, *data.notes))


def _last_of_two_levels(table: Table) -> Column:
    if found := next(filter(has_two_levels, reversed(table.columns)), None):
        return found
    problem = "The table has no column of two values, such as yes and no, to predict."
    raise TableError(" ".join([problem, *table.notes]))


def _levels(column: Column) -> list[tuple[float, str]]:
    """The value and name of each. Last is the larger number, or a yes, or else the rarer level."""
    values = [float(np.nanmin(column.values)), float(np.nanmax(column.values))]
    if not column.levels:
        return [(value, f"{value + 0.0:.15g}") for value in values]
    return sorted(
        ((value, column.levels[int(value)]) for value in values),
        key=lambda level: (level[1].casefold() in _YES, -np.sum(column.values == level[0])),
    )
