"""A dozen pizza deliveries: how far each went, and how long it took."""

import numpy as np

from .points import Points

COUNT = 12
KITCHEN_MINUTES, MINUTES_PER_KM = 12, 3


def deliveries(noise: float, seed: int) -> Points:
    """Kilometers and minutes. The delays around the true line are about `noise` minutes."""
    rng = np.random.default_rng(seed)
    km = np.round(np.linspace(1, 9, COUNT) + rng.uniform(-0.25, 0.25, COUNT), 1)
    delays = rng.normal(size=COUNT)
    delays = np.round((delays - delays.mean()) / delays.std(), 1)
    return Points(km, np.round(KITCHEN_MINUTES + MINUTES_PER_KM * km + noise * delays, 2))
