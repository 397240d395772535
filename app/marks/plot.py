"""A plot as plain data. Views make these; the browser draws them."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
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


Shape = Literal["line", "points", "bars", "area", "contours", "surface"]


@dataclass(frozen=True)
class Series:
    """What a mark means: a name and true values, in the units of the axes' titles.

    CSV files, keys, readouts and HoloViews figures read series, not the layers that draw them.
    `more` holds further columns by their headers. All columns broadcast together, with the points
    along the last axis. A first axis counts steps if `by_step`, or else pieces such as contours.
    A point with a NaN is a gap.
    """

    name: str
    shape: Shape
    x: np.ndarray
    y: np.ndarray
    role: str = "ink"
    dash: str = "solid"
    more: Mapping[str, np.ndarray] = field(default_factory=dict)
    by_step: bool = False

    def columns(self, step: int = 0) -> list[np.ndarray]:
        """x, y and the further columns as they stand at a step, all of one shape."""
        columns = np.broadcast_arrays(self.x, self.y, *self.more.values())
        return [
            column[min(step, len(column) - 1)] if self.by_step else column for column in columns
        ]


@dataclass(frozen=True)
class Layer:
    """One glyph and its columns. A `spoiler` is hidden while a Predict question is open."""

    glyph: str
    style: Style
    data: Mapping[str, Any]
    reveal: Reveal = "all"
    spoiler: bool = False


def glyphs_of(layers: Iterable[Layer]) -> str:
    """Each layer's glyph and style, as JSON. The browser keeps its figure while this stays."""
    return _glyphs(tuple((layer.glyph, layer.style) for layer in layers))


@lru_cache(maxsize=512)
def _glyphs(glyphs: tuple[tuple[str, Style], ...]) -> str:
    listed = [(glyph, dict(style)) for glyph, style in glyphs]
    return json.dumps(listed, separators=(",", ":"), default=float)


@dataclass(frozen=True)
class Label:
    """Text beside a point, or beside a path's current point.

    The browser finds it a free side, unless it is `fixed` to the first. `scale` enlarges it.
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
    scale: float = 1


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


Mark = Series | Layer | Label | Handle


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
    numbers = np.asarray(values, float)
    low, high = float(numbers.min()), float(numbers.max())
    room = share * (high - low) or max(0.5 * abs(high), 1.0)
    return low - room, high + room


def grown(least: float, needed: float, factor: float = 2) -> float:
    """`least`, multiplied by `factor` until it reaches `needed`: a frame that seldom changes."""
    return float(least * factor ** np.ceil(np.log(max(needed / least, 1)) / np.log(factor)))


@dataclass(frozen=True)
class Axis:
    """Marks and frames hold true values on every kind of axis. The page scales them later.

    On a `log` axis a curve that reaches 0 leaves through the frame's edge. A `symlog` y axis is
    linear near 0 and logarithmic beyond, on both sides. `ticks` are pairs of a position and its
    text, in place of numbers. `categories` are the names that positions 0, 1, … stand for.
    `title` is the header in exports, if `label` is shortened or left out.
    """

    label: str = ""
    log: bool = False
    ticks: tuple[tuple[float, str], ...] | None = None
    visible: bool = True
    symlog: bool = False
    categories: Sequence[str] = ()
    title: str = ""

    @property
    def header(self) -> str:
        return self.title or self.label


@dataclass(frozen=True)
class Level:
    """At one height: x and y of the `outline` of what lies lower, and of the `contour` itself."""

    height: float
    outline: tuple[np.ndarray, ...]
    contour: tuple[np.ndarray, ...]


@dataclass(frozen=True)
class Solid:
    """A surface over a floor that spans `x` and `y`, with heights that span `z`.

    `mesh` holds x, y and the height of each vertex, by row and column. `reach` is how far the
    surface extends from the floor's middle, where the floor's corners are at 1. A unit of y is
    `stretch` times as long as one of x.
    """

    x: Span
    y: Span
    z: Span
    reach: float
    mesh: tuple[np.ndarray, ...]
    levels: Sequence[Level]
    stretch: float


@dataclass(frozen=True)
class Plot:
    """Marks in a frame. All texts may hold slots such as [[loss]].

    `name` is the plot's area in the picture's layout. `facts` are figures under the title.
    On a phone, `lead` plots stand above the player and `half` plots share a row.
    A plot with a `solid` is in 3D: its marks come from `surface.py`, and the learner can turn it.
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
    solid: Solid | None = None

    def of_kind[Kind](self, kind: type[Kind]) -> list[Kind]:
        return [part for mark in self.marks for part in mark if isinstance(part, kind)]

    def series_and_layers(self) -> list[tuple[Series, int]]:
        """Each series, with the number of the layer after it: the first one that draws it."""
        found, layers = [], 0
        for part in (part for mark in self.marks for part in mark):
            layers += isinstance(part, Layer)
            if isinstance(part, Series):
                found.append((part, layers))
        return found
