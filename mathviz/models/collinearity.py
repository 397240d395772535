"""Two columns that slide toward being copies, fitted four ways on many draws of the noise."""

import math
from functools import cached_property

import numpy as np

from mathviz.core.descent.bowl import Bowl
from mathviz.core.regularization import penalty
from mathviz.core.regularization.collinearity import condition_number, correlated_columns, refit
from mathviz.core.rounding import snap

from .shared.base import Values, gesture
from .shared.seeded import Seeded
from .shared.settings import Choice, Count, Quantity

REFITS = 100
MAX_WEIGHT = 5
FOUR_ROWS = np.array([[1, 1], [2, 2.001], [3, 3], [4, 4.002]])
FOUR_ROWS_NOISE = 0.003


class Collinearity(Seeded):
    """The fits are named "plain" (least squares), "lasso", "ridge" and "net"."""

    data = Choice(
        {"twins": "Twin columns", "four": "Four rows"},
        label="Data",
        doc="Standardized twins, or a worked example with unscaled columns.",
    )
    method = Choice(
        {"plain": "None", "lasso": "Lasso", "ridge": "Ridge", "net": "Elastic net"},
        label="Penalty",
        doc="The method whose refits are shown. With no penalty it is least squares.",
    )
    gap = Quantity(
        0.1,
        (0, 1.5),
        slider=(0.005, 1.4),
        log=True,
        label="Gap between the columns",
        doc="The standard deviation of x₂ − x₁, to four decimals. At 0 they are exact copies.",
    )
    last_y = Quantity(
        4.01, (3, 5), slider=(3.99, 4.01), label="Last y", doc="The last y of the four rows."
    )
    lam = Quantity(
        0.2,
        (0, 1000),
        slider=(1e-4, 10),
        log=True,
        label="Penalty strength λ",
        doc="The price of weights.",
    )
    rho = Quantity(
        0.5, (0, 1), slider=(0, 1), label="Lasso's share ρ", doc="0 is ridge and 1 is lasso."
    )
    true1 = Quantity(1.5, (-MAX_WEIGHT, MAX_WEIGHT), label="True w₁", doc="The weight of x₁ in y.")
    true2 = Quantity(0.5, (-MAX_WEIGHT, MAX_WEIGHT), label="True w₂", doc="The weight of x₂ in y.")
    n = Count(40, (3, 100), slider=(3, 100), label="Rows", doc="How many rows the twins have.")
    noise = Quantity(
        1, (0, 10), slider=(0, 3), label="Noise", doc="The standard deviation of the noise in y."
    )
    seed = Count(1, (0, 10**6), label="Seed", doc="Picks the columns and the noise.")

    @property
    def worked(self) -> bool:
        return bool(self.data == "four")

    @property
    def truth(self) -> np.ndarray:
        return np.array((1, 0) if self.worked else (self.true1, self.true2), dtype=float)

    @cached_property
    def X(self) -> np.ndarray:
        if self.worked:
            return FOUR_ROWS
        # Rounded, so that the columns are equal or clearly differ.
        return correlated_columns(self.n, round(self.gap, 4), np.random.default_rng([self.seed, 0]))

    @cached_property
    def Y(self) -> np.ndarray:
        """One y in each row: the one on show, then one for each refit."""
        draws = np.random.default_rng([self.seed, 1]).normal(size=(1 + REFITS, len(self.X)))
        Y = self.X @ self.truth + (FOUR_ROWS_NOISE if self.worked else self.noise) * draws
        if self.worked:
            Y[0] = 1, 2, 3, self.last_y
        return np.asarray(Y)

    @cached_property
    def bowl(self) -> Bowl:
        return Bowl.of(self.X, self.Y[0])

    @cached_property
    def fits(self) -> dict[str, np.ndarray]:
        """Each method's weights (1 + REFITS, 2), for the rows of `Y`."""
        plain = refit(self.X, self.Y, 0, penalty.RIDGE)
        plain = snap(plain, np.abs(plain).max(axis=1, keepdims=True))
        mixes = {"lasso": penalty.LASSO, "ridge": penalty.RIDGE, "net": self.rho}
        return {"plain": plain} | {
            name: refit(self.X, self.Y, self.lam, rho) if self.lam else plain
            for name, rho in mixes.items()
        }

    def summary(self, name: str) -> Values:
        """One method's weights and their sum, and how they vary over the refits."""
        w, refits = self.fits[name][0], self.fits[name][1:]
        figures = np.array([w.sum(), refits[:, 0].std(), refits.sum(axis=1).std()])
        total, swing, sum_swing = snap(figures, np.abs(self.fits[name]).max())
        return {
            name: w,
            f"{name}_sum": total,
            f"{name}_swing": swing,
            f"{name}_sum_swing": sum_swing,
            f"{name}_zeros": np.sum(refits == 0, axis=0).astype(float),
        }

    @cached_property
    def values(self) -> Values:
        values = {key: value for name in self.fits for key, value in self.summary(name).items()}
        conditions = [condition_number(self.X, lam) for lam in (0, self.lam)]
        plain, ridge = (c if math.isfinite(c) else "infinite" for c in conditions)
        return {
            **values,
            "x1": self.X[:, 0],
            "x2": self.X[:, 1],
            "y": self.Y[0],
            "rows": len(self.X),
            "correlation": _near_one(float(np.corrcoef(self.X.T)[0, 1])),
            "inflation": self._variance_inflation(),
            "condition": plain,
            "ridge_condition": ridge,
            "ridge_alpha": penalty.ridge_alpha(self.lam, len(self.X)),
            "lasso_alpha": penalty.lasso_alpha(self.lam),
            "net_alpha": penalty.elastic_net_alpha(self.lam, self.rho),
            "l1_ratio": penalty.elastic_net_l1_ratio(self.rho),
            "source": f"about_{self.data}",
            "fit": self.fits[self.method][0],
            "swing": values[f"{self.method}_swing"],
            "finding": self._finding(),
        }

    def _variance_inflation(self) -> float | str:
        """1 / (1 − r²) for the twins, whose correlation r is 1 − gap²/2."""
        squared = round(float(self.gap), 4) ** 2
        return 1 / (squared * (1 - squared / 4)) if squared else "infinite"

    def _finding(self) -> str:
        """What the chosen method makes of the twins, as its refits show it."""
        method, refits = self.method, self.fits[self.method][1:]
        if method != "plain" and self.lam == 0:
            return "no_penalty"
        if self.worked:
            return {"plain": "nudged", "ridge": "nudged_ridge"}.get(method, "nudged_other")
        if not refits.any():
            return "all_zero"
        if self.bowl.is_trough and self.fits[method][0].any():
            if self.fits[method][0, 1] == 0:
                return "tie_lasso"
            has_squares = method == "ridge" or (method == "net" and self.rho < penalty.LASSO)
            return "tie_shared" if has_squares else "tie"
        if self.noise == 0:
            return "no_noise"
        if method in ("lasso", "net") and not refits.all():
            return f"drops_{method}"
        if method == "plain":
            each, total = refits.std(axis=0), refits.sum(axis=1).std()
            if each.max() <= 1.5 * total:
                return "agree"
            return "scatter" if each.min() > 3 * total else "spreads"
        uneven = np.abs(refits[:, 0] - refits[:, 1]).mean() / np.abs(refits).sum(axis=1).mean()
        return "shares" if uneven < 0.2 else "keeps"

    @gesture
    def move_truth(self, w1: float, w2: float) -> None:
        true1, true2 = np.clip([w1, w2], -MAX_WEIGHT, MAX_WEIGHT).tolist()
        self.param.update(true1=true1, true2=true2)


def _near_one(correlation: float) -> str:
    """Enough decimals to tell it from 1."""
    if correlation > 1 - 1e-12:
        return "1"
    decimals = max(2, 1 - math.floor(math.log10(1 - correlation)))
    return f"{round(correlation, decimals) + 0:.{decimals}f}".replace("-", "−")
