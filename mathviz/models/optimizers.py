"""Two races: batch sizes on a line's bowl, and update rules on four surfaces."""

from functools import cached_property, partial
from types import MappingProxyType

import numpy as np

from mathviz.core.descent.convergence import fit_converged
from mathviz.core.descent.gradient_descent import Rule, descend, plain
from mathviz.core.descent.optimizers import adam, momentum, per_weight, rmsprop
from mathviz.core.descent.race import Trajectory
from mathviz.core.descent.stochastic import batch_gradient, gradient_noise, shuffled_batches
from mathviz.core.descent.surfaces import SURFACES
from mathviz.core.formula.curve import finite
from mathviz.core.formula.descent import TypedRun, descend_typed
from mathviz.core.formula.function import TypedFunction
from mathviz.core.formula.surface import REACH, Box, Survey, suitable_box, survey
from mathviz.core.losses import mse_gradient
from mathviz.core.rounding import round_down, significant, snap

from .shared.base import Frames, Values, gesture
from .shared.formula import Formula, FormulaModel, Ranges, definitions, typeset
from .shared.line_fit import LineFit, LineProblem
from .shared.rule_race import (
    CLASSICS,
    NAMES,
    SETUPS,
    TYPED,
    VALLEY_CURVATURE,
    Setup,
    built_in_frames,
)
from .shared.settings import Choice, Count, Moves, Quantity, with_move
from .shared.standings import Cases, first_that_holds, listed
from .shared.typed_runs import race_frames

BATCH_STEPS = 80
MAX_LENGTH = 1000
LOOK_AHEAD = 25  # steps past the end, to tell a rule that arrives from one that passes through
_TYPED_SURFACE = """

def surface(*w):
    return typed_loss(*w), typed_gradient(*w)
"""


class Optimizers(FormulaModel, LineFit):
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
    formula = Formula(
        (("w1", "w2"), ("x", "y"), ("a", "b")),
        "surface",
        {name: formula for name, (formula, _) in CLASSICS.items()},
        label="Or type a loss in x, y",
        doc="Your own surface, such as x^2 + 10y^2, in place of a built-in one.",
    )
    frame = Ranges(2, REACH, label="Frame", doc="The part of a typed surface that is shown.")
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
        TYPED + 1,
        (REACH, REACH),
        label="Moved starts",
        doc="Dragged starts, by surface number. 4 is a typed one.",
    )
    length = Count(150, (1, MAX_LENGTH), label="Steps in the race", doc="How long the rules race.")
    step = Count(14, (0, MAX_LENGTH), label="Step", doc="The step that is shown.")
    defaults = MappingProxyType(
        {"n": 24, "offset": 0.5, "spread": 3, "noise": 0.9, "rate": 0.06, "w1": -0.8}
    )

    @cached_property
    def problem(self) -> LineProblem:
        return LineProblem.of(self.points, "given")

    @property
    def own(self) -> TypedFunction | None:
        """The typed surface, if the race is on it."""
        return self.typed if self.view == "rules" else None

    @property
    def box(self) -> Box:
        assert self.typed
        return self.frame or self._usual_box(self.typed)

    @property
    def survey(self) -> Survey:
        assert self.typed
        return survey(self.typed, self.box)

    def _usual_box(self, function: TypedFunction) -> Box:
        return dict(CLASSICS.values()).get(self.formula) or suitable_box(function)

    def suited_to(self, function: TypedFunction) -> Values:
        starts = tuple(move for move in self.starts if move[0] != TYPED)
        return {"view": "rules", "frame": self.box, "starts": starts}

    @property
    def setup(self) -> Setup:
        """A typed surface's rates do not depend on the frame that is chosen for it."""
        if not self.own:
            return SETUPS[self.surface]
        usual = survey(self.own, self._usual_box(self.own))
        return Setup(self.survey.start, usual.rate, usual.stride)

    @property
    def _surface_number(self) -> int:
        return TYPED if self.own else list(SETUPS).index(self.surface)

    def loss(self, w: np.ndarray) -> np.ndarray:
        """The loss (...) that is raced on, at weights (..., 2)."""
        if self.own:
            return finite(self.own.value(w))
        if self.view == "rules":
            return SURFACES[self.surface].loss(w)
        return np.asarray(self.problem.bowl.floor + self._above_floor(w))

    def _above_floor(self, w: np.ndarray) -> np.ndarray:
        excess = self.problem.bowl.excess(w)
        return np.where(excess > 1e-20 * self._typical, excess, 0.0)

    @cached_property
    def _typical(self) -> float:
        """The size of an ordinary loss."""
        return 1.0 if self.view == "rules" else float(np.mean(self.points.y**2)) or 1.0

    @property
    def origin(self) -> np.ndarray:
        """The weights from which all runners start."""
        if self.view == "batches":
            return self.start
        moved = {index: (a, b) for index, a, b in self.starts}
        return np.array(moved.get(self._surface_number, self.setup.start), dtype=float)

    @cached_property
    def batches(self) -> dict[str, list[np.ndarray]]:
        """The rows that each step reads."""
        return {
            "full": [np.arange(self.n)] * BATCH_STEPS,
            "mini": shuffled_batches(self.n, self.batch, BATCH_STEPS, self.shuffle),
            "single": shuffled_batches(self.n, 1, BATCH_STEPS, self.shuffle),
        }

    @cached_property
    def noise_by_size(self) -> np.ndarray:
        """The gradient's noise (steps + 1, n) for each batch size, where the mini-batch run is."""
        X, y = self.problem.scaling.design(self.points.x), self.points.y
        noise = gradient_noise(X, y, self.runs["mini"].path, np.arange(1.0, self.n + 1))
        return snap(noise, np.sqrt(self._typical))

    @property
    def rates(self) -> dict[str, float]:
        _, rate, adaptive = self.setup
        rate, adaptive = (significant(self.pace * r, 12) for r in (rate, adaptive))
        return {"plain": rate, "momentum": rate, "rmsprop": adaptive, "adam": adaptive}

    @cached_property
    def runs(self) -> dict[str, Trajectory]:
        """Each runner's path and loss. One that overflows has long been stopped."""
        with np.errstate(over="ignore", invalid="ignore"):
            return self._batch_runs() if self.view == "batches" else self._rule_runs()

    def _batch_runs(self) -> dict[str, Trajectory]:
        X, y = self.problem.scaling.design(self.points.x), self.points.y
        gradients = {
            k: batch_gradient(mse_gradient, X, y, rows) for k, rows in self.batches.items()
        }
        gradients["full"] = partial(mse_gradient, X, y)
        rule = plain(self.rate)
        paths = {k: descend(g, self.start, rule, BATCH_STEPS) for k, g in gradients.items()}
        bound = 1e6 * (1 + np.abs([self.start, self.problem.bowl.minimum]).max())
        return {name: Trajectory.of(path, self._above_floor, bound) for name, path in paths.items()}

    def _rules(self) -> dict[str, Rule]:
        """Fresh rules, with nothing in their memories."""
        rates = self.rates
        return {
            "plain": per_weight(partial(plain, rates["plain"])),
            "momentum": per_weight(partial(momentum, rates["momentum"], self.beta)),
            "rmsprop": per_weight(partial(rmsprop, rates["rmsprop"])),
            "adam": per_weight(partial(adam, rates["adam"])),
        }

    @cached_property
    def typed_runs(self) -> dict[str, TypedRun]:
        assert self.own
        start, steps = self.origin.tolist(), self._last_row + LOOK_AHEAD
        return {k: descend_typed(self.own, start, rule, steps) for k, rule in self._rules().items()}

    def _rule_runs(self) -> dict[str, Trajectory]:
        surface, start = SURFACES[self.surface], self.origin.tolist()
        steps = self._last_row + LOOK_AHEAD
        if self.own:  # With no lowest loss known, the excess is the loss itself.
            return {k: run.padded(steps) for k, run in self.typed_runs.items()}
        paths = {k: descend(surface.gradient, start, r, steps) for k, r in self._rules().items()}
        return {name: Trajectory.of(path, surface.loss, 1e6) for name, path in paths.items()}

    @cached_property
    def diverged(self) -> dict[str, np.ndarray]:
        """At each step, whether each run has diverged. Charts, table and status all read this."""
        if self.own:
            step = np.arange(self._last_row + LOOK_AHEAD + 1)
            flown = {name: run.stop == "flew_off" for name, run in self.typed_runs.items()}
            return {name: (step >= run.taken) & flown[name] for name, run in self.runs.items()}
        flags = {name: run.diverged(self._typical) for name, run in self.runs.items()}
        for name in flags.keys() & {"rmsprop", "adam"}:  # Their steps do not grow with the slope.
            flags[name][:] = False
        return flags

    @property
    def final_step(self) -> int:
        return BATCH_STEPS if self.view == "batches" else int(self.length)

    @property
    def _last_row(self) -> int:
        return BATCH_STEPS if self.view == "batches" else int(max(self.length, self.step))

    @cached_property
    def frames(self) -> Frames:
        step = np.arange(len(next(iter(self.runs.values())).path))
        floor = self.problem.bowl.floor if self.view == "batches" else 0
        frames: Frames = {
            "step": step,
            "gone": listed(self.diverged, NAMES),
            "taken": np.minimum(step[:, None], [run.taken for run in self.runs.values()]),
            **{f"loss_{name}": floor + run.excess for name, run in self.runs.items()},
            **(self._batch_frames(step) if self.view == "batches" else self._rule_frames(step)),
        }
        return {name: column[: self._last_row + 1] for name, column in frames.items()}

    def _batch_frames(self, step: np.ndarray) -> Frames:
        bowl, runs = self.problem.bowl, self.runs
        converged = fit_converged(runs["full"].excess, bowl.spread)
        uphill = all(np.diff(runs[k].excess[-20:]).max() > 0 for k in ("mini", "single"))
        X, y = self.problem.scaling.design(self.points.x), self.points.y
        gradients = -2 / self.n * (y - runs["mini"].path @ X.T) @ X
        remarks: Cases = {
            "frozen": self.rate == 0,
            "some_diverged": np.any(list(self.diverged.values()), axis=0),
            "one_row": self.n == 1,
            "oversize": self.batch > self.n,
            "whole": self.batch == self.n,
            "single": self.batch == 1,
            "above_limit": self.rate > bowl.limit * (1 + 1e-12),
            "trough": bowl.is_trough,
            "ready": step == 0,
            "no_noise": bowl.floor <= 1e-6 * bowl.spread**2,
            "jitter": converged & uphill,
            "full_converged": converged,
            "rough": True,
        }
        return {
            **{
                f"rows_{k}": np.cumsum([0, *map(len, rows)])[np.minimum(step, runs[k].taken)]
                for k, rows in self.batches.items()
            },
            "row_noise": self.noise_by_size[:, 0],
            "batch_noise": self.noise_by_size[:, min(self.batch, self.n) - 1],
            "steepness": snap(np.linalg.norm(gradients, axis=1), np.sqrt(self._typical)),
            "standing": np.full(len(step), "rows_read"),
            "remark": first_that_holds(remarks, step),
        }

    def _rule_frames(self, step: np.ndarray) -> Frames:
        if self.own:
            return self._typed_frames(self.own, step)
        return built_in_frames(
            self.surface, self.runs, self.diverged, frozen=not self.pace, no_momentum=not self.beta
        )

    def _typed_frames(self, function: TypedFunction, step: np.ndarray) -> Frames:
        frames = race_frames(function, self.typed_runs, self.survey.usual_slope, step, NAMES)
        steepness = frames["steepness_plain"][0]
        remarks: Cases = {
            "bad_start": np.isnan(steepness),
            "frozen": self.pace == 0,
            "level_start": steepness == 0,
            "some_stopped": frames["gone"] != "",
            "lowest_place": True,
        }
        return frames | {"remark": first_that_holds(remarks, step)}

    @cached_property
    def values(self) -> Values:
        surface, functions = self.surface, f"surface = {self.surface}"
        if self.own:
            surface = "typed"
            functions = definitions(self.own, "typed_loss", "typed_gradient") + _TYPED_SURFACE
        return {
            "x": self.points.x,
            "y": self.points.y,
            "origin": self.origin,
            "plain_limit": round_down(2 / VALLEY_CURVATURE / SETUPS["valley"].rate),
            "other_rows": max(self.n - 1, 1),
            "size": min(self.batch, self.n),
            "floor": self.problem.bowl.floor,
            "equation": f"formula_{'line' if self.view == 'batches' else surface}",
            "shape": self.survey.shape if self.own else "smooth",
            "functions": functions,
            **typeset(self.own),
            **{f"rate_{name}": rate for name, rate in self.rates.items()},
        }

    @gesture
    def move_start(self, a: float, b: float) -> None:
        if self.view == "batches":
            self.start_from(self.problem, np.array([a, b]))
        else:
            self.starts = with_move(self.starts, self._surface_number, a, b)

    @gesture
    def reshuffle(self) -> None:
        self.shuffle = (self.shuffle + 1) % 10**6
