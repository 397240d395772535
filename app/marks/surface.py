"""Marks for a loss surface in 3D, in true values. The browser turns, shades and projects them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from mathviz.core.descent.bowl import Bowl
from mathviz.core.descent.contours import contours

from .. import marks
from .level_sets import cut_at, level_set
from .plot import Axis, Frame, Label, Layer, Level, Mark, Plot, Series, Solid, Span

Height = Callable[[np.ndarray], np.ndarray]
_CELLS = 1100  # of a grid; each is painted anew in every frame of a turn
_LEVELS = 7
_SHOWN = 0.8  # of a grid's vertices at least, so that a steep corner does not flatten the rest


@dataclass(frozen=True)
class Surface:
    """Any height field over a mesh (rows, columns, 2) of weights.

    A height is NaN where it is undefined. `rings` are exact contours (k, m, 2) from the inside
    out, if they are known. A unit of y is `stretch` times as long as one of x.
    """

    mesh: np.ndarray
    height: Height
    rings: np.ndarray | None = None
    stretch: float = 1

    @classmethod
    def over(cls, frame: Frame, height: Height) -> Surface:
        """A grid over the frame. Unless the frame's units are equal, it is drawn square."""
        aspect = float(np.ptp(frame.x) / np.ptp(frame.y))
        stretch = 1 if frame.equal else aspect
        shape = np.clip(aspect / stretch, 0.25, 4)
        columns, rows = (int(np.sqrt(_CELLS * ratio)) + 1 for ratio in (shape, 1 / shape))
        grid = np.meshgrid(np.linspace(*frame.x, columns), np.linspace(*frame.y, rows))
        return cls(np.stack(grid, axis=-1), height, stretch=stretch)

    @classmethod
    def of_bowl(cls, bowl: Bowl, start: np.ndarray, frame: Frame) -> Surface:
        """The bowl in rings of equal loss, up to a little above the start."""
        half = (frame.y[1] - frame.y[0]) / 2
        rim = max(1.25 * float(bowl.excess(start)), bowl.curvatures[0] * half**2 / 8)
        center = bowl.nearest_minimum(start)
        reach = max(2.6 * half, 1.2 * float(np.linalg.norm(start - center)))
        if bowl.curvatures[1] * (1.7 * reach) ** 2 > 2 * rim:  # It is short enough to show whole.
            reach *= 3
        rings = contours(bowl, rim * np.linspace(0, 1, 2 * _LEVELS + 1) ** 2, center, reach)
        keep = np.r_[0:49:2, 49:98:2, 98]
        return cls(rings[:, keep], lambda w: bowl.floor + bowl.excess(w), rings[2::2])

    def _heights(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        with np.errstate(all="ignore"):
            return np.nan_to_num(self.height(np.stack([x, y], axis=-1)), nan=np.nan)

    def _solid(self, heights: np.ndarray, starts: Sequence[float]) -> Solid:
        """The geometry to draw. It reaches above the heights at which paths start."""
        defined = np.abs(heights) < 1e100
        heights = np.where(defined, heights, np.nan)
        known = heights[defined] if defined.any() else np.zeros(1)
        low, top = float(known.min()), float(known.max())
        mesh = self.mesh
        if self.rings is None:
            needed = [low + 1.2 * (start - low) for start in starts if np.isfinite(start)]
            top = min(top, max([float(np.quantile(known, _SHOWN)), *needed]))
        if top - low <= 1e-12 * abs(low):
            top = low + max(abs(low), 1.0)
        if self.rings is None:
            at = [*(low + (top - low) * (np.arange(1, _LEVELS) / _LEVELS) ** 2).tolist(), top]
            lines = [level_set(mesh, heights, level) for level in at]
            x, y = _spans(mesh, 0)
            mesh, heights = cut_at(mesh, heights, top)
        else:
            at = [*self._heights(*self.rings[:-1, 0].T).tolist(), top]
            lines = [(ring, _halves(ring, 0)) for ring in self.rings]
            x, y = _spans(mesh, 0.04)
            mesh, heights = _halves(mesh, 1), _halves(heights, 1)
        levels = [
            Level(level, tuple(outline.T), tuple(contour.T))
            for level, (outline, contour) in zip(at, lines, strict=True)
        ]
        drawn = (mesh[~np.isnan(heights)] - [np.mean(x), np.mean(y)]) * [1, self.stretch]
        corner = np.hypot(np.ptp(x), np.ptp(y) * self.stretch) / 2
        reach = float(np.linalg.norm(drawn, axis=-1).max(initial=0) / corner)
        vertices = (mesh[..., 0], mesh[..., 1], heights)
        return Solid(x, y, (low, top), reach, vertices, levels, self.stretch)

    def plot(self, flat: Plot, riding: Sequence[Sequence[Mark]], title: str) -> Plot:
        """The surface in place of a `flat` plot, with 2D marks lifted onto it."""
        lifts: dict[int, dict[str, np.ndarray]] = {}  # A trail's layers share their columns.

        def lifted(mark: Mark) -> list[Mark]:
            if isinstance(mark, Series):
                return [replace(mark, more={**mark.more, "loss": self._heights(mark.x, mark.y)})]
            if isinstance(mark, Label):
                return [replace(mark, z=self._heights(mark.x, mark.y))]
            if isinstance(mark, Layer):
                if id(mark.data) not in lifts:
                    x, y = mark.data["x"], mark.data["y"]
                    lifts[id(mark.data)] = {**mark.data, "z": self._heights(x, y)}
                return [replace(mark, data=lifts[id(mark.data)])]
            return []

        on_top = [part for group in riding for mark in group for part in lifted(mark)]
        paths = [
            part
            for part in on_top
            if isinstance(part, Layer) and (part.glyph, part.reveal) == ("Line", "trail")
        ]
        x, y = self.mesh[..., 0], self.mesh[..., 1]
        heights = self._heights(x, y)
        solid = self._solid(heights, [z for path in paths for z in path.data["z"][:1].tolist()])
        return replace(
            flat,
            title=title,
            note="drag to turn it",
            x=Axis(visible=False, title=flat.x.header),
            y=Axis(visible=False, title=flat.y.header),
            frame=Frame((-1, 1), (-1, 1), equal=True),
            marks=[
                [Series("Surface", "surface", x, y, "bowl", more={"loss": heights})],
                *(_shadow(path, solid) for path in paths),
                on_top,
            ],
            solid=solid,
        )


def _halves(rings: np.ndarray, axis: int) -> np.ndarray:
    """Rings with gaps between their halves: a valley that is cut off has no walls at its ends."""
    return np.insert(np.delete(rings, -1, axis), rings.shape[axis] // 2, np.nan, axis)


def _spans(mesh: np.ndarray, room: float) -> tuple[Span, Span]:
    """The floor under a mesh, with a share of its longer side as room on all sides."""
    low, high = mesh.min(axis=(0, 1)), mesh.max(axis=(0, 1))
    margin = room * (high - low).max()
    (left, bottom), (right, top) = (low - margin).tolist(), (high + margin).tolist()
    return (left, right), (bottom, top)


def _shadow(path: Layer, solid: Solid) -> list[Mark]:
    """A path on the floor, and a plumb line from its head. Both end where the floor does."""
    x, y, z = (path.data[name] for name in "xyz")
    over = (solid.x[0] <= x) & (x <= solid.x[1]) & (solid.y[0] <= y) & (y <= solid.y[1])
    flat = {"x": np.where(over, x, np.nan), "y": np.where(over, y, np.nan)}
    plumb = {**flat, "plumb": np.where(z < 2 * solid.z[1] - solid.z[0], z, np.nan)}
    role = dict(path.style)["line_color"]
    return [
        marks.layer("Line", flat, "trail", line_join="round", **marks.stroke(role, 1.3, alpha=0.5)),
        marks.layer("Line", plumb, "row", **marks.stroke(role, 1, "dotted", 0.8)),
        marks.layer(
            "Scatter", flat, "current", size=6, fill_color=role, fill_alpha=0.6, line_color=None
        ),
    ]
