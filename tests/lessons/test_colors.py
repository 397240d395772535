"""A color keeps its meaning through the course."""

import pytest

from mathviz.app.catalog import PARTS
from mathviz.app.plots.plot import Label, Layer, Plot

BEFORE_PENALTIES = [*PARTS["Probability"], *PARTS["Linear algebra"], *PARTS["Descent"]]


@pytest.mark.parametrize("lesson", BEFORE_PENALTIES, ids=lambda lesson: lesson.slug)
def test_the_colors_of_the_penalties_are_kept_for_them(lesson):
    pictures = [lesson.draw(lesson.model.from_query(query)[0]) for query in lesson.views()]
    plots = [part for picture in pictures for part in picture.plots if isinstance(part, Plot)]
    roles = {mark.role for plot in plots for kind in (Layer, Label) for mark in plot.of_kind(kind)}
    assert not roles & {"ridge", "lasso", "net"}
