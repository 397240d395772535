"""What the claims of the two lessons with races share."""

import contextlib
import io
import re
import warnings

import numpy as np

from mathviz.app.engine.text import SLOT
from mathviz.app.marks.plot import Label


def printed_by(lesson, readings):
    """The numbers that the Code tab's script prints, by name. A warning is an error."""

    def as_python(slot):
        value = readings[slot[2]]
        return value if isinstance(value, str) else repr(np.asarray(value).tolist())

    with contextlib.redirect_stdout(io.StringIO()) as output, warnings.catch_warnings():
        warnings.simplefilter("error")
        exec(SLOT.sub(as_python, lesson.text.script), {})
    return {k: float(v) for k, v in re.findall(r"^(\w+) = (.*)$", output.getvalue(), re.M)}


def labels_at(plot, row):
    """The texts on a plot at a step."""
    labels = [label for label in plot.of_kind(Label) if len(label.x)]
    return [label.text for label in labels if np.isfinite(label.x[min(row, len(label.x) - 1)])]


def has_converged(X, y, start, w):
    """The rule in the lessons' words, from predictions and residuals."""
    best = X @ np.linalg.lstsq(X, y)[0]
    miss, first = (np.mean((X @ weights - best) ** 2) for weights in (w, start))
    spread = (y.std() if np.ptp(y) else abs(y[0])) or 1
    return miss <= 1.001 * min(1e-4 * first, (0.06 * spread) ** 2) + 1e-19 * np.mean(y**2)


def contours_of(loss):
    """A check that contours have the loss that they are given."""

    def check(a, b, level):
        # A contour that is cut off far outside the frame runs inside its level there.
        ratio = loss(np.column_stack([a, b])) / level
        assert ratio.max() < 1.03
        assert np.quantile(ratio, 0.75) > 0.97

    return check
