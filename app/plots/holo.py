"""HoloViews figures, for the charts that summarize many fits."""

from typing import cast

import holoviews as hv
import holoviews.plotting.bokeh
from bokeh.models import Plot, Range1d

from .plot import Axis, Style

hv.Store.set_current_backend("bokeh")
_ELEMENTS = {"Line": hv.Curve, "Scatter": hv.Scatter, "Patch": hv.Area}


def overlay(x: Axis, y: Axis, layers: list[tuple[str, Style]]) -> Plot:
    """An overlay with one element for each layer. Scenes replace its stand-in data."""
    elements = [
        _ELEMENTS[glyph]([(1, 1), (10, 10)], "x", "y").opts(
            **{name: list(value) if name == "line_dash" else value for name, value in style}
        )
        for glyph, style in layers
    ]
    chart = hv.Overlay(elements).opts(
        logx=x.log,
        logy=y.log,
        xlim=(1, 10),
        ylim=(1, 10),
        responsive=True,
        show_legend=False,
        default_tools=[],
    )
    figure = hv.render(chart, backend="bokeh")
    figure.update(
        x_range=Range1d(start=1, end=10), y_range=Range1d(start=1, end=10), center=[], tools=[]
    )
    for renderer in figure.renderers:
        renderer.update(selection_glyph=None, nonselection_glyph=None, muted_glyph=None)
        renderer.data_source.data = {"x": [], "y": []}
    return cast(Plot, figure)
