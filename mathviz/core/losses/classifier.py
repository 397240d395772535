"""A linear classifier: its scores z = Xw, their probabilities, and descent on a margin loss.

X has shape (n, p). The labels y have shape (n,), and are 0 or 1.
"""

import numpy as np

from mathviz.core.arrays import Array
from mathviz.core.descent.gradient_descent import descend, plain
from mathviz.core.special import entr, logit

from . import Loss

# A probability of 0 or 1 has no finite score. Like scikit-learn, stay one machine epsilon away.
MAX_SCORE = float(-logit(np.finfo(float).eps))


def clipped_logit(p: float) -> float:
    """The log-odds ln(p / (1 − p)), kept within ±MAX_SCORE."""
    return float(np.clip(logit(p), -MAX_SCORE, MAX_SCORE))


def binary_entropy(rate: Array) -> Array:
    """−r ln r − (1 − r) ln(1 − r): the log-loss of always predicting r, the share of 1s."""
    entropy: Array = entr(rate) + entr(1 - rate)
    return entropy


def train(
    loss: Loss, X: Array, y: Array, penalty: Array, start: Array, rate: float, steps: int
) -> Array:
    """Gradient descent on J = mean(loss(margins)) + Σ λw². `penalty` holds each weight's λ."""
    signed = (2 * y - 1)[:, None] * X  # margins = signed @ w
    averaged, decay = signed.T / len(y), 2 * penalty

    def gradient(w: Array) -> Array:
        return np.asarray(averaged @ loss.gradient(signed @ w) + decay * w)

    return descend(gradient, start, plain(rate), steps)


def separation(points: Array, y: Array) -> str:
    """Whether a line can split points (n, 2) by label: "separable", "touching" or "overlapping".

    One can exactly when all arrows from a 0 to a 1 point into an open half-plane, so that their
    directions leave a gap of more than half a turn. Touching classes meet only on the line.
    """
    places = points[:, 0] + 1j * points[:, 1]
    arrows = (places[y == 1, None] - places[y == 0]).ravel()
    angles = np.sort(np.angle(arrows[arrows != 0]))
    gaps = np.diff(angles, append=angles[:1] + 2 * np.pi)
    if (gaps > np.pi + 1e-9).any() and arrows.all():
        return "separable"
    return "touching" if np.sum(gaps > np.pi - 1e-9) == 1 else "overlapping"
