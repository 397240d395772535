"""The valley: one fit in three bowls, stepped together."""

import numpy as np

from mathviz.core.linalg.scaling import SCALINGS
from mathviz.core.rounding import round_down
from mathviz.models.shared.line_fit import SCALING_LABELS
from mathviz.models.shared.table_line import MADE_UP
from mathviz.models.shared.wording import compact, written_limit
from mathviz.models.valley import Valley

from ... import marks
from ...engine.lesson import Button, Hint, Lesson, Picture, Prediction
from ...marks import columns, descent
from ...marks.plot import Axis, Plot

ROLES = {"given": "run", "centered": "second", "standardized": "third"}
DASHES = {"given": "solid", "centered": "dashed", "standardized": "dotted"}


def bowl(m: Valley, kind: str) -> Plot:
    problem, run = m.problems[kind], m.runs[kind]
    frame = descent.bowl_frame(m, problem, kind)
    rate = compact(round_down(run.rate), 3)  # A rate just below the limit must not show above it.
    return Plot(
        kind,
        SCALING_LABELS[kind],
        f"Contour map with x {kind}. At step [[step]] the loss is [[loss_{kind}]].",
        Axis("intercept w₀"),
        Axis("slope w₁"),
        frame,
        [
            descent.bowl_map(m, problem, frame),
            marks.trail(run.path, ROLES[kind], dot=5, name=SCALING_LABELS[kind]),
            descent.start_handle(m, problem, SCALINGS.index(kind)),
            marks.label("Start", run.path[0], sides=("below", "above"), gap=19),
        ],
        note=f"[[outcome_{kind}]]",
        role=ROLES[kind],
        facts={"condition": f"[[condition_{kind}]]", "limit": f"[[safe_limit_{kind}]]"}
        | ({"η": rate} if m.dataset is None else {}),  # A table's are longer.
        lead=True,
        half=kind != "given",
    )


def lines(m: Valley) -> Plot:
    far = m.far_from_zero
    frame = descent.data_frame(m) if far else descent.data_frame(m, 0)
    best = m.problems["given"].best_line(m.start)
    pivots = np.array([[x, best[0] + best[1] * x] for x in (0, m.values["mean"])])
    origin = marks.NOWHERE if far else pivots[0]
    note = "a change of slope swings a line about its pivot"
    tilt = 0.3 * (frame.y[1] - frame.y[0]) / (frame.x[1] - frame.x[0])
    return Plot(
        "lines",
        "The three lines",
        "The data and the three lines at step [[step]]. As given, a line pivots at x = 0; "
        "centered, at x = [[mean]].",
        *columns.axes(m, m.points, 16),
        frame,
        [
            marks.fan(pivots[0], best[1], 0 if far else tilt, frame, "run"),
            marks.fan(pivots[1], best[1], tilt, frame, "second"),
            *(
                marks.fitted_line(
                    m.problems[kind].scaling.to_line(run.path),
                    ROLES[kind],
                    2.2,
                    DASHES[kind],
                    name=SCALING_LABELS[kind],
                    across=frame.x,
                )
                for kind, run in m.runs.items()
            ),
            descent.data_points(m),
            marks.ring(origin, "run", name="Pivot as given"),
            marks.ring(pivots[1], "second", name="Pivot centered"),
            marks.label("pivot as given", origin, "run", sides=("above", "right"), gap=14),
            marks.label("pivot centered", pivots[1], "second", sides=("below", "above"), gap=14),
        ],
        note=columns.sample_note(len(m.points.x), m.rows, note),
        facts={"pivot as given": "far off, at 0"} if far else {},
    )


def losses(m: Valley) -> Plot:
    frame = descent.loss_frame(m.runs.values())
    return Plot(
        "losses",
        "Loss so far",
        "Loss by step: [[loss_given]] as given, [[loss_centered]] centered and "
        "[[loss_standardized]] standardized.",
        Axis("step"),
        Axis("loss", log=True),
        frame,
        [
            descent.loss_floor(m.runs["given"].bowl.floor, frame, "lowest"),
            *(
                marks.trail(
                    descent.loss_points(run),
                    ROLES[kind],
                    DASHES[kind],
                    dot=2,
                    name=SCALING_LABELS[kind],
                )
                for kind, run in m.runs.items()
            ),
        ],
    )


def draw(m: Valley) -> Picture:
    limit = min(problem.bowl.limit for problem in m.problems.values())
    note = f"the first bowl to diverge does so above {written_limit(limit, m.rate)}"
    return Picture(
        [*(bowl(m, kind) for kind in SCALINGS), lines(m), losses(m)],
        layout=("given centered standardized", "lines lines losses"),
        rows="1.4fr 1fr",
        hints={
            "rate": Hint(hidden=m.rates == "best", note=note, limit=limit, low=limit / 100),
            **dict.fromkeys(MADE_UP, Hint(hidden=m.dataset is not None)),
        },
    )


def who_slows(before: Valley, after: Valley) -> str:
    slowed = [k for k in SCALINGS if after.runs[k].verdict_step > before.runs[k].verdict_step]
    return {0: "None", 3: "All three"}.get(len(slowed)) or " and ".join(
        SCALING_LABELS[kind] for kind in slowed
    )


def centered_shape(before: Valley, after: Valley) -> str:
    bowl = after.problems["centered"].bowl
    if np.isclose(bowl.condition_number, 1):
        return "Round"
    return "Long, straight" if np.isclose(np.abs(bowl.axes).max(), 1) else "Long, slanted"


LESSON = Lesson(
    slug="valley",
    name="The valley",
    model=Valley,
    draw=draw,
    controls=("offset", "spread", "rates", "rate"),
    more=(Button("new_data", "New data"), "w0", "w1", "n", "noise", "y_scale", "seed"),
    presets={
        "x from 1 to 10": {"n": 10, "offset": 5.5, "spread": 9},
        "Far from zero": {"offset": 10, "spread": 4},
        "Already centered": {"offset": 0, "spread": 12},
        "One η for all": {"rates": "shared", "step": 20},
    },
    predictions=(
        Prediction("offset", {"offset": 1}, {"offset": 6}, who_slows),
        Prediction("spread", {"spread": 3.3}, {"spread": 16.5}, centered_shape),
    ),
)
