"""Marks for several runs that share one player."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mathviz.core.descent.race import from_here_on

from .. import marks
from .plot import Frame, Mark


@dataclass(frozen=True)
class Runner:
    """How one run looks in every plot. Its dashes and labels tell it apart without color."""

    name: str
    role: str
    dash: str = "solid"
    width: float = 1.8

    def on_map(self, path: np.ndarray, dot: float = 3.5) -> list[Mark]:
        """A path through the weights, named at its head once it has left the start."""
        heads = np.where((path == path[0]).all(axis=1, keepdims=True), np.nan, path)
        return [
            *marks.trail(path, self.role, self.dash, dot, self.width),
            *marks.label(self.name, heads, self.role),
        ]

    def on_chart(self, x: np.ndarray, loss: np.ndarray, frame: Frame, diverges: bool) -> list[Mark]:
        """A loss curve on a log axis, which runs along the bottom of the frame if it gets there.

        A run that `diverges` ends in a cross where it leaves through the top for good.
        """
        x, loss = x[x <= frame.x[1]], loss[x <= frame.x[1]]
        top = frame.y[1] / 1.5
        gone = from_here_on(loss > top) & diverges
        points = np.column_stack([x, np.maximum(loss, frame.y[0] * 1.3)])
        points[gone] = x[gone.argmax()], top
        end = np.where(gone[:, None], points, np.nan)
        head = np.where(gone[:, None], np.nan, np.minimum(points, (np.inf, frame.y[1])))
        line, _, dot, _ = marks.trail(points, self.role, self.dash, 2, self.width)
        cross: dict[str, Any] = {"marker": "x", "size": 15, **marks.stroke(self.role, 2.5)}
        drawn = [line, dot, marks.layer("Scatter", marks.xy(end), "current", **cross)]
        drawn += marks.label(self.name, head, self.role)
        drawn += marks.label(f"{self.name} diverged", end, self.role, gap=12)
        return drawn


def lit_points(points: np.ndarray, batches: list[np.ndarray], **style: Any) -> list[Mark]:
    """Marks on the points that the step has just read."""
    lit = np.zeros((len(batches) + 1, len(points)), bool)
    lit[np.repeat(np.arange(1, len(lit)), list(map(len, batches))), np.concatenate(batches)] = True
    data = {**marks.xy(points), "lit": lit}
    return [marks.layer("Scatter", data, "row", fill_alpha="lit", line_alpha="lit", **style)]
