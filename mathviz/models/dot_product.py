"""A dot product of two arrows, a table times a list of weights, and a matrix that moves a grid."""

import math
import operator
from functools import cached_property

import numpy as np

from mathviz.core.linalg import vectors
from mathviz.core.rounding import snap

from .shared.base import Values, gesture
from .shared.customer_table import LARGEST_CELL, CustomerTable
from .shared.settings import Choice, Count, Numbers, Quantity, with_number
from .shared.wording import factor, operands, written

REACH = 100
IN_FULL = 12  # digits, so that a sum can be redone from the numbers printed


def _part(default: float, label: str, doc: str) -> Quantity:
    return Quantity(default, (-REACH, REACH), label=label, doc=doc)


class DotProduct(CustomerTable):
    """Two vectors in the plane, the customers' table times three weights, or a 2 × 2 matrix."""

    view = Choice(
        {"arrows": "Two arrows", "table": "A table", "matrix": "A grid"},
        label="Look at",
        doc="One dot product, one for each row of a table, or a grid that a matrix moves.",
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
    matrix = Numbers(
        (2, -1, 0.5, 1.5), (-REACH, REACH), label="Matrix M", doc="Its four entries, row by row."
    )

    @property
    def w(self) -> np.ndarray:
        return np.array([self.w1, self.w2], dtype=float)

    @property
    def x(self) -> np.ndarray:
        return np.array([self.x1, self.x2], dtype=float)

    @property
    def M(self) -> np.ndarray:
        return np.array(self.matrix, float).reshape(2, 2).round(9)

    @cached_property
    def inverse(self) -> np.ndarray | None:
        return vectors.inverse(self.M)

    @cached_property
    def factors(self) -> tuple[np.ndarray, np.ndarray]:
        """The table and the weights that the learner tries to multiply."""
        weights = np.round(self.weights, 9).astype(float)
        return (
            self.X.T if self.product == "transposed" else self.X,
            weights[:2] if self.product == "short" else weights,
        )

    @cached_property
    def scores(self) -> np.ndarray | None:
        """One dot product for each row, or None if the shapes do not fit."""
        table, weights = self.factors
        if table.shape[1] != len(weights):
            return None
        return np.array([vectors.dot(weights, row) for row in table])

    @cached_property
    def values(self) -> Values:
        own = {"arrows": self._of_arrows, "table": self._of_table}.get(self.view, self._of_matrix)()
        return {"X": self.X, "math": f"math_{self.view}", **own}

    def _of_arrows(self) -> Values:
        w, x = self.w, self.x
        dot, angle, projection = (
            vectors.dot(w, x),
            vectors.angle(w, x),
            vectors.scalar_projection(w, x),
        )
        values: Values = {
            "dot": dot,
            "total": written(dot),
            "w_length": math.hypot(*w),
            "x_length": math.hypot(*x),
            "finding": "product",
            **{
                f"{name}_factor": factor(getattr(self, name), IN_FULL)
                for name in ("w1", "w2", "x1", "x2")
            },
        }
        if angle is None or projection is None:
            return values | {
                "why": "zero_w" if projection is None else "zero_x",
                "angled": "no_angle",
            }
        side = "positive" if projection > 0 else "negative" if projection < 0 else "orthogonal"
        return values | {
            "angle": angle,
            "projection": projection,
            "by_length": operands(operator.mul, values["w_length"], projection, result=dot),
            "why": {0.0: "aligned", 180.0: "opposed"}.get(angle, side),
            "angled": "by_angle",
        }

    def _of_table(self) -> Values:
        shapes = {"shapes": [*self.factors[0].shape, len(self.factors[1])]}
        if self.scores is None:
            misfit = f"misfit_{self.product}"
            return {**shapes, "finding": misfit, "why": "unpaired", "worked": "unworked"}
        pairs = zip(self.X[self.row - 1], self.factors[1], strict=True)
        behind = snap(self.scores.max() - self.scores, np.abs(self.scores))
        highest = np.flatnonzero(behind == 0) + 1
        return {
            **shapes,
            "scores": self.scores,
            "total": written(self.scores[self.row - 1]),
            "sum": " + ".join(f"{factor(x, IN_FULL)} × {factor(w, IN_FULL)}" for x, w in pairs),
            "highest": int(highest[0]),
            "finding": "scored",
            "why": "ranked" if len(highest) == 1 else "tied",
            "worked": "worked",
        }

    def _of_matrix(self) -> Values:
        determinant = vectors.determinant(self.M)
        finding = "stretches" if determinant > 0 else "mirrors" if determinant < 0 else "flattens"
        if not self.M.any():
            finding = "collapses"
        elif np.array_equal(self.M, np.eye(2)):
            finding = "identity"
        return {
            "entries": [factor(entry, IN_FULL) for entry in self.M.flat],
            "determinant": determinant,
            "area": abs(determinant),
            "finding": finding,
            "why": "invertible" if determinant else "singular",
            "inverted": "inverse_formula" if determinant else "no_inverse",
        }

    @gesture
    def move_column(self, right: float, up: float, index: float) -> None:
        moved = self.M
        moved[:, int(index > 0)] = round(right, 1), round(up, 1)
        self.matrix = tuple(moved.ravel().tolist())

    @gesture
    def edit_entry(self, value: float, index: float) -> None:
        self.matrix = with_number(self.matrix, index, value)

    @gesture
    def make_identity(self) -> None:
        self.matrix = (1, 0, 0, 1)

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
