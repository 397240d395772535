"""Ten rows of three features: few enough to add up by hand."""

import numpy as np

ROWS = 10
TRUE_WEIGHTS = (0.5, 1.2, 0.8, -0.6)
NOISE = 1.2


def ten_rows(seed: int) -> tuple[np.ndarray, np.ndarray]:
    """X (10, 4), whose first column is all ones, and noisy y (10,), to one decimal."""
    rng = np.random.default_rng(seed)
    X = np.column_stack([np.ones(ROWS), rng.normal(size=(ROWS, 3)).round(1)])
    return X, (X @ TRUE_WEIGHTS + NOISE * rng.normal(size=ROWS)).round(1)
