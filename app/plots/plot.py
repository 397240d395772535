"""A plot as plain data. Views make these; Bokeh and the browser draw them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

Span = tuple[float, float]
Style = tuple[tuple[str, Any], ...]

# How the player shows a layer's columns at a step:
#   all      as they are
#   trail    the rows up to the step
#   current  the step's row alone
#   row      the step's row of each column that has rows; other columns as they are
#   next     a segment from the step's row to the following one
#   edge     an arrowhead on the frame's edge, if the step's row is outside
#   line     the line whose intercept and slope are the step's w0 and w1
#   gaps     segments from each point (x, y) to that line
Reveal = Literal["all", "trail", "current", "row", "next", "edge", "line", "gaps"]


@dataclass(frozen=True)
class Layer:
    """One Bokeh glyph and its columns. A `spoiler` is hidden while a Predict question is open."""

    glyph: str
    style: Style
    data: Mapping[str, Any]
    reveal: Reveal = "all"
    spoiler: bool = False
    role: str = ""


@dataclass(frozen=True)
class Label:
    """Text beside a point, or beside a path's current point.

    The browser finds it a free side, unless it is `fixed` to the first.
    """

    text: str
    x: np.ndarray
    y: np.ndarray
    role: str = "ink"
    sides: Sequence[str] = ("right", "above", "below", "left")
    gap: int = 9
    fixed: bool = False
    spoiler: bool = False
    z: np.ndarray | None = None


@dataclass(frozen=True)
class Handle:
    """Points to drag. A move calls the model's `gesture` with x, y and the point's number.

    With `drops`, a click anywhere on the plot puts the handle there and restarts the run. `along`
    holds it to one axis. The gesture `settled` is called when it is let go. Without a `gesture`
    it is the player's cursor, and x and y give its place at each step.
    """

    gesture: str
    name: str
    x: np.ndarray
    y: np.ndarray
    first_number: int | None = None
    subtle: bool = False
    drops: bool = False
    snaps_to: Sequence[Span] = ()
    along: Literal["x", "y", "both"] = "both"
    settled: str = ""


Mark = Layer | Label | Handle


@dataclass(frozen=True)
class Frame:
    """The least that a plot shows. It grows only if a point to `keep` would fall outside."""

    x: Span
    y: Span
    equal: bool = False
    keep: Sequence[Span] = ()

    @classmethod
    def around(cls, x: ArrayLike, y: ArrayLike, keep: Sequence[Span] = ()) -> Frame:
        return cls(padded(x, 0.07), padded(y, 0.2), keep=keep)

    @classmethod
    def square(cls, center: np.ndarray, half: float, keep: Sequence[Span] = ()) -> Frame:
        """A frame whose unit is equally long on both axes."""
        x, y = center.tolist()
        return cls((x - half, x + half), (y - half, y + half), True, keep)


def padded(values: ArrayLike, share: float) -> Span:
    """The span of the values with room on both sides, even if they are all the same."""
    low, high = float(np.min(values)), float(np.max(values))
    room = share * (high - low) or max(0.5 * abs(high), 1.0)
    return low - room, high + room


@dataclass(frozen=True)
class Axis:
    """`ticks` are pairs of a position and its text, in place of numbers."""

    label: str = ""
    log: bool = False
    ticks: tuple[tuple[float, str], ...] | None = None
    visible: bool = True


@dataclass(frozen=True)
class Plot:
    """Marks in a frame. All texts may hold slots such as [[loss]].

    `name` is the plot's area in the picture's layout. `facts` are figures under the title.
    On a phone, `lead` plots stand above the player and `half` plots share a row.
    With `holoviews`, HoloViews makes the figure, from Line, Scatter and Patch layers. A `solid`
    plot is in 3D: its marks come from `solid.py`, and the learner can turn it.
    """

    name: str
    title: str
    description: str
    x: Axis
    y: Axis
    frame: Frame
    marks: Sequence[Iterable[Mark]]
    note: str = ""
    role: str = "ink"
    facts: Mapping[str, str] = field(default_factory=dict)
    lead: bool = False
    half: bool = False
    spoiler: bool = False
    holoviews: bool = False
    solid: bool = False

    def of_kind(self, kind: type[Any]) -> list[Any]:
        return [part for mark in self.marks for part in mark if isinstance(part, kind)]
