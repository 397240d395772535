"""A color keeps its meaning through the course."""

import pytest

from mathviz.app.catalog import LESSONS
from mathviz.app.marks.plot import Label, Layer, Plot

PARTS = LESSONS.parts
BEFORE_PENALTIES = [*PARTS["Probability"], *PARTS["Linear algebra"], *PARTS["Descent"]]


@pytest.mark.parametrize("lesson", BEFORE_PENALTIES, ids=lambda lesson: lesson.slug)
def test_the_colors_of_the_penalties_are_kept_for_them(lesson):
    pictures = [lesson.draw(lesson.model.from_query(query)[0]) for query in lesson.views()]
    plots = [part for picture in pictures for part in picture.plots if isinstance(part, Plot)]
    roles = {label.role for plot in plots for label in plot.of_kind(Label)}
    roles |= {value for p in plots for layer in p.of_kind(Layer) for _, value in layer.style}
    assert not roles & {"ridge", "lasso", "net"}
