"""The workbench: a table's fit, and then descent, the exact solution and scikit-learn."""

from dataclasses import replace
from functools import partial

import numpy as np

from mathviz.core.descent.run import MAX_STEPS
from mathviz.models.workbench import Workbench

from ... import marks
from ...engine.lesson import Button, Hint, Lesson, Picture, Prediction
from ...marks import penalties
from ...marks.penalties import LAMBDA, NAMES
from ...marks.plot import Axis, Frame, Handle, Label, Mark, Plot
from ...marks.table import Cell, Table
from . import fit
from .plots import excess_loss, predictions

# With more features than this, the table of weights scrolls within a fixed height.
FEW_FEATURES = 4


def cursor(m: Workbench, frame: Frame, log_y: bool = False) -> list[Mark]:
    """The cursor for λ. Here the player's cursor is the step, so dragging this one is a gesture."""
    lam = np.clip([m.strength], m.sweep.lams[0], m.sweep.lams[-1])
    return [
        replace(mark, gesture="move_lam", along="x", drops=False)
        if isinstance(mark, Handle)
        else mark
        for mark in penalties.lambda_cursor(lam, frame, log_y)
    ]


def paths(m: Workbench) -> Plot:
    frame = penalties.path_frame(m.sweep, penalties.weight_span(m.sweep, [m.rho]), across=2)
    curves = penalties.weight_paths(m.sweep, m.kind, m.rho, frame)
    low, high = frame.y
    frame = replace(frame, y=(low - 0.12 * (high - low), high))  # The handle is below the names.
    drawn, p = len(m.sweep.drawn), m.values["p"]
    notes = {f"the {drawn} largest of {p}": drawn < p, "drag λ to add a penalty": not m.strength}
    return Plot(
        "paths",
        f"{NAMES[m.kind]} paths",
        "Each standardized weight against λ. The cursor is at λ = [[strength]].",
        LAMBDA,
        Axis("standardized weight"),
        frame,
        [curves, cursor(m, frame)],
        note="; ".join(note for note, holds in notes.items() if holds),
        role=m.kind,
    )


def errors(m: Workbench) -> Plot:
    frame, curves = penalties.error_curves(m.sweep, m.kind, m.rho, compared=[m.rho])
    frame = replace(frame, x=(frame.x[0] / 1.5, frame.x[1]))  # The handle is clear of the axis.
    # The caption is the key: in so low a plot, labels would lie on the curves.
    curves = [mark for mark in curves if not isinstance(mark, Label)]
    return Plot(
        "errors",
        "Error on unseen rows",
        "Cross-validated error against λ. It is lowest at λ = [[best]].",
        LAMBDA,
        Axis("squared error", log=True),
        frame,
        [curves, cursor(m, frame, log_y=True)],
        role=m.kind,
        facts={"● lowest at λ": "[[best]]", "○ one standard error at λ": "[[simplest]]"},
        note="dashed: training rows",
        lead=True,
        spoiler=True,
    )


def weights(m: Workbench) -> Table:
    """A row for each weight. The one that is furthest off is lit, until all are within 1%."""
    number, library = partial(Cell, form="six digits"), m.solved.library()
    names = ["intercept", *map(marks.literal, m.sweep.table.names)]
    columns: list[list[str | Cell]] = [
        ["weight", *names, "digits that agree"],
        [
            Cell("Descent", "run"),
            *(number(f"[[descent.{j}]]", "run") for j in range(len(names))),
            Cell("[[digits]]", "run", strong=True),
        ],
        ["Exact", *map(number, m.objective.exact.tolist()), ""],
    ]
    note = "standardized" if m.scaling == "standardized" else "in the table's own units"
    if library is None:
        note += "; scikit-learn is not installed here"
    else:
        digits = Cell("[[library_digits]]", strong=True)
        columns.append(["scikit-learn", *map(number, library.tolist()), digits])
    header, *rows = zip(*columns, strict=True)
    title = f"The weights, found {'two' if library is None else 'three'} ways"
    return Table("weights", title, header, rows, note=note, lit="worst")


def draw(m: Workbench) -> Picture:
    if m.view == "fit":
        plots = [fit.quality(m), fit.sizes(m)]
        layout, rows = ("predictions sizes", "predictions weights"), "3fr 2fr"
    elif m.view == "choose":
        plots, layout, rows = [paths(m), errors(m)], ("paths errors", "paths weights"), "3fr 2fr"
    else:
        plots = [excess_loss(m.run, m.tolerance), predictions(m.run, m.sweep.table)]
        layout, rows = ("loss weights", "predictions weights"), "1fr 1fr"
    if len(m.sweep.table.names) <= FEW_FEATURES:
        left, right = (plot.name for plot in plots)
        layout, rows = (f"{left} {right}", f"{left} weights"), "1fr auto"
    limit, made_up = m.objective.limit, m.source in ("three", "eight")
    no_run = m.view == "choose" and not m.fails_at_once
    can_gain = m.values.get("advice") in ("next_best", "next_lam")
    scikit = f"scikit-learn: {NAMES[m.kind]}(alpha=[[alpha]])"
    return Picture(
        [*plots, fit.weights(m) if m.view == "fit" else weights(m)],
        layout=layout,
        rows=rows,
        hints={
            "rate": Hint(no_run, "the limit is [[limit]]", limit, limit / 100),
            "scaling": Hint(hidden=no_run or (m.view == "fit" and m.scaling == "standardized")),
            "lam": Hint(hidden=m.penalty == "none", note=scikit),
            "best_lam": Hint(hidden=m.view != "choose" and not can_gain),
            "data": Hint(hidden=m.source == "own"),
            "n": Hint(hidden=not made_up),
            "new_data": Hint(hidden=not made_up),
        },
    )


def ending(before: Workbench, after: Workbench) -> str:
    if after.run.loss[-1] > after.run.loss[0]:
        return "It diverges"
    return "It converges" if after.run.has_converged else "It crawls"


def both_errors(before: Workbench, after: Workbench) -> str:
    own, unseen = (after.values[name] > before.values[name] for name in ("error", "held_out"))
    if own == unseen:
        return "Both rise" if own else "Both fall"
    return "Training rises, unseen falls" if own else "Training falls, unseen rises"


FAILING = {"view": "descent", "step": MAX_STEPS}
FEW_ROWS = {"data": "eight", "n": 15, "rate": 0.2}

LESSON = Lesson(
    slug="workbench",
    name="The workbench",
    model=Workbench,
    draw=draw,
    controls=("view", "penalty", "lam", "rate", "scaling", Button("best_lam", "Use the best λ")),
    more=("tolerance", "data", "n", Button("new_data", "New data"), "seed"),
    presets={
        "Unscaled": {**FAILING, "scaling": "given", "rate": 0.0003},
        "Stopped early": {**FAILING, "rate": 0.01, "tolerance": 0.01},
        "Near-copies": {**FAILING, "data": "eight", "rate": 0.2},
        "Overfit": {**FEW_ROWS, "penalty": "ridge", "lam": 0.01, "step": 100},
    },
    predictions=(
        Prediction("penalty", FEW_ROWS, {"penalty": "ridge", "lam": 0.1}, both_errors),
        Prediction("units", {}, {"scaling": "given"}, ending),
    ),
    heavy=True,
)
