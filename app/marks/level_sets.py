"""Contours of heights on a grid, by marching squares."""

import numpy as np

Edge = tuple[int, int]  # from a vertex below the level to its neighbor above it


def level_set(mesh: np.ndarray, heights: np.ndarray, level: float) -> tuple[np.ndarray, np.ndarray]:
    """The outline (m, 2) of the region below a level, and the part of it that is at the level.

    The rest runs along the grid's border, or along vertices whose height is NaN. The outline is
    made of closed loops with a row of NaN after each, and a hole runs the other way round.
    """
    points = np.pad(mesh, ((1, 1), (1, 1), (0, 0)), mode="edge").reshape(-1, 2)
    padded = np.pad(heights, 1, constant_values=np.nan)
    number = np.arange(padded.size).reshape(padded.shape)
    cells = np.stack([number[:-1, :-1], number[:-1, 1:], number[1:, 1:], number[1:, :-1]], axis=-1)
    z = padded.ravel()
    below = z[cells] < level
    crossed = below.any(axis=-1) & ~below.all(axis=-1)

    following: dict[Edge, Edge] = {}
    for corner, low in zip(cells[crossed].tolist(), below[crossed].tolist(), strict=True):
        for i in range(4):
            if low[i] and not low[i - 1]:
                j = i
                while low[(j + 1) % 4]:
                    j = (j + 1) % 4
                following[corner[i], corner[i - 1]] = corner[j], corner[(j + 1) % 4]

    edges: list[Edge] = []
    while following:
        edge = next(iter(following))
        while edge in following:
            edges.append(edge)
            edge = following.pop(edge)
        edges += [edge, (0, 0)]  # Vertex 0 is padding, and stands for a gap.
    inner, outer = np.array(edges, dtype=int).reshape(-1, 2).T
    share = ((level - z[inner]) / (z[outer] - z[inner]))[:, None]
    contour = points[inner] + share * (points[outer] - points[inner])
    return np.where(np.isnan(share) & (inner > 0)[:, None], points[inner], contour), contour


def cut_at(mesh: np.ndarray, heights: np.ndarray, top: float) -> tuple[np.ndarray, np.ndarray]:
    """The mesh and its heights without what is above `top`.

    A vertex just above it slides along an edge down to `top`, which gives a smooth rim.
    """
    vertices = np.dstack([mesh, heights])
    padded = np.pad(vertices, ((1, 1), (1, 1), (0, 0)), constant_values=np.nan)
    around = np.stack([padded[:-2, 1:-1], padded[2:, 1:-1], padded[1:-1, :-2], padded[1:-1, 2:]])
    lowest = np.nan_to_num(around[..., 2], nan=np.inf).argmin(axis=0)
    toward = np.take_along_axis(around, lowest[None, ..., None], axis=0)[0] - vertices
    with np.errstate(all="ignore"):
        share = (top - heights) / toward[..., 2]
    slides = (heights > top) & (share > 0) & (share <= 1)
    vertices[slides] += share[slides, None] * toward[slides]
    return vertices[..., :2], np.where(slides, top, np.where(heights > top, np.nan, heights))
