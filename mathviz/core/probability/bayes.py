"""Conditional probability, for a condition A and two pieces of evidence, B and C.

A population is an array (2, 2, 2) with axes A, B and C; index 1 means that it holds. Its cells are
probabilities or counts of people. An event is a mask of the same shape.
"""

import numpy as np

from mathviz.core.arrays import Array

A, B, C = np.indices((2, 2, 2)).astype(bool)
EVERYONE = A | ~A

Likelihoods = tuple[float, float]  # P(evidence | A) and P(evidence | not A)


def joint(prior: float, b: Likelihoods, c: Likelihoods) -> Array:
    """P(A, B, C) = P(A) P(B | A) P(C | A): once A is known, B says nothing more about C."""
    has_b, has_c = np.where(A, *b), np.where(A, *c)
    return np.asarray(
        np.where(A, prior, 1 - prior)
        * np.where(B, has_b, 1 - has_b)
        * np.where(C, has_c, 1 - has_c)
    )


def conditional(cells: Array, event: np.ndarray, given: np.ndarray) -> float | None:
    """P(event | given) = P(event and given) / P(given); None if `given` cannot occur."""
    total = cells[given].sum()
    return float(cells[event & given].sum() / total) if total else None


def natural_frequencies(size: int, prior: float, b: Likelihoods, c: Likelihoods) -> Array:
    """The joint distribution as whole people (Gigerenzer and Hoffrage, 1995).

    Each split rounds one part and leaves the rest to the other, so nobody is lost, and splitting
    by C never changes the counts for A and B.
    """
    counts = np.array(float(size))
    for share in (prior, np.array(b[::-1]), np.array(c[::-1])[:, None]):
        having = np.floor(counts * share + 0.5 + 1e-9)  # Halves round up, despite round-off.
        counts = np.stack([counts - having, having], axis=-1)
    return counts
