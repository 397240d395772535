"""Logistic regression on customers who churn: its fit, its threshold and its calibration."""

from functools import cached_property
from typing import Any

import numpy as np

from mathviz.core.classification.metrics import BINS, Calibration, Confusion
from mathviz.core.classification.run import MOST_STEPS, Labeled, LogisticRun, Scored
from mathviz.core.linalg.scaling import standardize
from mathviz.core.regularization.penalty import LASSO, RIDGE, logistic_alpha, penalty
from mathviz.core.rounding import round_down
from mathviz.core.special import expit, logit
from mathviz.data import churn

from .shared.base import Frames, Values, gesture
from .shared.own_table import TableModel
from .shared.seeded import SeededPoints
from .shared.settings import Choice, Count, Moves, Quantity, with_move

MOST_CUSTOMERS = 200
SURE = float(logit(0.95))  # The squeeze is dragged by where it takes this logit.
QUOTED_BIN = 7  # 70% to 80%
_NOT_FITTED = ("view", "threshold", "squeeze", "step")


def _percent(part: np.ndarray, whole: np.ndarray | int) -> np.ndarray:
    """Shares in words. Only all is 100%, and a share of nothing is a dash."""
    return np.array(
        [
            "–" if not b else ">99.9%" if 0.9995 <= a / b < 1 else f"{100 * a / b:.3g}%"
            for a, b in zip(*(c.tolist() for c in np.broadcast_arrays(part, whole)), strict=True)
        ]
    )


class LogisticRegression(TableModel, SeededPoints):
    """A row is flagged if its probability is at least the threshold."""

    fewest_rows = 4
    two_level_target = True
    sample_settings = ("n", "base_rate", "gap", "seed")

    inputs = Choice(
        {"one": "One", "two": "Two", "many": "Many"},
        label="Features",
        doc="Whether the model sees one feature, two, or all.",
    )
    view = Choice(
        {"threshold": "Threshold", "calibration": "Calibration"},
        label="View",
        doc="Judge the decisions, or the probabilities themselves.",
    )
    rate = Quantity(
        2.5, (1e-4, 100), slider=(0.1, 50), log=True, label="Learning rate η", doc="The step size."
    )
    step = Count(1, (0, MOST_STEPS), label="Step", doc="How many steps have been taken.")
    threshold = Quantity(
        0.5, (0, 1), slider=(0, 1), label="Threshold", doc="The probability from which to flag."
    )
    squeeze = Quantity(
        0,
        (0, 0.95),
        slider=(0, 0.95),
        label="Squeeze toward 0.5",
        doc="The share of each logit that the calibration view takes away.",
    )
    lam = Quantity(
        0, (0, 100), slider=(1e-3, 0.5), log=True, label="Penalty λ", doc="The price of weights."
    )
    penalty = Choice(
        {"l1": "L1", "l2": "L2"}, label="Kind of penalty", doc="λ Σ|w| for L1, λ Σw² for L2."
    )
    n = Count(
        60, (4, MOST_CUSTOMERS), slider=(4, 200), label="Customers", doc="How many to train on."
    )
    base_rate = Quantity(
        0.37, (0, 1), slider=(0, 1), label="Base rate", doc="The share of customers who churn."
    )
    gap = Quantity(
        2,
        (0, 10),
        slider=(0, 8),
        label="Gap between the classes",
        doc="In standard deviations of the first feature.",
    )
    seed = Count(54, (0, 10**6), label="Seed", doc="Picks the customers.")
    moved = Moves(
        MOST_CUSTOMERS, (100, 1), label="Moved customers", doc="Each one's months and label."
    )

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self._latest: dict[tuple[Any, ...], LogisticRun] = {}

    @cached_property
    def chosen(self) -> list[int]:
        """The columns that the model sees: of a table, those most correlated with its label."""
        count = {"one": 1, "two": 2}.get(self.inputs)
        if (data := self.dataset) is None:
            return list(range(len(churn.NAMES)))[:count]
        rows, _ = data.cached("classes", lambda: churn.split_rows(data.y))
        strength = np.abs(data.y[rows] @ standardize(data.X[rows]))
        return sorted(np.argsort(-strength, kind="stable")[:count].tolist())

    @property
    def names(self) -> tuple[str, ...]:
        names = churn.NAMES if self.dataset is None else self.dataset.names
        return tuple(names[j] for j in self.chosen)

    @property
    def classes(self) -> tuple[str, ...]:
        """What 0 and 1 stand for."""
        return ("stayed", "churned") if self.dataset is None else self.dataset.levels

    @property
    def rho(self) -> float:
        return LASSO if self.penalty == "l1" else RIDGE

    def _rows(self) -> list[Labeled]:
        """Those to train on, and those held out."""
        if (data := self.dataset) is not None:
            parts = data.cached("classes", lambda: churn.split_rows(data.y))
            return [Labeled(data.X[rows][:, self.chosen], data.y[rows]) for rows in parts]
        X, y = churn.customers(self.n, self.base_rate, self.gap, [self.seed, 0])
        for index, months, label in self.moved:
            if index < self.n:
                X[index, 0], y[index] = months, label > 0.5
        X_new, y_new = churn.customers(churn.HELD_OUT, self.base_rate, self.gap, [self.seed, 1])
        return [Labeled(X[:, self.chosen], y), Labeled(X_new[:, self.chosen], y_new)]

    @cached_property
    def run(self) -> LogisticRun:
        """It outlasts the changes that do not alter it, so that the threshold drags freely."""
        fitted = [value for name, value in self.state.items() if name not in _NOT_FITTED]
        key, data = tuple(fitted), self.dataset
        latest = self._latest if data is None else data.cached("logistic run", dict)
        if (run := latest.get(key)) is None:
            training, held_out = self._rows()
            run = LogisticRun.of(training, held_out, self.rate, self.lam, self.rho)
            latest.clear()
            latest[key] = run
        return run

    @property
    def on_held_out(self) -> bool:
        """Whether the page judges the held-out rows. If not, it judges those that it draws."""
        return bool(self.view == "calibration" or self.inputs == "many")

    @property
    def judged(self) -> Scored:
        return self.run.held_out if self.on_held_out else self.run.training

    @property
    def kept_share(self) -> float:
        """What the squeeze leaves of each logit."""
        return 1 - self.squeeze if self.view == "calibration" else 1.0

    @cached_property
    def cut(self) -> float:
        """The threshold as a logit."""
        return float(logit(self.threshold))

    @cached_property
    def confusion(self) -> Confusion:
        return Confusion.of(self.kept_share * self.judged.logits >= self.cut, self.judged.y)

    @cached_property
    def calibration(self) -> Calibration:
        held_out = self.run.held_out
        return Calibration.of(expit(self.kept_share * held_out.logits), held_out.y)

    @property
    def final_step(self) -> int:
        return len(self.run.path) - 1

    @cached_property
    def values(self) -> Values:
        y, rows = self.judged.y, len(self.run.training.y)
        words = [
            f"who {name}" if self.dataset is None else f"labeled “{name}”" for name in self.classes
        ]
        return {
            "positives": int(y.sum()),
            "negatives": int(len(y) - y.sum()),
            "who_negative": words[0],
            "who_positive": words[1],
            "are_positive": "churned" if self.dataset is None else f"are {words[1]}",
            "rows": rows,
            "held_out_rows": len(self.run.held_out.y),
            "judged_rows": "held_out" if self.on_held_out else "training",
            "columns": len(self.names),
            "chosen": np.array(self.chosen),
            "rho": self.rho,
            "kept_share": self.kept_share,
            "alpha": logistic_alpha(self.lam, rows, self.rho),
            "penalized": self.penalty if self.lam else "unpenalized",
        }

    @cached_property
    def frames(self) -> Frames:
        run, counts, roc = self.run, self.confusion, self.judged.roc
        caught, missed, alarms, cleared = counts
        weights, flagged = run.path[:, 1:], caught + alarms
        tied = self.judged.all_tied
        ties = np.select([tied, roc.tied_pairs > 0], ["all_tied", "some_tied"], "no_ties")
        frames = {
            "step": np.arange(len(run.path)),
            "intercept": run.path[:, 0],
            "size": penalty(weights, self.rho),
            "loss": run.training.loss,
            **counts._asdict(),
            "flagged": flagged,
            "precision": _percent(caught, flagged),
            "recall": _percent(caught, caught + missed),
            "accuracy": _percent(caught + cleared, len(self.judged.y)),
            "auc": roc.auc,
            "training_auc": run.training.roc.auc,
            "fewest_alarms": roc.fewest_alarms,
            "tied_pairs": roc.tied_pairs,
            "ties": ties if roc.is_defined else np.full(len(tied), "no_pairs"),
            "used": np.count_nonzero(weights, axis=1),
            "noise_used": np.count_nonzero(weights[:, len(churn.REAL) :], axis=1),
            "result": np.where(flagged == 0, "flags_nobody", "catches"),
            "fit": np.where(tied & (run.verdicts == "fitting"), "tied", run.verdicts),
        }
        if self.view == "calibration":
            return frames | self._calibration_frames()
        if self.inputs == "many" and roc.is_defined and run.training.roc.is_defined:
            frames["result"] = np.full(len(tied), "ranks")
        return frames

    def _calibration_frames(self) -> Frames:
        """The page quotes one bin at each step: the nearest to 70–80% that is not empty."""
        bins = self.calibration
        away = np.where(bins.rows > 0, np.abs(np.arange(BINS) - QUOTED_BIN), BINS)
        quoted = away.argmin(axis=1)
        rows, ones = (part[np.arange(len(quoted)), quoted] for part in (bins.rows, bins.ones))
        return {
            "result": np.full(len(quoted), "bin"),
            "bin_low": 100 // BINS * quoted,
            "bin_high": 100 // BINS * (quoted + 1),
            "bin_rows": rows,
            "bin_ones": ones,
            "bin_share": 100 * ones / rows,
            "calibration_error": 100 * bins.error.round(12),
        }

    @gesture
    def move_threshold(self, x: float, y: float) -> None:
        self.threshold = round(min(max(y, 0), 1), 3)

    @gesture
    def move_squeeze(self, x: float, y: float) -> None:
        kept = float(logit(min(max(x, 0.5), 1))) / SURE
        self.squeeze = round(min(max(1 - kept, 0), 0.95), 2)

    @gesture
    def move_point(self, x: float, y: float, index: float) -> None:
        """Across the middle, a customer changes class."""
        self.moved = with_move(self.moved, index, max(x, 0), float(y > 0.5))

    @gesture
    def suit_table(self) -> None:
        """The curvature is at most a quarter of the correlations' largest eigenvalue."""
        p = len(self.dataset.names)
        self.param.update(inputs={1: "one", 2: "two"}.get(p, "many"), lam=0, step=MOST_STEPS)
        Z = standardize(self._rows()[0].X)
        self.rate = round_down(6 / max(np.linalg.eigvalsh(Z.T @ Z / len(Z))[-1], 1), 2)
