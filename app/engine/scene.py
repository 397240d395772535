"""From a model to the scene that shows it."""

from collections.abc import Sequence
from typing import Any

from mathviz.data.tables.table import TableError
from mathviz.models.shared.base import Model
from mathviz.models.shared.own_table import TableModel

from ..marks.plot import Handle, Label, Layer, Plot, Span, glyphs_of
from ..marks.scales import scaled
from .crowd import paths_from, with_crowd
from .lesson import Lesson
from .messages import Layout, Scene
from .tables import VisitorTables
from .text import first_that_holds
from .wire import Bulk


def scene_of(
    lesson: Lesson[Any],
    model: Model,
    tables: VisitorTables | None = None,
    starts: Sequence[Span] = (),
) -> Scene:
    """With `tables`, the model first gets the table that its settings name."""
    if tables and isinstance(model, TableModel):
        try:
            tables.supply(model)
        except TableError as error:
            return Scene(model.query, model.state, model.cursor, needs=str(error))
    picture = lesson.draw(model)
    if starts and lesson.path:
        picture = with_crowd(picture, paths_from(lesson, model, starts))
    text, state = lesson.text, model.state
    columns = {**state, **model.values, **model.frames}
    return Scene(
        model.query,
        state,
        model.cursor,
        table=_table_note(model),
        lead=text.lead(state),
        idea=first_that_holds(text.ideas, state),
        goals={name: task.goal.is_met(columns) for name, task in text.goals.items()},
        values=model.values,
        frames=model.frames,
        history=model.history,
        row=model.cursor_row,
        final_step=model.final_step,
        plots=[_plot(p) if isinstance(p, Plot) else vars(p) for p in picture.plots],
        layout=Layout(picture.layout, picture.columns, picture.rows),
        hints=picture.hints,
    )


def _table_note(model: Model) -> str:
    if not isinstance(model, TableModel) or (data := model.dataset) is None:
        return ""
    single = model.one_feature or len(data.names) == 1
    used = data.names[0] if single else f"{len(data.names)} features"
    return " ".join([f"{len(data.y):,} rows: {data.target} from {used}.", *data.notes])


def _plot(plot: Plot) -> dict[str, Any]:
    plot = scaled(plot)
    layers = plot.of_kind(Layer)
    return {
        **{name: value for name, value in vars(plot).items() if name != "marks"},
        "x": vars(plot.x),
        "y": vars(plot.y),
        "frame": vars(plot.frame),
        "figure": Bulk(glyphs_of(layers)),
        "series": [{**vars(part), "layer": i} for part, i in plot.series_and_layers()],
        "layers": [{**vars(part), "style": None} for part in layers],
        "labels": [vars(part) for part in plot.of_kind(Label)],
        "handles": [vars(part) for part in plot.of_kind(Handle)],
    }
