"""A polynomial through a few noisy points, and how it does on points that it has not seen."""

from functools import cached_property

import numpy as np

from mathviz.core.regularization.penalty import ridge_alpha
from mathviz.core.regularization.polynomial import (
    Basis,
    Polynomial,
    bias_and_variance,
    fit_each_degree,
    fit_polynomial,
)
from mathviz.core.rounding import snap
from mathviz.data.points import Points
from mathviz.data.wave import Wave

from .shared.base import Values, gesture
from .shared.own_table import TableModel
from .shared.seeded import SeededPoints
from .shared.settings import Choice, Count, Moves, Quantity
from .shared.table_curve import MAX_DEGREE, TableCurve

DEGREES = np.arange(MAX_DEGREE + 1)
LAMS = np.geomspace(1e-8, 10, 37)
SIZES = (5, 8, 10, 11, 15, 30)
REFITS = 30


class Overfitting(TableModel, SeededPoints):
    """One fit, the same fit on samples of other sizes, or refits on fresh noise.

    A table has no true curve: held-out rows test the fit, and refits use other rows.
    """

    one_feature = True
    fewest_rows = 4

    view = Choice(
        {"fit": "One fit", "sizes": "More data", "refits": "Many samples"},
        label="View",
        doc="One fit, a table by the number of points, or bias and variance.",
    )
    degree = Count(
        10, (0, MAX_DEGREE), slider=(0, MAX_DEGREE), label="Degree", doc="The highest power of x."
    )
    lam = Quantity(
        0, (0, 1e4), slider=(1e-8, 10), log=True, label="Ridge λ", doc="The price of large weights."
    )
    n = Count(11, (1, 100), slider=(1, 100), label="Points", doc="How many points are fitted.")
    noise = Quantity(
        0.5,
        (0, 5),
        slider=(0, 2),
        label="Noise",
        doc="The standard deviation of the points around the true curve.",
    )
    offset = Quantity(1.5, (-1e4, 1e4), label="Offset of x", doc="The middle of the x values.")
    spread = Quantity(3, (0.001, 1e4), label="Spread of x", doc="The largest x minus the smallest.")
    seed = Count(4, (0, 10**6), label="Seed", doc="Picks the noise.")
    moved = Moves(100, (1e5, 1e4), label="Moved points", doc="Points that were dragged.")
    fitted = Choice(
        {"all": "All", "few": "A few"},
        label="Training rows",
        doc="Fit all of a table's rows that are not held out, or only n of them.",
    )

    @cached_property
    def own(self) -> TableCurve | None:
        return None if self.dataset is None else TableCurve.of(self.dataset, self.seed)

    @property
    def count(self) -> int:
        """How many points are fitted."""
        if not self.own:
            return int(self.n)
        few = self.fitted == "few" or self.view == "refits"
        return self.own.count(self.n) if few else len(self.own.train)

    @property
    def sizes(self) -> list[int]:
        if not self.own:
            return list(SIZES)
        return sorted({self.own.count(n) for n in (8, 11, 15, 30, 100, len(self.own.train))})

    @cached_property
    def source(self) -> Wave:
        """Where every point comes from: training, test and redrawn."""
        return Wave(self.offset, self.spread, self.noise, self.seed)

    def sample(self, n: int) -> Points:
        x, y = self.source.training(n).with_moves(self.moved)
        return Points(self.source.rounded(x), y)

    @cached_property
    def points(self) -> Points:
        """The training points; of a big table, those that are drawn."""
        return self.own.drawn(self.own.train[: self.count]) if self.own else self.sample(self.n)

    @cached_property
    def test(self) -> Points:
        return self.own.drawn(self.own.test) if self.own else self.source.test()

    @cached_property
    def fit(self) -> Polynomial:
        if self.own:
            return self.own.fits(self.count).fit(self.degree, self.lam)
        return fit_polynomial(*self.points, self.degree, self.lam)

    @cached_property
    def errors_by_degree(self) -> np.ndarray:
        """Training and test RMSE (degrees, 2) at this λ."""
        if self.own:
            return self.own.fits(self.count).by_degree(self.lam)
        fits = fit_each_degree(*self.points, MAX_DEGREE, self.lam)
        return np.column_stack([fits.rmse(*self.points), fits.rmse(*self.test)])

    @cached_property
    def by_size(self) -> list[Values]:
        """The score of this degree and λ at each of `sizes`."""
        if self.own:
            return [self.own.score(n, self.degree, self.lam) for n in self.sizes]
        samples = map(self.sample, SIZES)
        return [self._score(fit_polynomial(*s, self.degree, self.lam), s) for s in samples]

    def refits(self, at: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Fits to fresh noise at the same x (REFITS, len(at)), and the mean of endless such."""
        if self.own:
            fits = self.own.refits(at, self.count, self.degree, self.lam, REFITS)
            return fits, fits.mean(axis=0)
        x = self.points.x
        samples = np.vstack([self.source.redrawn(x, REFITS), self.source.truth(x)])
        curves = fit_polynomial(x, samples, self.degree, self.lam)(at).T
        return curves[:-1], curves[-1]

    @cached_property
    def _columns(self) -> tuple[np.ndarray, ...]:
        """Every power and the true y, at the training points and then at the test points."""
        x, at, truth = self.points.x, self.test.x, self.source.truth
        basis = Basis.of(x, MAX_DEGREE)
        return basis.training(x), truth(x), basis(at), truth(at)

    def tradeoff(self, degree: int, *lams: float) -> np.ndarray:
        """Squared bias and variance (λ, 2) at the test points."""
        Z, true_y, Z_at, true_at = self._columns
        return bias_and_variance(
            Z[:, :degree], true_y, Z_at[:, :degree], true_at, self.noise, np.array(lams)
        )

    def _score(self, fit: Polynomial, points: Points) -> Values:
        return {
            "train_rmse": float(fit.rmse(*points)),
            "test_rmse": float(fit.rmse(*self.test)),
            "size": float(np.linalg.norm(snap(fit.weights, 1e-2))),
            "distinct": len(np.unique(points.x)),
        }

    @cached_property
    def values(self) -> Values:
        return {
            **(self._table_values(self.own) if self.own else self._made_up_values()),
            "count": self.count,
            "parameters": self.degree + 1,
            "alpha": ridge_alpha(self.lam, self.count),
        }

    def _table_values(self, own: TableCurve) -> Values:
        fit = (self.count, self.degree, self.lam)
        values = own.score(*fit) | own.judge(*fit)
        caveat = self._caveat(values["distinct"], own.fits(self.count).rank(self.degree))
        if self.view == "refits":
            values["verdict"] = "no_truth"
        elif values["verdict"] == "holds" and self.count > 30 and caveat in ("none", "narrow"):
            caveat = "plenty"
        return {**values, "tested": len(own.test), "headline": "errors", "caveat": caveat}

    def _made_up_values(self) -> Values:
        score = self._score(self.fit, self.points)
        floor = float(np.sqrt(np.mean((self.test.y - self.source.truth(self.test.x)) ** 2)))
        bias, variance = self.tradeoff(self.degree, self.lam)[0]
        rank = np.linalg.matrix_rank(self.fit.basis.training(self.points.x)) if self.degree else 0
        refitting = self.view == "refits"
        if refitting:
            verdict = (
                "mostly_variance" if variance > bias else "mostly_bias" if bias else "flawless"
            )
        elif len(set(zip(*self.points, strict=True))) > score["distinct"]:
            verdict = "same_x"
        else:
            verdict = _verdict(score, floor)
        return {
            **score,
            "x": self.points.x,
            "y": self.points.y,
            "tested": len(self.test.x),
            "floor": floor,
            "bias_squared": bias,
            "variance": variance,
            "noise_squared": self.noise**2,
            "expected": bias + variance + self.noise**2,
            "headline": "split" if refitting else "errors",
            "verdict": verdict,
            "caveat": self._caveat(score["distinct"], rank),
        }

    def _caveat(self, distinct: int, rank: int) -> str:
        x = self.points.x
        if distinct == 1 and self.degree == 0:
            return "level"
        if self.lam == 0 and self.degree > 0:
            if rank < min(distinct - 1, self.degree):
                return "crowded"
            if distinct <= self.degree:
                return "not_unique"
        if distinct <= self.degree:
            return "penalty_decides"
        return "narrow" if 0 < 1000 * np.ptp(x) < np.abs(x).max() else "none"

    @gesture
    def use_size(self, n: float) -> None:
        if self.own and n >= len(self.own.train):
            self.fitted = "all"
        else:
            self.param.update(n=int(n), fitted="few" if self.own else self.fitted)

    @gesture
    def suit_table(self) -> None:
        """The most flexible curve that the training rows can fix."""
        if self.own:
            self.degree = min(self.own.fits(self.count).distinct - 1, MAX_DEGREE)


def _verdict(score: Values, floor: float) -> str:
    """`floor` is the test RMSE of the true curve, which a fit can hardly beat."""
    train, test = score["train_rmse"], score["test_rmse"]
    near_floor = 1.3 * floor + 0.05
    if train == 0:
        return "memorized" if test > near_floor else "exact"
    if test <= near_floor:
        return "good"
    if train < 0.6 * test:
        return "overfit"
    return "underfit" if train > near_floor else "fair"
