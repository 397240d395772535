from functools import lru_cache
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.optimize import linprog, minimize
from scipy.special import expit, logit
from scipy.stats import mannwhitneyu
from sklearn.metrics import roc_curve

from mathviz.models.logistic_regression import LogisticRegression

from .registry import Claims

claims = Claims(
    links=(
        "step=0",
        "rate=50&step=9",
        "base_rate=0",
        "base_rate=1&view=calibration",
        "base_rate=0.004&inputs=many",
        "gap=8&moved=0:6:1,59:6:0&step=50",
        "inputs=many&lam=0.08&step=100",
        "inputs=many&lam=5&step=100",
        "inputs=two&lam=0.05&penalty=l2&threshold=0.2&step=7",
        "inputs=two&threshold=1&step=0",
        "view=calibration&squeeze=0.8&step=100",
    ),
    random=45,
    solutions={
        "fit": [("step", 100)],
        "catch": [("move_threshold", 0, 0.2)],
        "noise": [("lam", 0.08)],
    },
)


@claims.tried
def a_lower_threshold_flags_more_and_keeps_the_auc(before, after):
    assert after["true_positives"] > before["true_positives"]
    assert after["false_positives"] > before["false_positives"]
    assert after["auc"] == before["auc"]


def rows_of(part):
    return part.X, part.y


def design(m, X):
    own = m.run.training.X
    spread = np.where(np.ptp(own, axis=0) > 0, own.std(axis=0), np.inf)
    return np.column_stack([np.ones(len(X)), (X - own.mean(axis=0)) / spread])


def seen(m, row, held_out=None):
    """The labels and logits that the page judges."""
    held_out = m.view == "calibration" or m.inputs == "many" if held_out is None else held_out
    X, y = rows_of(m.run.held_out if held_out else m.run.training)
    z = (design(m, X) @ m.run.path[min(row, m.final_step)]).round(9)
    squeezed = z * (1 - m.squeeze * (m.view == "calibration"))
    return SimpleNamespace(X=X, y=y, z=z, p=expit(squeezed), flagged=squeezed >= logit(m.threshold))


def auc(s):
    ones, zeros = s.z[s.y == 1], s.z[s.y == 0]
    return mannwhitneyu(ones, zeros, method="asymptotic").statistic / len(ones) / len(zeros)


def total(m, w):
    X, y = rows_of(m.run.training)
    size = np.abs(w[1:]).sum() if m.penalty == "l1" else w[1:] @ w[1:]
    return np.logaddexp(0, (1 - 2 * y) * (design(m, X) @ w)).mean() + m.lam * size


@lru_cache(maxsize=1)
def lowest(query):
    """By L-BFGS-B, with each weight split into a positive and a negative part."""
    m = LogisticRegression.from_query(query)[0]
    Z, y = design(m, m.run.training.X), m.run.training.y
    lam = np.r_[0, np.full(Z.shape[1] - 1, m.lam)]
    l1, l2 = (lam, 0 * lam) if m.penalty == "l1" else (0 * lam, lam)

    def value(parts):
        up, down = parts.reshape(2, -1)
        w = up - down
        slope = Z.T @ (expit(Z @ w) - y) / len(y) + 2 * l2 * w
        loss = np.logaddexp(0, (1 - 2 * y) * (Z @ w)).mean()
        return loss + l1 @ (up + down) + l2 @ w**2, np.r_[l1 + slope, l1 - slope]

    start, options = np.zeros(2 * len(lam)), {"ftol": 1e-15, "gtol": 1e-10}
    return minimize(value, start, jac=True, bounds=[(0, None)] * len(start), options=options).fun


@claims.phrase("catches", "flags_nobody")
def the_counts_are_right(m, row):
    s, page = seen(m, row), m.readings(row)
    assert (page["positives"], page["negatives"]) == (sum(s.y == 1), sum(s.y == 0))
    assert page["true_positives"] == sum(s.flagged & (s.y == 1))
    assert page["false_positives"] == sum(s.flagged & (s.y == 0))
    assert (page["result"] == "catches") == s.flagged.any()
    shares = {
        "accuracy": s.flagged == s.y,
        "precision": s.y[s.flagged],
        "recall": s.flagged[s.y == 1],
    }
    for name, hits in shares.items():
        assert page[name] == (f"{100 * hits.sum() / len(hits):.3g}%" if len(hits) else "–")


@claims.phrase("ranks")
def both_aucs_are_right(m, row):
    page = m.readings(row)
    assert page["auc"] == pytest.approx(auc(seen(m, row, True)))
    assert page["training_auc"] == pytest.approx(auc(seen(m, row, False)))
    assert page["used"] == sum(m.run.path[row, 1:] != 0)


@claims.phrase("bin")
def the_quoted_bin_is_right(m, row):
    s, page = seen(m, row), m.readings(row)
    inside = (page["bin_low"] < 100 * s.p) & (100 * s.p <= page["bin_high"])
    assert (page["bin_rows"], page["bin_ones"]) == (inside.sum(), s.y[inside].sum())
    assert page["bin_share"] == pytest.approx(100 * s.y[inside].mean())


@claims.phrase("tied", "all_tied")
def all_scores_are_equal(m, row):
    assert len(set(seen(m, row).z)) == 1


@claims.phrase("all_tied", "some_tied", "no_ties")
def the_pairs_give_the_auc(m, row):
    s, page = seen(m, row), m.readings(row)
    tied = np.equal.outer(s.z[s.y == 1], s.z[s.y == 0]).sum()
    assert (page["tied_pairs"], page["ties"] == "no_ties") == (tied, tied == 0)
    assert page["auc"] == pytest.approx(auc(s))


@claims.phrase("no_pairs")
def one_class_is_judged(m, row):
    assert len(set(seen(m, row).y)) == 1


@claims.phrase("one_class")
def one_class_is_trained_on(m, row):
    assert len(set(m.run.training.y)) == 1


@claims.phrase("fitting", "converged")
def the_distance_from_the_minimum_is_as_said(m, row):
    floor, w = lowest(m.query), m.run.path[row]
    allowed, excess = 1e-4 * (np.log(2) - floor), total(m, w) - floor
    if m.frames["fit"][row] == "converged":
        assert excess <= allowed + 1e-10
    else:
        assert excess > 0
    assert m.frames["loss"][row] + m.lam * m.frames["size"][row] == pytest.approx(total(m, w))


@claims.phrase("overshoots")
def the_fit_got_worse(m, row):
    assert total(m, m.run.path[row]) > total(m, m.run.path[row - 1])


@claims.phrase("separable", "touching")
def a_linear_program_finds_the_boundary(m, row):
    X, y = rows_of(m.run.training)
    signed = (2 * y - 1)[:, None] * design(m, X)
    strictly = linprog(0 * signed[0], -signed, -np.ones(len(y)), bounds=(None, None))
    weakly = linprog(-signed.sum(axis=0), -signed, np.zeros(len(y)), bounds=(-1, 1))
    assert m.lam == 0
    assert strictly.success == (m.frames["fit"][row] == "separable")
    assert weakly.fun < -1e-6


@claims.phrase("training", "held_out")
def the_matrix_counts_these_rows(m, row):
    page = m.readings(row)
    counted = sum(page[f"{a}_{b}"] for a in ("true", "false") for b in ("positives", "negatives"))
    assert counted == (m.n if page["judged_rows"] == "training" else 1000)


@claims.phrase("unpenalized", "l1", "l2")
def a_step_is_as_described(m, row):
    (X, y), w, price = rows_of(m.run.training), m.run.path[max(row - 1, 0)], m.rate * m.lam
    w = w + m.rate * design(m, X).T @ (y - expit(design(m, X) @ w)) / len(y)
    shrunk = np.sign(w) * np.maximum(np.abs(w) - price, 0) if m.rho else w / (1 + 2 * price)
    assert m.run.path[max(row, 1)] == pytest.approx(np.r_[w[0], shrunk[1:]], abs=1e-9)
    assert m.values["alpha"] == pytest.approx(m.n * m.lam * (1 if m.penalty == "l1" else 2))


@claims.plotted
def series(m):
    s, w = seen(m, m.step), m.run.path[min(m.step, m.final_step)]
    bins = np.ceil(10 * s.p).clip(1) - 1
    classes = {label: f"Class {label}: {m.classes[label]}" for label in (0, 1)}

    def probability(*columns):
        return expit(design(m, np.column_stack(columns[: len(m.names)])) @ w)

    def at(level):
        return lambda *columns: np.testing.assert_allclose(probability(*columns), level, atol=1e-6)

    def on_roc(rows):
        def check(x, y):
            points = roc_curve(rows.y, rows.z, drop_intermediate=False)[:2]
            assert set(zip(x, y, strict=True)) <= set(zip(*points, strict=True))

        return check

    def count(label, flagged):
        return 1.5 - flagged, label + 0.5, sum((s.y == label) & (s.flagged == flagged))

    def weight(j):
        return lambda x, row: np.testing.assert_allclose(x, w[1 + j])

    filled = [bins == k for k in np.unique(bins)]
    heights = s.y if len(m.names) == 1 else s.X[:, 1]
    return {
        "fit": {
            "Probability": lambda x, p: np.testing.assert_allclose(p, probability(x), atol=1e-8),
            "Threshold": lambda x, y: np.testing.assert_equal(y, m.threshold),
            "Boundary": at(m.threshold),
            **{f"Probability {k / 10}": at(k / 10) for k in range(1, 10)},
            **{name: (s.X[s.y == k, 0], heights[s.y == k]) for k, name in classes.items()},
            **{name: weight(j) for j, name in enumerate(m.names)},
        },
        "confusion": {
            "True positives": count(1, True),
            "False negatives": count(1, False),
            "False positives": count(0, True),
            "True negatives": count(0, False),
        },
        "roc": {
            "Guessing": ([0, 1], [0, 1]),
            "Training": on_roc(seen(m, m.step, False)),
            "Held-out": on_roc(seen(m, m.step, True)),
            "This threshold": lambda x, y: np.testing.assert_allclose(
                [*x, *y], [s.flagged[s.y == label].mean() for label in (0, 1)]
            ),
        },
        "calibration": {
            "Perfectly calibrated": ([0, 1], [0, 1]),
            "Bin": tuple(np.transpose([(s.p[b].mean(), s.y[b].mean(), b.sum()) for b in filled])),
        },
        "histogram": {
            name: (np.arange(0.05, 1, 0.1), [sum((bins == b) & (s.y == k)) for b in range(10)])
            for k, name in classes.items()
        },
    }
