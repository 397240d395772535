"""Descent on a line, done the slow way in extended precision, to check the closed forms against."""

import re
from functools import lru_cache

import numpy as np
import pytest

from mathviz.data.dataset import Dataset

_LOWERED = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789")


def number(text):
    """The number that a reader takes from a text such as −1.5×10⁻⁷."""
    return float(text.replace("×10", "e").translate(_LOWERED))


class Descent:
    """`errors` holds w − w* at each step, and `excess` holds J − J*."""

    def __init__(self, x, y, kind, line, rate):
        self.x, self.y = x, y = np.array([x, y], np.longdouble)
        self.rate, self.constant = rate, np.ptp(x) == 0
        mean = x[0] if self.constant else x.mean()
        self.shift = 0 if kind == "given" else mean
        self.scale = x.std() if kind == "standardized" and not self.constant else 1
        self.z = z = (x - self.shift) / self.scale
        X = np.column_stack([np.ones_like(z), z])
        self.hessian = 2 * X.T @ X / len(z)
        if kind != "given":  # The mean of z is 0. A diverging run would magnify its round-off.
            self.hessian *= np.eye(2)
        self.steep = float(np.linalg.eigvalsh(self.hessian.astype(float))[-1])
        self.limit, self.flat = 2 / self.steep, 0 if self.constant else 4 * z.var() / self.steep
        self.start = np.array([line[0] + line[1] * self.shift, line[1] * self.scale], z.dtype)
        if self.constant:
            self.best = self.start + X[0] * (y.mean() - X[0] @ self.start) / (X[0] @ X[0])
        else:
            slope = np.mean((z - z.mean()) * (y - y.mean())) / z.var()
            self.best = np.array([y.mean() - slope * z.mean(), slope])
        self.floor = float(np.mean((y - X @ self.best) ** 2))
        (a, b), (_, c) = self.hessian * rate
        errors = [tuple(self.start - self.best)]
        for _ in range(501):
            u, v = errors[-1]
            errors.append((u - (a * u + b * v), v - (b * u + c * v)))
            if abs(u) + abs(v) > 1e200:
                break
        self.errors = np.array(errors)
        if self.constant:  # Round-off along a trough never decays, so leave it out.
            self.errors = np.outer(self.errors @ X[0], X[0] / (X[0] @ X[0]))
        self.excess = self.excess_of(self.errors)
        self.path, self.loss = self.best + self.errors, self.floor + self.excess
        spread = (y.std() if np.ptp(y) else abs(y[0])) or 1
        self.target = min(1e-4 * self.excess[0], (0.06 * spread) ** 2)
        # What double precision cannot resolve, in units of y.
        self.noise = 1e-9 * float(np.abs(X * self.start).max() + np.abs(X * self.best).max())

    def excess_of(self, errors):
        u, v = np.moveaxis(errors, -1, 0)
        return (u + v * self.z.mean()) ** 2 + v**2 * self.z.var()

    def excess_after(self, steps, rates):
        """By repeated squaring of the step's matrix, for runs too long to walk."""
        step = np.eye(2) - np.multiply.outer(rates, self.hessian)
        return self.excess_of(np.linalg.matrix_power(step, steps) @ self.errors[0])

    def lines(self, row):
        """The height of a step's line, and of the best line, as functions of x."""
        return [
            lambda x, w=w: (w[0] + w[1] * (x - self.shift) / self.scale).astype(float)
            for w in (self.path[row], self.best)
        ]

    def has_converged(self, row):
        return self.excess[row] ** 0.5 <= self.target**0.5 + self.noise

    def assert_outcome(self, words):
        """Words such as “12 steps” or “diverges” hold."""
        if count := re.fullmatch(r"([\d,]+) (steps?)", words):
            steps = int(count[1].replace(",", ""))
            assert (count[2] == "step") == (steps == 1)
            slack = steps // 10**4
            assert self.excess_after(steps + slack, self.rate) ** 0.5 <= (
                self.target**0.5 + self.noise
            )
            if steps:
                sooner = self.excess_after(steps - 1 - slack, self.rate)
                assert sooner**0.5 + self.noise > self.target**0.5
        elif words == "over 10¹⁵ steps":
            assert 0 < self.rate < self.limit
            assert self.excess_after(10**14, self.rate) > self.target
        else:
            assert {
                "diverges": self.rate > self.limit,
                "bounces for ever": self.rate == pytest.approx(self.limit, rel=1e-11),
                "never moves": self.rate == 0,
            }[words]

    def assert_safe(self, text):
        """A limit as shown is right to three digits, and does not diverge if typed."""
        assert 0.99 * self.limit <= number(text) <= self.limit * (1 + 1e-12)

    def holds_path(self, w0, w1, *loss):
        got, want = np.column_stack([w0, w1]), self.path[: len(w0)]
        size = np.abs(want).max(axis=1, keepdims=True) + np.abs(self.best).max()
        assert np.all(np.abs(got - want) <= 1e-6 * size)
        if loss:
            self.holds_losses(np.arange(len(w0)), *loss)

    def holds_losses(self, steps, loss):
        assert list(steps) == list(range(len(steps)))
        want = np.sqrt(self.loss[: len(loss)]).astype(float)
        np.testing.assert_allclose(np.sqrt(loss), want, rtol=1e-6, atol=self.noise)

    def holds_heights(self, w0, w1, loss):
        want = self.floor + self.excess_of(np.column_stack([w0, w1]) - self.best)
        np.testing.assert_allclose(loss, want.astype(float), rtol=1e-6, atol=1e-9 * loss.max())

    def holds_floor(self, _steps, loss):
        assert np.sqrt(loss) == pytest.approx(self.floor**0.5, rel=1e-6, abs=self.noise)

    def holds_line(self, row, best=False):
        def check(x, y):
            assert y == pytest.approx(self.lines(row)[best](x), rel=1e-6, abs=10 * self.noise)

        return check

    def map_series(self):
        """What every contour map holds, besides its runs."""

        def equally_good(w0, w1):
            assert self.excess_of(np.column_stack([w0, w1]) - self.best).max() < 1e-9

        return {
            "Contours": self.holds_heights,
            "Surface": self.holds_heights,
            "Equally good fits": equally_good,
            "Best fit": tuple(self.best.astype(float)),
            "Start": tuple(self.start.astype(float)),
        }


@lru_cache(maxsize=8)
def _descent(x, y, *rest):
    return Descent(np.frombuffer(x), np.frombuffer(y), *rest)


def descent_of(model, kind, line, rate):
    x, y = model.points if model.dataset is None else (model.dataset.X[:, 0], model.dataset.y)
    return _descent(x.tobytes(), y.tobytes(), kind, tuple(line), rate)


def on_table(model, rng):
    """A lesson on a table whose x are prices, say."""
    x = rng.uniform(100, 900, 30)
    made = model(dataset=Dataset(x[:, None], x / 50 + rng.normal(size=30), ("a",), "b"))
    made.suit_table()
    return made
