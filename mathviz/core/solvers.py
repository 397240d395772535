"""Exact minimizers of (1/n) Σ (y − Xw)² + λ (ρ Σ|w| + (1 − ρ) Σw²).

None fits an intercept: center X and y first. X has shape (n, p). Given k values of λ, each
returns weights (k, p), in which a zero is an exact zero.
"""

import numpy as np

from .arrays import Array
from .regularization.penalty import LASSO, RIDGE


def ridge_factors(X: Array, lams: Array) -> tuple[Array, Array, Array]:
    """U (n, rank), gains (k, rank) and Vᵀ (rank, p): ridge's weights are V (gains · Uᵀy)."""
    U, s, Vt = np.linalg.svd(X, full_matrices=False)
    real = s > np.finfo(float).eps * max(X.shape) * s.max(initial=0)
    return U[:, real], s[real] / (s[real] ** 2 + len(X) * lams[:, None]), Vt[real]


def ridge(X: Array, y: Array, lams: Array) -> Array:
    """Ridge by the SVD. At λ = 0: least squares, with the smallest weights in a tie."""
    U, gains, Vt = ridge_factors(X, lams)
    weights = (gains * (y @ U)) @ Vt
    return np.asarray(np.where(np.any(X, axis=0), weights, 0.0))  # A zero column gets exactly 0.


def lasso_path(X: Array, y: Array) -> tuple[Array, Array]:
    """The knots λ, falling to 0, and the weights at each. Between knots the path is straight.

    This is least angle regression (LARS) with the lasso modification, from Efron, Hastie,
    Johnstone and Tibshirani (2004). At an optimum, each active feature's correlation (2/n) xᵀe
    is exactly ±λ, and no other's is larger. So lower λ until another reaches it, or a weight
    reaches 0, and repeat.
    """
    H, c = 2 / len(y) * X.T @ X, 2 / len(y) * X.T @ y
    tiny, curvature = 1e-12 * np.abs(c).max(), H.diagonal()
    sides = np.column_stack([c, np.zeros(len(H)), H])
    signs = sides[:, 1]  # a view, so that `sides` follows it
    knots, weights = [np.inf], [signs.copy()]
    for _ in range(100 * len(signs)):
        on = signs != 0
        rows = H[on]
        solved = np.linalg.solve(rows[:, on], sides[on])
        a, b = solved[:, 0], solved[:, 1]  # Active weights are a − λb,
        u, v = c - a @ rows, b @ rows  # and all correlations are u + λv.
        novel = curvature - (rows * solved[:, 2:]).sum(axis=0) > 1e-11 * curvature

        gain = 1 - np.sign(u) * v  # how fast a correlation gains on the falling λ
        events = np.divide(np.abs(u), gain, out=np.zeros(len(u)), where=~on & novel & (gain > 0))
        events[on] = np.divide(a, b, out=np.zeros(len(a)), where=signs[on] * b < -1e-12)
        j = int((events >= events.max() - tiny).argmax())  # Of exact copies, the first.
        lam = min(events[j], knots[-1]) if events[j] > tiny else 0.0

        w = np.zeros(len(signs))
        w[on] = a - lam * b
        w[np.abs(w) * curvature <= tiny] = 0.0
        if lam > 0:
            w[j], signs[j] = 0.0, 0.0 if on[j] else np.sign(u[j])
        knots.append(lam)
        weights.append(w)
        if lam == 0:
            return np.array(knots[1:]), np.array(weights[1:])
    raise ArithmeticError("The lasso path goes in circles.")


def along_path(knots: Array, weights: Array, lams: Array) -> Array:
    """Read a lasso path at any λ."""
    return np.column_stack([np.interp(lams, knots[::-1], w[::-1]) for w in weights.T])


def lasso(X: Array, y: Array, lams: Array) -> Array:
    return along_path(*lasso_path(X, y), lams)


def elastic_net(X: Array, y: Array, lams: Array, rho: float) -> Array:
    """Any mix of the two penalties, the pure ones included."""
    if rho == LASSO:
        return lasso(X, y, lams)
    weights = ridge(X, y, lams * (1 - rho))
    if rho == RIDGE:
        return weights
    H, c = 2 / len(y) * X.T @ X, 2 / len(y) * X.T @ y
    w = np.zeros(X.shape[1])
    for k in np.argsort(-lams):  # Each fit starts from the one before.
        squares = 2 * lams[k] * (1 - rho)
        if squares > 1e-13 * H.max():  # A smaller λ is lost in round-off.
            penalized = H + squares * np.eye(len(w))
            w = weights[k] = feature_sign_search(penalized, c, lams[k] * rho, w)
    return weights


def fit_pair(G: list[list[float]], c: list[float], lam: float, rho: float) -> tuple[float, float]:
    """One fit of two weights, from G = XᵀX/n and c = Xᵀy/n. Plain floats keep it quick in a loop.

    Two weights have so few patterns of signs that each can be tried.
    """
    d1, d2, r = G[0][0] + lam * (1 - rho), G[1][1] + lam * (1 - rho), G[0][1]
    price, determinant = lam * rho / 2, d1 * d2 - r * r
    if determinant > 1e-13 * d1 * d2:  # Or else the columns are copies, and one is enough.
        for s1, s2 in [(1, 1), (1, -1), (-1, 1), (-1, -1)]:
            a, b = c[0] - price * s1, c[1] - price * s2
            w1, w2 = (d2 * a - r * b) / determinant, (d1 * b - r * a) / determinant
            if w1 * s1 > 0 and w2 * s2 > 0:
                return w1, w2
    # Then a weight is 0. Keep the one that gains more alone; of exact copies, the first.
    a, b = (value - min(max(value, -price), price) for value in c)
    return (a / d1, 0.0) if a * a / d1 >= (1 - 1e-12) * b * b / d2 else (0.0, b / d2)


def feature_sign_search(H: Array, c: Array, price: float, w: Array) -> Array:
    """Minimize ½ wᵀHw − cᵀw + price Σ|w|, starting from w.

    An active-set method, after the feature-sign search of Lee, Battle, Raina and Ng (2006).
    """
    signs = np.sign(w)
    for _ in range(100 * len(signs)):
        on = signs != 0
        target = np.zeros(len(w))
        target[on] = np.linalg.solve(H[on][:, on], (c - price * signs)[on])
        if (crosses := np.flatnonzero(target * signs < 0)).size:
            # Go toward the target until the first weight reaches 0, and drop that one.
            shares = w[crosses] / (w - target)[crosses]
            if shares.min() == 0:  # Only round-off had asked for it.
                return w
            w = w + shares.min() * (target - w)
            w[crosses[shares.argmin()]] = 0.0
            signs = np.sign(w)
            continue
        w, signs = target, np.sign(target)
        correlation = np.where(signs == 0, c - H @ w, 0)
        j = np.abs(correlation).argmax()
        if abs(correlation[j]) <= price + 1e-13 * np.abs(c).max():
            return w
        signs[j] = np.sign(correlation[j])
    raise ArithmeticError("The search for signs goes in circles.")
