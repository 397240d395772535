"""The base of the models that a learner's own table can drive."""

from typing import ClassVar, Self
from urllib.parse import parse_qsl

import param

from .base import Model, gesture
from .settings import Words


class TableModel(Model):
    """Uses `dataset`, a `mathviz.data.dataset.Dataset`, in place of its own data if one is given.

    The three settings only say in a link which table that is. The app finds it.
    """

    # Whether the lesson plots against a single x, the data set's first column.
    one_feature: ClassVar[bool] = False
    fewest_rows: ClassVar[int] = 2
    # A link that this model was opened from, until its table has arrived.
    _link = ""

    table = Words(
        200, label="Table", doc="A lecturer's table by name, or a fingerprint of your own."
    )
    target = Words(200, label="Target", doc="The table's column to predict.")
    features = Words(8000, label="Features", doc="The columns to predict from, as a row of CSV.")
    dataset = param.Parameter(default=None, doc="The rows in use. Not part of the link.")

    @classmethod
    def from_query(cls, query: str) -> tuple[Self, list[str]]:
        model, notices = super().from_query(query)
        model._link = query if model.table else ""
        return model, notices

    def complete_link(self) -> None:
        """Give the settings that the link left out values that suit its table."""
        link, self._link = self._link, ""
        named = {key for key, _ in parse_qsl(link, keep_blank_values=True)}
        if link and not named >= set(self.settings()):
            kept = {name: value for name, value in self.state.items() if name in named}
            self.suit_table()
            self.param.update(kept)

    @gesture
    def suit_table(self) -> None:
        """Choose settings that make a good first picture of a table that has just arrived."""
