"""Marks for several runs that share one player."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from .. import marks
from .plot import Frame, Mark

_ALL = {3: "All three", 4: "All four"}


@dataclass(frozen=True)
class Runner:
    """How one run looks in every plot. Its dashes and labels tell it apart without color."""

    name: str
    role: str
    dash: str = "solid"
    width: float = 1.8

    def on_map(self, path: np.ndarray) -> list[Mark]:
        """A path through the weights."""
        steps = {"step": np.arange(len(path))}
        return marks.trail(path, self.role, self.dash, 3.5, self.width, name=self.name, more=steps)

    def on_chart(
        self, x: np.ndarray, loss: np.ndarray, frame: Frame, diverged: np.ndarray
    ) -> list[Mark]:
        """A loss curve on a log axis. The model says at which steps the run has `diverged`.

        While the curve is outside the frame, its name stays where it left, beside a triangle that
        points after it, or a cross once it has diverged.
        """
        shown = x <= frame.x[1]
        x, loss, diverged = x[shown], loss[shown], diverged[shown]
        side = (loss > frame.y[1]).astype(int) - (loss < frame.y[0])
        entered = np.maximum.accumulate(np.arange(len(x)) * (np.diff(side, prepend=side[0]) != 0))
        inset = (frame.y[1] / frame.y[0]) ** 0.04
        exits = np.column_stack(
            [x[entered], np.where(side < 0, frame.y[0] * inset, frame.y[1] / inset)]
        )
        points = np.column_stack([x, loss])
        heads = np.where((side == 0)[:, None] & ~diverged[:, None], points, exits)

        def where(holds: np.ndarray) -> np.ndarray:
            return np.where(holds[:, None], heads, np.nan) if holds.any() else marks.NOWHERE

        def marker(shape: str, size: float, holds: np.ndarray) -> Mark:
            style: dict[str, Any] = {"fill_color": self.role, **marks.stroke(self.role, 2.5)}
            data = marks.xy(where(holds))
            return marks.layer("Scatter", data, "current", marker=shape, size=size, **style)

        line: dict[str, Any] = marks.stroke(self.role, self.width, self.dash)
        return [
            *marks.series(self.name, "line", x, loss, self.role, dash=self.dash),
            marks.layer("Line", marks.xy(points), "trail", line_join="round", **line),
            marker("circle", 5, (side == 0) & ~diverged),
            marker("inverted_triangle", 7, (side < 0) & ~diverged),
            marker("triangle", 7, (side > 0) & ~diverged),
            marker("x", 15, diverged),
            *marks.label(self.name, where(~diverged), self.role),
            *marks.label(f"{self.name} diverged", where(diverged), self.role, gap=12),
        ]


def merged_labels(
    places: Mapping[str, np.ndarray], roles: Mapping[str, str], near: tuple[float, float]
) -> list[Mark]:
    """A label for each place (steps, 2). Places that are `near` in x and in y share one."""
    names, at = list(places), np.array(list(places.values()))
    gaps = np.abs(at[:, None] - at)
    close = ((gaps[..., 0] <= near[0]) & (gaps[..., 1] <= near[1])).astype(np.uint8)
    groups = close << np.arange(len(at), dtype=np.uint8)[:, None]
    groups = np.bitwise_or.reduce(groups, axis=1)  # a bit for each member, by place and step
    for _ in names[2:]:  # Take in the neighbors' neighbors.
        groups = np.bitwise_or.reduce(close * groups, axis=1)
    drawn: list[Mark] = []
    for group in sorted(np.unique(groups[groups > 0]).tolist(), key=int.bit_count, reverse=True):
        members = [i for i in range(len(at)) if group >> i & 1]
        first = members[0]
        anchor = np.where((groups[first] == group)[:, None], at[first], np.nan)
        if len(members) == 1:
            drawn += marks.label(names[first], anchor, roles.get(names[first], "ink"), gap=11)
        else:
            text = ", ".join(names[i] for i in members)
            text = _ALL.get(len(at), text) if len(members) == len(at) else text
            drawn += marks.label(text, anchor, sides=("above",), gap=22, fixed=True)
    return drawn
