"""A polynomial through a few noisy points, and how it does on points that it has not seen."""

from functools import cached_property

import numpy as np

from mathviz.core.regularization.flexibility import (
    DEGREES,
    MAX_DEGREE,
    TRIED_LAMS,
    WORSE,
    Candidate,
    GridSearch,
)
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
from mathviz.data.sine import NoisySine

from .shared.base import Values, gesture
from .shared.holdout_split import HoldoutSplit
from .shared.own_table import TableModel
from .shared.seeded import SeededPoints
from .shared.settings import Choice, Count, Moves, Quantity

LAMS = np.geomspace(1e-8, 10, 37)
SIZES = (5, 8, 10, 11, 15, 30)
REFITS = 30
# A fit this near the true curve, in RMSE, has its shape. A level line is 1.41 away.
NEAR_TRUTH = 0.5


class Overfitting(TableModel, SeededPoints):
    """One fit, the same fit on samples of other sizes, or refits on fresh noise.

    A table has no true curve: held-out rows test the fit, and refits use other rows.
    """

    one_feature = True
    fewest_rows = 4
    sample_settings = ("n", "offset", "spread", "seed")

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
    def own(self) -> HoldoutSplit | None:
        return None if self.dataset is None else HoldoutSplit.of(self.dataset, self.seed)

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
    def source(self) -> NoisySine:
        """Where every point comes from: training, test and redrawn."""
        return NoisySine(self.offset, self.spread, self.noise, self.seed)

    def sample(self, n: int) -> Points:
        x, y = self.source.training(n).with_moves(self.moved if n == self.n else ())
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
    def _every_fit(self) -> np.ndarray:
        """Training RMSE, test RMSE and Σ|w| (degrees, λ, 3), at this λ and then those tried."""
        fits = fit_each_degree(*self.points, MAX_DEGREE, np.append(self.lam, TRIED_LAMS))
        columns = [fits.rmse(*self.points), fits.rmse(*self.test), np.abs(fits.weights).sum(axis=0)]
        return np.column_stack(columns).reshape(len(DEGREES), -1, 3)

    @cached_property
    def errors_by_degree(self) -> np.ndarray:
        """Training and test RMSE (degrees, 2) at this λ."""
        if self.own:
            return self.own.fits(self.count).by_degree(np.array([self.lam]))[:, 0]
        return self._every_fit[:, 0, :2]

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

    def _table_values(self, own: HoldoutSplit) -> Values:
        fit = (self.count, self.degree, self.lam)
        values, (verdict, other) = own.score(*fit), own.judge(*fit)
        caveat = self._caveat(values["distinct"], own.fits(self.count).rank(self.degree))
        if self.view == "refits":
            verdict = "no_truth" if 2 < self.count < len(own.train) else "same_rows"
        elif verdict == "holds" and self.fitted == "all" and caveat in ("none", "narrow"):
            caveat = "plenty"
        values |= {"tested": len(own.test), "headline": "errors", "caveat": caveat}
        return values | _verdict(verdict, other)

    def _made_up_values(self) -> Values:
        score = self._score(self.fit, self.points)
        floor = float(np.sqrt(np.mean((self.test.y - self.source.truth(self.test.x)) ** 2)))
        bias, variance = self.tradeoff(self.degree, self.lam)[0].tolist()
        rank = np.linalg.matrix_rank(self.fit.basis.training(self.points.x)) if self.degree else 0
        if self.view == "refits":
            verdict = {"verdict": _leading_term(bias, variance)}
        elif len(set(zip(*self.points, strict=True))) > score["distinct"]:
            verdict = {"verdict": "same_x"}
        else:
            verdict = _verdict(*self._judge(score, floor, bias, variance))
        return {
            **score,
            **verdict,
            "x": self.points.x,
            "y": self.points.y,
            "tested": len(self.test.x),
            "floor": floor,
            "bias_squared": bias,
            "variance": variance,
            "noise_squared": self.noise**2,
            "expected": bias + variance + self.noise**2,
            "headline": "split" if self.view == "refits" else "errors",
            "caveat": self._caveat(score["distinct"], int(rank)),
        }

    def _judge(
        self, score: Values, floor: float, bias: float, variance: float
    ) -> tuple[str, Candidate]:
        """A verdict, and the other fit that is its evidence. `floor` is the true curve's error.

        Bias and variance say which way to go. A fit that way must then do better both on these
        points and on average over fresh samples, or there is no verdict.
        """
        _, errors, sizes = np.moveaxis(self._every_fit, -1, 0)
        errors = np.where(sizes < 1e9, errors, np.inf)  # Round-off decides the rest.
        search = GridSearch(np.append(self.lam, TRIED_LAMS), errors, negligible=0.03)
        test, best, at = score["test_rmse"], search.best(), self.test.x
        near = np.mean((self.fit(at) - self.source.truth(at)) ** 2) <= NEAR_TRUTH**2
        near_floor = test <= 1.3 * floor + 0.05
        if score["train_rmse"] == 0 and not near_floor:
            return "memorized", best
        if not search.clearly_worse(test, best.error):
            return ("good" if near and near_floor else "unbeaten"), best
        if variance > bias:
            verdict, other = "overfit", search.best_stiffer(self.degree, self.lam)
        else:
            verdict, other = "underfit", search.best_more_flexible(self.degree, self.lam)
        expected = np.array([bias + variance, self.tradeoff(other.degree, other.lam).sum()])
        now, then = expected + self.noise**2
        if search.clearly_worse(test, other.error) and now > 1.05 * then:
            return verdict, other
        return "beaten", best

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
            moved = self.moved if n == self.n else ()
            self.param.update(n=int(n), moved=moved, fitted="few" if self.own else self.fitted)

    @gesture
    def suit_table(self) -> None:
        """The most flexible curve that the training rows can fix."""
        if self.own:
            self.degree = min(self.own.fits(self.count).distinct - 1, MAX_DEGREE)


def _verdict(name: str, other: Candidate) -> Values:
    return {
        "verdict": name,
        "other_degree": other.degree,
        "other_lam": other.lam,
        "other_rmse": other.error,
    }


def _leading_term(bias: float, variance: float) -> str:
    if max(bias, variance) <= WORSE * min(bias, variance):
        return "balanced" if bias else "flawless"
    return "mostly_variance" if variance > bias else "mostly_bias"
