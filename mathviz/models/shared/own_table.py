"""The base of the models that a learner's own table can drive."""

from collections.abc import Sequence
from typing import Any, ClassVar, Self
from urllib.parse import parse_qsl

import param

from mathviz.data.dataset import Dataset
from mathviz.data.tables.limits import TableError

from .base import Model, Refused, gesture
from .settings import Words


class TableModel(Model):
    """Uses `dataset`, a `mathviz.data.dataset.Dataset`, in place of its own data if one is given.

    The settings only say in a link which table that is, and how to read it. The app finds it.
    """

    # Whether the lesson plots against a single x, the data set's first column.
    one_feature: ClassVar[bool] = False
    # Whether the target is a pair of classes, which the data set holds as 0 and 1.
    two_level_target: ClassVar[bool] = False
    fewest_rows: ClassVar[int] = 2
    # The keys of the link that this model was opened from, until its table has arrived.
    _named: frozenset[str] = frozenset()

    table = Words(
        200, label="Table", doc="A lecturer's table by name, or a fingerprint of your own."
    )
    target = Words(200, label="Target", doc="The table's column to predict.")
    features = Words(8000, label="Features", doc="The columns to predict from, as a row of CSV.")
    reading = Words(
        4000,
        label="Reading",
        doc="Corrections to how the table is read, such as `category:zip,gaps:rain:-999,keep:14`.",
    )
    dataset = param.Parameter(None, precedence=-1, doc="The rows in use. Not part of the link.")

    @classmethod
    def from_query(cls, query: str) -> tuple[Self, list[str]]:
        model, notices = super().from_query(query)
        if model.table:
            model._named = frozenset(key for key, _ in parse_qsl(query, keep_blank_values=True))
        return model, notices

    @classmethod
    def from_data(
        cls, data: Any, target: Any, features: str | Sequence[str] | None = None, **settings: Any
    ) -> Self:
        """The model on NumPy arrays, or on a pandas or polars DataFrame. Raises `TableError`.

        `target` is a column's name, or its values. `features` picks the columns of a DataFrame,
        and names those of an array. Settings that are not given get values that suit the data.
        """
        from mathviz.data.tables.arrays import dataset_from  # Only this needs polars.

        model = cls(**settings)
        model._named = frozenset({"table", *settings})
        model.take(dataset_from(data, target, features, cls.one_feature, cls.two_level_target))
        return model

    def take(self, dataset: Dataset) -> None:
        """Use a data set that has just arrived, or raise `TableError`."""
        if len(dataset.y) < self.fewest_rows:
            raise TableError(f"This lesson needs at least {self.fewest_rows} complete rows.")
        self.dataset = dataset
        try:
            self.complete_link()
        except Refused as refusal:
            self.dataset = None
            raise TableError(f"These columns are too far apart in scale. {refusal}") from None

    def complete_link(self) -> None:
        """Give the settings that the link left out values that suit its table."""
        if self._named and not self._named >= set(self.settings()):
            kept = {name: value for name, value in self.state.items() if name in self._named}
            self.suit_table()
            self.param.update(kept)
        self._named = frozenset()

    @gesture
    def suit_table(self) -> None:
        """Choose settings that make a good first picture of a table that has just arrived."""
