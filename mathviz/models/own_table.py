"""The base of the models that a learner's own table can drive."""

from typing import ClassVar

import param

from .base import Model, gesture
from .settings import Words


class TableModel(Model):
    """Uses `dataset`, a `mathviz.data.dataset.Dataset`, in place of its own data if one is given.

    The three settings only say in a link which table that is. The app finds it.
    """

    # Whether the lesson plots against a single x, the data set's first column.
    one_feature: ClassVar[bool] = False

    table = Words(
        200, label="Table", doc="A lecturer's table by name, or a fingerprint of your own."
    )
    target = Words(200, label="Target", doc="The table's column to predict.")
    features = Words(8000, label="Features", doc="The columns to predict from, as a row of CSV.")
    dataset = param.Parameter(default=None, doc="The rows in use. Not part of the link.")

    @gesture
    def suit_table(self) -> None:
        """Choose settings that make a good first picture of a table that has just arrived."""
