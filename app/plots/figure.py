"""Bokeh figures. Each is built once, without data, and then serves every visitor."""

import json
from functools import cache

from bokeh.core.property.vectorization import Field
from bokeh.document import Document
from bokeh.models import (
    BasicTicker,
    ColumnDataSource,
    GlyphRenderer,
    LinearAxis,
    LinearScale,
    LogAxis,
    LogScale,
    LogTicker,
    Range1d,
    glyphs,
)
from bokeh.models import Plot as Figure

from .plot import Layer, Plot, Style
from .theme import FONT, color

_LABEL: Style = (
    ("text", "text"),
    ("x_offset", "dx"),
    ("y_offset", "dy"),
    ("text_align", "center"),
    ("text_baseline", "middle"),
    ("text_font_size", "13px"),
    ("text_font_style", "bold"),
)


def figure_for(plot: Plot) -> str:
    """The Bokeh document, as JSON, whose renderers match the plot's layers one for one."""
    layers = tuple((part.glyph, part.style, part.reveal != "all") for part in plot.of_kind(Layer))
    return _figure(plot.x.log, plot.y.log, layers)


@cache
def _figure(log_x: bool, log_y: bool, layers: tuple[tuple[str, Style, bool], ...]) -> str:
    figure = Figure(
        x_range=Range1d(1, 10),
        y_range=Range1d(1, 10),
        x_scale=LogScale() if log_x else LinearScale(),
        y_scale=LogScale() if log_y else LinearScale(),
    )
    # What the player moves is on the overlay canvas, which repaints without the rest. So is
    # whatever follows it, to keep the order.
    overlay = False
    for glyph, style, moves in layers:
        overlay = overlay or moves
        figure.renderers.append(_renderer(glyph, style, overlay))
    figure.add_layout(LogAxis(ticker=LogTicker()) if log_x else LinearAxis(), "below")
    figure.add_layout(LogAxis(ticker=LogTicker()) if log_y else LinearAxis(), "left")
    return finish(figure)


def finish(figure: Figure) -> str:
    """Give a figure the shared theme and the layers for labels, and serialize it."""
    font = (*_LABEL, ("text_font", {"value": FONT}))
    halo = (("text_outline_color", color("surface")), ("text_outline_width", 3))
    figure.renderers.append(_renderer("Text", (*font, *halo, ("text_color", "color")), True))
    figure.renderers.append(_renderer("Text", (*font, ("text_color", "color")), True))
    figure.update(
        sizing_mode="stretch_both",
        title=None,
        toolbar_location=None,
        background_fill_color=color("surface"),
        border_fill_color=color("surface"),
        outline_line_color=color("rule"),
        min_border_left=50,
        min_border_top=6,
        min_border_right=8,
        min_border_bottom=0,
    )
    for axis in figure.axis:
        axis.update(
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
            axis_label_text_font_size="13px",
            axis_label_text_font_style="normal",
            axis_label_text_color=color("ink"),
        )
        if isinstance(axis.ticker, BasicTicker | LogTicker):
            axis.ticker.update(desired_num_ticks=5, num_minor_ticks=0)
    document = Document()
    document.add_root(figure)
    serialized = dict(document.to_json(deferred=False))
    serialized.pop("defs", None)  # Panel's models, which no figure uses
    return json.dumps(serialized, separators=(",", ":"))


def _renderer(glyph: str, style: Style, overlay: bool) -> GlyphRenderer:
    shape = getattr(glyphs, glyph)(**dict(style))
    specs = (shape.lookup(name).get_value(shape) for name in shape.dataspecs())
    return GlyphRenderer(
        glyph=shape,
        data_source=ColumnDataSource({spec.field: [] for spec in specs if isinstance(spec, Field)}),
        selection_glyph=None,
        nonselection_glyph=None,
        level="overlay" if overlay else "glyph",
    )
