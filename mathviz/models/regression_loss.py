"""A line placed by hand, beside the best lines under three losses."""

import math
from functools import cached_property, lru_cache, partial

import numpy as np

from mathviz.core.formula.curve import finite
from mathviz.core.formula.function import TypedFunction
from mathviz.core.formula.regression import TypedFit, fit_typed
from mathviz.core.losses import Loss, residual_losses, robust
from mathviz.core.losses.comparison import LineFits
from mathviz.core.rounding import significant, snap
from mathviz.data.points import Points

from .shared.base import Refused, Values, gesture
from .shared.formula import Formula, FormulaModel, Ranges, definitions, typeset
from .shared.own_table import TableModel
from .shared.seeded import SeededPoints
from .shared.settings import Choice, Count, Moves, Quantity
from .shared.table_line import points_to_draw, weight

LOSS_LABELS = {"squared": "Squared", "absolute": "Absolute", "huber": "Huber"}
MAX_POINTS = 30
# The x at which the line is held.
GRIPS = (2.0, 88.0)
# The heights that the plot always shows. It grows by so many times their span to show a grip.
HEIGHTS, GRIP_REACH = (0.0, 70.0), 5
EXAMPLES = {
    "Pinball, 90%": "max(0.9e, -0.1e)",
    "Pinball, 10%": "max(0.1e, -0.9e)",
    "Cauchy": "ln(1 + e^2)",
    "Fourth power": "e^4",
    "Dead zone": "max(|e| - 5, 0)",
}


@lru_cache(maxsize=64)  # Dragging the line leaves these as they are.
def _fits(x: tuple[float, ...], y: tuple[float, ...]) -> LineFits:
    return LineFits(np.array(x), np.array(y))


class RegressionLoss(FormulaModel, TableModel, SeededPoints):
    """Seeded points, some of them moved by hand, or a table; and the learner's line."""

    defaults = {"moved": ((7, 66.0, 6.0),)}  # noqa: RUF012
    sample_settings = ("n", "seed")
    one_feature = True

    loss = Choice(LOSS_LABELS, label="Loss", doc="The loss that is drawn for your line.")
    formula = Formula(
        (("e",),),
        "loss",
        EXAMPLES,
        label="Or type a loss in e",
        doc="Your own cost of a residual e, such as max(0.9e, -0.1e), beside the built-in ones.",
    )
    frame = Ranges(
        1,
        1e40,
        label="Frame",
        doc="The residuals between which a typed loss is shown. Empty follows your worst miss.",
    )
    delta = Quantity(
        6,
        (0.1, 100),
        slider=(0.5, 50),
        log=True,
        label="Huber's threshold δ",
        doc="Residuals up to this size are squared; beyond it the cost grows in a straight line.",
    )
    relative_delta = Quantity(
        0.5,
        (0.001, 100),
        slider=(0.01, 5),
        log=True,
        label="Huber's δ, in y's spread",
        doc="With a table, δ is this many standard deviations of the target.",
    )
    w0 = weight(26, "Your intercept", "Your line's height at x = 0.")
    w1 = weight(0.04, "Your slope", "Your line's slope.")
    n = Count(
        9, (1, MAX_POINTS), slider=(1, MAX_POINTS), label="Points", doc="How many points there are."
    )
    noise = Quantity(
        3,
        (0, 20),
        slider=(0, 10),
        label="Noise",
        doc="The standard deviation of the points around y = 10 + 0.6x.",
    )
    seed = Count(5, (0, 10**6), label="Seed", doc="Picks the noise.")
    moved = Moves(MAX_POINTS, (300, 300), label="Moved points", doc="Points that were dragged.")

    @cached_property
    def points(self) -> Points:
        """The points that are drawn. A table may have more rows."""
        if self.dataset is not None:
            return points_to_draw(self.dataset)
        rng = np.random.default_rng(self.seed)
        # Evenly spaced x would make ties under absolute loss the rule.
        x = (np.linspace(10, 74, self.n) + rng.uniform(-1, 1, self.n)).round(1)
        y = 10 + 0.6 * x + self.noise * rng.normal(size=self.n)
        x, y = Points(x, y).with_moves(self.moved)
        return Points(x.round(2), y.round(3))  # Two x are equal, or clearly differ.

    @property
    def line(self) -> np.ndarray:
        return np.array([self.w0, self.w1], dtype=float)

    @cached_property
    def fits(self) -> LineFits:
        if (data := self.dataset) is None:
            return _fits(tuple(self.points.x), tuple(self.points.y))
        fits: LineFits = data.cached("fits", lambda: LineFits(data.X[:, 0], data.y))
        return fits

    @property
    def threshold(self) -> float:
        """The δ in use, in the units of y."""
        if self.dataset is None:
            return float(self.delta)
        return significant(self.relative_delta * self.fits.spread[1], 3)

    @property
    def grips(self) -> np.ndarray:
        """Where your line is held: (2, 2). An end too far off to show is held at the edge."""
        x, (low, high) = np.array(GRIPS), HEIGHTS
        if self.dataset is not None:
            x, (low, high) = np.array(_span(self.points.x)), _span(self.points.y)
        y = self.w0 + self.w1 * x
        inside = y.clip(low, high)
        near = np.abs(y - inside) <= GRIP_REACH * (high - low)
        return np.column_stack([x, np.where(near, y, inside)])

    @cached_property
    def costs(self) -> dict[str, Loss]:
        return residual_losses(self.threshold)

    @property
    def best(self) -> dict[str, robust.BestLines]:
        return self.fits.compare(self.threshold).best

    @cached_property
    def lines(self) -> np.ndarray:
        """Your line, then the best line under each loss: (4, 2)."""
        return np.array([self.line, *(best.line for best in self.best.values())])

    @cached_property
    def residuals(self) -> np.ndarray:
        """The residuals of each of those lines at the points that are drawn: (4, points)."""
        return self.fits.residuals(self.lines, *self.points)

    @cached_property
    def scores(self) -> np.ndarray:
        """Each of those lines under each loss, over all rows: (4, 3)."""
        yours = self.fits.scores(self.lines[:1], self.costs.values())
        return np.vstack([yours, self.fits.compare(self.threshold).scores])

    @property
    def comparison(self) -> str:
        """How the three best lines relate."""
        relation = self.fits.compare(self.threshold).relation
        tied = self.best["huber"].is_tie and self.loss == "huber"
        return "huber_tie" if tied and relation not in ("upright", "single") else relation

    @cached_property
    def typed_fit(self) -> TypedFit:
        """The best line that was found under the typed loss."""
        assert self.typed
        return self.fits.latest("typed", self.typed, partial(fit_typed, self.typed, self.fits))

    @cached_property
    def typed_cost(self) -> Loss:
        """Where it has no value or no slope, that is NaN."""
        typed = self.typed
        assert typed
        return Loss(
            lambda e: finite(typed.value(e[..., None])),
            lambda e: finite(typed.gradient(e[..., None])[..., 0]),
        )

    @cached_property
    def typed_scores(self) -> np.ndarray:
        """Your line, the three best, and the typed fit, under all four losses: (5, 4).

        What does not exist is NaN.
        """
        line, costs = self.typed_fit.line, [*self.costs.values(), self.typed_cost]

        def of_the_fits() -> np.ndarray:
            scores = np.full((4, 4), np.nan)
            scores[:3, :3] = self.scores[1:]
            scores[:3, 3:] = self.fits.scores(self.lines[1:], costs[3:])
            scores[3:] = np.nan if line is None else self.fits.scores(line[None], costs)
            return scores

        yours = np.r_[self.scores[0], self.fits.scores(self.lines[:1], costs[3:])[0]]
        rest = self.fits.latest("scores", (self.typed, self.threshold), of_the_fits)
        return np.vstack([yours, rest])

    def _typed_values(self, function: TypedFunction) -> Values:
        fit, (yours, *_, found) = self.typed_fit, self.typed_scores[:, 3].tolist()
        standing = "typed_beaten"
        if fit.line is None:
            standing = f"typed_{fit.outcome}"
        elif abs(yours - found) <= 1e-6 * abs(found) + 1e-12:
            standing = "typed_matched"
        elif yours < found:
            standing = "typed_bettered"
        return {
            **typeset(function),
            "functions": definitions(function, "typed", "typed_slope"),
            "measure": "measure_undefined" if math.isnan(yours) else "measure_typed",
            "standing": standing,
            "comparison": "typed_alone" if fit.line is None else "typed_line",
            "yours": "none" if math.isnan(yours) else yours,
            "floor": "none" if math.isnan(found) else found,
            "typed_line": np.empty(0) if fit.line is None else fit.line,
            "equation": "formula_typed",
        }

    @cached_property
    def values(self) -> Values:
        column = list(LOSS_LABELS).index(self.loss)
        yours, lowest = self.scores[0], self.scores[1:].diagonal()
        worst = np.abs(self.residuals[0]).argmax()
        excess = yours[column] - lowest[column]
        standing = "beaten" if excess > 0.02 * yours[column] else "close"
        return {
            "x": self.points.x,
            "y": self.points.y,
            "rows": len(self.fits.y),
            "threshold": self.threshold,
            "losses": yours,
            "lowest": lowest,
            "yours": yours[column],
            "floor": lowest[column],
            "excess": float(snap(excess, yours[column])),
            "slopes": self.lines[1:, 1],
            "worst_residual": self.residuals[0, worst],
            "apart": self.fits.compare(self.threshold).apart,
            "measure": f"measure_{self.loss}",
            "standing": standing if excess > 1e-9 * yours[column] else "best",
            "comparison": self.comparison,
            "equation": "formula_none",
            "functions": "typed = None  # no loss was typed",
            "typed_line": np.empty(0),
            **(self._typed_values(self.typed) if self.typed else {}),
        }

    @gesture
    def move_line(self, _x: float, y: float, grip: float) -> None:
        """Bring the line to this height at one grip, while it pivots on the other."""
        (held, _), (pivot, height) = (self.grips[::-1] if grip else self.grips).tolist()
        slope = (y - height) / (held - pivot)
        if self.dataset is None:
            self.param.update(w0=round(y - slope * held, 4), w1=round(slope, 6))
        else:  # Far from x = 0, a line needs every digit.
            self.param.update(w0=y - slope * held, w1=slope)

    @gesture
    def fit_line(self) -> None:
        line = self.lines[1 + list(LOSS_LABELS).index(self.loss)]
        if self.typed:
            if self.typed_fit.line is None:
                raise Refused("This loss has no best line.")
            line = self.typed_fit.line
        w0, w1 = (significant(w, 13 if self.dataset is None else 17) for w in line)
        self.param.update(w0=w0, w1=w1)

    @gesture
    def suit_table(self) -> None:
        """A level line at the mean, and a δ at the median miss, so that Huber loss is a blend."""
        fits = self.fits
        x, y = fits.standard
        misses = np.abs(robust.residuals(robust.least_squares(x, y).line, x, y))
        share = significant(max(np.median(misses), 0.01), 2)
        digits = 2 - int(np.floor(np.log10(fits.spread[1])))
        self.param.update(w0=round(fits.center[1], digits), w1=0, relative_delta=share)


def _span(values: np.ndarray) -> tuple[float, float]:
    """From the lowest to the highest, with room if they are the same."""
    low, high = float(values.min()), float(values.max())
    room = 0 if low < high else max(abs(low) / 2, 1.0)
    return low - room, high + room
