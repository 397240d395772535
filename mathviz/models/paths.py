"""Every weight as a function of λ, under lasso, ridge and elastic net."""

from functools import cached_property, lru_cache

import numpy as np

from mathviz.core.regularization import penalty
from mathviz.core.rounding import significant, snap
from mathviz.data import customers
from mathviz.data.features import EIGHT_NAMES, Features, eight_features
from mathviz.data.tables.wording import counted, listed

from .shared.base import Frames, Values, gesture
from .shared.own_table import TableModel
from .shared.seeded import Seeded
from .shared.settings import Choice, Count, Quantity
from .shared.sweep import LARGEST_LAM, Sweep, named_sweep

NOISE, TWINS = slice(3, 6), slice(6, 8)


@lru_cache(32)
def _sweep(n: int, gap: float, noise: float, constant: str, seed: int) -> Sweep:
    X, y = eight_features(n, gap, noise, seed)
    if constant == "yes":
        X[:, 5] = 1
    return Sweep(Features(X, y, EIGHT_NAMES), seed)


class Paths(TableModel, Seeded):
    """The frames have one row for each λ. Dictionaries are keyed by penalty."""

    cursor = "lam"

    lam = Quantity(
        0.6,
        (0, LARGEST_LAM),
        slider=(0.01, 100),
        log=True,
        label="Penalty strength λ",
        doc="The price of the weights, in J + λΣ|w| or J + λΣw².",
    )
    view = Choice(
        {"paths": "Lasso, ridge", "net": "Elastic net", "choose": "Choose λ"},
        label="View",
        doc="The two paths, the elastic net between them, or cross-validation.",
    )
    rho = Quantity(
        0.5, (0, 1), slider=(0, 1), label="Lasso's share ρ", doc="The elastic net's mix."
    )
    data = Choice(
        {"eight": "Eight features", "diabetes": "Diabetes", "customers": "Customers"},
        label="Data",
        doc="Made-up data with known weights, 442 diabetes patients, or four customers.",
    )
    n = Count(60, (3, 1000), slider=(3, 200), label="Rows", doc="How many rows are made up.")
    noise = Quantity(3, (0, 100), slider=(0, 10), label="Noise", doc="The standard deviation in y.")
    gap = Quantity(
        0.2, (0, 10), slider=(0, 1), label="Gap between the twins", doc="0 makes c2 a copy of c1."
    )
    constant = Choice({"no": "No", "yes": "Yes"}, label="Make n3 constant", doc="Sets all n3 to 1.")
    seed = Count(849, (0, 10**6), label="Seed", doc="Picks the made-up rows, and the folds.")

    @property
    def source(self) -> str:
        return str(self.data) if self.dataset is None else "own"

    @cached_property
    def sweep(self) -> Sweep:
        if self.dataset is not None:
            return Sweep.of(self.dataset, self.seed)
        if self.data != "eight":
            return named_sweep(self.data, self.seed)
        return _sweep(self.n, self.twin_gap, self.noise, self.constant, self.seed)

    @property
    def twin_gap(self) -> float:
        """Twins are copies or clearly differ; the solver cannot resolve what lies between."""
        return round(float(self.gap), 3)

    @property
    def names(self) -> tuple[str, ...]:
        return self.sweep.table.names

    @property
    def mixes(self) -> dict[str, float]:
        net = {"net": self.rho} if self.view == "net" else {}
        return {"lasso": penalty.LASSO, **net, "ridge": penalty.RIDGE}

    @cached_property
    def lams(self) -> np.ndarray:
        """The sweep's values of λ, and this model's own."""
        return np.union1d(self.sweep.lams, [self.lam])

    @cached_property
    def weights(self) -> dict[str, np.ndarray]:
        """Weights (len(lams), p) of the standardized features."""
        swept = {kind: self.sweep.weights(rho) for kind, rho in self.mixes.items()}
        if self.lam in self.sweep.lams:
            return swept
        own = np.array([self.lam], dtype=float)
        row = np.searchsorted(self.lams, self.lam)
        for kind, rho in self.mixes.items():
            w = self.sweep.regression.weights(own, rho)
            # With no noise and λ = 0, a useless feature's weight is only round-off.
            swept[kind] = np.insert(swept[kind], row, snap(w, np.abs(w).max()), axis=0)
        return swept

    @cached_property
    def frames(self) -> Frames:
        frames = {"lam": self.lams}
        for kind, weights in self.weights.items():
            frames[kind] = weights[:, self.sweep.drawn]
            frames[f"{kind}_kept"] = np.count_nonzero(weights, axis=1)
            frames[f"{kind}_error"] = self.sweep.regression.training_error(weights)
        out = self.weights["lasso"] == 0
        changes = np.r_[True, (out[1:] != out[:-1]).any(axis=1)]
        patterns, which = out[changes], np.cumsum(changes) - 1
        return frames | {
            "dropped": np.array([self._listed(pattern) for pattern in patterns])[which],
            "kept": np.array([self._listed(~pattern) for pattern in patterns])[which],
            "survivors": np.where(out.any(axis=1) & ~out.all(axis=1), "survivors", "blank"),
            "story": np.array([self._story(pattern) for pattern in patterns])[which],
            "remark": np.where(self.lams == 0, self._at_zero, self._remarks(out)),
            "lasso_alpha": penalty.lasso_alpha(1) * self.lams,
            "ridge_alpha": penalty.ridge_alpha(1, len(self.sweep.table.y)) * self.lams,
            "net_alpha": penalty.elastic_net_alpha(1, self.rho) * self.lams,
        }

    def _listed(self, chosen: np.ndarray) -> str:
        names = [self.names[j][:24] for j in np.flatnonzero(chosen).tolist()]
        return listed(names, most=5 if self.source == "own" else len(self.names))

    def _story(self, out: np.ndarray) -> str:
        """What kind of feature lasso has dropped."""
        if out.all() or not out.any():
            return "all_out" if out.all() else "all_in"
        if self.source != "eight":
            return "some_out"
        if out[:3].any() or out[TWINS].all():
            return "signal_out"
        if out[TWINS].any():
            return "twin_out" if out[NOISE].all() else "twin_before_noise"
        return "noise_out" if out[NOISE].all() else "some_noise_out"

    @property
    def _at_zero(self) -> str:
        return "least_squares" if self.sweep.regression.rank == len(self.names) else "tied_at_zero"

    def _remarks(self, out: np.ndarray) -> np.ndarray | str:
        """What is unusual about the data, for each row of lasso's zeros."""
        if len(self.sweep.table.y) <= len(self.names):
            return "few_rows"
        if not self.sweep.regression.varies.all():
            return "constant"
        if self.source == "eight" and self.twin_gap == 0:
            return np.where(out[:, TWINS].all(axis=1), "copies_out", "copies")
        return "blank"

    @cached_property
    def values(self) -> Values:
        values: Values = {
            "rows": len(self.sweep.table.y),
            "p": len(self.names),
            "all_features": counted(len(self.names), "feature"),
            "finding": "validated" if self.view == "choose" else "selection",
            "twin_gap": self.twin_gap,
            "intercept": self.sweep.regression.intercept,
            "l1_ratio": penalty.elastic_net_l1_ratio(self.rho),
            "first_out": self.names[self.sweep.regression.exits.argmin()],
            "first_exit": self.sweep.regression.exits.min(),
            "legend": f"legend_{self.source}",
            "source": self.source,
            "drawn": self.sweep.drawn,
            "drawn_count": len(self.sweep.drawn),
            "extent": "blank" if len(self.sweep.drawn) == len(self.names) else "strongest",
            "customers": np.column_stack([customers.X, customers.Y]),
        }
        if self.view == "choose":
            for kind, rho in self.mixes.items():
                validation = self.sweep.validation(rho)
                values[f"{kind}_best"] = validation.lams[validation.best]
                values[f"{kind}_simplest"] = validation.lams[validation.simplest]
                values[f"{kind}_choice"] = f"{kind}_{validation.best_lies}"
        return values

    @gesture
    def suit_table(self) -> None:
        """A λ at which lasso has dropped about half of the features."""
        exits = self.sweep.regression.exits
        middle = np.median(exits) if len(exits) > 1 else exits[0] / 2
        self.lam = significant(min(middle, LARGEST_LAM), 2)
