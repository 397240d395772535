"""Three losses for a yes-or-no label: on four customers, and on a linear boundary."""

from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from mathviz.core.losses import MARGIN_LOSSES
from mathviz.core.losses.classifier import (
    MAX_SCORE,
    binary_entropy,
    clipped_logit,
    separation,
    train,
)
from mathviz.core.regularization.penalty import RIDGE, logistic_alpha
from mathviz.core.rounding import significant, snap
from mathviz.core.special import expit
from mathviz.data.classes import COUNT, two_classes

from .shared.base import Frames, Refused, Values, gesture
from .shared.seeded import SeededPoints
from .shared.settings import Choice, Count, Moves, Numbers, Quantity, with_number

LOSS_LABELS = {"log": "Log-loss", "squared": "Squared", "hinge": "Hinge"}
CUSTOMERS = "ABCD"
STEPS = {"chances": 30, "customers": 30, "baseline": 30, "boundary": 100}
START = (0.3, -0.4, 0.7)
LEAST_CHANCE = 0.001  # that a drag can give


def scores_for(*probabilities: float) -> tuple[float, ...]:
    return tuple(significant(clipped_logit(p), 13) for p in probabilities)


@lru_cache(maxsize=64)
def scikit_learn_losses(labels: tuple[float, ...], scores: tuple[float, ...]) -> np.ndarray | None:
    """scikit-learn's mean log-loss, squared error and hinge loss, if it is installed."""
    try:
        from sklearn import config_context, metrics
    except ImportError:
        return None
    y, z = np.array(labels, dtype=int), np.array(scores, dtype=float)
    with config_context(assume_finite=True, skip_parameter_validation=True):
        log = metrics.log_loss(y, expit(z), labels=[0, 1])
        squared = metrics.mean_squared_error(y, expit(z))
        # hinge_loss needs to see both labels. A mirror image has the same margins.
        hinge = metrics.hinge_loss(np.r_[y, 1 - y], np.r_[z, -z])
    return snap(np.array([log, squared, hinge]), 1.0)


class Labels(Numbers):
    """Numbers that are each 0 or 1."""

    def _validate(self, val: Any) -> None:
        if len(val) != self.count or not set(val) <= {0, 1}:
            raise ValueError(f"{self.name} must be {self.expects}")

    @property
    def expects(self) -> str:
        return f"{self.count} numbers, each 0 or 1"


class ClassificationLoss(SeededPoints):
    """All views descend on scores z = Xw. For the customers X is the identity: w is the scores."""

    sample_settings = ("classes", "seed")
    linked_view = "customers"

    view = Choice(
        {
            "chances": "Chances",
            "customers": "Margins",
            "baseline": "Baseline",
            "boundary": "Boundary",
        },
        label="View",
        doc="Four customers by chance or by margin, the log-loss to beat, or a linear classifier.",
    )
    loss = Choice(LOSS_LABELS, label="Loss", doc="The loss that Step goes down.")
    rate = Quantity(
        1,
        (0, 5),
        slider=(0.01, 5),
        log=True,
        label="Learning rate η",
        doc="Each step moves by η times the gradient.",
    )
    labels = Labels((1, 0, 1, 0), (0, 1), label="Labels", doc="1 for each customer who left.")
    scores = Numbers(
        scores_for(0.97, 0.2, 0.08, 0.6),
        (-1000, 1000),
        label="Scores",
        doc="Each customer's predicted log-odds of leaving, at step 0.",
    )
    base_rate = Quantity(
        0.15, (0, 1), label="Base rate", doc="The share of 1s for which the baseline is marked."
    )
    classes = Choice(
        {"overlapping": "Overlap", "separable": "Separable", "one": "One class"},
        label="Points",
        doc="How the classes lie before any point is dragged.",
    )
    penalty = Quantity(
        0,
        (0, 0.2),  # With ηλ ≤ 1, no run can grow exponentially.
        slider=(0, 0.2),
        label="Penalty strength λ",
        doc="Adds λ(w₁² + w₂²) to the boundary's loss.",
    )
    seed = Count(1, (0, 10**6), label="Seed", doc="Picks the points.")
    moved = Moves(COUNT, (20, 20), label="Moved points", doc="Points that were dragged.")
    step = Count(0, (0, STEPS["boundary"]), label="Step", doc="The step that is shown.")

    @cached_property
    def problem(self) -> dict[str, Any]:
        """The arguments of `train`, but for the loss."""
        if self.view != "boundary":
            n = len(CUSTOMERS)
            X, y, start = np.eye(n), np.array(self.labels, float), np.array(self.scores, float)
            # The mean divides each slope by n. Undo that, so that a score moves by η × its slope.
            penalty, rate = np.zeros(n), n * self.rate
        else:
            points, y = two_classes(self.classes, self.seed)
            X = np.column_stack([np.ones(COUNT), *points.with_moves(self.moved)]).round(3)
            start, penalty, rate = np.array(START), self.penalty * np.array([0.0, 1, 1]), self.rate
        return {"X": X, "y": y, "penalty": penalty, "start": start, "rate": rate}

    @cached_property
    def path(self) -> np.ndarray:
        return train(MARGIN_LOSSES[self.loss], steps=self.final_step, **self.problem)

    @property
    def final_step(self) -> int:
        return STEPS[self.view]

    @cached_property
    def margins(self) -> np.ndarray:
        """Each row's score at each step, signed so that positive is right: (steps + 1, n)."""
        return snap(self.path @ self.problem["X"].T * (2 * self.problem["y"] - 1), 1.0)

    @cached_property
    def costs(self) -> dict[str, np.ndarray]:
        return {name: snap(loss.value(self.margins), 1.0) for name, loss in MARGIN_LOSSES.items()}

    @cached_property
    def slopes(self) -> np.ndarray:
        """The slope of the chosen loss at each margin."""
        return snap(MARGIN_LOSSES[self.loss].gradient(self.margins), 1.0)

    @property
    def outcomes(self) -> list[str]:
        return ["left" if label else "stayed" for label in self.labels]

    @cached_property
    def frames(self) -> Frames:
        means = {f"mean_{name}": cost.mean(axis=1) for name, cost in self.costs.items()}
        total = means[f"mean_{self.loss}"] + self.path**2 @ self.problem["penalty"]
        # The row with the lowest margin has the highest cost under every loss.
        step, worst = np.arange(len(total)), self.margins.argmin(axis=1)
        return {
            **means,
            "step": step,
            "total": total,
            "worst_margin": self.margins[step, worst],
            "worst_slope": self.slopes[step, worst],
            **(self._boundary(total) if self.view == "boundary" else self._customers(worst)),
        }

    def _customers(self, worst: np.ndarray) -> Frames:
        cost, margin = self.costs[self.loss], self.margins.min(axis=1)
        exact = 100 * cost / np.maximum(cost.sum(axis=1, keepdims=True), 1e-300)
        # Whole percents, unless that would turn a part into none or all.
        shares = np.where(np.abs(exact - 50) < 49.5, exact.round(), exact.round(3))
        tied = np.isclose(cost, cost.max(axis=1, keepdims=True), atol=0).sum(axis=1)
        by_chance = self.view == "chances" and self.loss != "hinge"
        remark = np.select(
            [
                np.isclose(margin, -MAX_SCORE, rtol=1e-9),
                margin < -MAX_SCORE,
                cost.sum(axis=1) == 0,
                margin < -2,
                np.full(len(margin), len(set(self.labels)) == 1),
                tied > 1,
            ],
            [
                "clipped",
                "huge",
                f"free_{self.loss}",
                f"{'unlikely' if by_chance else 'confident'}_{self.loss}",
                "one_label",
                "shared",
            ],
            "share",
        )
        if self.view == "baseline" and len(set(self.labels)) > 1:
            # Compare the numbers as they are shown, so that 0.693 never beats 0.693.
            shown = np.array([significant(loss, 3) for loss in self.costs["log"].mean(axis=1)])
            lead = significant(self.values["own_baseline"], 3) - shown
            remark = np.select([lead > 0, lead < 0], ["beats", "trails"], "ties")
        elif self.view == "baseline":
            remark = np.full(len(margin), "one_label")
        return {
            **{f"cost_{name}": cost for name, cost in self.costs.items()},
            "p": snap(expit(self.path), 1.0),
            "z": snap(self.path, 1.0),
            "shares": shares,
            "percents": 100 * expit(self.margins),
            "worst_percent": 100 * expit(margin),
            "worst_chance": expit(margin),
            "worst_cost": cost.max(axis=1),
            "worst_log": self.costs["log"].max(axis=1),
            "worst_outcome": np.array(self.outcomes)[worst],
            "worst_name": np.array(list(CUSTOMERS))[worst],
            "worst_share": shares.max(axis=1),
            "tied": tied,
            "remark": remark,
        }

    def _boundary(self, total: np.ndarray) -> Frames:
        rose = np.diff(total, prepend=np.inf) > 1e-9
        inside = np.sum(self.slopes != 0, axis=1)
        if self.rate == 0:
            remark = np.full(len(total), "frozen")
        else:
            remark = np.select(
                [(self.loss == "hinge") & (total == 0), rose],
                ["stopped", "rose_hinge" if self.loss == "hinge" else "rose"],
                self.outlook,
            )
        return {
            "size": np.hypot(self.path[:, 1], self.path[:, 2]),
            "wrong": np.sum(self.margins <= 0, axis=1),
            "inside": inside,
            "remark": remark,
        }

    @cached_property
    def outlook(self) -> str:
        """What the points and the penalty mean for the boundary's best weights."""
        if self.classes == "one":
            return "one_class_hinge" if self.loss == "hinge" else "one_class"
        if self.loss == "hinge":
            return "support"
        if self.penalty > 0:
            return "bounded"
        kind = separation(self.problem["X"][:, 1:], self.problem["y"])
        if self.loss == "log":
            return f"{kind}_log"
        return "separable_squared" if kind == "separable" else "overlapping_squared"

    @cached_property
    def values(self) -> Values:
        problem = self.problem
        own_rate = problem["y"].mean()
        subject = "customers" if self.view == "chances" else self.view
        penalized = self.view == "boundary" and self.penalty > 1e-300
        return {
            **{name: problem[name] for name in ("X", "y", "start")},
            "penalties": problem["penalty"],
            "effective_rate": problem["rate"],
            "n": len(problem["y"]),
            "baseline": float(binary_entropy(np.array(self.base_rate, float))),
            "base_percent": significant(100 * self.base_rate, 12),
            "own_rate": own_rate,
            "own_baseline": float(binary_entropy(own_rate)),
            "summary": "summary_penalized" if penalized else f"summary_{subject}",
            "loss_name": {"log": "log-loss", "squared": "squared error"}.get(
                self.loss, "hinge loss"
            ),
            "setup": "setup_boundary" if self.view == "boundary" else "setup_customers",
            "strength": "penalized" if penalized else "plain",
            "alpha": logistic_alpha(self.penalty, COUNT, RIDGE),
            "C": 1 / logistic_alpha(max(self.penalty, 1e-300), COUNT, RIDGE),
        }

    @gesture
    def set_label(self, label: float, index: float) -> None:
        if label not in (0, 1):
            raise Refused("A label must be 1 (left) or 0 (stayed).")
        self.labels = with_number(self.labels, index, label)

    @gesture
    def set_probability(self, p: float, index: float) -> None:
        if not 0 <= p <= 1:
            raise Refused("A probability must be from 0 to 1.")
        self.set_score(scores_for(p)[0], index)

    @gesture
    def set_score(self, score: float, index: float) -> None:
        self.scores = with_number(self.scores, index, score)

    @gesture
    def move_margin(self, margin: float, _height: float, index: float) -> None:
        self.set_score(margin if self.labels[int(index) % len(CUSTOMERS)] else -margin, index)

    @gesture
    def move_chance(self, chance: float, _height: float, index: float) -> None:
        """Set the chance that a customer's true label gets."""
        chance = min(max(round(chance, 3), LEAST_CHANCE), 1 - LEAST_CHANCE)
        self.move_margin(scores_for(chance)[0], 0, index)

    @gesture
    def flip(self) -> None:
        """Turn each p into 1 − p."""
        self.param.update(scores=tuple(-score for score in self.scores), step=0)

    @gesture
    def move_base_rate(self, rate: float, _height: float) -> None:
        self.base_rate = min(max(rate, 0), 1)
