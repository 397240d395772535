"""A dot product of two arrows, and of each row of a table with a list of weights."""

import math
from functools import cached_property

import numpy as np

from mathviz.core.linalg import vectors

from .shared.base import Values, gesture
from .shared.customer_table import LARGEST_CELL, CustomerTable
from .shared.settings import Choice, Count, Numbers, Quantity
from .shared.wording import factor, written

REACH = 100


def _part(default: float, label: str, doc: str) -> Quantity:
    return Quantity(default, (-REACH, REACH), label=label, doc=doc)


class DotProduct(CustomerTable):
    """Two vectors in the plane, or the customers' table times three weights."""

    view = Choice(
        {"arrows": "Two arrows", "table": "A whole table"},
        label="Look at",
        doc="One dot product, or one for each row of a table.",
    )
    w1 = _part(4, "Weight w₁", "How far right w points.")
    w2 = _part(1, "Weight w₂", "How far up w points.")
    x1 = _part(2, "Feature x₁", "How far right x points.")
    x2 = _part(3, "Feature x₂", "How far up x points.")
    weights = Numbers(
        (-0.02, -0.03, 0.15),
        (-LARGEST_CELL, LARGEST_CELL),
        label="Weights",
        doc="A weight for each of the table’s features.",
    )
    product = Choice(
        {"plain": "X w", "transposed": "Xᵀ w", "short": "X w, a weight short"},
        label="Multiply",
        doc="The product that fits, or one of two whose shapes do not.",
    )
    row = Count(1, (1, 4), label="Customer", doc="The row that is worked out.")

    @property
    def w(self) -> np.ndarray:
        return np.array([self.w1, self.w2], dtype=float)

    @property
    def x(self) -> np.ndarray:
        return np.array([self.x1, self.x2], dtype=float)

    @cached_property
    def operands(self) -> tuple[np.ndarray, np.ndarray]:
        """The table and the weights that the learner tries to multiply."""
        weights = np.round(self.weights, 9).astype(float)
        return (
            self.X.T if self.product == "transposed" else self.X,
            weights[:2] if self.product == "short" else weights,
        )

    @cached_property
    def scores(self) -> np.ndarray | None:
        """One dot product for each row, or None if the shapes do not fit."""
        table, weights = self.operands
        if table.shape[1] != len(weights):
            return None
        return np.array([vectors.dot(weights, row) for row in table])

    @cached_property
    def values(self) -> Values:
        own = self._of_arrows() if self.view == "arrows" else self._of_table()
        return {"X": self.X, "math": f"math_{self.view}", **own}

    def _of_arrows(self) -> Values:
        w, x = self.w, self.x
        dot, angle, shadow = vectors.dot(w, x), vectors.angle(w, x), vectors.shadow(w, x)
        values: Values = {
            "dot": dot,
            "total": written(dot),
            "w_length": math.hypot(*w),
            "x_length": math.hypot(*x),
            "finding": "product",
            **{f"{name}_factor": factor(getattr(self, name)) for name in ("w1", "w2", "x1", "x2")},
        }
        if angle is None or shadow is None:
            return values | {"why": "zero_w" if shadow is None else "zero_x", "angled": "no_angle"}
        side = "positive" if shadow > 0 else "negative" if shadow < 0 else "square"
        return values | {
            "angle": angle,
            "shadow": shadow,
            "shadow_length": abs(shadow),
            "why": {0.0: "aligned", 180.0: "opposed"}.get(angle, side),
            "angled": "by_angle",
        }

    def _of_table(self) -> Values:
        shapes = {"shapes": [*self.operands[0].shape, len(self.operands[1])]}
        if self.scores is None:
            misfit = f"misfit_{self.product}"
            return {**shapes, "finding": misfit, "why": "unpaired", "worked": "unworked"}
        pairs = zip(self.X[self.row - 1], self.operands[1], strict=True)
        highest = np.flatnonzero(self.scores == self.scores.max()) + 1
        return {
            **shapes,
            "scores": self.scores,
            "total": written(self.scores[self.row - 1]),
            "sum": " + ".join(f"{factor(x)} × {factor(w)}" for x, w in pairs),
            "highest": int(highest[0]),
            "finding": "scored",
            "why": "ranked" if len(highest) == 1 else "tied",
            "worked": "worked",
        }

    @gesture
    def move_w(self, right: float, up: float) -> None:
        self.param.update(w1=round(right, 1), w2=round(up, 1))

    @gesture
    def move_x(self, right: float, up: float) -> None:
        self.param.update(x1=round(right, 1), x2=round(up, 1))

    @gesture
    def edit_part(self, value: float, index: float) -> None:
        setattr(self, ("w1", "w2", "x1", "x2")[int(index) % 4], value)

    @gesture
    def edit_weight(self, value: float, index: float) -> None:
        self.type_in("weights", value, index)

    @gesture
    def pick_row(self, row: float) -> None:
        self.row = int(row)

    @gesture
    def next_row(self) -> None:
        self.row = self.row % len(self.X) + 1
