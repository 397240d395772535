"""Polynomials on a table: some rows train and others test, and each part is reduced once."""

import numpy as np

from mathviz.core.arrays import Array
from mathviz.core.linalg.scaling import moments
from mathviz.core.rounding import snap
from mathviz.core.solvers import ridge

from .polynomial import Basis, Polynomial


def split_rows(x: Array, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Row numbers to train on, and a random quarter to test on.

    The smallest and largest x come first, so that no test row lies beyond the training rows.
    """
    order = np.random.default_rng(seed).permutation(len(x))
    inside = ~np.isin(order, [x.argmin(), x.argmax()])
    order = np.r_[order[~inside], order[inside]]
    return order[: -(len(x) // 4)], order[-(len(x) // 4) :]


class HeldOut:
    """Fits of each degree up to `highest`. A new λ costs the same for any number of rows."""

    def __init__(
        self, x: Array, y: Array, train: np.ndarray, test: np.ndarray, highest: int
    ) -> None:
        self.counts = len(train), len(test)
        self.distinct = len(np.unique(x[train]))
        self.basis, self.intercept = Basis.of(x[train], highest), float(moments(y[train])[0])
        self._resolution = float(np.abs(y).max()) / 1e4
        # With [Z y] = QR, the residuals of any weights are as long in R as in the rows.
        self._parts: list[Array] = [
            np.asarray(np.linalg.qr(np.column_stack([Z, y[rows] - self.intercept]), mode="r"))
            for Z, rows in ((self.basis.training(x[train]), train), (self.basis(x[test]), test))
        ]
        self._systems = [self._system(degree) for degree in range(highest + 1)]

    def _system(self, degree: int) -> tuple[Array, Array]:
        """Rows for this degree, without the directions that are round-off in the full table."""
        R = self._parts[0]
        U, s, Vt = np.linalg.svd(R[:, :degree], full_matrices=False)
        real = s > np.finfo(float).eps * max(self.counts[0], degree) * s.max(initial=0)
        return s[real, None] * Vt[real], R[:, -1] @ U[:, real]

    def rank(self, degree: int) -> int:
        return len(self._systems[degree][1])

    def weights(self, degree: int, lams: Array) -> Array:
        """The ridge weights (λ, highest), with zeros for the powers above the degree."""
        (X, y), weights = self._systems[degree], np.zeros((len(lams), len(self.basis.mean)))
        if len(y):
            weights[:, :degree] = ridge(X, y, lams * self.counts[0] / len(y))
        return weights

    def fit(self, degree: int, lam: float) -> Polynomial:
        b = self.basis
        basis = Basis(b.low, b.high, b.mean[:degree], b.deviation[:degree])
        return Polynomial(basis, self.intercept, self.weights(degree, np.array([lam]))[0, :degree])

    def errors(self, degree: int, lams: Array) -> Array:
        """The training and the test RMSE (λ, 2)."""
        weights = self.weights(degree, lams)
        norms = [np.linalg.norm(weights @ R[:, :-1].T - R[:, -1], axis=1) for R in self._parts]
        scale = self._resolution + 1e-4 * np.abs(weights).sum(axis=1, keepdims=True)
        return snap(np.column_stack(norms) / np.sqrt(self.counts), scale)
