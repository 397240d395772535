"""Typed formulas for the claims, each with the same function written by hand."""

from urllib.parse import quote

import numpy as np

BY_HAND = {
    "w^4 - 3w": lambda w: w**4 - 3 * w,
    "|w - 1|": lambda w: np.abs(w - 1),
    "w^2 + 1/w^2": lambda w: w**2 + 1 / w**2,
    "w ln(w)": lambda w: w * np.log(w),
    "sqrt(w)": np.sqrt,
    "w^3": lambda w: w**3,
    "sqrt(-1 - w^2)": lambda w: np.sqrt(-1 - w**2),
    "7": lambda *w: 7 + 0 * w[0],
    "x^2 + 10y^2": lambda x, y: x**2 + 10 * y**2,
    "x^2 - y^2": lambda x, y: x**2 - y**2,
    "ln(x) + y^2": lambda x, y: np.log(x) + y**2,
    "sqrt(-1 - x^2)": lambda x, y: np.sqrt(-1 - x**2),
    "y^2 + 1/x^2": lambda x, y: y**2 + 1 / x**2,
    "|x| + |y|": lambda x, y: np.abs(x) + np.abs(y),
    "max(0.9e, -0.1e)": lambda e: np.maximum(0.9 * e, -0.1 * e),
    "e^3": lambda e: e**3,
    "sqrt(e)": np.sqrt,
    "exp(-e)": lambda e: np.exp(-e),
    "sqrt(-1 - e^2)": lambda e: np.sqrt(-1 - e**2),
    "min(e^2, 0.01) - exp(-(e - 900)^2)": lambda e: (
        np.minimum(e**2, 0.01) - np.exp(-((e - 900) ** 2))
    ),
}


def link(formula, more=""):
    assert formula in BY_HAND
    return f"formula={quote(formula)}&{more}"


def by_hand(m, *w):
    with np.errstate(all="ignore"):
        return BY_HAND[m.formula](*np.asarray(w, dtype=float))


def slopes(m, *w, side=0):
    """By central differences, or by one-sided ones for a side of ±1."""
    h = 1e-6 * (np.abs(w) + 0.01)
    with np.errstate(all="ignore"):
        return np.array(
            [
                (by_hand(m, *(w + (side + 1) * step)) - by_hand(m, *(w + (side - 1) * step)))
                / (2 * step[i])
                for i, step in enumerate(
                    np.eye(len(w)).reshape(len(w), len(w), *[1] * np.ndim(w[0])) * h
                )
            ]
        )


def has_its_shape(m, shape, variables):
    """The claims about the function as a whole."""
    tried = np.random.default_rng(0).normal(size=(variables, 200))
    values = by_hand(m, *tried)
    if shape == "constant":
        assert np.ptp(values) == 0
    elif shape == "nowhere":
        assert np.isnan(values).all()
    elif shape == "unbounded":
        far = [np.nanmin(by_hand(m, *tried * size)) for size in (1e-200, 1e50)]
        assert min(far) < -400
    else:
        assert np.abs(by_hand(m, *tried * 1e-9)).min() > 1e9
