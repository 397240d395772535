"""The theme as HoloViews options, for Bokeh and for Matplotlib."""

from typing import Any

from ..marks.plot import Axis, Plot, Series
from ..marks.theme import COLORS

Options = dict[str, Any]
_MOST_KEYED = 8  # A longer legend would hide the plot. Hover still names each series.


def _color(role: str, theme: str) -> str:
    return COLORS[role][theme == "dark"]


def series_options(series: Series, backend: str, theme: str) -> Options:
    color, bokeh = _color(series.role, theme), backend == "bokeh"
    width = "line_width" if bokeh else "linewidth"
    options: Options
    match series.shape:
        case "line":
            options = {"color": color, width: 2 if series.dash == "solid" else 1.5}
            options["line_dash" if bokeh else "linestyle"] = series.dash
        case "points":
            options = {"color": color, **({"size": 7} if bokeh else {"s": 24})}
        case "bars":
            options = {"color": color, "alpha": 0.6, **({width: 0} if bokeh else {})}
        case "area":
            options = {"fill_color" if bokeh else "facecolor": color, "alpha": 0.2, width: 0}
        case "contours":
            options = {"color": color, "alpha": 0.5, width: 1, "cmap": [color, color]}
        case "surface":
            options = {"cmap": "Blues_r", "colorbar": True}
    options["show_legend"] = series.shape not in ("contours", "surface")
    if bokeh:
        options["tools"] = ["hover"]
    return options


def legend_options(count: int, backend: str, theme: str) -> Options:
    options: Options = {"show_legend": 1 < count <= _MOST_KEYED}
    if backend == "bokeh":
        options["legend_opts"] = {
            "label_text_color": _color("ink", theme),
            "background_fill_color": _color("surface", theme),
            "border_line_color": None,
        }
    return options


def frame_options(plot: Plot, texts: list[str], backend: str, theme: str) -> Options:
    """`texts` are the title and the axes' labels."""
    bokeh = backend == "bokeh"
    # Both back ends would typeset a column's name if it had dollar signs around it.
    plain = [text.replace("$", "$\N{ZERO WIDTH SPACE}" if bokeh else r"\$") for text in texts]
    options: Options = {
        "title": plain[0].replace("{", "{{").replace("}", "}}"),
        "xlabel": plain[1],
        "ylabel": plain[2],
        "bgcolor": _color("surface", theme),
        "show_grid": bokeh,
        **_axis("x", plot.x),
        **_axis("y", plot.y),
    }
    if not plot.solid:  # The frame of a 3D plot is that of its projection.
        options |= {"xlim": plot.frame.x, "ylim": plot.frame.y}
    (left, right), (bottom, top) = plot.frame.x, plot.frame.y
    is_map = plot.frame.equal and not plot.solid
    shape = (right - left) / (top - bottom) if is_map else 1.4
    if not bokeh:
        return options | {"aspect": shape if is_map else "auto", "fig_inches": 5}
    ink, muted, rule = (_color(role, theme) for role in ("ink", "muted", "rule"))
    surface = options["bgcolor"]
    look = {
        "plot.border_fill_color": surface,
        "plot.outline_line_color": None,
        "plot.title.text_color": ink,
        "plot.axis.axis_line_color": None,
        "plot.axis.major_tick_line_color": None,
        "plot.axis.minor_tick_line_color": None,
        "plot.axis.major_label_text_color": muted,
        "plot.axis.axis_label_text_color": ink,
        "plot.axis.axis_label_text_font_style": "normal",
    }
    return options | {
        "frame_height": 280,
        "frame_width": round(280 * shape),
        "gridstyle": {"grid_line_color": rule, "grid_line_alpha": 0.6},
        "backend_opts": look,
    }


def _axis(name: str, axis: Axis) -> Options:
    options: Options = {f"log{name}": axis.log}
    if ticks := axis.ticks or tuple(enumerate(axis.categories)):
        options[f"{name}ticks"] = list(ticks)
    return options
