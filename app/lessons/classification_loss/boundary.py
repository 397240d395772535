"""Marks for a linear classifier in the plane. Its weights (steps, 3) follow the player."""

from typing import Any

import numpy as np

from ... import marks
from ...marks.plot import Handle, Mark

FAR = 80.0
EXPORTED = [-3.0, 3.0]  # the part of a line that exports hold


def level(
    weights: np.ndarray, score: float, along: list[float], across: float = 0, limit: float = FAR / 2
) -> np.ndarray:
    """Places x + iy, (steps, len(along)), on the line where w₀ + w₁x₁ + w₂x₂ is `score`.

    They are `along` that line from its closest point to the origin, and `across` it uphill.
    A line further off than `limit` is brought in, so that its shade still covers the plot.
    """
    normal = weights[:, 1:2] + 1j * weights[:, 2:]
    size = np.maximum(np.abs(normal), 1e-100)
    offset = np.clip((score - weights[:, :1]) / size, -limit, limit)
    places: np.ndarray = normal / size * (offset + across + 1j * np.array(along))
    return places


def _columns(places: np.ndarray) -> dict[str, np.ndarray]:
    return {"x": places.real, "y": places.imag}


def _series(weights: np.ndarray, score: float, name: str, dash: str) -> list[Mark]:
    """Two points of the line. With w₁ = w₂ = 0 there is no line."""
    exists = np.hypot(weights[:, 1:2], weights[:, 2:]) > 1e-100
    ends = np.where(exists, level(weights, score, EXPORTED, limit=np.inf), np.nan)
    return marks.series(name, "line", ends.real, ends.imag, "run", dash=dash, by_step=True)


def boundary(weights: np.ndarray) -> list[Mark]:
    """The line where the score is 0, with the side that is predicted 1 shaded."""
    line = level(weights, 0, [-FAR, FAR])
    side = np.hstack([line, level(weights, 0, [FAR, -FAR], FAR)])
    shade = {"fill_color": "bowl", "fill_alpha": 0.15, "line_color": None}
    return [
        *_series(weights, 0, "Boundary", "solid"),
        marks.layer("Patch", _columns(side), "row", False, **shade),
        marks.layer("Line", _columns(line), "row", **marks.stroke("run", 2.5)),
    ]


def contour(weights: np.ndarray, score: float, name: str, along: float) -> list[Mark]:
    """A dashed line of equal score, named while it is near the middle of the plane."""
    at = level(weights, score, [along])[:, 0]
    at = np.where(np.maximum(np.abs(at.real), np.abs(at.imag)) < 2.9, at, np.nan)
    line = _columns(level(weights, score, [-FAR, FAR]))
    return [
        *_series(weights, score, name, "dashed"),
        marks.layer("Line", line, "row", **marks.stroke("run", 1, "dashed")),
        *marks.label(name, np.column_stack([at.real, at.imag]), "run", sides=("center",), gap=0),
    ]


def labeled_points(points: np.ndarray, y: np.ndarray, pulls: np.ndarray) -> list[Mark]:
    """Filled 1s and hollow 0s to drag, in halos whose areas show their pulls (steps, n)."""
    at = marks.xy(points)
    halo = {"size": "size", "fill_color": "run", "fill_alpha": 0.22, "line_color": None}
    hollow: dict[str, Any] = {"fill_color": "surface", "line_color": "ink", "line_width": 1.5}
    return [
        marks.layer("Scatter", {**at, "size": 34 * np.sqrt(pulls)}, "row", False, **halo),
        *marks.dots(points[y == 1], size=10, name="Label 1"),
        *marks.dots(points[y == 0], size=9, name="Label 0", **hollow),
        Handle("move_point", "Data point", at["x"], at["y"], first_number=0, subtle=True),
    ]
