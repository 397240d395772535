"""Marks for a loss surface in 3D. The browser only turns and projects them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from mathviz.core.descent.bowl import Bowl
from mathviz.core.descent.contours import contours

from .. import marks
from .plot import Axis, Frame, Label, Layer, Mark, Plot, Series

Height = Callable[[np.ndarray], np.ndarray]
_TALL = 1.1  # the surface's height, where its half-width is 1


@dataclass(frozen=True)
class Surface:
    """Any height field over a mesh (rows, columns, 2) of weights. Both weights keep one unit."""

    mesh: np.ndarray
    height: Height

    @classmethod
    def over(cls, frame: Frame, height: Height) -> Surface:
        grid = np.meshgrid(np.linspace(*frame.x, 23), np.linspace(*frame.y, 23))
        return cls(np.stack(grid, axis=-1), height)

    @classmethod
    def of_bowl(cls, bowl: Bowl, start: np.ndarray, frame: Frame) -> Surface:
        """The bowl in rings of equal loss, up to a little above the start."""
        half = (frame.y[1] - frame.y[0]) / 2
        rim = max(1.25 * float(bowl.excess(start)), bowl.curvatures[0] * half**2 / 8)
        center = bowl.nearest_minimum(start)
        reach = max(2.6 * half, 1.2 * float(np.linalg.norm(start - center)))
        rings = contours(bowl, rim * np.linspace(0, 1, 11) ** 2, center, reach)
        keep = np.r_[0:49:3, 49:98:3, 98]
        return cls(rings[:, keep], lambda w: bowl.floor + bowl.excess(w))

    def plot(self, flat: Plot, riding: Sequence[Sequence[Mark]], title: str) -> Plot:
        """The surface in place of a `flat` plot, with 2D marks lifted onto it."""
        points = self.mesh.reshape(-1, 2)
        center = (points.min(axis=0) + points.max(axis=0)) / 2
        radius = np.linalg.norm(points - center, axis=1).max()
        heights = self.height(self.mesh)
        low, span = heights.min(), np.ptp(heights) or 1.0

        def lift(x: np.ndarray, y: np.ndarray) -> dict[str, np.ndarray]:
            w = np.stack([x, y], axis=-1)
            with np.errstate(all="ignore"):
                z = np.minimum((self.height(w) - low) / span, 1e100) * _TALL
            return {"x": (x - center[0]) / radius, "y": (y - center[1]) / radius, "z": z}

        lifts: dict[int, dict[str, np.ndarray]] = {}  # A trail's layers share their columns.

        def lifted(mark: Mark) -> list[Mark]:
            if isinstance(mark, Series):
                with np.errstate(all="ignore"):
                    loss = self.height(np.stack([mark.x, mark.y], axis=-1))
                return [replace(mark, more={**mark.more, "loss": np.nan_to_num(loss, nan=np.nan)})]
            if isinstance(mark, Label):
                place = lift(mark.x, mark.y)
                return [replace(mark, x=place["x"], y=place["y"], z=place["z"])]
            if isinstance(mark, Layer):
                if id(mark.data) not in lifts:
                    lifts[id(mark.data)] = lift(mark.data["x"], mark.data["y"])
                return [replace(mark, data=lifts[id(mark.data)])]
            return []

        mesh = np.stack(list(lift(self.mesh[..., 0], self.mesh[..., 1]).values()), axis=-1)
        surface = Series("Surface", "surface", self.mesh[..., 0], self.mesh[..., 1], "bowl")
        on_top = [part for group in riding for mark in group for part in lifted(mark)]
        return replace(
            flat,
            title=title,
            note="drag to turn it",
            x=Axis(visible=False, title=flat.x.header),
            y=Axis(visible=False, title=flat.y.header),
            frame=Frame((-1.1, 1.1), (-0.5, 1.5), equal=True),
            marks=[_axes(flat), _shell(mesh), lifted(surface), on_top],
            solid=True,
        )


def _shell(mesh: np.ndarray) -> list[Mark]:
    """Translucent facets of one color look the same in any order, so they need no sorting."""
    corners = np.stack([mesh[:-1, :-1], mesh[1:, :-1], mesh[1:, 1:], mesh[:-1, 1:]], axis=2)
    x, y, z = corners.reshape(-1, 4, 3).transpose(2, 0, 1)
    alpha = 0.42 - 0.32 * z.mean(axis=1) / _TALL
    edges = marks.stroke("bowl", 0.6, alpha=0.5)
    data = {"xs": x, "ys": y, "zs": z, "alpha": alpha}
    return [marks.layer("Patches", data, fill_color="bowl", fill_alpha="alpha", **edges)]


def _axes(flat: Plot) -> list[Mark]:
    """Three lines from the back corner of the floor, each named at its end."""
    corner = np.array([-0.72, 0.72, 0.0])
    ends = corner + np.diag([1.44, -1.44, _TALL])
    x, y, z = np.concatenate([[corner, end, end * np.nan] for end in ends]).T
    names = (flat.x.label.split(",")[0], flat.y.label, "loss")
    return [
        marks.layer("Line", {"x": x, "y": y, "z": z}, **marks.stroke("muted", 1)),
        *(
            Label(name, end[:1], end[1:2], "muted", gap=4, z=end[2:])
            for name, end in zip(names, ends, strict=True)
        ),
    ]
