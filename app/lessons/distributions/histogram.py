"""A pile of draws under the exact distribution that they come from."""

import math

import numpy as np

from mathviz.core.probability.distributions import Continuous, Discrete, Distribution
from mathviz.models.distributions import Experiment

from ... import marks
from ...marks.counting import boxes
from ...marks.plot import Frame, Mark, Span

FULL_PILE = 100  # Fewer draws than this keep their size, and fill the curve only in part.
MOST_BRICKS = 400


def round_up(value: float) -> float:
    """The next of 1, 1.5, 2, 3, 5, 7, 10, 15…, so that a frame changes seldom."""
    power = 10.0 ** math.floor(math.log10(value))
    return next(step * power for step in (1, 1.5, 2, 3, 5, 7, 10, 15) if step * power >= value)


def bins(span: Span, through: float, width: float) -> np.ndarray:
    """Edges that cover a span, one of them at `through`."""
    first, last = ((end - through) / width for end in span)
    return through + width * np.arange(math.floor(first), math.ceil(last) + 1)


def pile(trial: Experiment[Distribution], edges: np.ndarray, slim: float = 1) -> list[Mark]:
    """A brick for each draw, those inside the interval lowest; bars once they are too many."""
    width, count = edges[1] - edges[0], len(edges) - 1
    unit = 1 if isinstance(trial.distribution, Discrete) else width
    height = 1 / max(len(trial.draws), FULL_PILE) / unit
    place = np.floor((trial.draws - edges[0]) / width)
    shown = (place >= 0) & (place < count)
    middles, half, floor = edges[:-1] + width / 2, slim * width / 2, np.zeros(count)
    drawn = []
    for name, chosen, role, alpha in [
        ("Draws inside the interval", trial.inside, "second", 0.62),
        ("Draws outside the interval", ~trial.inside, "kept", 0.36),
    ]:
        counts = np.bincount(place[chosen & shown].astype(int), minlength=count)
        column = np.flatnonzero(counts)
        filled = counts[column]
        drawn += marks.series(
            name, "bars", middles[column], filled * height, role, more={"draws": filled}
        )
        if len(trial.draws) <= MOST_BRICKS:
            column = np.repeat(np.arange(count), counts)
            bottom = floor[column] + np.arange(len(column)) - np.searchsorted(column, column)
            top = bottom + 1
        else:
            bottom, top = floor[column], floor[column] + filled
        x = middles[column]
        drawn += boxes(x - half, x + half, bottom * height, top * height, role, alpha)
        floor = floor + counts
    return drawn


def over_density(trial: Experiment[Continuous], edges: np.ndarray, span: Span) -> list[Mark]:
    """The pile and the density across a span. The interval's probability is the shaded area."""
    x = np.linspace(span[0], span[1], 241)
    low, high = np.clip(trial.interval[:2], *span)
    part = np.linspace(low, high, 121 if low < high else 0)
    height = trial.distribution.density(part)
    return [
        *marks.band(part, 0, height, "run", 0.14),
        *pile(trial, edges),
        *marks.curve(
            np.column_stack([x, trial.distribution.density(x)]), "ink", 1.8, name="Exact density"
        ),
        *marks.curve(np.column_stack([part, height]), "run", 3.5, name="Inside the interval"),
    ]


def under_stems(trial: Experiment[Distribution], edges: np.ndarray) -> list[Mark]:
    """The pile and a stem for each bin. The interval's probability is the thick stems' sum."""
    x = (edges[:-1] + edges[1:]) / 2
    whole = trial.distribution.between(edges)
    inside = trial.distribution.between(np.clip(edges, *trial.interval.half_integer_ends()))
    feet, tips, parts = (np.column_stack([x, y]) for y in (0 * x, whole, inside))
    return [
        *pile(trial, edges, 0.8),
        *marks.segments(feet, tips, "ink", 1.2),
        *marks.dots(tips[whole > 0], "ink", 6, name="Exact probability"),
        *marks.segments(feet, parts, "run", 3),
        *marks.dots(parts[inside > 0], "run", 9, name="Inside the interval"),
    ]


def running_share(trial: Experiment[Distribution]) -> np.ndarray:
    """The percentage inside the interval after 1, 2, 3… draws, thinned for a log axis."""
    if not len(trial.draws):
        return marks.NOWHERE
    counts = np.unique(np.geomspace(1, len(trial.draws), 300).round().astype(int))
    return np.column_stack([counts, 100 * np.cumsum(trial.inside)[counts - 1] / counts])


def likely_shares(probability: float, frame: Frame) -> list[Mark]:
    """Two standard errors on either side of the exact percentage."""
    counts = np.geomspace(*frame.x, 60)
    room = 2 * np.sqrt(max(probability * (1 - probability), 0) / counts)
    low, high = 100 * np.clip([probability - room, probability + room], 0, 1)
    return marks.band(counts, low, high, "run", 0.08, name="Within two standard errors")
