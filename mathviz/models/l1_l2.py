"""A loss with two weights under a diamond, a circle and the shape between them."""

from functools import cached_property

import numpy as np
import param

from mathviz.core.descent.bowl import Bowl
from mathviz.core.regularization import penalty
from mathviz.core.regularization.constrained import constrained_fit, gives_zero, within_budget

from .shared.base import Model, Values, gesture
from .shared.settings import Choice, Count, Quantity

REACH = 3.0  # Random best fits are uniform within ±REACH.


class L1L2(Model):
    """Dictionaries are keyed by shape: lasso, net and ridge."""

    w1 = Quantity(1.8, (-100, 100), label="Best fit ŵ₁", doc="The first weight, without a budget.")
    w2 = Quantity(0.5, (-100, 100), label="Best fit ŵ₂", doc="The second weight, without a budget.")
    budget = Quantity(
        1, (0, 100), slider=(0, 3), label="Budget t", doc="Σ|w| ≤ t for lasso, Σw² ≤ t² for ridge."
    )
    correlation = Quantity(
        0.3,
        (-0.99, 0.99),
        slider=(-0.99, 0.99),
        label="Feature correlation",
        doc="The correlation r of the two features, which slants the contours.",
    )
    overlay = Choice(
        {"none": "Hide", "random": "100 at random", "shade": "Shade where"},
        label="Which best fits give a zero?",
        doc="Try 100 random best fits, or shade all that give a zero.",
    )
    shapes = Choice(
        {"two": "Lasso, ridge", "three": "With elastic net"},
        label="Shapes",
        doc="Whether the elastic net stands between the other two.",
    )
    rho = Quantity(
        0.5, (0, 1), slider=(0, 1), label="Lasso's share ρ", doc="The elastic net's mix."
    )
    seed = Count(0, (0, 10**6), label="Seed", doc="Picks the 100 random best fits.")
    tried = param.Parameter(default=(), doc="Best fits that were let go. Not part of the link.")

    @property
    def best(self) -> np.ndarray:
        return np.array([self.w1, self.w2], dtype=float)

    @property
    def t(self) -> float:
        """The budget, without digits that the solver could not resolve."""
        return round(float(self.budget), 9)

    @property
    def mixes(self) -> dict[str, float]:
        return {"lasso": penalty.LASSO, "net": self.rho, "ridge": penalty.RIDGE}

    @cached_property
    def bowl(self) -> Bowl:
        r = self.correlation
        return Bowl.with_hessian(2 * np.array([[1, r], [r, 1]]), self.best)

    @cached_property
    def fits(self) -> dict[str, tuple[np.ndarray, float]]:
        """Each shape's touching point and its λ."""
        return {
            s: constrained_fit(self.best, self.correlation, self.t, rho)
            for s, rho in self.mixes.items()
        }

    @cached_property
    def trials(self) -> np.ndarray:
        """The best fits (k, 2) that the tally covers."""
        if self.overlay == "random":
            return np.random.default_rng(self.seed).uniform(-REACH, REACH, (100, 2))
        return np.array(list(dict.fromkeys([*self.tried, (self.w1, self.w2)])), dtype=float)

    def zeros(self, shape: str) -> np.ndarray:
        """Which trials give this shape an exact zero."""
        return gives_zero(self.trials, self.correlation, self.t, self.mixes[shape])

    @cached_property
    def values(self) -> Values:
        values: Values = {"t": self.t}
        for shape, (w, lam) in self.fits.items():
            rho = self.mixes[shape]
            values[shape] = w
            values[f"{shape}_lam"] = lam if np.isfinite(lam) else "infinite"
            values[f"{shape}_loss"] = float(self.bowl.excess(w))
            values[f"{shape}_zeros"] = int(self.zeros(shape).sum())
            values[f"{shape}_tried"] = int(np.sum(~within_budget(self.trials, self.t, rho)))
            values[f"{shape}_outcome"] = f"{shape}_{self._outcome(w, lam)}"
        lasso, net, ridge = (lam for _, lam in self.fits.values())
        return values | {
            "lasso_alpha": penalty.lasso_alpha(lasso),
            "ridge_alpha": penalty.ridge_alpha(ridge, 100) if np.isfinite(ridge) else "infinite",
            "net_alpha": penalty.elastic_net_alpha(net, self.rho)
            if np.isfinite(net)
            else "infinite",
            "l1_ratio": penalty.elastic_net_l1_ratio(self.rho),
        }

    def _outcome(self, w: np.ndarray, lam: float) -> str:
        if lam == 0:
            return "free"
        if self.t == 0:
            return "no_budget"
        return "zero1" if w[0] == 0 else "zero2" if w[1] == 0 else "both"

    @property
    def history(self) -> np.ndarray:
        return np.array(self.tried, dtype=float).ravel()

    def restore_history(self, numbers: np.ndarray) -> None:
        pairs = np.clip(numbers, *self.settings()["w1"].bounds).tolist()
        self.tried = tuple(zip(pairs[::2], pairs[1::2], strict=False))[-500:]

    @gesture
    def move_best(self, w1: float, w2: float) -> None:
        if not self.tried:  # The opening position was in the tally, and stays in it.
            self.count()
        self.param.update(w1=w1, w2=w2)

    @gesture
    def count(self) -> None:
        self.tried = (*self.tried[-499:], (self.w1, self.w2))

    @gesture
    def clear_tally(self) -> None:
        self.tried = ()
