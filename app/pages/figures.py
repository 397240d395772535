"""Bokeh figures. Each is built once, without data, and then serves every visitor."""

import json
from functools import cache, lru_cache
from itertools import accumulate
from operator import or_
from typing import Any

import bokeh
from bokeh.core.enums import RenderLevelType
from bokeh.core.property.vectorization import Field
from bokeh.core.serialization import Serializer
from bokeh.model import Model
from bokeh.models import (
    ColumnDataSource,
    LinearAxis,
    LinearScale,
    LogAxis,
    LogScale,
    Range1d,
    glyphs,
)
from bokeh.models import Plot as Figure
from bokeh.models.renderers.glyph_renderer import GlyphRenderer

from ..marks.plot import Axis, Layer, Plot, Style
from ..marks.theme import FONT, color

Part = tuple[str, Style, RenderLevelType]
Encoded = dict[str, Any]


def figure_for(plot: Plot) -> str:
    """The Bokeh document, as JSON, whose renderers match the plot's layers one for one."""
    layers = tuple((part.glyph, part.style, part.reveal != "all") for part in plot.of_kind(Layer))
    x, y = (Axis(log=a.log, visible=a.visible) for a in (plot.x, plot.y))  # Texts come with scenes.
    return _figure(x, y, layers)


@lru_cache(maxsize=512)
def _figure(x: Axis, y: Axis, layers: tuple[tuple[str, Style, bool], ...]) -> str:
    # What the player moves is on the overlay canvas, which repaints without the rest. So is
    # whatever follows it, to keep the order.
    moving = accumulate((moves for _, _, moves in layers), or_)
    parts: list[Part] = [
        (glyph, style, "overlay" if moves else "glyph")
        for (glyph, style, _), moves in zip(layers, moving, strict=True)
    ]
    root = _blank(x, y)

    # Bokeh's models are slow to make and to encode, so figures share their encoded parts.
    renderers = [_renderer(*part, parts[:place].count(part)) for place, part in enumerate(parts)]
    attributes = root["attributes"]
    root = root | {
        "attributes": attributes | {"renderers": attributes.get("renderers", []) + renderers}
    }
    return json.dumps({"version": bokeh.__version__, "roots": [root]}, separators=(",", ":"))


@cache
def _blank(x: Axis, y: Axis) -> Encoded:
    figure = Figure(
        x_range=Range1d(start=1, end=10),
        y_range=Range1d(start=1, end=10),
        x_scale=LogScale() if x.log else LinearScale(),
        y_scale=LogScale() if y.log else LinearScale(),
    )
    return _themed(figure, x, y)


def _axis(axis: Axis) -> LinearAxis | LogAxis:
    made = LogAxis() if axis.log else LinearAxis()
    made.ticker.update(desired_num_ticks=5, num_minor_ticks=0)
    made.update(
        visible=axis.visible,
        axis_line_color=None,
        major_tick_line_color=None,
        minor_tick_line_color=None,
        major_tick_out=0,
        minor_tick_out=0,
        major_label_standoff=6,
        major_label_text_font=FONT,
        major_label_text_font_size="12px",
        major_label_text_color=color("muted"),
        axis_label_standoff=3,
        axis_label_text_font=FONT,
        axis_label_text_font_size="13.2px",  # 13 is a default, which Present could not enlarge.
        axis_label_text_font_style="normal",
        axis_label_text_color=color("ink"),
    )
    return made


def _themed(figure: Figure, x: Axis, y: Axis) -> Encoded:
    figure.update(
        below=[_axis(x)],
        left=[_axis(y)],
        sizing_mode="stretch_both",
        title=None,
        toolbar_location=None,
        background_fill_color=color("surface"),
        border_fill_color=color("surface"),
        outline_line_color=color("rule"),
        min_border_top=6,
        min_border_right=8,
        min_border_bottom=1,
        min_border_left=50 if y.visible else 8,
    )
    return _encode(figure)


@lru_cache(maxsize=2048)
def _renderer(glyph: str, style: Style, level: RenderLevelType, copy: int) -> Encoded:
    """Equal layers of one figure need ids of their own, so each asks for another `copy`."""
    colored = {key: color(v) if key.endswith("_color") and v else v for key, v in style}
    shape = getattr(glyphs, glyph)(**colored)
    specs = (shape.lookup(name).get_value(shape) for name in shape.dataspecs())
    columns = ColumnDataSource({spec.field: [] for spec in specs if isinstance(spec, Field)})
    return _encode(
        GlyphRenderer(
            glyph=shape,
            data_source=columns,
            selection_glyph=None,
            nonselection_glyph=None,
            level=level,
        )
    )


def _encode(model: Model) -> Encoded:
    encoded: Encoded = Serializer(deferred=False).encode(model)
    return encoded
