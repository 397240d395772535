"""Two races: batch sizes on a line's bowl, and update rules on four surfaces."""

from functools import cached_property, partial
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from mathviz.core.descent.gradient_descent import descend, plain
from mathviz.core.descent.optimizers import adam, momentum, on_pairs, rmsprop
from mathviz.core.descent.race import Lane, from_here_on
from mathviz.core.descent.stochastic import on_batches, shuffled_batches
from mathviz.core.descent.surfaces import SURFACES
from mathviz.core.losses import mse_gradient
from mathviz.core.rounding import significant

from .shared.base import Frames, Values, gesture
from .shared.line_fit import LineFit, LineProblem
from .shared.settings import Choice, Count, Moves, Quantity, with_move
from .shared.standings import first_that_holds, listed

BATCH_STEPS = 80
MAX_LENGTH = 1000


class Course(NamedTuple):
    """A start, a rate for plain descent and momentum, and one for RMSProp and Adam."""

    start: tuple[float, float]
    rate: float
    adaptive_rate: float


COURSES = {
    "valley": Course((-2.8, 1.2), 0.02, 0.1),
    "rosenbrock": Course((-1.2, 1), 0.0015, 0.1),
    "saddle": Course((0.01, 2), 0.04, 0.1),
    "wells": Course((-2.1, 1.2), 0.03, 0.1),
}


# The valley's gradient is linear, so its change over a unit step is a column of the Hessian.
_SLOPES = np.array([SURFACES["valley"].gradient(w) for w in np.eye(3, 2)])
_VALLEY_CURVATURE = np.linalg.eigvalsh(_SLOPES[:2] - _SLOPES[2])[-1]


class Optimizers(LineFit):
    """The runners of the chosen view. Dictionaries are keyed by runner."""

    look = Choice(
        {"contours": "Contours", "3d": "3D"}, label="Map", doc="The loss from above, or in 3D."
    )
    view = Choice(
        {"batches": "Batch sizes", "rules": "Update rules"},
        label="Race",
        doc="Compare how many rows a step reads, or how a gradient is turned into a step.",
    )
    batch = Count(
        6, (1, 1000), slider=(1, 32), label="Mini-batch size", doc="Rows read for each step."
    )
    shuffle = Count(0, (0, 10**6), label="Shuffle seed", doc="Picks the order of the rows.")
    against = Choice(
        {"rows": "Rows read", "step": "Steps"},
        label="Plot the loss against",
        doc="What the race of batch sizes counts: the work done, or the steps taken.",
    )
    surface = Choice(
        {"valley": "Valley", "rosenbrock": "Rosenbrock", "saddle": "Saddle", "wells": "Wells"},
        label="Surface",
        doc="The loss on which the update rules race.",
    )
    pace = Quantity(
        1,
        (0, 100),
        slider=(0.1, 10),
        log=True,
        label="Multiply every rate by",
        doc="Scales the learning rates that suit the surface.",
    )
    beta = Quantity(
        0.9,
        (0, 0.999),
        slider=(0, 0.99),
        label="Momentum β",
        doc="The share of its last step that momentum keeps.",
    )
    starts = Moves(
        len(COURSES), (100, 100), label="Moved starts", doc="Dragged starts, by surface number."
    )
    length = Count(150, (1, MAX_LENGTH), label="Steps in the race", doc="How long the rules race.")
    step = Count(14, (0, MAX_LENGTH), label="Step", doc="The step that is shown.")
    defaults = MappingProxyType(
        {"n": 24, "offset": 0.5, "spread": 3, "noise": 0.9, "rate": 0.06, "w1": -0.8}
    )

    @cached_property
    def problem(self) -> LineProblem:
        return LineProblem.of(self.points, "given")

    def loss(self, w: np.ndarray) -> np.ndarray:
        """The loss (...) that is raced on, at weights (..., 2)."""
        if self.view == "rules":
            return SURFACES[self.surface].loss(w)
        return np.asarray(self.problem.bowl.floor + self._above_floor(w))

    def _above_floor(self, w: np.ndarray) -> np.ndarray:
        excess = self.problem.bowl.excess(w)
        return np.where(excess > 1e-20 * self._usual, excess, 0.0)

    @cached_property
    def _usual(self) -> float:
        """The size of an ordinary loss."""
        return 1.0 if self.view == "rules" else float(np.mean(self.points.y**2)) or 1.0

    @property
    def origin(self) -> np.ndarray:
        """The weights from which all runners start."""
        if self.view == "batches":
            return self.start
        moved = {list(COURSES)[index]: (a, b) for index, a, b in self.starts}
        return np.array(moved.get(self.surface, COURSES[self.surface].start), dtype=float)

    @cached_property
    def batches(self) -> dict[str, list[np.ndarray]]:
        """The rows that each step reads."""
        return {
            "full": [np.arange(self.n)] * BATCH_STEPS,
            "mini": shuffled_batches(self.n, self.batch, BATCH_STEPS, self.shuffle),
            "single": shuffled_batches(self.n, 1, BATCH_STEPS, self.shuffle),
        }

    @property
    def rates(self) -> dict[str, float]:
        _, rate, adaptive = COURSES[self.surface]
        rate, adaptive = (significant(self.pace * r, 12) for r in (rate, adaptive))
        return {"plain": rate, "momentum": rate, "rmsprop": adaptive, "adam": adaptive}

    @cached_property
    def lanes(self) -> dict[str, Lane]:
        """Each runner's path and loss. One that overflows has long been stopped."""
        with np.errstate(over="ignore", invalid="ignore"):
            return self._batch_lanes() if self.view == "batches" else self._rule_lanes()

    def _batch_lanes(self) -> dict[str, Lane]:
        X, y = self.problem.scaling.design(self.points.x), self.points.y
        gradients = {k: on_batches(mse_gradient, X, y, rows) for k, rows in self.batches.items()}
        gradients["full"] = partial(mse_gradient, X, y)
        rule = plain(self.rate)
        paths = {k: descend(g, self.start, rule, BATCH_STEPS) for k, g in gradients.items()}
        reach = 1e6 * (1 + np.abs([self.start, self.problem.bowl.minimum]).max())
        return {name: Lane.of(path, self._above_floor, reach) for name, path in paths.items()}

    def _rule_lanes(self) -> dict[str, Lane]:
        surface, rates = SURFACES[self.surface], self.rates
        rules = {
            "plain": partial(plain, rates["plain"]),
            "momentum": partial(momentum, rates["momentum"], self.beta),
            "rmsprop": partial(rmsprop, rates["rmsprop"]),
            "adam": partial(adam, rates["adam"]),
        }
        start, steps = self.origin.tolist(), max(self.length, self.step)
        paths = {k: descend(surface.gradient, start, on_pairs(r), steps) for k, r in rules.items()}
        return {name: Lane.of(path, surface.loss, 1e6) for name, path in paths.items()}

    @cached_property
    def diverged(self) -> dict[str, np.ndarray]:
        return {name: lane.diverged(self._usual) for name, lane in self.lanes.items()}

    @property
    def final_step(self) -> int:
        return BATCH_STEPS if self.view == "batches" else int(self.length)

    @cached_property
    def frames(self) -> Frames:
        step = np.arange(len(next(iter(self.lanes.values())).path))
        frames: Frames = {"step": step, "gone": listed(self.diverged)}
        frames["taken"] = np.minimum(step[:, None], [lane.taken for lane in self.lanes.values()])
        floor = self.problem.bowl.floor if self.view == "batches" else 0
        for name, lane in self.lanes.items():
            frames[f"loss_{name}"] = floor + np.where(
                lane.excess > 1e-20 * self._usual, lane.excess, 0
            )
        return frames | (
            self._batch_frames(step) if self.view == "batches" else self._rule_frames(step)
        )

    def _batch_frames(self, step: np.ndarray) -> Frames:
        bowl, full = self.problem.bowl, self.lanes["full"]
        rows = {f"rows_{k}": np.cumsum([0, *map(len, v)]) for k, v in self.batches.items()}
        morals: dict[str, np.ndarray | bool] = {
            "frozen": self.rate == 0,
            "some_diverged": np.any(list(self.diverged.values()), axis=0),
            "one_row": self.n == 1,
            "oversize": self.batch > self.n,
            "whole": self.batch == self.n,
            "above_limit": self.rate > bowl.limit,
            "trough": bowl.is_trough,
            "ready": step == 0,
            "no_noise": bowl.floor <= 1e-8 * self._usual,
            "jitter": full.converged,
            "rough": True,
        }
        return rows | {
            "standing": np.full(len(step), "rows_read"),
            "moral": first_that_holds(morals, step),
        }

    def _rule_frames(self, step: np.ndarray) -> Frames:
        surface = SURFACES[self.surface]

        def near(places: tuple[tuple[float, float], ...], lane: Lane) -> np.ndarray:
            offsets = lane.path[:, None] - np.reshape(places, (-1, 2))
            return np.asarray(((offsets**2).sum(axis=2) < 0.3**2).any(axis=1))

        trapped = {k: from_here_on(near(surface.traps, lane)) for k, lane in self.lanes.items()}
        frames: Frames = {"caught": listed(trapped)}
        for name, lane in self.lanes.items():
            states: dict[str, np.ndarray | bool] = {
                "diverged": self.diverged[name],
                "converged": lane.converged,
                "shallow well": trapped[name],
                "at the saddle": near(surface.saddles, lane),
                "standing still": self.pace == 0,
                "not settled": near(surface.minima, lane),
                "moving": True,
            }
            frames[f"state_{name}"] = first_that_holds(states, step)
        losses = np.array([lane.excess for lane in self.lanes.values()])
        lowest = losses <= 1.001 * losses.min(axis=0) + 1e-20
        level, origin = not any(surface.gradient(self.origin)), tuple(self.origin)
        morals: dict[str, np.ndarray | bool] = {
            "on_saddle": origin in surface.saddles,
            "on_minimum": level,
            "frozen": self.pace == 0,
            "some_diverged": np.any(list(self.diverged.values()), axis=0),
            "on_ridge": bool(surface.saddles) and origin[0] == 0,
            "some_trapped": np.any(list(trapped.values()), axis=0),
            f"about_{self.surface}": True,
        }
        return frames | {
            "leader": listed(dict(zip(self.lanes, lowest, strict=True))),
            "lowest": np.where(losses.min(axis=0) > 1e-20, losses.min(axis=0), 0),
            "standing": np.where(lowest.all(axis=0), "all_level", "in_front"),
            "moral": first_that_holds(morals, step),
        }

    @cached_property
    def values(self) -> Values:
        return {
            "x": self.points.x,
            "y": self.points.y,
            "origin": self.origin,
            "plain_limit": 2 / _VALLEY_CURVATURE / COURSES["valley"].rate,
            "size": min(self.batch, self.n),
            "floor": self.problem.bowl.floor,
            "formula": f"formula_{self.surface}" if self.view == "rules" else "formula_line",
            **{f"rate_{name}": rate for name, rate in self.rates.items()},
        }

    @gesture
    def move_start(self, a: float, b: float) -> None:
        if self.view == "batches":
            self.start_from(self.problem, np.array([a, b]))
        else:
            self.starts = with_move(self.starts, list(COURSES).index(self.surface), a, b)

    @gesture
    def reshuffle(self) -> None:
        self.shuffle = (self.shuffle + 1) % 10**6
