"""The workbench: descent, the exact solution and scikit-learn on one table."""

from dataclasses import replace

import numpy as np

from mathviz.core.descent.run import MAX_STEPS
from mathviz.models.workbench import Workbench

from ...engine.lesson import Button, Hint, Lesson, Picture, Prediction
from ...marks import penalties
from ...marks.penalties import LAMBDA, NAMES
from ...marks.plot import Axis, Frame, Handle, Mark, Plot
from ...marks.table import Cell, Table
from . import plots as training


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
    drawn, p = len(m.sweep.drawn), m.values["p"]
    return Plot(
        "paths",
        f"{NAMES[m.kind]} paths",
        "Each standardized weight against λ. The cursor is at λ = [[strength]].",
        LAMBDA,
        Axis("standardized weight"),
        frame,
        [penalties.weight_paths(m.sweep, m.kind, m.rho, frame), cursor(m, frame)],
        note=f"the {drawn} largest of {p}" if drawn < p else "",
        role=m.kind,
    )


def errors(m: Workbench) -> Plot:
    frame, curves = penalties.error_curves(m.sweep, m.kind, m.rho, compared=[m.rho])
    return Plot(
        "errors",
        "Error on unseen rows",
        "Cross-validated error against λ. It is lowest at λ = [[best]].",
        LAMBDA,
        Axis("squared error", log=True),
        frame,
        [curves, cursor(m, frame, log_y=True)],
        role=m.kind,
        facts={"lowest at λ": "[[best]]", "one standard error at λ": "[[simplest]]"},
        note="no penalty yet: drag λ to add one" if m.penalty == "none" else "",
        lead=True,
        spoiler=True,
    )


def weights(m: Workbench) -> Table:
    names = [penalties.short_name(m.sweep.table.names[j - 1]) for j in m.shown[1:]]
    descent = [Cell(f"[[descent.{j}]]", "run", form="six digits") for j in range(len(m.shown))]
    exact, library = (
        [Cell(w, form="six digits") for w in m.values[k]] for k in ("exact", "library")
    )
    note = "standardized" if m.scaling == "standardized" else "in the table's own units"
    if len(names) < m.values["p"]:
        note += f"; top {len(names)} of [[p]]"
    return Table(
        "weights",
        "The weights, found three ways",
        ["", "digits that\N{NO-BREAK SPACE}agree", "intercept", *names],
        [
            [Cell("Descent", "run"), Cell("[[digits]]", "run", strong=True), *descent],
            ["Exact", "", *exact],
            ["scikit-learn", Cell("[[library_digits]]", strong=True), *library],
        ],
        note=note,
    )


def draw(m: Workbench) -> Picture:
    if m.view == "choose":
        plots = [paths(m), errors(m)]
    else:
        plots = [training.excess_loss(m.run), training.predictions(m.run, m.sweep.table)]
    limit, made_up = m.objective.limit, m.source in ("three", "eight")
    scikit = f"scikit-learn: {NAMES[m.kind]}(alpha=[[alpha]])"
    return Picture(
        [*plots, weights(m)],
        layout=(" ".join(plot.name for plot in plots), "weights weights"),
        rows="1fr auto",
        hints={
            "rate": Hint(m.view == "choose", "the limit is [[limit]]", limit, limit / 100),
            "scaling": Hint(hidden=m.view == "choose"),
            "lam": Hint(hidden=m.penalty == "none", note=scikit),
            "best_lam": Hint(hidden=m.view != "choose"),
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


FEW_ROWS = {"data": "eight", "n": 15, "rate": 0.2}

LESSON = Lesson(
    slug="workbench",
    name="The workbench",
    model=Workbench,
    draw=draw,
    controls=("view", "rate", "scaling", "penalty", "lam", Button("best_lam", "Use the best λ")),
    more=("tolerance", "data", "n", Button("new_data", "New data"), "seed"),
    presets={
        "Unscaled": {"scaling": "given", "rate": 0.0003, "step": MAX_STEPS},
        "Stopped early": {"rate": 0.01, "tolerance": 0.01, "step": MAX_STEPS},
        "Near-copies": {"data": "eight", "rate": 0.2, "step": MAX_STEPS},
        "Overfit": {**FEW_ROWS, "view": "choose", "penalty": "ridge", "lam": 0.01, "step": 500},
    },
    predictions=(
        Prediction("units", {}, {"scaling": "given"}, ending),
        Prediction("penalty", FEW_ROWS, {"penalty": "ridge", "lam": 0.1}, both_errors),
    ),
    heavy=True,
)
