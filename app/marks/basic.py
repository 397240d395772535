"""The basic marks. Each returns the layers, labels and handles that draw it.

A mark that shows data takes a `name`, and then also returns its `Series`. One without a name is
only a guide for the eye, and is left out of exports.

Points are arrays (..., 2). A mark with nothing to show takes `NOWHERE`, so that the plot keeps
its layers and the browser keeps its figure.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mathviz.core.descent.bowl import Bowl
from mathviz.core.descent.contours import contours

from .plot import Frame, Handle, Label, Layer, Mark, Reveal, Series, Shape, Span, padded

NOWHERE = np.empty((0, 2))
DASHES: dict[str, tuple[int, ...]] = {"solid": (), "dashed": (5, 4), "dotted": (2, 3)}
_RINGS = 2.1 * (np.arange(13, 0, -1) / 13) ** 1.7


def layer(
    glyph: str, data: Mapping[str, Any], reveal: Reveal = "all", spoiler: bool = False, **style: Any
) -> Layer:
    """A glyph, by Bokeh's name for it. Its colors are roles of the theme."""
    return Layer(glyph, tuple(style.items()), data, reveal, spoiler)


def series(
    name: str, shape: Shape, x: ArrayLike, y: ArrayLike, role: str = "ink", **options: Any
) -> list[Mark]:
    """A mark's true values. Without a name there are none to keep."""
    if not name:
        return []
    return [Series(name, shape, np.asarray(x, float), np.asarray(y, float), role, **options)]


def xy(points: ArrayLike) -> dict[str, np.ndarray]:
    rows = np.asarray(points, dtype=float).reshape(-1, 2)
    return {"x": rows[:, 0], "y": rows[:, 1]}


def literal(text: str) -> str:
    """A user's text, such as a column's name, in a form that is never taken for a slot."""
    return text.replace("[", "[\N{ZERO WIDTH SPACE}")


def apart(pieces: np.ndarray) -> np.ndarray:
    """Curves or outlines (k, m, 2) as one, with a row of NaN after each."""
    return np.concatenate([pieces, np.full((len(pieces), 1, 2), np.nan)], axis=1).reshape(-1, 2)


def stroke(role: str, width: float, dash: str = "solid", alpha: float = 1) -> dict[str, Any]:
    return {"line_color": role, "line_width": width, "line_dash": DASHES[dash], "line_alpha": alpha}


def label(text: str, at: ArrayLike, role: str = "ink", **placing: Any) -> list[Mark]:
    """Text beside a point, or beside the current point of a path."""
    x, y = xy(at).values()
    return [Label(text, x, y, role, **placing)]


def dots(
    at: ArrayLike, role: str = "ink", size: float = 7, *, name: str = "", **style: Any
) -> list[Mark]:
    data, style = xy(at), {"fill_color": role, "line_color": None, **style}
    return [*series(name, "points", role=role, **data), layer("Scatter", data, size=size, **style)]


def ring(at: ArrayLike, role: str = "ink", **style: Any) -> list[Mark]:
    """An open dot, for a place that is aimed at."""
    return dots(at, role, 11, fill_color="surface", line_color=role, line_width=2, **style)


def curve(
    points: ArrayLike,
    role: str,
    width: float = 2,
    dash: str = "solid",
    *,
    name: str = "",
    **style: Any,
) -> list[Mark]:
    data, style = xy(points), {"line_join": "round", **stroke(role, width, dash), **style}
    return [*series(name, "line", role=role, dash=dash, **data), layer("Line", data, **style)]


def segments(
    starts: ArrayLike, ends: ArrayLike, role: str, width: float = 1, **style: Any
) -> list[Mark]:
    starts, ends = np.broadcast_arrays(np.asarray(starts, dtype=float), ends)
    return curve(apart(np.stack([starts, ends], axis=-2).reshape(-1, 2, 2)), role, width, **style)


def rule(
    frame: Frame, role: str = "muted", *, x: ArrayLike = (), y: ArrayLike = (), **style: Any
) -> list[Mark]:
    """Lines across the frame, upright at each x and level at each y."""
    (left, right), (bottom, top) = (padded(s, 5) if frame.equal else s for s in (frame.x, frame.y))
    lines = [[(at, bottom), (at, top)] for at in np.ravel(x)]
    lines += [[(left, at), (right, at)] for at in np.ravel(y)]
    ends = np.reshape(lines, (-1, 2, 2))
    return segments(ends[:, 0], ends[:, 1], role, **style)


def area(
    outline: ArrayLike, role: str, alpha: float = 0.15, *, name: str = "", **style: Any
) -> list[Mark]:
    """A filled shape. Rows of NaN separate its pieces."""
    data, style = (
        xy(outline),
        {"fill_color": role, "fill_alpha": alpha, "line_color": None, **style},
    )
    return [*series(name, "area", role=role, **data), layer("Patch", data, **style)]


def band(
    x: np.ndarray, low: ArrayLike, high: ArrayLike, role: str, alpha: float = 0.15, **style: Any
) -> list[Mark]:
    x, low, high = np.broadcast_arrays(x, low, high)
    outline = np.column_stack([np.r_[x, x[::-1]], np.r_[low, high[::-1]]])
    return area(outline, role, alpha, **style)


def bars(
    x: ArrayLike,
    heights: ArrayLike,
    width: ArrayLike,
    role: str,
    alpha: float = 1,
    *,
    name: str = "",
    shift: float = 0,
    **style: Any,
) -> list[Mark]:
    """Bars that stand on 0, drawn `shift` to the right of x.

    Heights with a row for each step follow the player.
    """
    x, heights, half = np.asarray(x, float), np.asarray(heights, float), np.divide(width, 2)
    data = {
        "left": x + shift - half,
        "right": x + shift + half,
        "bottom": np.zeros(len(x)),
        "top": heights,
    }
    style = {"fill_color": role, "fill_alpha": alpha, "line_color": None, **style}
    by_step = heights.ndim == 2
    return [
        *series(name, "bars", x, heights, role, by_step=by_step),
        layer("Quad", data, "row" if by_step else "all", **style),
    ]


def arrows(
    tails: ArrayLike,
    tips: ArrayLike,
    frame: Frame,
    role: str,
    width: float = 2,
    *,
    name: str = "",
    **style: Any,
) -> list[Mark]:
    """Arrows (k, 2) in a frame with equal units; with shape (steps, k, 2) they follow the step."""
    tail, tip = np.broadcast_arrays(np.atleast_2d(tails) @ [1, 1j], np.atleast_2d(tips) @ [1, 1j])
    length = np.maximum(np.abs(tail - tip), 1e-300)
    barb = (tail - tip) / length * np.minimum(0.03 * (frame.y[1] - frame.y[0]), length / 2)
    gap, turn = tip * complex(np.nan, np.nan), np.exp(0.45j)
    strokes = np.stack([tail, tip, gap, tip + barb * turn, tip, tip + barb / turn, gap], axis=-1)
    line = strokes.reshape(*tip.shape[:-1], -1)
    style = {"line_join": "round", "line_cap": "round", **stroke(role, width), **style}
    shafts, by_step = strokes[..., :3].reshape(*tip.shape[:-1], -1), line.ndim == 2
    return [
        *series(name, "line", shafts.real, shafts.imag, role, by_step=by_step),
        layer("Line", {"x": line.real, "y": line.imag}, "row" if by_step else "all", **style),
    ]


def loss_contours(bowl: Bowl, frame: Frame) -> list[Mark]:
    """Shaded contours of a bowl, darkest at its minimum."""
    half = (frame.y[1] - frame.y[0]) / 2
    center = np.array([np.mean(frame.x), np.mean(frame.y)])
    levels = bowl.curvatures[0] / 2 * (half * _RINGS) ** 2
    return contour_map(contours(bowl, levels, center, 6 * half), bowl.floor + levels)


def contour_map(rings: np.ndarray, losses: np.ndarray, alpha: float = 0.05) -> list[Mark]:
    """Closed contours (k, m, 2) at these losses (k,). Their shades add up toward the inside."""
    xs, ys = rings[..., 0], rings[..., 1]
    style: dict[str, Any] = {
        "fill_color": "bowl",
        "fill_alpha": alpha,
        **stroke("contour", 1, alpha=0.72),
    }
    return [
        *series("Contours", "contours", xs, ys, "bowl", more={"loss": losses[:, None]}),
        layer("Patches", {"xs": xs, "ys": ys}, **style),
    ]


def trail(
    path: ArrayLike,
    role: str = "run",
    dash: str = "solid",
    dot: float = 6,
    width: float = 2,
    *,
    name: str = "",
    more: Mapping[str, np.ndarray] = {},
) -> list[Mark]:
    """A path that the player reveals, with a dot for every step and a pointer if it leaves."""
    data = xy(path)
    head: dict[str, Any] = {"fill_color": role, "line_color": "surface", "line_width": 1.5}
    return [
        *series(name, "line", role=role, dash=dash, more=more, **data),
        layer("Line", data, "trail", line_join="round", **stroke(role, width, dash)),
        layer("Scatter", data, "trail", size=dot, fill_color=role, line_color=None),
        layer("Scatter", data, "current", size=dot + 6, **head),
        layer("Line", data, "edge", line_join="round", line_cap="round", **stroke(role, 3)),
    ]


def whole_path(path: ArrayLike, role: str, dot: float = 4, *, name: str = "") -> list[Mark]:
    """A finished run, dashed, to compare the current one with."""
    return [*curve(path, role, 1.5, "dashed", name=name), *dots(path, role, dot)]


def step_label(path: ArrayLike, role: str = "run") -> list[Mark]:
    """The step's number beside the head of a path, once it has left the start."""
    heads = np.array(path, dtype=float)
    heads[0] = np.nan
    return label("Step [[step]]", heads, role, gap=11)


def next_step(path: ArrayLike, role: str = "run") -> list[Mark]:
    """A preview of where the next step lands."""
    data = xy(path)
    landing = {name: column[1:] for name, column in data.items()}
    hollow: dict[str, Any] = {"fill_color": "surface", "line_color": role, "line_width": 1.5}
    return [
        layer("Line", data, "next", True, **stroke(role, 1.5, "dotted")),
        layer("Scatter", landing, "current", True, size=7, **hollow),
    ]


def fitted_line(
    lines: ArrayLike,
    role: str = "run",
    width: float = 2.5,
    dash: str = "solid",
    *,
    name: str = "",
    across: Span = (0, 1),
) -> list[Mark]:
    """The line of the current step, from rows of intercept and slope.

    Its series holds the line's ends at the two x of `across`.
    """
    w0, w1 = xy(lines).values()
    ends = w0[:, None] + np.outer(w1, across)
    return [
        *series(name if len(w0) else "", "line", across, ends, role, dash=dash, by_step=True),
        layer("Line", {"w0": w0, "w1": w1}, "line", **stroke(role, width, dash)),
    ]


def residuals(lines: ArrayLike, points: ArrayLike, role: str = "run") -> list[Mark]:
    """The vertical gaps between the points and the line of the current step."""
    w0, w1 = xy(lines).values()
    data = {"w0": w0, "w1": w1, **xy(points)}
    return [layer("Line", data, "gaps", **stroke(role, 1.5, alpha=0.45))]


def grip(gesture: str, name: str, at: ArrayLike, **options: Any) -> list[Mark]:
    """A point to drag whose place is no datum, such as the knob on a rule."""
    point = xy(at)
    return [
        *dots(at, "run", 13, line_color="surface", line_width=2),
        Handle(gesture, name, point["x"], point["y"], **options),
    ]


def handle(gesture: str, name: str, at: ArrayLike, **options: Any) -> list[Mark]:
    """One point to drag."""
    return [*series(name, "points", role="run", **xy(at)), *grip(gesture, name, at, **options)]


def data_points(points: ArrayLike, gesture: str = "move_point") -> list[Mark]:
    """Data that can be dragged."""
    at = xy(points)
    return [
        *dots(points, name="Data"),
        Handle(gesture, "Data point", at["x"], at["y"], first_number=0, subtle=True),
    ]


def fan(pivot: np.ndarray, slope: float, tilt: float, frame: Frame, role: str) -> list[Mark]:
    """The lines through a pivot whose slopes are within `tilt` of `slope`."""
    width = frame.x[1] - frame.x[0]
    run = np.array([frame.x[0] - width, frame.x[1] + width] * 2)[[0, 1, 3, 2]] - pivot[0]
    corners = pivot + np.column_stack([run, run * (slope + tilt * np.array([1, 1, -1, -1]))])
    return area(corners, role, 0.09)
