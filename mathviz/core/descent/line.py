"""All that the squared error of a line depends on, however many points there are."""

import math
from dataclasses import dataclass

import numpy as np

from mathviz.core.arrays import Array
from mathviz.core.linalg.scaling import Scaling, moments
from mathviz.core.rounding import snap

from .bowl import Bowl
from .convergence import spread_of


@dataclass(frozen=True)
class LineSummary:
    """The mean and deviation of x and y, and the best line's slope and loss.

    They come from centered values, so a huge offset costs no accuracy.
    """

    mean: float
    deviation: float
    height: float
    y_deviation: float
    slope: float
    floor: float
    spread: float

    @classmethod
    def of(cls, x: Array, y: Array) -> LineSummary:
        mean, height = float(moments(x)[0]), float(moments(y)[0])
        dx, dy = (gaps - gaps.mean() for gaps in (x - mean, y - height))
        deviation, y_deviation = float(dx.std()), float(dy.std())
        slope = float(dx @ dy / (dx @ dx)) if deviation else 0.0
        size = np.abs(y).max() + abs(slope) * np.abs(x).max()
        miss = float(snap(np.array(np.mean((dy - slope * dx) ** 2) ** 0.5), size / 1e5))
        return cls(mean, deviation, height, y_deviation, slope, miss**2, spread_of(y))

    def scaling(self, kind: str) -> Scaling:
        """One of `SCALINGS`. A constant x has no spread to divide by."""
        if kind == "given":
            return Scaling()
        return Scaling(self.mean, (self.deviation or 1.0) if kind == "standardized" else 1.0)

    def bowl(self, scaling: Scaling) -> Bowl:
        """The bowl in closed form, which tells the narrowest valley from a trough.

        For z with mean m and deviation s, half the Hessian is [[1, m], [m, m² + s²]].
        """
        m, s = (self.mean - scaling.shift) / scaling.scale, self.deviation / scaling.scale
        lean = m**2 + s**2 - 1
        rise = (abs(lean) + math.hypot(lean, 2 * m)) / 2  # above the smaller diagonal entry
        steep = 1 + min(lean, 0) + rise
        a, b = (m, rise) if lean > 0 else (rise or 1.0, m)
        axes = np.array([[a, b], [-b, a]]) / math.hypot(a, b)
        slope = self.slope * scaling.scale if s else self.height * m / (1 + m**2)
        intercept = self.height - slope * m if s else self.height / (1 + m**2)
        curvatures = 2 * np.array([steep, s**2 / steep])
        return Bowl(np.array([intercept, slope]), self.floor, curvatures, axes, self.spread)
