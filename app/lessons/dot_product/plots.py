"""The plots of the lesson on the dot product."""

import numpy as np
from numpy.typing import ArrayLike

from mathviz.core.linalg.vectors import unit_vector
from mathviz.data.customers import FEATURES
from mathviz.models.dot_product import DotProduct
from mathviz.models.shared.wording import written

from ... import marks
from ...marks.counting import boxes
from ...marks.plot import Axis, Frame, Handle, Mark, Plot

GRID = np.arange(-12, 13)
CORNERS = [(float(x), float(y)) for x in range(-6, 7) for y in range(-5, 6)]
ORIGIN = np.zeros(2)


def _plane(z: np.ndarray) -> np.ndarray:
    """Complex numbers, which turn by multiplication, as points."""
    return np.column_stack([z.real, z.imag])


def _angle_mark(m: DotProduct) -> list[Mark]:
    arc = middle = marks.NOWHERE
    if "angle" in m.values:
        start = np.arctan2(m.w2, m.w1)
        sweep = np.angle(np.exp(1j * (np.arctan2(m.x2, m.x1) - start)))
        radius = min(0.9, 0.6 * m.values["w_length"], 0.6 * m.values["x_length"])
        turns = np.exp(1j * (start + np.linspace(0, sweep, 31)))
        arc, middle = _plane(radius * turns), _plane((radius + 0.55) * turns[15:16])
        if m.values["why"] == "orthogonal":
            arc = _plane(0.6 * radius * np.array([turns[0], turns[0] + turns[-1], turns[-1]]))
    text = "[[angle]]°" if len(middle) else ""
    return [*marks.curve(arc, "ink", 1.3), *marks.label(text, middle, sides=["center"], gap=0)]


def _projection_marks(m: DotProduct, far: float) -> list[Mark]:
    """The side on which scores are positive, the line of w, and x projected onto that line."""
    side = line = projection = drop = marks.NOWHERE
    labels: list[Mark] = []
    if (unit := unit_vector(m.w)) is not None:
        u, foot = complex(*unit), unit * m.values.get("projection", 0)
        side = _plane(far * u * np.array([1j, -1j, 1 - 1j, 1 + 1j]))
        line = np.outer([-far, far], unit)
        projection, drop = np.array([ORIGIN, foot]), np.array([m.x, foot])
        away = -1j * u if unit[0] * m.x2 >= unit[1] * m.x1 else 1j * u
        spots = _plane(np.array([3.6 * away + 2 * u, 3.6 * away - 2 * u]))
        for text, spot in zip(("w · x > 0", "w · x < 0"), spots, strict=True):
            labels += marks.label(text, spot, "muted", sides=["center"], gap=0, spoiler=True)
        beside = foot / 2 + 0.3 * _plane(np.array([away]))
        sides = ["below" if away.imag < 0 else "above"]
        if abs(away.real) > abs(away.imag):
            sides = ["left" if away.real < 0 else "right"]
        if "projection" in m.values:
            labels += marks.label("projection [[projection]]", beside, "third", sides=sides, gap=4)
    return [
        *marks.area(side, "run", 0.06, spoiler=True),
        *marks.curve(line, "run", 1, "dashed", line_alpha=0.6),
        *marks.curve(projection, "third", 13, line_alpha=0.4, name="Projection of x on w"),
        *marks.curve(drop, "third", 1.5, "dotted"),
        *labels,
    ]


def plane(m: DotProduct) -> Plot:
    frame = Frame.square(ORIGIN, 4.9, keep=[(m.w1, m.w2), (m.x1, m.x2)])
    drawn = [
        marks.rule(frame, "rule", x=GRID, y=GRID, line_alpha=0.55),
        marks.rule(frame, "muted", x=0, y=0),
        _projection_marks(m, 1000),
        _angle_mark(m),
    ]
    for name, noun, tip, role in [("x", "data", m.x, "second"), ("w", "weights", m.w, "run")]:
        text = f"{noun} {name} = ({written(tip[0], 3)}, {written(tip[1], 3)})"
        sides = ["above", "below"] if tip[1] >= 0 else ["below", "above"]
        drawn += [
            marks.arrows(ORIGIN, tip, frame, role, 3, name=f"{noun.capitalize()} {name}"),
            [Handle(f"move_{name}", f"Tip of {name}", tip[:1], tip[1:], snaps_to=CORNERS)],
            marks.label(text, tip, role, sides=sides, gap=19),
        ]
    return Plot(
        "plane",
        "Two vectors",
        "w is ([[w1]], [[w2]]) and x is ([[x1]], [[x2]]). Their dot product is [[dot]].",
        Axis("feature 1"),
        Axis("feature 2"),
        frame,
        drawn,
        note="x is projected onto w",
        lead=True,
    )


def by_angle(m: DotProduct) -> Plot:
    most = m.values["w_length"] * m.values["x_length"]
    degrees = np.linspace(0, 180, 61)
    top = 1.25 * max(most, 16)
    frame = Frame((-8, 188), (-top, top))
    here = [(m.values["angle"], m.values["dot"])] if "angle" in m.values else marks.NOWHERE
    return Plot(
        "turn",
        "If x turned",
        "The dot product against the angle: largest at 0°, zero at 90°, and lowest at 180°.",
        Axis(
            "angle between w and x",
            ticks=tuple((a, f"{a}°") for a in range(0, 181, 45)),
            title="angle between w and x (degrees)",
        ),
        Axis("w · x"),
        frame,
        [
            marks.rule(frame, "rule", x=90, y=0),
            marks.curve(
                np.column_stack([degrees, most * np.cos(np.radians(degrees))]),
                "kept",
                name="If x turned",
            ),
            marks.dots(here, size=11, name="Now"),
            marks.label("[[dot]]", here, sides=["above", "right"]),
        ],
        note="at the same length" if len(here) else "a zero vector has no angle",
        spoiler=True,
    )


def shapes(m: DotProduct) -> Plot:
    """A square for each number. The chosen row pairs off with the weights."""
    (table, weights), fits = m.factors, m.scores is not None
    (n, p), k = table.shape, len(weights)
    i, j = np.indices((n, p)).reshape(2, -1)
    chosen = i == (m.row - 1 if fits else 0)
    out = np.arange(n if fits else 0)
    words: list[Mark] = []
    for text, x, y, role in [
        (f"{'X' if n == 4 else 'Xᵀ'} ({n}, {p})", p / 2, 0.6, "second"),
        (f"w ({k},)", 5.5, 0.6, "run"),
        (f"scores ({n},)" if fits else "no result", 8.5, 0.6, "ink"),
        ("×", (p + 5) / 2, -1.5, "ink"),
        ("=" if fits else "", 7, -1.5, "ink"),
        *((str(c + 1) if c < k else "?", c + 0.5, -i[chosen][0] - 0.5, "ink") for c in range(p)),
        *((str(c + 1), 5.5, -c - 0.5, "ink") for c in range(k)),
    ]:
        words += marks.label(text, (x, y), role, sides=["center"], gap=0)

    def squares(x: np.ndarray | int, row: np.ndarray, role: str, alpha: float) -> list[Mark]:
        return boxes(x, x + 1, -row - 1, -row, role, alpha, line_width=3)

    def entries(
        name: str, x: ArrayLike, row: np.ndarray, values: np.ndarray, role: str
    ) -> list[Mark]:
        return marks.series(
            name, "points", np.add(x, 0.5), -row - 0.5, role, more={"entry": values}
        )

    return Plot(
        "shapes",
        "The shapes fit" if fits else "The shapes do not fit",
        f"A table of {n} rows and {p} columns, times {k} weights.",
        Axis(title="place across", visible=False),
        Axis(title="place up", visible=False),
        Frame((-0.4, 10.2), (-4.3, 1.2), equal=True),
        [
            entries("X" if n == 4 else "Xᵀ", j, i, table.ravel(), "second"),
            entries("w", 5, np.arange(k), weights, "run"),
            entries("Scores", 8, out, np.empty(0) if m.scores is None else m.scores, "kept"),
            squares(j, i, "second", 0.15),
            squares(j[chosen], i[chosen], "second", 0.35),
            squares(5, np.arange(k), "run", 0.45),
            squares(8, out, "kept", 0.2),
            squares(8, out[out == m.row - 1], "kept", 0.7),
            words,
        ],
        note=f"{p} numbers in a row, {k} weights",
    )


def terms(m: DotProduct, scores: np.ndarray) -> Plot:
    """The chosen row's products, each starting where the last one ended."""
    parts = m.X * m.factors[1]
    totals = np.column_stack([np.zeros(4), parts.cumsum(axis=1)])
    path, x = totals[m.row - 1], np.arange(3)
    frame = Frame((-0.6, 3.6), Frame.around(x, totals).y)
    words: list[Mark] = []
    tops = [*np.maximum(path[:-1], path[1:]), max(path[-1], 0)]
    for place, value in enumerate([*parts[m.row - 1], scores[m.row - 1]]):
        text = "+" * int(value > 0 and place < 3) + written(value)
        words += marks.label(text, (place, tops[place]), sides=["above"], gap=3)
    return Plot(
        "terms",
        "Customer [[row]], term by term",
        "Each feature times its weight, and their sum.",
        Axis(title="term", categories=(*FEATURES, "score")),
        Axis("running total"),
        frame,
        [
            marks.rule(frame, y=0),
            marks.segments(np.c_[x, path[1:]], np.c_[x + 1, path[1:]], "muted", dash="dotted"),
            boxes(x - 0.3, x + 0.3, path[:-1], path[1:], "second", 0.6, line_color=None),
            marks.series(
                "Running total", "points", x, path[1:], "second", more={"product": parts[m.row - 1]}
            ),
            marks.bars([3], [scores[m.row - 1]], 0.6, "kept", name="Score"),
            words,
        ],
        spoiler=True,
    )
