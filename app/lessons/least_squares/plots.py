"""The plots of the lesson on least squares."""

import numpy as np

from mathviz.core.linalg import normal_equations as algebra
from mathviz.models.least_squares import GRIPS, MOST_COLUMNS, MOST_ROWS, LeastSquares

from ... import marks
from ...marks.counting import boxes
from ...marks.plot import Axis, Frame, Mark, Plot, padded

ABOVE, BELOW = "second", "fourth"
SUMS = ("Σ e", "Σ e·x")
FAR = np.array([-200.0, 200.0])


def line(m: LeastSquares) -> Plot:
    points, e, best = np.column_stack(m.points), m.residuals, m.solution[0]
    frame = Frame((-0.5, 5.5), (-1, 9), keep=[(x, y) for x, y in points.tolist()])
    feet = np.column_stack([m.points.x, m.points.y - e])
    grips, goals = (np.column_stack([GRIPS, w0 + w1 * GRIPS]) for w0, w1 in (m.line, best))
    grips[:, 1] = grips[:, 1].clip(-0.8, 8.8)  # within reach, however steep the line
    name = "best fit" if m.solution[1] else "one of many best fits"
    snaps = [(x, y) for x, y in goals.tolist()]
    return Plot(
        "line",
        "1. Your line leaves residuals e",
        "Nine points and the line with intercept [[w0]] and slope [[w1]]. Its loss is [[loss]].",
        Axis("x"),
        Axis("y"),
        frame,
        [
            marks.series(name.capitalize(), "line", *goals.T, dash="dashed"),
            marks.curve(np.c_[FAR, best[0] + best[1] * FAR], "ink", 1.2, "dashed", spoiler=True),
            marks.segments(
                points[e > 0], feet[e > 0], ABOVE, 4, line_alpha=0.75, name="Positive residuals"
            ),
            marks.segments(
                points[e < 0], feet[e < 0], BELOW, 4, line_alpha=0.75, name="Negative residuals"
            ),
            marks.fitted_line(m.line, name="Your line", across=(GRIPS[0], GRIPS[1])),
            marks.data_points(points),
            marks.grip(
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
    for row, (name, parts) in enumerate(zip(SUMS, terms, strict=True)):
        # The scale leaves room for a line that is well off, and grows only beyond that.
        stacks, y = (parts.clip(min=0), -parts.clip(max=0)), 1 - row
        room = max(1.3 * np.abs(X[:, row]).sum(), *(stack.sum() for stack in stacks), 1e-9)
        for stack, role, sign, side, top in zip(
            stacks, (ABOVE, BELOW), "+−", ("plus", "minus"), (0.25, -0.015), strict=True
        ):
            ends, used = 100 * stack.cumsum() / room, stack > 0
            more = {"term": parts[used], "sum so far": parts[used].cumsum()}
            drawn += marks.series(f"{name}, {side}", "points", ends[used], y, role, more=more)
            drawn += boxes(ends - 100 * stack / room, ends, y + top - 0.235, y + top, role, 0.75)
            text = f"{sign}[[{side}.{row}]]" if stack.any() else "0"
            drawn += marks.label(text, (ends[-1], y + top - 0.118), role, sides=["right"], gap=3)
        verdict = "" if m.values["sums"][row] else ", balanced"
        text = f"{name} = [[sums.{row}]]{verdict}"
        drawn += marks.label(text, (0, y + 0.456), sides=["right"], gap=0)
    return Plot(
        "balance",
        "2. Two sums must balance",
        "The residuals add up to [[sums.0]]. Each times its x, they add up to [[sums.1]].",
        Axis(title="% of the row’s length", visible=False),
        Axis(title="sum", visible=False, categories=SUMS[::-1]),
        Frame((-4, 128), (-0.43, 1.69)),
        [drawn],
        note="plus against minus",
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
            marks.segments(np.zeros_like(points), points, "muted", 1.2, name="From zero"),
            marks.segments(
                np.broadcast_to(mean, points.shape), points, "second", 3, name="From the mean"
            ),
            marks.dots(points, size=9, name="Customers"),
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
            marks.area(outline, "second", 0.08, name="Ellipse through the arrows"),
            marks.dots(m.cloud, "kept", 6, fill_alpha=0.7, name="Data"),
            marks.arrows(start, start + reach, frame, "second", 3, name="Eigenvectors"),
            marks.handle("move_cloud", "Mean of the cloud", mean, snaps_to=[(0, 0)]),
            marks.label("first: [[eigenvalues.0]]", start + reach[0], "second"),
            marks.label("second: [[eigenvalues.1]]", start + reach[1], "second"),
            marks.label("mean", mean, "run", sides=["left", "below"], gap=19),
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
        [
            marks.rule(frame, "second", x=0, y=0),
            marks.dots(along, "kept", 5, fill_alpha=0.7, name="Data"),
        ],
        note="PCA" if m.centering == "centered" else "not PCA",
    )


def costs(m: LeastSquares) -> Plot:
    n, p, k = (m.values[name] for name in "npk")
    columns = np.geomspace(1, MOST_COLUMNS, 61)
    solving = np.column_stack([columns, algebra.cost_of_solving(n, columns)])
    descent = np.column_stack([columns, algebra.cost_of_descent(n, columns, k)])
    frame = Frame((0.7, 1.5 * MOST_COLUMNS), (1, 1e18))
    return Plot(
        "costs",
        "The work, for [[n_rows]]",
        "Solving takes [[counts.0]] multiplications, and gradient descent takes [[counts.1]].",
        Axis("columns p", log=True),
        Axis("multiplications", log=True),
        frame,
        [
            marks.rule(frame, "run", x=p, dash="dashed"),
            marks.curve(solving, "second", 2.5, name="Solving"),
            marks.curve(descent, "third", 2.5, "dashed", name="Gradient descent"),
            marks.dots((p, m.values["solving"]), "second", 10, name="Solving your table"),
            marks.dots((p, m.values["descent"]), "third", 10, name="Descent on your table"),
            marks.label("solve", solving[-4], "second", sides=["left"], gap=14),
            marks.label("descend", descent[-4], "third", sides=["below"], gap=14),
        ],
        facts={"columns": "[[p]]", "solve": "[[counts.0]]", "descend": "[[counts.1]]"},
        spoiler=True,
    )


def sizes(m: LeastSquares) -> Plot:
    frame = Frame((0.6, 1.7 * MOST_COLUMNS), (0.5, 2 * MOST_ROWS))
    rows = np.geomspace(*frame.y, 61)
    border = np.column_stack([algebra.break_even(rows, m.values["k"]), rows])
    left, right = (np.vstack([border, [(x, rows[-1]), (x, rows[0])]]) for x in frame.x)
    here = (m.values["p"], m.values["n"])
    solves = (np.sqrt(border[-1, 0] * frame.x[0]), 3e6)
    return Plot(
        "sizes",
        "Which is less work?",
        "A map of table sizes. With [[n_rows]], the two cost the same near p = [[even]].",
        Axis("columns p", log=True),
        Axis("rows n", log=True),
        frame,
        [
            marks.area(left, "second", 0.13),
            marks.area(right, "third", 0.1),
            marks.curve(border, "ink", 1.2, name="Equal work"),
            marks.curve([(0.6, 0.6), (frame.x[1],) * 2], "muted", 1, "dotted", name="p = n"),
            marks.handle("move_size", "Size of the table", here),
            marks.label("your table", here, "run", sides=["above", "right"], gap=19),
            marks.label("solve" * (m.values["k"] > 1), solves, "second", sides=["center"], gap=0),
            marks.label("descend", (frame.x[1], 3e6), "third", sides=["left"]),
            marks.label("p > n: no single solution", (frame.x[1], 1.5), "muted", sides=["left"]),
        ],
        lead=True,
    )
