"""A run of plain descent on squared error, and how it ends."""

import math
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from mathviz.core.arrays import Array
from mathviz.core.rounding import ROUND_OFF, snap, snap_weights

from .bowl import Bowl
from .closed_form import weights_after

MAX_STEPS = 500
# A run lasts for the shortest of these that shows its verdict.
LENGTHS = (50, 100, 200, MAX_STEPS)
# A loss that has grown this many times over has visibly diverged.
BLOW_UP = 1e3


class Verdict(StrEnum):
    CONVERGED = "converged"
    CRAWLING = "crawling"  # would converge, but not within MAX_STEPS
    DIVERGED = "diverged"  # the rate is above the limit
    BOUNCING = "bouncing"  # the rate is exactly the limit
    FROZEN = "frozen"  # the rate is 0
    AT_MINIMUM = "at_minimum"  # the start needs no step


@dataclass(frozen=True)
class Run:
    """Row k of each array belongs to step k.

    `path` and `gradient` have shape (steps + 1, p). `excess` is the loss above the bowl's floor.
    """

    bowl: Bowl
    rate: float
    path: Array
    gradient: Array
    excess: Array
    verdict: Verdict
    verdict_step: int
    steps_needed: int | None

    @property
    def loss(self) -> Array:
        return self.bowl.floor + self.excess

    @property
    def steps(self) -> int:
        return len(self.path) - 1


def length_for(step: int) -> int:
    """The length of a run that shows this step."""
    return next((length for length in LENGTHS if length >= step), MAX_STEPS)


def predict_verdict(bowl: Bowl, start: Array, rate: float) -> tuple[Verdict, int, int | None]:
    """The verdict, the step at which it shows, and the steps needed, from the bowl alone."""
    shares = bowl.shares(start)
    if shares.sum() <= _round_off(bowl):
        return Verdict.AT_MINIMUM, 0, 0
    if rate == 0:
        return Verdict.FROZEN, 0, None
    at_limit = math.isclose(rate, bowl.limit, rel_tol=1e-12)
    if rate > bowl.limit and not at_limit:
        swing = max(shares[0], ROUND_OFF**3 * shares.sum())  # Round-off starts a swing, too.
        steps = math.log10(BLOW_UP * shares.sum() / swing) / _decades_a_step(bowl, rate)
        return Verdict.DIVERGED, min(math.ceil(steps), MAX_STEPS), None
    needed = bowl.steps_to_converge(start, min(rate, bowl.limit))
    if needed is not None and needed <= MAX_STEPS:
        return Verdict.CONVERGED, needed, needed
    if at_limit:
        return Verdict.BOUNCING, LENGTHS[0], None
    return Verdict.CRAWLING, MAX_STEPS, needed


def run_descent(bowl: Bowl, start: Array, rate: float, at_least: int = 0) -> Run:
    """Descend until the verdict shows and for `at_least` steps."""
    verdict, verdict_step, needed = predict_verdict(bowl, start, rate)
    steps = length_for(max(verdict_step, at_least))
    if verdict is Verdict.DIVERGED:  # End long before the numbers overflow.
        steps = min(steps, int(100 / _decades_a_step(bowl, rate)))
    elif verdict is Verdict.AT_MINIMUM and rate > bowl.limit:  # Only round-off would move.
        steps = 0

    path = weights_after(bowl, start, rate, np.arange(steps + 1.0))
    columns = bowl.column_sizes
    # A step's round-off goes with the weights that it left, however far off the start was.
    before = np.abs(np.vstack([start, path[:-1]]) * columns).max(axis=1, keepdims=True)
    size = before + np.abs(bowl.minimum * columns).max()
    along = (path - bowl.minimum) @ bowl.axes.T
    slopes = snap_weights(along, np.sqrt(bowl.curvatures / 2), size / 10) * bowl.curvatures
    gradient = snap(slopes @ bowl.axes, np.abs(slopes) @ np.abs(bowl.axes))
    excess = bowl.excess(path)
    above = excess > _round_off(bowl)
    return Run(
        bowl=bowl,
        rate=rate,
        path=snap_weights(path, columns, size / 10),
        gradient=gradient * above[:, None],
        excess=np.where(above, excess, 0.0),
        verdict=verdict,
        verdict_step=min(verdict_step, steps),
        steps_needed=needed,
    )


def _round_off(bowl: Bowl) -> float:
    """A loss this close to the floor cannot be told from it."""
    loss_at_zero = bowl.floor + float(bowl.excess(np.zeros_like(bowl.minimum)))
    # If y has a huge offset, that is too coarse beside the floor; only its last digits are lost.
    coarse = min(ROUND_OFF**2 * loss_at_zero, 1e-6 * bowl.floor or math.inf)
    return float(max(coarse, (1e-15 * np.abs(bowl.minimum * bowl.column_sizes).max()) ** 2))


def _decades_a_step(bowl: Bowl, rate: float) -> float:
    """The powers of ten that a diverging loss gains with each step."""
    return 2 * math.log10(2 * rate / bowl.limit - 1)
