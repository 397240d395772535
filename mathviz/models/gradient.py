"""The gradient of squared error as a sum over rows."""

from collections.abc import Mapping
from functools import cached_property, partial
from typing import Self

import numpy as np

from mathviz.core.descent.bowl import Bowl
from mathviz.core.descent.gradient_descent import descend, plain
from mathviz.core.descent.gradient_terms import degrees_between, finite_differences
from mathviz.core.descent.run import Verdict, predict_verdict
from mathviz.core.descent.stopping import runaway
from mathviz.core.losses import mse_gradient
from mathviz.core.rounding import round_down, snap
from mathviz.data import customers
from mathviz.data.ten_rows import ROWS, ten_rows

from .shared.base import Frames, Refused, Values, gesture
from .shared.seeded import SeededPoints
from .shared.settings import Choice, Count, Moves, Quantity, with_move
from .shared.wording import operands

STEPS = 30
USUAL_RATES = {"ten": 0.1, "customers": 0.0004}
NUDGE = 0.001
REACH = 1000  # A run whose weights pass this has diverged, and ends.


def _starting_weight(j: int) -> Quantity:
    doc = f"Where the weight of x{j} starts." if j else "Where the intercept starts, if any."
    return Quantity(0, (-REACH, REACH), label=f"Starting w{'₀₁₂₃'[j]}", doc=doc)


class Gradient(SeededPoints):
    """A short run on a small table. Arrays are indexed by step, then row, then column."""

    sample_settings = ("data", "seed")

    data = Choice(
        {"ten": "Ten rows", "customers": "Four customers"},
        label="Data",
        doc="Ten seeded rows with an intercept, or four customers without one.",
    )
    pick = Count(1, (1, ROWS), label="Selected row", doc="The row whose pull is picked out.")
    plane = Choice(
        {"12": "w₁, w₂", "13": "w₁, w₃", "23": "w₂, w₃"},
        label="Arrows show the pull on",
        doc="The two weights in whose plane the pulls are drawn.",
    )
    rate = Quantity(
        USUAL_RATES["ten"],
        (0, 10),
        slider=(0.01, 1),
        log=True,
        label="Learning rate η",
        doc="Each step moves by η times the total pull.",
    )
    w0, w1, w2, w3 = (_starting_weight(j) for j in range(4))
    seed = Count(719, (0, 10**6), label="Seed", doc="Picks the ten rows.")
    moved = Moves(ROWS, (ROWS, 100), label="Moved targets", doc="Values of y that were dragged.")
    step = Count(1, (0, STEPS), label="Step", doc="The step that is shown.")

    @classmethod
    def from_query(cls, query: str) -> tuple[Self, list[str]]:
        """A link that gives no η means the default one, whatever its data."""
        return super().from_query(f"rate={cls.param.rate.default}&{query}")

    def read(self, texts: Mapping[str, str]) -> list[str]:
        """Other data bring their own η, since their limits are a thousand times apart."""
        data, notices = self.data, super().read(texts)
        if self.data != data and "rate" not in texts:
            self.rate = USUAL_RATES[self.data]
        return notices

    @cached_property
    def table(self) -> tuple[np.ndarray, np.ndarray]:
        X, y = ten_rows(self.seed) if self.data == "ten" else (customers.X, customers.Y.copy())
        for index, _, target in self.moved:
            y[index : index + 1] = target
        return X, y

    @property
    def columns(self) -> range:
        """The numbers of the weights. Number 0 is the intercept."""
        return range(4 - self.table[0].shape[1], 4)

    @property
    def selected(self) -> int:
        """The selected row, counted from 0."""
        return int(min(self.pick, len(self.table[1]))) - 1

    @cached_property
    def bowl(self) -> Bowl:
        return Bowl.of(*self.table)

    @cached_property
    def path(self) -> np.ndarray:
        start = np.array([getattr(self, f"w{j}") for j in self.columns], dtype=float)
        gradient = partial(mse_gradient, *self.table)
        return descend(gradient, start, plain(self.rate), STEPS, runaway(REACH))

    @cached_property
    def residuals(self) -> np.ndarray:
        X, y = self.table
        return snap(y - self.path @ X.T, np.abs(y).max())

    @cached_property
    def products(self) -> np.ndarray:
        """eᵢ · xᵢⱼ at each step."""
        products: np.ndarray = self.residuals[..., None] * self.table[0]
        return products

    @cached_property
    def pulls(self) -> np.ndarray:
        """Each row's part of −∇J at each step."""
        pulls: np.ndarray = 2 / len(self.table[1]) * self.products
        return pulls

    @cached_property
    def outcome(self) -> tuple[Verdict, int, int | None]:
        return predict_verdict(self.bowl, self.path[0], self.rate)

    @property
    def final_step(self) -> int:
        return min(self.outcome[1], len(self.path) - 1)

    @cached_property
    def frames(self) -> Frames:
        X, y = self.table
        loss = np.mean(self.residuals**2, axis=1)
        # Below this, both ways to the gradient would show only their own round-off.
        noise = (np.abs(self.pulls).sum(axis=(1, 2)) + loss / 10 + np.abs(y).max())[:, None]
        total = self.pulls.sum(axis=1)
        gradient = snap(-total, noise)
        nudged = finite_differences(
            lambda w: np.mean((y - w @ X.T) ** 2, axis=-1), self.path, NUDGE
        )
        check, sums = snap(nudged.T, noise), gradient * -len(y) / 2
        lengths = np.linalg.norm(self.pulls, axis=2).sum(axis=1)
        net = np.linalg.norm(gradient, axis=1)
        error = self.residuals[:, self.selected]
        x1 = X[self.selected, -3]
        return {
            "step": np.arange(len(loss)),
            "loss": loss,
            "errors": self.residuals,
            "products": self.products.reshape(len(loss), -1),
            "sums": sums,
            "gradient": gradient,
            "check": check,
            "gradient1": gradient[:, -3],
            "check1": check[:, -3],
            "sum1": np.array([operands(lambda s: -2 / len(y) * s, s)[0] for s in sums[:, -3]]),
            "product1": self.products[:, self.selected, -3],
            "error": error,
            "factor": np.array([operands(lambda e: e * x1, e)[0] for e in error]),
            "gap": np.abs(error),
            "uncanceled": np.divide(100 * net, lengths, np.zeros(len(net)), where=lengths > 0),
            "angle": degrees_between(total, self.bowl.minimum - self.path).round(3),
            "aim": np.where(net > 0, "aims_off", "aims_nowhere"),
            "side": np.select([error > 0, error < 0], ["too_low", "too_high"], "exact"),
            "balance": self._balance(net, lengths),
        }

    def _balance(self, net: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        """How nearly the pulls cancel at each step, and what will come of it."""
        verdict, _, needed = self.outcome
        step = np.arange(len(net))
        going = {
            Verdict.DIVERGED: "diverges",
            Verdict.BOUNCING: "bounces",
            Verdict.FROZEN: "frozen",
        }.get(verdict)
        if verdict is Verdict.AT_MINIMUM and self.rate > self.bowl.limit:
            going = "diverges"  # Round-off is enough to start the swings.
        return np.select(
            [
                lengths == 0,
                net == 0,
                np.full(len(step), going is not None),
                step >= (np.inf if needed is None else needed),
                step == STEPS,
            ],
            ["perfect", "balanced", going or "", "converged", "unfinished"],
            "pulling",
        )

    @cached_property
    def values(self) -> Values:
        X, y = self.table
        return {
            "X": X,
            "y": y,
            "n": len(y),
            "start": self.path[0],
            "chosen": self.selected + 1,
            "chosen_x1": X[self.selected, -3],
            "nudge": NUDGE,
            "limit": round_down(self.bowl.limit),
            "ones": "with_ones" if self.data == "ten" else "without_ones",
        }

    def _start_from(self, weights: np.ndarray) -> None:
        if np.abs(weights).max() > REACH:
            raise Refused("This run has diverged too far to continue. Lower η, or step back.")
        self.param.update({f"w{j}": w for j, w in zip(self.columns, weights.tolist(), strict=True)})
        self.step = 0

    @gesture
    def select(self, index: float) -> None:
        self.pick = int(index) + 1

    @gesture
    def move_target(self, _: float, y: float, index: float) -> None:
        """Change a row's y, and select the row."""
        self.moved = with_move(self.moved, index, index + 1, y)
        self.select(index)

    @gesture
    def solve(self) -> None:
        """Start from the solution of the normal equations."""
        self._start_from(self.bowl.minimum)

    @gesture
    def start_at_zero(self) -> None:
        self._start_from(np.zeros(len(self.columns)))

    @gesture
    def continue_from_here(self) -> None:
        self._start_from(self.path[min(self.step, len(self.path) - 1)])
