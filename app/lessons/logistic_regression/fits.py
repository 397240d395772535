"""The model itself: a sigmoid over one feature, a map over two, and the weights of many."""

import numpy as np

from mathviz.core.special import expit, logit
from mathviz.data import churn
from mathviz.models.logistic_regression import MOST_CUSTOMERS, LogisticRegression

from ... import marks
from ...marks import columns
from ...marks.counting import boxes
from ...marks.plot import Axis, Frame, Handle, Mark, Plot, grown, padded

ROLES = ("muted", "second")  # of the labels 0 and 1
SHADES = np.arange(1, 10) / 10
MOST_BARS = 12  # of a table, whose bars all need a name


def class_names(m: LogisticRegression) -> list[str]:
    return [columns.shortened(name, 16) for name in m.classes]


def _drawn(m: LogisticRegression) -> np.ndarray:
    """The training rows that are drawn."""
    rows = len(m.run.training.y)
    return np.sort(np.random.default_rng(0).permutation(rows)[:MOST_CUSTOMERS])


def _axis(m: LogisticRegression, j: int) -> Axis:
    return columns.axis(m.names[j], 40, m.run.training.X[:, j])


def _span(m: LogisticRegression, j: int) -> tuple[float, float]:
    values = m.run.training.X[:, j]
    return padded(values if m.dataset else [0, max((12, 100)[j], values.max())], 0.035)


def _customers(m: LogisticRegression, true: np.ndarray, shown: np.ndarray) -> list[Mark]:
    """Circles for the 1s and squares for the 0s, hollow at the steps that call them wrongly."""
    rows, result = _drawn(m), list[Mark]()
    y, flagged = m.run.training.y[rows], m.run.logits(m.run.training.X[rows]) >= m.cut
    for label, marker in enumerate(("square", "circle")):
        own, role = y == label, ROLES[label]
        name = f"Class {label}: {marks.literal(m.classes[label])}"
        data = {**marks.xy(shown[own]), "alpha": (flagged[:, own] == label).astype(float)}
        style = {"fill_color": role, "fill_alpha": "alpha", **marks.stroke(role, 1.5)}
        size = (7.5 + 1.5 * label) * (0.8 if m.dataset else 1)
        result += [
            *marks.series(name, "points", role=role, **marks.xy(true[own])),
            marks.layer("Scatter", data, "row", marker=marker, size=size, **style),
        ]
    return result


def _note(m: LogisticRegression) -> str:
    return columns.sample_note(len(_drawn(m)), m.values["rows"], "hollow: called wrongly")


def _flagged_side(m: LogisticRegression, frame: Frame) -> list[Mark]:
    """Shades the values of the feature at which the curve reaches the threshold."""
    (left, right), (bottom, top) = frame.x, frame.y
    low, high = m.run.logits(np.array([[left], [right]])).T
    level, rises = high == low, high >= low
    share = np.where(level, low < m.cut, (m.cut - low) / np.where(level, 1, high - low))
    edge = left + (right - left) * np.clip(share, 0, 1)
    inside = np.where((share > 0) & (share < 1), edge, np.nan)
    sides = {
        "left": np.where(rises, edge, left)[:, None],
        "right": np.where(rises, right, edge)[:, None],
        "bottom": np.array([bottom]),
        "top": np.array([top]),
    }
    height = 0.15 if m.threshold > 0.3 else 0.8  # of the label, clear of the curve
    upright = {"x": np.column_stack([inside, inside]), "y": np.array(frame.y)}
    places = [
        np.column_stack([np.where(r, inside, np.nan), 0 * edge + height]) for r in (rises, ~rises)
    ]
    return [
        marks.layer("Quad", sides, "row", fill_color="run", fill_alpha=0.06, line_color=None),
        *marks.series(
            "Boundary", "line", upright["x"], frame.y, "run", dash="dashed", by_step=True
        ),
        marks.layer("Line", upright, "row", **marks.stroke("run", 1.2, "dashed")),
        *marks.label("flagged →", places[0], "run", sides=("right",), gap=5),
        *marks.label("← flagged", places[1], "run", sides=("left",), gap=5),
    ]


def sigmoid(m: LogisticRegression) -> Plot:
    rows, frame = _drawn(m), Frame(_span(m, 0), (-0.13, 1.13))
    x, y, grid = m.run.training.X[rows, 0], m.run.training.y[rows], np.linspace(*frame.x, 100)
    curve = {"x": grid, "y": expit(m.run.logits(grid[:, None]))}
    spread = y + 0.07 * ((rows * 0.618) % 1 - 0.5)  # so that neighbors do not hide each other
    knob = (frame.x[0] + 0.88 * (frame.x[1] - frame.x[0]), m.threshold)
    dragged = Handle("move_point", "Customer", x, spread, first_number=0, subtle=True)
    names = class_names(m)
    return Plot(
        "fit",
        "The sigmoid",
        "Labels of 0 and 1 against one feature, with the probability curve at step [[step]] and "
        "the threshold, [[threshold]].",
        _axis(m, 0),
        Axis(
            f"probability of “{names[1]}”" if m.dataset else "probability of churn",
            ticks=((0, "0"), (0.5, "0.5"), (1, "1")),
        ),
        frame,
        [
            _flagged_side(m, frame),
            marks.series("Probability", "line", grid, curve["y"], by_step=True),
            [marks.layer("Line", curve, "row", **marks.stroke("ink", 2.5))],
            marks.rule(frame, "run", y=m.threshold, width=1.5, name="Threshold"),
            _customers(m, np.column_stack([x, y]), np.column_stack([x, spread])),
            marks.label(names[1], (frame.x[0], 1.085), ROLES[1], sides=("right",), fixed=True),
            marks.label(names[0], (frame.x[1], -0.085), ROLES[0], sides=("left",), fixed=True),
            marks.grip("move_threshold", "Threshold line", knob, along="y"),
            marks.label("Threshold: drag me", knob, "run", sides=("below", "above"), gap=19),
            [] if m.dataset else [dragged],
        ],
        note=_note(m),
        lead=True,
    )


def _above(m: LogisticRegression, frame: Frame, level: float) -> tuple[np.ndarray, np.ndarray]:
    """At each step, a box (steps, 4, 2) over the frame's points whose logit reaches the level.

    Also its first two corners alone, which are NaN unless they mark where the level is.
    """
    spans = np.array([frame.x, frame.y])
    center, half = spans.mean(axis=1), np.diff(spans).ravel() / 2
    middle, *sides = m.run.logits(center + np.vstack([[0, 0], np.diag(half)])).T
    slope = (sides[0] - middle) + 1j * (sides[1] - middle)
    steepness = np.where(slope == 0, 1, np.abs(slope))
    distance = np.where(slope == 0, np.where(middle < level, 2, -2), (level - middle) / steepness)
    corners = np.clip(distance, -2, 2)[:, None] + np.array([-2j, 2j, 4 + 2j, 4 - 2j])
    corners = corners * np.where(slope == 0, 1, slope / steepness)[:, None]
    box = center + half * np.stack([corners.real, corners.imag], axis=-1)
    return box, np.where((np.abs(distance) < 2)[:, None, None], box[:, :2], np.nan)


def _lowest_inside(lines: np.ndarray, frame: Frame) -> np.ndarray:
    """A point of each line (k, 2, 2) near the frame's lower edge, where few customers are."""
    along = lines[:, :1] + np.linspace(0, 1, 120)[:, None] * (lines[:, 1:] - lines[:, :1])
    low, high = np.transpose([padded(frame.x, -0.05), padded(frame.y, -0.05)])
    inside = ((low < along) & (along < high)).all(axis=-1)
    lowest = along[np.arange(len(lines)), np.where(inside, along[..., 1], np.inf).argmin(axis=1)]
    return np.asarray(np.where(inside.any(axis=1)[:, None], lowest, np.nan))


def probability_map(m: LogisticRegression) -> Plot:
    frame, points = Frame(_span(m, 0), _span(m, 1)), m.run.training.X[_drawn(m)]
    shades: list[Mark] = []
    for p in SHADES.tolist():
        box, edge = _above(m, frame, float(logit(p)))
        area = {"x": box[..., 0], "y": box[..., 1]}
        shades += [
            *marks.series(f"Probability {p}", "line", edge[..., 0], edge[..., 1], by_step=True),
            marks.layer("Patch", area, "row", fill_color="bowl", fill_alpha=0.05, line_color=None),
        ]
    _, edge = _above(m, frame, m.cut)
    boundary, names = {"x": edge[..., 0], "y": edge[..., 1]}, class_names(m)
    (left, right), (bottom, top) = (padded(span, -0.035) for span in (frame.x, frame.y))
    return Plot(
        "fit",
        "The probability map",
        "Two features, shaded by the probability at step [[step]]. A straight boundary marks "
        "where it equals the threshold, [[threshold]].",
        _axis(m, 0),
        _axis(m, 1),
        frame,
        [
            shades,
            marks.series("Boundary", "line", edge[..., 0], edge[..., 1], "run", by_step=True),
            [marks.layer("Line", boundary, "row", **marks.stroke("run", 2.5))],
            _customers(m, points, points),
            marks.label(
                "p = [[threshold]]",
                _lowest_inside(edge, frame),
                "run",
                sides=("left", "right"),
                gap=14,
            ),
            marks.label(f"● {names[1]}", (right, top), ROLES[1], sides=("left",), gap=0),
            marks.label(f"■ {names[0]}", (left, bottom), ROLES[0], sides=("right",), gap=0),
        ],
        note=_note(m),
        lead=True,
    )


def weights(m: LogisticRegression) -> Plot:
    path, real = m.run.path[:, 1:], len(churn.REAL)
    shown = np.arange(len(m.names))
    if m.dataset:
        shown = np.sort(np.argsort(-np.abs(path[-1]), kind="stable")[:MOST_BARS])
    reach = grown(3, 1.05 * np.abs(path).max())
    # A named bar has a row to itself for its name. The noise shares one.
    named = np.full(len(shown), True) if m.dataset else shown <= real
    rows = -np.cumsum(np.where(named, 2.6, 1))
    frame = Frame((-reach, reach), (rows[-1] - 1, 0))
    titles = [columns.shortened(m.names[j], 34) for j in shown] if m.dataset else [*churn.REAL]
    titles += [] if m.dataset else ["17 columns of pure noise: [[noise_used]] in use"]
    is_noise = (shown >= real) & (m.dataset is None)
    bars: list[Mark] = boxes(-reach, reach, frame.y[0], rows[is_noise][:1] + 2, "card")
    if m.dataset:  # Stripes tie each name to its bar.
        bars = boxes(-reach, reach, rows[::2] - 0.7, rows[::2] + 1.9, "card")
    for role, own in (("second", ~is_noise), ("kept", is_noise)):
        at = rows[own]
        data = {"left": 0 * at, "right": path[:, shown[own]], "bottom": at - 0.4, "top": at + 0.4}
        bars.append(marks.layer("Quad", data, "row", fill_color=role, line_color=None))
    for j, row in zip(shown, rows, strict=True):
        name = marks.literal(m.names[j])
        bars += marks.series(name, "points", path[:, j : j + 1], [row], "second", by_step=True)
    for title, row, noise in zip(titles, rows, is_noise, strict=False):
        place, role = (-reach, row + 1.15), "muted" if noise else "ink"
        bars += marks.label(title, place, role, sides=("right",), gap=6, fixed=True)
    in_use = f"[[used]] in use, {m.penalty.upper() if m.lam else 'no'} penalty"
    return Plot(
        "fit",
        "Each feature's weight",
        "A bar for each weight at step [[step]]. [[used]] of [[columns]] are not 0.",
        Axis("weight, per standard deviation"),
        Axis(visible=False, title="row"),
        frame,
        [bars, marks.rule(frame, x=0)],
        note=f"the {MOST_BARS} largest" if len(shown) < len(m.names) else in_use,
        lead=True,
    )
