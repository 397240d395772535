"""The plots of the lesson on least squares."""

import numpy as np

from mathviz.core.linalg import normal_equations as algebra
from mathviz.models.least_squares import GRIPS, MOST_COLUMNS, MOST_ROWS, LeastSquares

from ... import marks
from ...marks.counting import boxes
from ...marks.plot import Axis, Frame, Mark, Plot, padded

ABOVE, BELOW = "second", "fourth"


def line(m: LeastSquares) -> Plot:
    points, e, best = np.column_stack(m.points), m.residuals, m.solution[0]
    frame = Frame((-0.5, 5.5), (-1, 9), keep=[(x, y) for x, y in points.tolist()])
    feet = np.column_stack([m.points.x, m.points.y - e])
    grips, goals = (np.column_stack([GRIPS, w0 + w1 * GRIPS]) for w0, w1 in (m.line, best))
    grips[:, 1] = grips[:, 1].clip(-0.8, 8.8)  # within reach, however steep the line
    across = np.array([-200.0, 200.0])
    name = "best fit" if m.solution[1] else "one of many best fits"
    snaps = [(x, y) for x, y in goals.tolist()]
    return Plot(
        "line",
        "Your line and its residuals",
        "Nine points and the line with intercept [[w0]] and slope [[w1]]. Its loss is [[loss]].",
        Axis("x"),
        Axis("y"),
        frame,
        [
            marks.curve(
                np.c_[across, best[0] + best[1] * across], "ink", 1.2, "dashed", spoiler=True
            ),
            marks.segments(points[e > 0], feet[e > 0], ABOVE, 4, line_alpha=0.75),
            marks.segments(points[e < 0], feet[e < 0], BELOW, 4, line_alpha=0.75),
            marks.fitted_line(m.line),
            marks.data_points(points),
            marks.handle(
                "move_line", "End of the line", grips, first_number=0, along="y", snaps_to=snaps
            ),
            marks.label(name, goals[1], sides=["above"], gap=19, spoiler=True),
        ],
        facts={"your loss": "[[loss]]", "lowest possible": "[[floor]]"},
        lead=True,
    )


def balance(m: LeastSquares) -> Plot:
    """Each entry of Xᵀe as two stacks, with a block for every point: plus against minus."""
    X = m.system[0]
    terms = X.T * m.residuals
    drawn: list[Mark] = []
    for row, (name, parts) in enumerate(zip(("Σ e", "Σ e·x"), terms, strict=True)):
        # The scale leaves room for a line that is well off, and grows only beyond that.
        stacks = parts.clip(min=0), -parts.clip(max=0)
        room = max(1.3 * np.abs(X[:, row]).sum(), *(stack.sum() for stack in stacks), 1e-9)
        for stack, role, sign, level in zip(stacks, (ABOVE, BELOW), "+−", (0.5, 0.05), strict=True):
            ends, bottom = stack.cumsum() / room, level - 1.7 * row
            drawn += boxes(ends - stack / room, ends, bottom, bottom + 0.4, role, 0.75)
            text = f"{sign}[[{stack.sum():.12g}]]" if stack.any() else "0"
            drawn += marks.label(text, (ends[-1], bottom + 0.2), role, sides=["right"], gap=3)
        verdict = "" if m.values["sums"][row] else ", balanced"
        text = f"{name} = [[sums.{row}]]{verdict}"
        drawn += marks.label(text, (0, 1.25 - 1.7 * row), sides=["right"], gap=0)
    return Plot(
        "balance",
        "Xᵀe: plus against minus",
        "The residuals add up to [[sums.0]]. Each times its x, they add up to [[sums.1]].",
        Axis(visible=False),
        Axis(visible=False),
        Frame((-0.04, 1.2), (-1.95, 1.65)),
        [drawn],
        note="a block per point",
        lead=True,
        spoiler=True,
    )


def signs(m: LeastSquares) -> Plot:
    """Why XᵀX / n and the covariance can differ in sign: they measure from different places."""
    points = m.X[:, [0, -1]]
    mean, (x, y) = points.mean(axis=0), points.T
    frame = Frame(padded(np.r_[x, 0], 0.14), padded(np.r_[y, 0], 0.28))
    return Plot(
        "signs",
        "Months times tickets",
        "The four customers by months and tickets. Measured from zero the mean product is "
        "[[plain.2]]; measured from the mean it is [[covariance.2]].",
        Axis("months"),
        Axis("tickets"),
        frame,
        [
            marks.rule(frame, "rule", x=0, y=0),
            marks.segments(np.zeros_like(points), points, "muted", 1.2),
            marks.segments(np.broadcast_to(mean, points.shape), points, "second", 3),
            marks.dots(points, size=9),
            marks.ring((0, 0)),
            marks.ring(mean, "second"),
            marks.label("from zero", (0, 0), sides=["below", "right"]),
            marks.label("from the mean", mean, "second", sides=["right", "above"]),
        ],
        facts={"from zero": "[[plain.2]]", "from the mean": "[[covariance.2]]"},
        note="on average",
    )


def cloud(m: LeastSquares) -> Plot:
    mean, centered = np.array([m.mean1, m.mean2]), m.centering == "centered"
    frame = Frame((-3, 7), (-2.8, 6.4), equal=True, keep=[(m.mean1, m.mean2)])
    start = mean if centered else np.zeros(2)
    reach = 2 * np.sqrt(m.values["eigenvalues"])[:, None] * m.values["axes"]
    turn = np.linspace(0, 2 * np.pi, 73)
    outline = start + np.column_stack([np.cos(turn), np.sin(turn)]) @ reach
    return Plot(
        "cloud",
        "Eigenvectors",
        "80 points, and two arrows at a right angle. Their eigenvalues are [[eigenvalues.0]] and "
        "[[eigenvalues.1]].",
        Axis("feature 1"),
        Axis("feature 2"),
        frame,
        [
            marks.rule(frame, "rule", x=0, y=0),
            marks.area(outline, "second", 0.08),
            marks.dots(m.cloud, "kept", 6, fill_alpha=0.7),
            marks.arrows(start, start + reach, frame, "second", 3),
            marks.handle("move_cloud", "Mean of the cloud", mean, snaps_to=[(0, 0)]),
            marks.label("first: [[eigenvalues.0]]", start + reach[0], "second"),
            marks.label("second: [[eigenvalues.1]]", start + reach[1], "second"),
            marks.label("mean: drag me", mean, "run", sides=["left", "below"], gap=19),
        ],
        note="with their eigenvalues",
        lead=True,
    )


def turned(m: LeastSquares) -> Plot:
    """The same points, measured along the two arrows."""
    start = m.cloud.mean(axis=0) if m.centering == "centered" else 0
    along = (m.cloud - start) @ m.values["axes"].T
    frame = Frame(
        (-4, 4), (-2, 2), equal=True, keep=[(x, y) for x, y in (along.min(0), along.max(0))]
    )
    return Plot(
        "turned",
        "Measured along the arrows",
        "The same points, turned so that the first eigenvector is level.",
        Axis("along the first"),
        Axis("along the second"),
        frame,
        [marks.rule(frame, "second", x=0, y=0), marks.dots(along, "kept", 5, fill_alpha=0.7)],
        note="PCA" if m.centering == "centered" else "not PCA",
    )


def costs(m: LeastSquares) -> Plot:
    n, p, k = (m.values[name] for name in "npk")
    columns = np.geomspace(1, MOST_COLUMNS, 61)
    solving = np.column_stack([columns, algebra.cost_of_solving(n, columns)])
    walking = np.column_stack([columns, algebra.cost_of_walking(n, columns, k)])
    frame = Frame((0.7, 1.5 * MOST_COLUMNS), (1, 1e18))
    return Plot(
        "costs",
        "The work, for [[n]] rows",
        "Solving takes [[solving]] multiplications, and walking takes [[walking]].",
        Axis("columns p", log=True),
        Axis("multiplications", log=True),
        frame,
        [
            marks.rule(frame, "run", x=p, dash="dashed"),
            marks.curve(solving, "second", 2.5),
            marks.curve(walking, "third", 2.5, "dashed"),
            marks.dots((p, m.values["solving"]), "second", 10),
            marks.dots((p, m.values["walking"]), "third", 10),
            marks.label("solve", solving[-4], "second", sides=["left"], gap=14),
            marks.label("walk", walking[-4], "third", sides=["below"], gap=14),
        ],
        facts={"columns": "[[p]]", "solve": "[[solving]]", "walk": "[[walking]]"},
        spoiler=True,
    )


def sizes(m: LeastSquares) -> Plot:
    frame = Frame((0.6, 1.7 * MOST_COLUMNS), (0.5, 2 * MOST_ROWS))
    rows = np.geomspace(*frame.y, 61)
    border = np.column_stack([algebra.break_even(rows, m.values["k"]).clip(*frame.x), rows])
    left, right = (np.vstack([border, [(x, rows[-1]), (x, rows[0])]]) for x in frame.x)
    here = (m.values["p"], m.values["n"])
    solves = (np.sqrt(border[-1, 0] * frame.x[0]), 3e6)
    return Plot(
        "sizes",
        "Which is less work?",
        "A map of table sizes. With [[n]] rows, the two cost the same near [[even]] columns.",
        Axis("columns p", log=True),
        Axis("rows n", log=True),
        frame,
        [
            marks.area(left, "second", 0.13),
            marks.area(right, "third", 0.1),
            marks.curve(border, "ink", 1.2),
            marks.curve([(0.6, 0.6), (frame.x[1],) * 2], "muted", 1, "dotted"),
            marks.handle("move_size", "Size of the table", here),
            marks.label("your table", here, "run", sides=["above", "right"], gap=19),
            marks.label(
                "solve" * int(border[-1, 0] > 1), solves, "second", sides=["center"], gap=0
            ),
            marks.label("walk", (frame.x[1], 3e6), "third", sides=["left"]),
            marks.label("p > n: no single solution", (frame.x[1], 1.5), "muted", sides=["left"]),
        ],
        lead=True,
    )
