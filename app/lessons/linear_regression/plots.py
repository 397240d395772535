"""The deliveries under a line, the map of lines, and the bars that compare their losses."""

import numpy as np

from mathviz.core.descent.contours import contours
from mathviz.core.linalg.scaling import Scaling
from mathviz.models.linear_regression import DOTS, ENDS, LinearRegression

from ... import marks
from ...marks.counting import boxes
from ...marks.descent import pair
from ...marks.plot import Axis, Frame, Handle, Mark, Plot, grown

DISTANCE, TIME = Axis("distance, km"), Axis("delivery time, minutes")
LOSS = "mean squared error"
MAP = Frame((-7.5, 35.5), (-1.55, 6.75))
_ABOVE_FLOOR = 2.5 * np.arange(9.0, 0, -1) ** 2.4  # the contours' heights


def data_frame(m: LinearRegression) -> Frame:
    y = m.points.y
    return Frame((-0.6, 10.6), (min(0, y.min() - 4), max(52, y.max() + 4)))


def _line(line: np.ndarray, frame: Frame) -> np.ndarray:
    return np.column_stack([frame.x, line[0] + line[1] * np.array(frame.x)])


def _fit(m: LinearRegression, line: np.ndarray, role: str, name: str, faint: bool) -> list[Mark]:
    """A line and its residuals, under the deliveries."""
    (x, y), e = m.points, m.residuals(line)
    points, on_line = np.column_stack([x, y]), np.column_stack([x, y - e])
    more = {"predicted": y - e, "residual": e}
    return [
        *marks.segments(on_line, points, role, 2, line_alpha=0 if faint else 0.45),
        *marks.curve(
            _line(line, data_frame(m)), role, 3, name=name, line_alpha=0.35 if faint else 1
        ),
        *marks.series("Delivery", "points", x, y, more=more),
        *marks.dots(points, size=11, line_color="surface", line_width=1.5),
    ]


def _prediction(m: LinearRegression, frame: Frame) -> list[Mark]:
    """The best line, read from a new distance up to it and across to the time."""
    km, minutes = m.distance, m.values["prediction"]
    way = [(km, frame.y[0]), (km, minutes), (frame.x[0], minutes)]
    knob = (km, frame.y[0] + 3)
    return [
        *marks.curve(_line(m.best, frame), "second", 3, name="Best line"),
        *marks.label("Best line", (9, m.best @ [1, 9]), "second", sides=("above",), gap=22),
        *marks.curve(way, "second", 1.5, "dashed"),
        *marks.ring((km, minutes), "second", name="Prediction"),
        *marks.label("[[prediction]] minutes", (0.4, minutes), "second", sides=("above",), gap=5),
        *marks.grip("move_order", "New order", knob, along="x"),
        *marks.label("New order: [[distance]] km", knob, "run", gap=19),
    ]


def deliveries(m: LinearRegression) -> Plot:
    frame, (x, y), e = data_frame(m), m.points, m.residuals(m.line)
    ends, far = np.column_stack([ENDS, m.w0 + m.w1 * ENDS]), np.abs(e).argmax()
    if m.view == "best":
        rest = [_prediction(m, frame)]
    else:
        untouched = marks.NOWHERE if m.tried else ends
        rest = [
            marks.grip("move_end", "End of the line", ends, first_number=0, along="y"),
            marks.label("Drag me", untouched[:1], "run", sides=("above", "below"), gap=19),
            marks.label("Drag me", untouched[1:], "run", sides=("below", "above"), gap=19),
        ]
        if m.view == "fit":
            middle = (x[far], y[far] - e[far] / 2)
            words = f"residual [[{float(e[far])!r}]]"
            rest.append(marks.label(words, middle, "run", sides=("right", "left"), gap=6))
    return Plot(
        "data",
        "Your line" if m.view == "r2" else "12 deliveries",
        "Delivery time against distance. Your line has intercept [[w0]] and slope [[w1]], and "
        "its mean squared error is [[loss]].",
        DISTANCE,
        TIME,
        frame,
        [_fit(m, m.line, "run", "Your line", m.view == "best"), *rest],
        note="the faint line is yours" if m.view == "best" else "minutes = [[rule]] × km",
        lead=True,
    )


def flat_line(m: LinearRegression) -> Plot:
    return Plot(
        "flat",
        "The flat line",
        "The same deliveries around a flat line at their mean time, [[mean]] minutes.",
        DISTANCE,
        TIME,
        data_frame(m),
        [
            _fit(m, m.flat, "kept", "Flat line", False),
            marks.label("mean [[mean]]", (0.5, m.flat[0]), "muted", sides=("above",)),
        ],
        note="always guess the mean",
    )


def _lit_dots(m: LinearRegression) -> list[Mark]:
    """The lower a dot's loss, the larger and stronger it is."""
    lit = DOTS[list(m.lit)]
    losses = m.loss_of(lit)
    depth = 1 / (1 + np.maximum(losses - m.values["floor"], 0) / 45)
    data = {**marks.xy(lit), "size": 4 + 8 * depth, "alpha": 0.22 + 0.7 * depth}
    return [
        *marks.dots(DOTS, "rule", 2),
        *marks.series("Line tried", "points", data["x"], data["y"], "second", more={LOSS: losses}),
        marks.layer(
            "Scatter", data, size="size", fill_alpha="alpha", fill_color="second", line_color=None
        ),
    ]


def line_map(m: LinearRegression) -> Plot:
    if m.view == "best":
        bowl = m.summary.bowl(Scaling())
        rings = contours(bowl, _ABOVE_FLOOR, m.best, 80)
        under = marks.contour_map(rings, bowl.floor + _ABOVE_FLOOR, alpha=0.04)
        name, role, place = "Best line", "second", m.best
    else:
        under, name, role, place = [], "Your best", "ink", m.own_best
    apart = m.view == "best" or (place != m.line).any()
    at = marks.xy(m.line)
    return Plot(
        "map",
        "Every line is a dot",
        "A map of intercept and slope. The lines that you tried have lit [[dots_lit]].",
        Axis("intercept w₀, minutes"),
        Axis("slope w₁, min per km"),
        Frame(MAP.x, MAP.y, keep=[pair(m.line)]),
        [
            under,
            _lit_dots(m),
            marks.ring(place, role, name=name),
            marks.label(name, place if apart else marks.NOWHERE, sides=("above", "right")),
            marks.series("Your line", "points", role="run", more={LOSS: m.loss_of([m.line])}, **at),
            marks.dots(m.line, "run", 13, line_color="surface", line_width=2),
            [Handle("move_line", "Your line on the map", at["x"], at["y"], drops=True)],
            marks.label("Your line", m.line, "run", sides=("left", "above", "right"), gap=19),
        ],
        note="bigger and bluer fits better",
    )


def scores(m: LinearRegression) -> Plot:
    mine, best = ("Your line", "loss", "run"), ("Best line", "floor", "second")
    rows = {
        "fit": [mine, ("Your best", "own_best", "ink")],
        "best": [mine, best],
        "r2": [("Flat line", "flat_loss", "kept"), mine, best],
    }[m.view]
    longest = grown(160, m.values["flat_loss"] * 1.5)
    bars: list[list[Mark]] = []
    for row, (name, reading, role) in enumerate(rows):
        loss = m.values[reading]
        end = min(loss, longest)
        bars += [
            marks.series(name, "points", [loss], [-row], role),
            boxes(0, end, -row - 0.42, -row - 0.12, role, line_color=None),
            marks.label(
                f"{name}: [[{reading}]]{', off the scale' if loss > longest else ''}",
                (0, 0.2 - row),
                role,
                sides=("right",),
                gap=3,
                fixed=True,
                spoiler=True,
            ),
        ]
    return Plot(
        "scores",
        "Mean squared error",
        "Bars of mean squared error. Your line has [[loss]].",
        Axis(title=LOSS),
        Axis(visible=False, title="row"),
        Frame((0, longest), (0.42 - len(rows), 0.58)),
        bars,
        note="shorter is better",
        facts={"your R²": "[[r2]]", "the best line's": "[[best_r2]]"} if m.view == "r2" else {},
    )
