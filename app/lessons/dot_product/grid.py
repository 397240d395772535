"""A grid that a 2 × 2 matrix moves, and that its inverse moves back."""

import numpy as np

from mathviz.models.dot_product import DotProduct
from mathviz.models.shared.wording import written

from ... import marks
from ...marks.plot import Axis, Frame, Handle, Mark, Plot
from ...marks.table import Cell, Table
from .plots import CORNERS, GRID, ORIGIN

SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)], dtype=float)
# A letter with no symmetry, so that a mirror image shows.
LETTER = np.array([[(3, 2), (3, 8)], [(3, 8), (7, 8)], [(3, 5), (6, 5)]]) / 10
_UPRIGHT = np.array([[(x, -3), (x, 3)] for x in range(-3, 4)], dtype=float)
LINES = np.concatenate([_UPRIGHT, _UPRIGHT[..., ::-1]])


def _moved(matrix: np.ndarray, frame: Frame) -> list[list[Mark]]:
    """The grid, its unit square and a letter as the matrix leaves them, over the plain grid."""
    return [
        marks.rule(frame, "rule", x=GRID, y=GRID, line_alpha=0.55),
        marks.rule(frame, "muted", x=0, y=0),
        marks.curve(marks.apart(LINES @ matrix.T), "second", 1.2, line_alpha=0.55, name="Grid"),
        marks.area(SQUARE @ matrix.T, "second", 0.22, name="Unit square"),
        marks.curve(marks.apart(LETTER @ matrix.T), "ink", 2.5, line_cap="round", name="Letter F"),
    ]


def moved(m: DotProduct) -> Plot:
    tips = m.M.T
    frame = Frame.square(ORIGIN, 3.6, keep=[(x, y) for x, y in tips.tolist()])
    drawn = _moved(m.M, frame)
    for number, tip in enumerate(tips, 1):
        text = f"column {number} = ({written(tip[0], 3)}, {written(tip[1], 3)})"
        away = 1 if tip[1] >= tips[:, 1].mean() else -1  # from the other column, and the letter
        sides = ["above", "right", "left", "below"][::away]
        drawn += [
            marks.arrows(ORIGIN, tip, frame, "run", 3, name=f"Column {number}"),
            marks.label(text, tip, "run", sides=sides, gap=19),
        ]
    x, y = m.M
    drawn.append([Handle("move_column", "Tip of a column", x, y, 0, snaps_to=CORNERS)])
    return Plot(
        "moved",
        "The grid after M",
        "A grid and a letter F, moved by M. The unit square now has an area of [[area]].",
        Axis("feature 1"),
        Axis("feature 2"),
        frame,
        drawn,
        facts={"determinant": "[[determinant]]"},
        lead=True,
    )


def moved_back(m: DotProduct) -> Plot:
    frame, stuck = Frame.square(ORIGIN, 2.2), m.inverse is None
    return Plot(
        "back",
        "No way back" if stuck else "Then after M⁻¹",
        "The grid stays as M left it." if stuck else "The grid is back where it began.",
        Axis("feature 1"),
        Axis("feature 2"),
        frame,
        _moved(m.M if m.inverse is None else m.inverse @ m.M, frame),
        note="M has no inverse" if stuck else "back where it began",
        spoiler=True,
    )


def matrices(m: DotProduct) -> Table:
    rows = [
        [
            Cell(str(i + 1)),
            *(Cell(m.M[i, j], "run", edit=("edit_entry", 2 * i + j)) for j in range(2)),
            *(
                Cell("none" if m.inverse is None else m.inverse[i, j], spoiler=True)
                for j in range(2)
            ),
        ]
        for i in range(2)
    ]
    header = [Cell(f"column {j}", "run") for j in (1, 2)]
    return Table(
        "matrices", "M and its inverse M⁻¹", ["row", *header, "inverse 1", "inverse 2"], rows
    )
