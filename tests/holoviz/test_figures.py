import holoviews as hv
import numpy as np
import pytest
from bokeh.models import HoverTool, LogScale, WheelZoomTool

from mathviz.app.catalog import LESSONS
from mathviz.app.holoviz import figure
from mathviz.app.marks.plot import Plot, Series
from mathviz.app.marks.theme import COLORS
from mathviz.data.dataset import Dataset
from mathviz.models.loss_bowl import LossBowl


def states(lesson):
    """A model for each set of plots and series that the lesson can show."""
    seen = set()
    for query in lesson.views():
        model, _ = lesson.model.from_query(query)
        for plot in lesson.draw(model).plots:
            shapes = {s.shape for s in plot.of_kind(Series)} if isinstance(plot, Plot) else ()
            if (key := (plot.name, frozenset(shapes))) not in seen:
                seen.add(key)
                yield model, plot


def points(x, y):
    pairs = np.column_stack([np.ravel(x), np.ravel(y)])
    return np.unique(pairs[~np.isnan(pairs).any(axis=1)], axis=0)


@pytest.mark.parametrize("slug", LESSONS)
def test_every_plot_has_a_figure_with_its_true_values(slug):
    for model, plot in states(LESSONS[slug]):
        made = figure(model, plot.name)
        if isinstance(plot, Plot):
            wanted = [points(*s.columns(model.cursor_row)[:2]) for s in plot.of_kind(Series)]
            found = [points(part.dimension_values(0), part.dimension_values(1)) for part in made]
            np.testing.assert_equal(found, [pairs for pairs in wanted if len(pairs)])
            assert not any("[[" in part.label for part in made)
        else:
            assert made.shape == (len(plot.rows), len(plot.header))
            assert "[[" not in made.dframe().to_csv()
        for backend in ("bokeh", "matplotlib"):
            hv.render(made, backend)


def test_the_loss_curve_is_the_models_run():
    model = LossBowl(rate=0.1)
    curve = figure(model, "loss").Curve.This_run
    np.testing.assert_array_equal(curve["loss"], model.run.loss)
    np.testing.assert_array_equal(curve["step"], np.arange(len(model.run.loss)))

    drawn = hv.render(figure(model, "loss"))
    assert isinstance(drawn.y_scale, LogScale)
    assert {HoverTool, WheelZoomTool} <= {type(tool) for tool in drawn.tools}
    assert drawn.renderers[-1].glyph.line_color == COLORS["run"][0]


def test_a_wrong_name_lists_the_right_ones():
    with pytest.raises(ValueError, match="“bowl” or “line” or “loss”"):
        figure(LossBowl(), "los")


def test_figures_compose_and_follow_a_model():
    model = LossBowl(rate=0.1)
    live = hv.DynamicMap(
        lambda rate: figure(model, "loss") * hv.HLine(1), streams={"rate": model.param.rate}
    )
    drawn = hv.render(live + figure(model, "bowl"))
    assert isinstance(drawn.children[0][0].y_scale, LogScale)
    model.rate = 0.2
    losses = [r.data_source.data["loss"] for r in drawn.children[0][0].renderers[:2]]
    np.testing.assert_array_equal(losses[1], model.run.loss)


def test_a_columns_name_stays_text_in_print(tmp_path):
    x = np.arange(9.0)
    model = LossBowl(dataset=Dataset(x[:, None], x**2, (r"$\oops$ {a} [[loss]]",), "$$y$$"))
    line = figure(model, "line")
    assert line.Scatter.Data.kdims[0].name == r"$\oops$ {a} [[loss]]"
    hv.save(line, tmp_path / "line.pdf", backend="matplotlib")
    assert (tmp_path / "line.pdf").read_bytes().startswith(b"%PDF")
