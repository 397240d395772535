"""The geometry of the 3D picture."""

import numpy as np
import pytest

from mathviz.app import marks
from mathviz.app.marks.level_sets import cut_at, level_set
from mathviz.app.marks.plot import Axis, Frame, Plot
from mathviz.app.marks.surface import Surface

MESH = np.stack(np.meshgrid(*[np.linspace(-2, 2, 81)] * 2), axis=-1)
RADIUS = np.linalg.norm(MESH, axis=-1)
FRAME = Frame((-2, 2), (-2, 2), equal=True)


def area(outline):
    x, y = outline.T
    return abs(np.nansum(x[:-1] * y[1:] - x[1:] * y[:-1])) / 2


def solid_of(height, start=(1, 1)):
    flat = Plot("map", "", "", Axis("a"), Axis("b"), FRAME, [])
    return Surface.over(FRAME, height).plot(flat, [marks.trail([start, (0.5, 0.5)])], "").solid


@pytest.mark.parametrize(
    ("heights", "level", "expected"),
    [
        (RADIUS**2, 1, np.pi),
        (np.abs(RADIUS - 1), 0.5, 2 * np.pi),
        (-RADIUS, -1, 16 - np.pi),
        (np.where(MESH[..., 0] < -1e-9, np.nan, RADIUS), 1, np.pi / 2),
        (RADIUS, -1, 0),
    ],
    ids=["disc", "ring", "all but a disc", "half undefined", "nothing"],
)
def test_an_outline_encloses_what_lies_below_its_level(heights, level, expected):
    assert area(level_set(MESH, heights, level)[0]) == pytest.approx(expected, rel=0.005)


def test_a_contour_leaves_out_the_border():
    _, contour = level_set(MESH, RADIUS, 2.3)
    radius = np.linalg.norm(contour, axis=1)
    assert radius[~np.isnan(radius)] == pytest.approx(2.3, abs=1e-3)


def test_a_cut_surface_ends_on_the_contour_at_its_top():
    mesh, heights = cut_at(MESH, RADIUS, 1.23)
    kept = ~np.isnan(heights)
    assert heights[kept].max() == 1.23
    assert np.linalg.norm(mesh, axis=-1)[kept] == pytest.approx(heights[kept], abs=1e-3)


def test_a_steep_corner_is_cut_off_but_never_the_start():
    def height(w):
        return np.exp(3 * w.sum(axis=-1))

    assert solid_of(height, (0, 0)).z[1] < np.exp(6)
    assert solid_of(height, (1.5, 1.5)).z[1] > np.exp(9)


@pytest.mark.parametrize(
    "height",
    [
        lambda w: np.log(w[..., 0]),
        lambda w: 1 / np.round(w[..., 0]),
        lambda w: w[..., 0] * np.nan,
        lambda w: w[..., 0] * 0 + 7,
    ],
    ids=["half undefined", "infinite", "undefined", "flat"],
)
def test_any_heights_give_a_box_that_can_be_drawn(height):
    solid = solid_of(height)
    low, top = solid.z
    heights = solid.mesh[2][~np.isnan(solid.mesh[2])]
    assert np.isfinite([low, top, solid.reach]).all()
    assert low < top
    assert ((low <= heights) & (heights <= top)).all()
