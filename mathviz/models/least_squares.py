"""The normal equations of a line and of a table, the covariance of a cloud, and their cost."""

import operator
from functools import cached_property

import numpy as np

from mathviz.core.linalg import normal_equations as algebra
from mathviz.core.rounding import significant, snap
from mathviz.data import customers
from mathviz.data.points import Points, noisy_line

from .shared.base import Values, gesture
from .shared.customer_table import CustomerTable
from .shared.seeded import SeededPoints
from .shared.settings import Choice, Count, Moves, Quantity
from .shared.wording import enough_digits, operands, plural, written

POINTS, CLOUD = 9, 80
GRIPS = np.array([0.0, 5.0])  # the x at which the line can be held
IN_FULL = 10  # digits, so that the equations can be solved again from the numbers printed
MOST_ROWS, MOST_COLUMNS = 1e7, 1e5


class LeastSquares(CustomerTable, SeededPoints):
    """A line to drag until its residuals balance, and three further looks at XᵀX."""

    sample_settings = ("seed", "spread")

    view = Choice(
        {"line": "Line", "table": "Table", "cloud": "Cloud", "cost": "Cost"},
        label="Look at",
        doc="A line’s equations, a table’s, the shape of a cloud, or the work of solving.",
    )
    w0 = Quantity(4, (-1e9, 1e9), label="Intercept w₀", doc="The line’s height at x = 0.")
    w1 = Quantity(-0.2, (-1e9, 1e9), label="Slope w₁", doc="How much it climbs per unit of x.")
    spread = Quantity(
        4, (0, 4), slider=(0, 4), label="Spread of x", doc="The largest x minus the smallest."
    )
    moved = Moves(POINTS, (10, 100), label="Moved points", doc="Points that were dragged.")
    centering = Choice(
        {"centered": "The covariance", "given": "XᵀX / n, not centered"},
        label="Arrows from",
        doc="The matrix whose eigenvectors are drawn.",
    )
    tilt = Quantity(
        -0.75,
        (-1, 1),
        slider=(-1, 1),
        label="Correlation",
        doc="How closely the two features follow each other in the population that is drawn from.",
    )
    mean1 = Quantity(2.5, (-20, 20), label="Mean of feature 1", doc="Where the cloud is.")
    mean2 = Quantity(2, (-20, 20), label="Mean of feature 2", doc="How high the cloud is.")
    rows = Quantity(
        10_000, (1, MOST_ROWS), slider=(10, MOST_ROWS), log=True, label="Rows n", doc="Rounded."
    )
    columns = Quantity(
        20,
        (1, MOST_COLUMNS),
        slider=(1, MOST_COLUMNS),
        log=True,
        label="Columns p",
        doc="The number of weights, rounded.",
    )
    walk = Quantity(
        100,
        (1, 10_000),
        slider=(1, 10_000),
        log=True,
        label="Steps of descent k",
        doc="How many steps gradient descent is taken to need, rounded.",
    )
    seed = Count(3, (0, 10**6), label="Seed", doc="Picks the points and the cloud.")

    @cached_property
    def points(self) -> Points:
        x, y = noisy_line(POINTS, 2.5, self.spread, 0.7, self.seed).with_moves(self.moved)
        return Points(np.round(x, 3), y)  # Two x are equal, or clearly differ.

    @cached_property
    def system(self) -> tuple[np.ndarray, np.ndarray]:
        """X and y: the customers' table, or else a column of ones beside the points' x."""
        if self.view == "table":
            return self.X, customers.Y
        return np.column_stack([np.ones(POINTS), self.points.x]), self.points.y

    @cached_property
    def solution(self) -> tuple[np.ndarray, bool]:
        best, unique = algebra.solve_normal_equations(*self.system)
        effects = np.abs(best) * np.abs(self.system[0]).max(axis=0)
        return np.where(snap(effects, effects.max()) == 0, 0.0, best), unique

    @property
    def line(self) -> np.ndarray:
        return np.array([self.w0, self.w1], dtype=float)

    @cached_property
    def residuals(self) -> np.ndarray:
        """Of the learner's line; for the table, of the solution."""
        X, y = self.system
        w = self.solution[0] if self.view == "table" else self.line
        return snap(y - X @ w, np.abs(y).max())

    @cached_property
    def cloud(self) -> np.ndarray:
        first, other = np.random.default_rng(self.seed).normal(size=(2, CLOUD))
        shape = np.column_stack([first, self.tilt * first + np.sqrt(1 - self.tilt**2) * other])
        return np.asarray(shape - shape.mean(axis=0) + [self.mean1, self.mean2])

    @cached_property
    def values(self) -> Values:
        own = {"cloud": self._of_cloud, "cost": self._of_cost}.get(self.view, self._of_system)()
        X, y = (self.cloud, np.empty(0)) if self.view == "cloud" else self.system
        return {"X": X, "y": y, "math": f"math_{self.view}", **own}

    def _of_system(self) -> Values:
        (X, y), (best, unique), e = self.system, self.solution, self.residuals
        sums = snap(X.T @ e, np.abs(X).T @ (np.abs(y) + np.abs(y - e)))
        values: Values = {
            "gram": algebra.cross_products(X, X).ravel(),
            "target": algebra.cross_products(X, y),
            "best": best,
            "sums": sums,
            "loss": np.mean(e**2),
            "floor": np.mean(snap(y - X @ best, np.abs(y).max()) ** 2),
            "solved": "one_solution" if unique else "many_solutions",
        }
        if self.view == "table":
            plain, centered = algebra.cross_products(X, X) / len(X), algebra.covariance(X)
            return values | {
                "entries": [written(entry, IN_FULL) for entry in values["gram"]],
                "sides": [written(entry, IN_FULL) for entry in values["target"]],
                "plain": plain.ravel(),
                "covariance": centered.ravel(),
                "finding": "table_solved" if unique else "table_singular",
                "why": "signs_differ" if plain[0, 2] * centered[0, 2] < 0 else "center_first",
            }
        return values | self._of_line(sums, unique)

    def _of_line(self, sums: np.ndarray, unique: bool) -> Values:
        if not sums.any():
            why = "balanced"
        elif sums[0] == 0:
            why = "tilt_up" if sums[1] > 0 else "tilt_down"
        else:
            why = "too_low" if sums[0] > 0 else "too_high"
        if not unique:
            why = "singular" if sums.any() else "singular_balanced"
        terms = self.system[0].T * self.residuals
        plus, minus = terms.clip(min=0).sum(axis=1), (-terms).clip(min=0).sum(axis=1)
        sides = [
            operands(operator.sub, *pair, result=s)
            for *pair, s in zip(plus, minus, sums, strict=True)
        ]
        return {
            "finding": "sums" if sums.any() else "zeros",
            "why": why,
            "plus": [side[0] for side in sides],
            "minus": [side[1] for side in sides],
            **self._elimination(),
        }

    def _elimination(self) -> Values:
        """The line's two equations, solved in steps that can be redone from the numbers printed."""
        (X, y), ((w0, w1), unique) = self.system, self.solution
        gram, target = algebra.cross_products(X, X), algebra.cross_products(X, y)
        # One round of elimination leaves these two sums about the mean.
        pivot, remainder = POINTS * algebra.covariance(np.column_stack(self.points))[0] * unique
        values: Values = {
            "entries": [written(entry, IN_FULL) for entry in gram.flat],
            "sides": [written(entry, IN_FULL) for entry in target],
            "pivot": pivot,
            "remainder": remainder,
            "reduced": ["0", "0"],
            "eliminated": "slope_found" if unique else "slope_free",
        }
        if unique:
            values["reduced"] = operands(lambda a, b: b / a, pivot, remainder, result=w1)
            (values["slope"],) = operands(
                lambda slope: float(snap(target[0] - gram[0, 1] * slope, abs(target[0]))) / POINTS,
                w1,
                result=w0,
            )
        return values

    def _of_cloud(self) -> Values:
        plain = algebra.cross_products(self.cloud, self.cloud) / CLOUD
        centered = algebra.covariance(self.cloud)
        sizes, axes = algebra.principal_axes(centered if self.centering == "centered" else plain)
        why = "flat" if sizes[1] == 0 else "slides"
        if self.centering == "given":
            why = "misleads" if self.mean1 or self.mean2 else "coincide"
        return {
            "plain": plain.ravel(),
            "covariance": centered.ravel(),
            "eigenvalues": sizes,
            "axes": axes,
            "explained": 100 * sizes[0] / sizes.sum(),
            "finding": f"axes_{self.centering}",
            "why": why,
        }

    def _of_cost(self) -> Values:
        n, p, k = round(self.rows), round(self.columns), round(self.walk)
        solving = round(float(algebra.cost_of_solving(n, np.array(float(p)))))
        descent = round(float(algebra.cost_of_descent(n, np.array(float(p)), k)))
        even = float(algebra.break_even(np.array(float(n)), k))
        winner = "solving_wins" if solving < descent else "descent_wins"
        digits = enough_digits([solving, descent], operator.ne)
        return {
            "n": n,
            "p": p,
            "k": k,
            "n_rows": plural(n, "row"),
            "k_steps": plural(k, "step"),
            "solving": float(solving),
            "descent": float(descent),
            # Three digits would show a close race as a tie.
            "counts": [f"{cost:,}" if digits > 3 else float(cost) for cost in (solving, descent)],
            "even": even,
            "finding": "costs_tie" if solving == descent else winner,
            "why": "too_wide" if p > n else "crossing" if k > 1 else "no_crossing",
        }

    def _set_line(self, w0: float, w1: float) -> None:
        self.param.update(w0=significant(w0, 13), w1=significant(w1, 13))

    @gesture
    def move_line(self, _: float, height: float, index: float) -> None:
        """Lift one of the two grips, and leave the other where it is."""
        heights = self.w0 + self.w1 * GRIPS
        heights[int(index > 0)] = height
        self._set_line(heights[0], (heights[1] - heights[0]) / GRIPS[1])

    @gesture
    def move_weights(self, w0: float, w1: float) -> None:
        self._set_line(w0, w1)

    @gesture
    def show_line(self) -> None:
        self.view = "line"

    @gesture
    def solve(self) -> None:
        if self.view != "table":
            self._set_line(*self.solution[0])

    @gesture
    def move_cloud(self, x: float, y: float) -> None:
        self.param.update(mean1=x, mean2=y)

    @gesture
    def move_size(self, columns: float, rows: float) -> None:
        self.param.update(
            columns=min(max(round(significant(columns, 2)), 1), MOST_COLUMNS),
            rows=min(max(round(significant(rows, 2)), 1), MOST_ROWS),
        )
