"""From true values to the positions at which they are drawn."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from .plot import Axis, Label, Layer, Mark, Plot, Span

Scale = Callable[[np.ndarray], np.ndarray]

_COLUMNS = {
    **dict.fromkeys(("x", "xs", "x0", "x1", "left", "right"), 0),
    **dict.fromkeys(("y", "ys", "y0", "y1", "bottom", "top"), 1),
}
_DECADES = {-1e5: "−10⁵", -1e3: "−10³", -10: "−10", 0: "0", 10: "10", 1e3: "10³", 1e5: "10⁵"}
# A canvas cannot draw to infinity, so a log axis ends this many frames beyond each edge.
_FRAMES_BEYOND = 8


def scaled(plot: Plot) -> Plot:
    """The plot with layers and labels that a linear or a log axis can draw. Series stay true."""
    x, y, frame = plot.x, plot.y, plot.frame
    if x.log or y.log or y.symlog:
        scales = (_scale(x, frame.x), _scale(y, frame.y))
        plot = replace(plot, marks=[[_moved(part, scales) for part in mark] for mark in plot.marks])
    if y.symlog:
        low, high = np.arcsinh(frame.y).tolist()
        ticks = y.ticks or tuple(_DECADES.items())
        y = replace(y, ticks=tuple((float(np.arcsinh(at)), text) for at, text in ticks))
        frame = replace(frame, y=(low, high))
    return replace(plot, x=_named(x), y=_named(y), frame=frame)


def _named(axis: Axis) -> Axis:
    if axis.categories and axis.ticks is None:
        return replace(axis, ticks=tuple(enumerate(axis.categories)))
    return axis


def _scale(axis: Axis, span: Span) -> Scale:
    if axis.symlog:
        return np.arcsinh
    if not axis.log:
        return lambda values: values
    low, high = np.log10(span)
    room = _FRAMES_BEYOND * (high - low)
    least, most = 10 ** np.clip([low - room, high + room], -300, 300)
    return lambda values: np.minimum(np.maximum(values, least), most)


def _moved(part: Mark, scales: tuple[Scale, Scale]) -> Mark:
    if isinstance(part, Label):
        return replace(part, x=scales[0](part.x), y=scales[1](part.y))
    if isinstance(part, Layer):
        data = {k: scales[_COLUMNS[k]](v) if k in _COLUMNS else v for k, v in part.data.items()}
        return replace(part, data=data)
    return part
