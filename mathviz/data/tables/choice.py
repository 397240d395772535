"""The target and the features that a lesson uses, where the user has not named them all."""

from collections.abc import Sequence

from mathviz.data.dataset import Dataset

from .table import Table, TableError
from .two_levels import labeled_dataset


def choose_dataset(
    table: Table, target: str, features: Sequence[str], one_feature: bool, two_levels: bool
) -> Dataset:
    """The target is by default the last column of numbers, or of `two_levels`."""
    if two_levels:
        return labeled_dataset(table, target, features or None)
    numbers = [
        column.name
        for column in table.columns
        if column.kind == "number" or (column.choices and column.reading.kind == "number")
    ]
    if not numbers:
        raise TableError(" ".join(["The table has no column of numbers to predict.", *table.notes]))
    target = target or numbers[-1]
    if one_feature:  # The others must not cost it rows through their gaps.
        names = features or table.usable(target)
        features = [name for name in names if table.column(name).kind == "number"][:1] or names[:1]
    return table.dataset(target, features or None)
