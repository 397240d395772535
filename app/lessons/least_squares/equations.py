"""The normal equations of the line, drawn as two lines in the plane of its weights."""

import numpy as np

from mathviz.models.least_squares import LeastSquares

from ... import marks
from ...marks.plot import Axis, Frame, Mark, Plot
from .plots import SUMS


def equation(m: LeastSquares, row: int, dash: str, named_at: float) -> list[Mark]:
    """The weights that make one sum 0. If every x is 0, all weights do, and nothing is drawn."""
    (a, b), best = m.values["gram"].reshape(2, 2)[row], m.solution[0]
    name, length = f"{SUMS[row]} = 0", np.hypot(a, b)
    along = np.array([[b, -a]]) / length if length else marks.NOWHERE
    far = 50 * (1 + np.abs([m.line, best]).max())
    ends = best + np.vstack([-along, along])
    return [
        *marks.series(name, "line", *ends.T, dash=dash),
        *marks.curve(best + far * (ends - best), "ink", 1.8, dash),
        *marks.label(name, best + named_at * along, sides=("right", "above"), gap=12),
    ]


def crossing(m: LeastSquares) -> Plot:
    best, unique = m.solution
    goal = (float(best[0]), float(best[1]))
    return Plot(
        "crossing",
        "3. Each balance is an equation",
        "The plane of intercept and slope. Each sum is 0 along a line, and the best fit, at "
        "[[best.0]] and [[best.1]], is on both.",
        Axis("intercept w₀"),
        Axis("slope w₁"),
        Frame((-2.5, 6), (-1, 2.6), keep=[(m.w0, m.w1), goal]),
        [
            equation(m, 0, "solid", -2.6),
            equation(m, 1, "dotted", 2.2),
            marks.ring(best, name="Both balance"),
            marks.label(
                "both: the best fit" if unique else "", best, sides=("right", "above"), gap=20
            ),
            marks.handle("move_weights", "Your line", m.line, snaps_to=[goal]),
            marks.label("your line", m.line, "run", sides=("below", "left"), gap=19),
        ],
        note="a map of all lines" if unique else "but both say the same",
        spoiler=True,
    )
