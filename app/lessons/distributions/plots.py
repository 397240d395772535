"""The plots of the lesson on distributions."""

import math
from statistics import NormalDist

import numpy as np

from mathviz.core.probability.distributions import Normal
from mathviz.models.distributions import CENTERS, MAX_DRAWS, Distributions, Experiment
from mathviz.models.shared.wording import written

from ... import marks
from ...marks.plot import Axis, Frame, Mark, Plot, Span, padded
from . import histogram

MOST_STEMS = 100
X_LABELS = {
    "normal": "x, a measurement such as a customer’s age",
    "binomial": "x, how many of the trials succeed",
    "poisson": "x, how many events occur, such as calls in an hour",
}


def window(m: Distributions) -> tuple[Span, np.ndarray]:
    """The span of x and the bins. The span stays put while the distribution fits in it."""
    center, spread = m.distribution.moments
    if not m.discrete:
        at_home = spread >= 3 and abs(center - 45) + 1.5 * spread <= 45
        span = (0, 90) if at_home else (center - 4 * spread, center + 4 * spread)
        return span, histogram.bins(span, center, spread / (3 if m.draws <= 2000 else 6))
    # Within the sliders' reach the counts start at 0, so no slider moves the interval out of sight.
    reach = min(center + 4.5 * spread, m.trials if m.family == "binomial" else math.inf)
    first, last = 0, math.ceil(histogram.round_up(max(reach, 7)))
    if last > MOST_STEMS:
        room = max(4.5 * spread, 5)
        first, last = max(math.floor(center - room), 0), math.ceil(center + room)
    edges = histogram.bins(
        (first - 0.5, last + 0.5), first - 0.5, math.ceil((last - first) / MOST_STEMS)
    )
    return (first - 0.8, last + 0.8), edges


def interval_ends(m: Distributions, frame: Frame) -> list[Mark]:
    """An end that lies off the plot waits at the edge, and two of them one above the other."""
    x = np.clip(m.handles, *padded(frame.x, -0.012))
    ends = np.column_stack([x, [frame.y[0] / 2] * 2])
    left, right = np.argsort(m.handles, kind="stable")
    beyond = [end < frame.x[0] or end > frame.x[1] for end in m.handles]
    if all(beyond) and x[0] == x[1]:
        ends[right, 1] = 0.2 * frame.y[1]
    drawn = [
        *marks.rule(frame, "run", x=m.handles, dash="dashed", name="Ends of the interval"),
        *marks.grip("move_end", "End of the interval", ends, first_number=0, along="x"),
    ]
    for end, word, sides in [(left, "from", ["left", "right"]), (right, "to", ["right", "left"])]:
        text = f"{word} {written(m.handles[end])}" + ", off the plot" * beyond[end]
        drawn += marks.label(text, ends[end], "run", sides=[*sides, "above"], gap=19)
    return drawn


def single(m: Distributions) -> Plot:
    trial, (span, edges), (center, spread) = m.single, window(m), m.distribution.moments
    if m.discrete:
        peak = float(m.distribution.between(edges).max())
        drawn = histogram.under_stems(trial, edges)
    else:
        peak = 0.4 / spread
        normal = Experiment(Normal(center, spread), trial.draws, trial.interval)
        drawn = histogram.over_density(normal, edges, (center - 5 * spread, center + 5 * spread))
    top = min(histogram.round_up(1.65 * peak), 1.2 if m.discrete else np.inf)
    frame = Frame(span, (-0.07 * top, top))
    gathered = round(edges[1] - edges[0]) if m.discrete else 1
    stem = "probability" if gathered == 1 else f"probability of {gathered} neighboring counts"
    latest = [(x, 0.9 * top) for x in trial.draws[-1:] if m.draws % 100]
    return Plot(
        "pile",
        "Draws and exact " + ("stems" if m.discrete else "curve"),
        "Draws with [[event]]: [[hits]] of [[draws]]. The exact probability is [[chances.1]]%.",
        Axis(X_LABELS[m.family]),
        Axis(stem if m.discrete else "density: probability per unit of x"),
        frame,
        [
            drawn,
            interval_ends(m, frame),
            marks.dots(latest, size=11, marker="inverted_triangle"),
            marks.label("latest: [[latest]]", latest, sides=("above",)),
        ],
        note=legend(m, "draw"),
        facts={
            "below": "[[chances.0]]%",
            "P([[event]]) =": "[[chances.1]]%",
            "above": "[[chances.2]]%",
        },
        lead=True,
    )


def legend(m: Distributions, thing: str) -> str:
    if m.draws < histogram.FULL_PILE:
        return f"a brick per {thing}; 100 make a full pile"
    return f"a brick per {thing}" if m.draws <= histogram.MOST_BRICKS else f"{m.draws:,} {thing}s"


def settling(m: Distributions) -> Plot:
    frame, path = Frame((1, MAX_DRAWS * 1.3), (-4, 104)), histogram.running_share(m.single)
    exact = m.values["percent"]
    # The count's label takes the side that its curve did not come from.
    lately = path[path[:, 0] > m.draws / 3, 1] - m.values["share"]
    side, other = ("below", "above") if lately.sum() >= 0 else ("above", "below")
    gap = 14
    if not 12 < m.values["share"] < 88:  # There is no room beyond 0% or 100%.
        side = other = "above" if m.values["share"] < 50 else "below"
        gap = 28
    return Plot(
        "share",
        "The share settles down",
        "Inside the interval so far: [[hits]] of [[draws]]. The share tends to [[chances.1]]%.",
        Axis("draws so far", log=True),
        Axis("% inside the interval"),
        frame,
        [
            histogram.likely_shares(m.single.split[1], frame),
            marks.rule(frame, "run", y=exact, width=2, name="Exact"),
            marks.curve(path, "second", name="Counted"),
            marks.dots(path[-1:], "second", 9),
            marks.label("exact: [[chances.1]]%", (MAX_DRAWS, exact), "run", sides=(other,)),
            marks.label("counted: [[share]]%", path[-1:], "second", sides=(side,), gap=gap),
        ],
        facts={"inside": "[[hits]] of [[draws]]"},
        spoiler=True,
    )


def averaged(m: Distributions, kind: str) -> Plot:
    trial, center, skewed = m.averages[kind], CENTERS[kind], kind == "skewed"
    # The bell has the skewed average's mean and spread, or the Cauchy's middle half.
    spread = m.values["spread"] if skewed else 1 / NormalDist().inv_cdf(0.75)
    span, top = ((-0.6, 3.6), histogram.round_up(0.6 / spread + 0.5)) if skewed else ((-7, 7), 0.5)
    frame = Frame(span, (-0.07 * top, top))
    x = np.linspace(span[0], span[1], 281)
    bell = np.column_stack([x, Normal(center, spread).density(x)])
    end = (min(center + m.reach, span[1]), -0.035 * top)
    edges = histogram.bins(span, 0, spread / 3 if skewed else 0.5)
    thing = "waiting time" if skewed else "Cauchy draw"
    beyond = int(np.sum((trial.draws < span[0]) | (trial.draws > span[1])))
    return Plot(
        kind,
        "Skewed draws" if skewed else "Cauchy draws",
        f"Averages within [[near]] of {center:g}: [[{kind}_hits]] of [[draws]].",
        Axis(f"average of {m.averaged} {thing}s" if m.averaged > 1 else f"one {thing}"),
        Axis("density"),
        frame,
        [
            histogram.over_density(trial, edges, (0, span[1]) if skewed else span),
            marks.curve(bell, "third", 1.8, "dashed", name="Normal bell"),
            marks.label("normal bell", bell[np.searchsorted(x, center + 1.2 * spread)], "third"),
            marks.rule(
                frame, "run", x=trial.interval[:2], dash="dashed", name="Ends of the interval"
            ),
            marks.grip("move_reach", "Distance", end, first_number=int(not skewed), along="x"),
            marks.label(f"within {written(m.reach)} of {center:g}", end, "run", gap=19),
        ],
        note=legend(m, "average"),
        facts={
            "exact": f"[[{kind}_chance]]%",
            "counted": f"[[{kind}_hits]] of [[draws]]",
            "off the plot": f"{beyond:,}",
        },
        lead=skewed,
    )
