"""A typed function of one variable, as far as sampling can tell: its frame, poles and kinks."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from mathviz.core.arrays import Array

from .function import TypedFunction

Span = tuple[float, float]
_SAMPLES = 481


@dataclass(frozen=True)
class Survey:
    """A function over a span. `w` has NaN at each break, so that no line is drawn across one.

    `heights` and `slopes` are spans that show it well, and `usual_slope` is a typical steepness.
    `shape` names the most striking thing that is known of it.
    """

    w: Array
    value: Array
    slope: Array
    poles: Array
    kinks: Array
    heights: Span
    slopes: Span
    usual_slope: float
    shape: str


def finite(values: Array) -> Array:
    """With NaN for whatever has no value, or one too large to work with."""
    return np.where(np.abs(values) <= 1e100, values, np.nan)


def zeros(functions: Callable[[Array], Array], grid: Array) -> Array:
    """Where any of some functions (..., 1) → (..., k) crosses or touches 0.

    Each dip of |f| on the grid is magnified until it is seen to reach 0, or not to.
    """
    size = np.nan_to_num(np.abs(functions(grid[:, None])), nan=np.inf, posinf=np.inf)
    rows, which = np.nonzero((size[1:-1] < size[:-2]) & (size[1:-1] <= size[2:]))
    rows, which = rows[:_SAMPLES], which[:_SAMPLES]
    middle, half, each = grid[rows + 1], grid[rows + 2] - grid[rows + 1], np.arange(len(rows))
    rim, least = np.minimum(size[rows, which], size[rows + 2, which]), size[rows + 1, which]
    for _ in range(12 if len(rows) else 0):
        w = middle[:, None] + half[:, None] * np.linspace(-1, 1, 33)
        near = np.nan_to_num(np.abs(functions(w[..., None])[each, :, which]), nan=np.inf)
        middle, half, least = w[each, near.argmin(axis=1)], half / 16, near.min(axis=1)
    return np.unique(middle[(least <= 1e-6 * rim) & (least < np.inf)].round(13))


@lru_cache(maxsize=32)
def survey(function: TypedFunction, span: Span) -> Survey:
    width = span[1] - span[0]
    grid = np.linspace(span[0] - 0.1 * width, span[1] + 0.1 * width, _SAMPLES)
    breaks = zeros(function.divisors.on_arrays, grid)
    kinks = zeros(function.switches.on_arrays, grid)
    kinks = kinks[function.has_kink(kinks[:, None])]
    # At a pole, each closer look finds the function to have moved at least as far again.
    closer = np.multiply.outer(width * np.array([1e-3, 1e-5, 1e-7]), [-1, 1])
    with np.errstate(all="ignore"):
        moves = np.diff(function.value((breaks[:, None, None] + closer)[..., None]), axis=1)
        grows = ~(np.abs(moves[:, 1]) <= np.maximum(0.9 * np.abs(moves[:, 0]), 1e-6))
    grows &= ~np.isnan(moves[:, 0])
    beside = np.add.outer(np.r_[breaks, kinks], width * np.array([-1e-7, 0, 1e-7]))
    w = np.unique(np.r_[grid, beside.ravel()])
    w[np.isin(w, breaks)] = np.nan
    value = finite(function.value(w[:, None]))
    slope = finite(function.gradient(w[:, None])[:, 0])
    slope[np.isnan(value) | np.isin(w, kinks)] = np.nan

    poles, seen = breaks[grows.any(axis=1)], np.isin(w, grid) & (span[0] <= w) & (w <= span[1])
    shapes = {
        "constant": function.is_constant,
        "nowhere": np.isnan(value).all(),
        "unbounded": function.falls_without_end or (grows & (moves[:, 1] < 0)).any(),
        "pole": len(poles) > 0,
        "smooth": True,
    }
    steepness = np.abs(slope[seen & (np.abs(slope) > 0)])
    return Survey(
        w,
        value,
        slope,
        poles,
        kinks,
        heights=shown_span(value[seen]),
        slopes=shown_span(np.r_[slope[seen], 0]),
        usual_slope=float(np.quantile(steepness, 0.25)) if len(steepness) else 1.0,
        shape=next(name for name, holds in shapes.items() if holds),
    )


def shown_span(values: Array) -> Span:
    """From the lowest to the highest with a margin, but without the spike of a pole or a wall."""
    values = values[~np.isnan(values)]
    if not len(values):
        return -1.0, 1.0
    least, low, high, most = np.quantile(values, [0, 0.15, 0.8, 1]).tolist()
    if high > low:
        least, most = max(least, low - 2 * (high - low)), min(most, high + 1.5 * (high - low))
    size = max(abs(least), abs(most))
    room = 0.14 * (most - least) if most - least > 1e-9 * size + 1e-200 else max(size / 2, 1)
    return least - room, most + room


@lru_cache(maxsize=32)
def suitable_span(function: TypedFunction) -> Span:
    """Around the turning points, poles and edges of the domain that lie nearest to 0."""
    for reach in (10.0, 100.0, 900.0):
        grid = np.linspace(-reach, reach, 801)
        value = function.value(grid[:, None])
        defined = ~np.isnan(value)
        with np.errstate(all="ignore"):
            rise = np.diff(value)
            rise = np.sign(np.where(np.abs(rise) > 1e-12 * np.abs(value[1:]), rise, 0))
        turns = (rise[1:] != rise[:-1]) & (np.abs(value[1:-1]) < 1e100)
        if reach > 10:  # Far out, a function that levels off is only lost in round-off.
            turns &= rise[1:] * rise[:-1] < 0
        places = grid[1:-1][turns | (defined[2:] != defined[1:-1])]
        if len(places):
            places = places[np.argsort(np.abs(places))[:5]]
            room = max(0.4 * float(np.ptp(places)), reach / 5)
            low, high = np.round([places.min() - room, places.max() + room]).clip(-1000, 1000)
            return float(low) + 0.0, float(high) + 0.0
    return -4.0, 4.0
