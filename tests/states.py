"""Seeded states of a lesson, for the tests that run over the whole catalog."""

import numpy as np

from mathviz.app.marks.plot import Handle, Plot
from mathviz.models.shared.base import Refused
from mathviz.models.shared.settings import Choice, Count, Moves, Numbers, Quantity


def random_value(setting, rng, wild):
    """A value from the slider's span; if wild, from anywhere within the bounds, edges included."""
    match setting:
        case Choice():
            return str(rng.choice(list(setting.labels)))
        case Quantity() | Count():
            low, high = setting.bounds if wild else setting.slider or setting.bounds
            if wild and rng.random() < 0.6:
                return [low, high, min(max(0, low), high)][rng.integers(3)]
            if isinstance(setting, Count):
                return int(rng.integers(low, high + 1))
            if setting.scale == "log" and low > 0:
                return float(np.exp(rng.uniform(np.log(low), np.log(high))))
            near = setting.default + rng.normal()
            return float(
                rng.uniform(low, high) if wild or setting.slider else np.clip(near, low, high)
            )
        case Numbers():
            low, high = setting.span
            values = rng.choice([low, high, 0], setting.count) if wild else setting.default
            return tuple(np.clip(values + rng.integers(-1, 2, setting.count), low, high).tolist())
        case Moves():
            return ((0, *np.clip(rng.normal(size=2).round(2), -1, 1).tolist()),)
    return setting.default


def models(lesson, random=12, wild=0):
    """The lesson in each view and preset, and in seeded random states."""
    yield from (lesson.model.from_query(query)[0] for query in lesson.views())
    rng = np.random.default_rng(0)
    for trial in range(random + wild):
        settings = lesson.model.settings().items()
        yield lesson.model(
            **{n: random_value(s, rng, trial >= random) for n, s in settings if rng.random() < 0.5}
        )


def dragged(lesson, model, rng):
    """The model after up to three of its handles were put anywhere in their frames."""
    for _ in range(rng.integers(1, 4)):
        plots = [plot for plot in lesson.draw(model).plots if isinstance(plot, Plot)]
        grips = [(p, h) for p in plots for h in p.of_kind(Handle) if h.gesture and len(h.x)]
        if not grips:
            break
        plot, handle = grips[rng.integers(len(grips))]
        index = int(rng.integers(len(handle.x)))
        x = handle.x[index] if handle.along == "y" else _within(plot.frame.x, plot.x.log, rng)
        y = handle.y[index] if handle.along == "x" else _within(plot.frame.y, plot.y.log, rng)
        number = [] if handle.first_number is None else [handle.first_number + index]
        before = model.state
        try:
            getattr(model, handle.gesture)(*map(float, [x, y, *number]))
        except Refused:
            model.param.update(before)
    return model


def _within(span, log, rng):
    value = np.exp(rng.uniform(*np.log(span))) if log else rng.uniform(*span)
    return float(f"{value:.3g}")
