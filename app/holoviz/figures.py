"""A lesson's plots as HoloViews elements, made from the series that its marks carry."""

from collections.abc import Iterator
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import Any, Literal

import holoviews as hv
import numpy as np

from mathviz.data.tables.wording import distinct
from mathviz.models.shared.base import Model, Values

from ..engine.lesson import Lesson
from ..marks.plot import Plot, Series
from ..marks.table import Cell, Table
from .lookup import filled, lesson_of
from .styles import frame_options, legend_options, series_options


def figure(
    model: Model,
    name: str,
    lesson: Lesson[Any] | None = None,
    theme: Literal["light", "dark"] = "light",
) -> Any:
    """The plot of this name as an Overlay with one element for each series, or an hv.Table.

    A path is whole. What the player moves stands at the model's step.
    """
    plots = {plot.name: plot for plot in (lesson or lesson_of(model)).draw(model).plots}
    if name not in plots:
        raise ValueError(f"There is no plot “{name}” at these settings. Choose {_or(plots)}.")
    backends, plot, readings = _backends(), plots[name], model.readings()
    if isinstance(plot, Table):
        return _table(plot, readings)

    axes = [filled(plot.x.header, readings) or "x", filled(plot.y.header, readings) or "y"]
    shown = [(s, s.columns(model.cursor_row)) for s in plot.of_kind(Series)]
    shown = [(s, columns) for s, columns in shown if not np.isnan(columns[0] + columns[1]).all()]
    elements = []
    for series, columns in shown:
        names = distinct([*axes, *(filled(header, readings) for header in series.more)])
        elements.append(_element(series, columns, names).relabel(filled(series.name, readings)))
    overlay = hv.Overlay(elements or [hv.Curve([], *distinct(axes))])
    for backend in backends:
        # Each element has the frame's options, because `*` drops those of an overlay.
        frame = frame_options(plot, [filled(plot.title, readings), *axes], backend, theme)
        for element, (series, _) in zip(elements, shown, strict=True):
            element.opts(backend=backend, **frame, **series_options(series, backend, theme))
        overlay.opts(backend=backend, **frame, **legend_options(len(elements), backend, theme))
    return overlay


def _or(plots: dict[str, Plot | Table]) -> str:
    return " or ".join(f"“{name}”" for name in plots)


@cache
def _backends() -> list[str]:
    """Options can only be set for a back end that is loaded, and `hv.save` loads one too late."""
    chosen = hv.Store.current_backend if hv.Store.renderers else "bokeh"
    import_module("holoviews.plotting.bokeh")
    if printable := find_spec("matplotlib"):
        import_module("holoviews.plotting.mpl")
    hv.Store.set_current_backend(chosen)
    return ["bokeh", "matplotlib"] if printable else ["bokeh"]


def _element(series: Series, columns: list[np.ndarray], names: list[str]) -> Any:
    dimensions = [hv.Dimension(name) for name in names]
    if series.shape == "surface":
        return hv.QuadMesh(tuple(columns), dimensions[:2], dimensions[2:])
    if series.shape == "contours":
        rings = [
            dict(zip(names, [x, y, *(level[0] for level in levels)], strict=True))
            for x, y, *levels in zip(*columns, strict=True)
        ]
        return hv.Contours(rings, dimensions[:2], dimensions[2:])
    if columns[0].ndim > 1:  # Pieces are joined, with a gap after each.
        columns = [np.column_stack([c, np.full(len(c), np.nan)]).ravel() for c in columns]
    if series.shape == "area":
        return hv.Polygons(list(_pieces(np.column_stack(columns[:2]))), dimensions[:2])
    kind = {"line": hv.Curve, "points": hv.Scatter, "bars": hv.Bars}[series.shape]
    return kind(tuple(map(np.array, columns)), dimensions[:1], dimensions[1:])


def _pieces(points: np.ndarray) -> Iterator[np.ndarray]:
    gaps = np.isnan(points).any(axis=1)
    for piece in np.split(points, np.flatnonzero(gaps)):
        if len(whole := piece[~np.isnan(piece).any(axis=1)]):
            yield whole


def _table(table: Table, readings: Values) -> Any:
    def value(cell: str | float | Cell) -> Any:
        if isinstance(cell, Cell):
            cell = cell.value if cell.exact is None else cell.exact
        if not isinstance(cell, str):
            return cell
        name = cell.removeprefix("[[").removesuffix("]]")
        return readings[name] if name != cell and name in readings else filled(cell, readings)

    header = distinct([str(value(cell)) or "name" for cell in table.header])
    columns = [
        [value(row[j]) if j < len(row) else "" for row in table.rows] for j in range(len(header))
    ]
    mixed = [len({isinstance(cell, str) for cell in column}) > 1 for column in columns]
    data = {
        name: np.array(column, dtype=object if is_mixed else None)
        for name, column, is_mixed in zip(header, columns, mixed, strict=True)
    }
    return hv.Table(data, header[:1], header[1:], label=filled(table.title, readings))
