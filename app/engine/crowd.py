"""Many starts on one map, run together."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from mathviz.models.shared.base import Model, Refused
from mathviz.models.shared.own_table import TableModel

from .. import marks
from ..marks.plot import Handle, Label, Layer, Mark, Plot, Span
from .lesson import Lesson, Picture

MOST_STARTS, MOST_STEPS = 1000, 200


def paths_from(lesson: Lesson[Any], model: Model, starts: Sequence[Span]) -> np.ndarray:
    """Shape (starts, steps, 2). Each is the lesson's own run from that start."""
    assert lesson.path is not None
    other: Any = type(model)(**model.state)
    if isinstance(model, TableModel):
        other.dataset = model.dataset
    rows = np.arange(min(len(model.frames["step"]), MOST_STEPS + 1))
    other.step = int(rows[-1])
    paths = []
    for start in starts[:MOST_STARTS]:
        with suppress(Refused):
            other.move_start(*start)
            path = lesson.path(other)
            paths.append(path[np.minimum(rows, len(path) - 1)])
    return np.reshape(paths, (-1, len(rows), 2))


def _stands_still(mark: Iterable[Mark]) -> bool:
    return not any(
        (isinstance(part, Layer) and part.reveal != "all")
        or (isinstance(part, Label) and len(part.x) > 1)
        for part in mark
    )


def with_crowd(picture: Picture, paths: np.ndarray) -> Picture:
    """The picture, with the paths in place of its own runs on the plot where starts are dropped."""
    heads = {"x": paths[..., 0].T, "y": paths[..., 1].T}
    alpha = 0.7 if len(paths) < 30 else 0.25
    crowd: list[list[Mark]] = [
        marks.curve(marks.apart(paths), "run", 1.5, line_alpha=alpha, name="Everyone’s runs"),
        [marks.layer("Scatter", heads, "row", size=10, fill_color="run", line_color="surface")],
    ]
    plots = [
        replace(
            plot,
            title="Everyone’s starts",
            note=f"{len(paths)} in all, by plain descent",
            marks=[*filter(_stands_still, plot.marks), *crowd],
        )
        if isinstance(plot, Plot) and any(handle.drops for handle in plot.of_kind(Handle))
        else plot
        for plot in picture.plots
    ]
    return replace(picture, plots=plots)
