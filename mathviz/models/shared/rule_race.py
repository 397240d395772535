"""The race of update rules: how it is set up on each surface, and how it stands at each step."""

from typing import NamedTuple

import numpy as np

from mathviz.core.descent.convergence import from_here_on, weights_converged
from mathviz.core.descent.race import Trajectory
from mathviz.core.descent.surfaces import SURFACES, distance_to

from .base import Frames
from .standings import Cases, first_that_holds, listed

NEARBY = 0.3  # the distance within which a run is said to be near a stationary point
TIE = 1.01  # Losses within this ratio may print alike, so neither leads.
NAMES = {
    **{"full": "Full batch", "mini": "Mini-batch", "single": "Single row"},
    **{"plain": "Plain", "momentum": "Momentum", "rmsprop": "RMSProp", "adam": "Adam"},
}


class Setup(NamedTuple):
    """A start, a rate for plain descent and momentum, and one for RMSProp and Adam."""

    start: tuple[float, float]
    rate: float
    adaptive_rate: float


SETUPS = {
    "valley": Setup((-2.8, 1.2), 0.02, 0.1),
    "rosenbrock": Setup((-1.2, 1), 0.0015, 0.1),
    "saddle": Setup((0.01, 2), 0.04, 0.1),
    "wells": Setup((-2.1, 1.2), 0.03, 0.1),
}
TYPED = len(SETUPS)  # the number of a typed surface among the moved starts
# Each classic has the frame in which it is usually drawn.
CLASSICS = {
    "Himmelblau": ("(x^2 + y - 11)^2 + (x + y^2 - 7)^2", (-5, 5, -5, 5)),
    "Beale": ("(1.5 - x + xy)^2 + (2.25 - x + xy^2)^2 + (2.625 - x + xy^3)^2", (-1, 4, -2.5, 1.5)),
    "Booth": ("(x + 2y - 7)^2 + (2x + y - 5)^2", (-8, 8, -4, 10)),
    "Six-hump camel": ("(4 - 2.1x^2 + x^4/3)x^2 + xy + (4y^2 - 4)y^2", (-2, 2, -1.3, 1.3)),
    "Rastrigin": ("20 + x^2 - 10cos(2πx) + y^2 - 10cos(2πy)", (-2.6, 2.6, -2.6, 2.6)),
}

# The valley's gradient is linear, so its change over a unit step is a column of the Hessian.
_SLOPES = np.array([SURFACES["valley"].gradient(w) for w in np.eye(3, 2)])
VALLEY_CURVATURE = np.linalg.eigvalsh(_SLOPES[:2] - _SLOPES[2])[-1]


def built_in_frames(
    surface_name: str,
    runs: dict[str, Trajectory],
    diverged: dict[str, np.ndarray],
    *,
    frozen: bool,
    no_momentum: bool,
) -> Frames:
    """The race on a surface whose stationary points are known."""
    step = np.arange(len(runs["plain"].path))
    surface, frames, caught = SURFACES[surface_name], {}, {}
    for name, run in runs.items():
        distance = distance_to(surface.minima, run.path)
        caught[name] = from_here_on(distance_to(surface.local_minima, run.path) < NEARBY)
        states: Cases = {
            "diverged": diverged[name],
            "converged": weights_converged(run.excess, distance),
            "shallow well": caught[name],
            "near saddle": distance_to(surface.saddles, run.path) < NEARBY,
            "standing still": frozen,
            "not settled": distance < NEARBY,
            "moving": True,
        }
        frames[f"state_{name}"] = first_that_holds(states, step)
    losses = np.array([run.excess for run in runs.values()])
    lowest = losses.min(axis=0)
    leads, origin = losses <= TIE * lowest, tuple(runs["plain"].path[0])
    on_ridge = bool(surface.saddles) and origin[0] == 0
    standings: Cases = {
        "all_level": leads.all(axis=0),
        "none_down": on_ridge,
        "tied": leads.sum(axis=0) > 1,
        "in_front": True,
    }
    remarks: Cases = {
        "on_saddle": origin in surface.saddles,
        "on_minimum": origin in (*surface.minima, *surface.local_minima),
        "frozen": frozen,
        "some_diverged": np.any(list(diverged.values()), axis=0),
        "on_ridge": on_ridge,
        "some_trapped": np.any(list(caught.values()), axis=0),
        "no_momentum": no_momentum,
        f"about_{surface_name}": True,
    }
    return frames | {
        "caught": listed(caught, NAMES),
        "leader": listed(dict(zip(runs, leads, strict=True)), NAMES),
        "lowest": lowest,
        "standing": first_that_holds(standings, step),
        "remark": first_that_holds(remarks, step),
    }
