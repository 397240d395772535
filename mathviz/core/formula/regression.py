"""The best line that a search finds under a typed loss of the residual."""

from dataclasses import dataclass

import numpy as np

from mathviz.core.arrays import Array
from mathviz.core.descent.nelder_mead import nelder_mead
from mathviz.core.losses import robust
from mathviz.core.losses.comparison import LineFits

from .curve import survey
from .function import TypedFunction

_SCREENED_ROWS = 300


@dataclass(frozen=True)
class TypedFit:
    """`outcome` is "found", or else says why there is no `line`:

    constant   every line has the same loss
    unbounded  the loss has no lower bound
    nowhere    no line that was tried gives every residual a cost
    distant    a line far from all the points does as well as any near them
    """

    outcome: str
    line: Array | None = None


def fit_typed(function: TypedFunction, fits: LineFits) -> TypedFit:
    """The loss need not be convex, so many lines are tried and the best of them is refined."""
    (x, y), unit = fits.standard, fits.spread[1]
    if (shape := survey(function, (-8 * unit, 8 * unit)).shape) in ("constant", "unbounded"):
        return TypedFit(shape)

    def mean_cost(lines: Array, rows: slice = slice(None)) -> Array:
        e = unit * robust.residuals(lines, x[rows], y[rows])
        mean: Array = function.value(e[..., None]).sum(axis=-1) / e.shape[-1]
        return np.where(np.abs(mean) <= 1e100, mean, np.inf)

    def cost(z: complex) -> float:
        return float(mean_cost(np.array([z.real, z.imag])))

    few = slice(None, None, 1 + len(x) // _SCREENED_ROWS)
    with np.errstate(all="ignore"):
        lines = _candidates(x, y)
        lines = np.vstack([lines[np.argsort(mean_cost(lines, few))[:5]], lines[:3]])
        z = complex(*lines[mean_cost(lines).argmin()])
        if cost(z) == np.inf:
            return TypedFit("nowhere")
        for size in (0.1, 0.003):  # The simplex can stall on a crease, so it starts again.
            z = nelder_mead(cost, z, size)
        far = 1e4 * max(1, 1 / unit)
        if min(cost(far), cost(-far)) <= cost(z) or abs(z) > 1e3 * far:
            return TypedFit("distant")
    return TypedFit("found", fits.to_line(np.array([z.real, z.imag if np.ptp(x) else 0])))


def _candidates(x: Array, y: Array) -> Array:
    """The least-squares line, the same below and above all points, a grid, and some chords."""
    line = robust.least_squares(x, y).line
    e = robust.residuals(line, x, y)
    shifted = line + np.outer([0, e.min() - 0.1, e.max() + 0.1], [1, 0])
    grid = np.stack(np.meshgrid(np.linspace(-3, 3, 13), np.linspace(-2, 2, 9)), axis=-1)
    few = slice(None, None, 1 + len(x) // 31)
    return np.vstack([shifted, grid.reshape(-1, 2), robust.lines_through_pairs(x[few], y[few])])
