"""The plots of the lesson on Bayes' rule."""

import numpy as np

from mathviz.core.probability.bayes import EVERYONE, A, B, C, conditional
from mathviz.models.bayes import Bayes

from ... import marks
from ...marks.counting import boxes
from ...marks.plot import Axis, Frame, Mark, Plot
from . import icon_array

BARE = Axis(visible=False)


def _caption(text: str, y: float, role: str = "ink") -> list[Mark]:
    return marks.label(text, (0, y), role, sides=["right"], gap=0)


def people(m: Bayes) -> Plot:
    captions: list[Mark] = []
    for side, name, role, x, toward in [
        (A, "[[a]] (A)", "fourth", -0.5, "right"),
        (~A, "[[not_a]]", "second", icon_array.WIDTH, "left"),
    ]:
        for text, y in [
            (f"{m.count(side):,} {name}", icon_array.HEIGHT + 3.9),
            (f"{m.count(side & B):,} [[b]] (B)", icon_array.HEIGHT + 1.6),
            (f"{m.count(side & ~B):,} [[not_b]]", -2.1),
        ]:
            captions += marks.label(
                text, (x, y), role, sides=[toward], gap=0, spoiler=side is not A
            )
    return Plot(
        "crowd",
        "1,000 [[people]]",
        "A dot for each person. [[whole]] still count, and the others are dimmed.",
        BARE,
        BARE,
        Frame((-1.2, icon_array.WIDTH + 0.7), (-3.4, icon_array.HEIGHT + 5.2), equal=True),
        [icon_array.people(m.counts, m.counted, m.uses_c), captions],
        note=f"squares {m.values['c']} (C)" if m.uses_c else "the faded ones are not counted",
        lead=m.view != "alert",
    )


def _percent(m: Bayes, event: np.ndarray, given: np.ndarray) -> str:
    exact = conditional(m.exact, event, given)
    return "no value" if exact is None else f"[[{100 * exact:.12g}]]%"


def fractions(m: Bayes) -> Plot:
    """Two bars of people that begin with the same ones."""
    shared, widest = m.count(A & B), max(m.count(B), m.count(A), 1)
    ratios = {"lift": "lift", "relative risk": "relative_risk"} if m.story == "subscribers" else {}
    return Plot(
        "fractions",
        "Two different questions",
        f"{shared} have A and B, out of {m.count(B)} with B and {m.count(A)} with A.",
        BARE,
        BARE,
        Frame((-0.04, 1.04), (-0.3, 2.9)),
        [
            boxes(0, shared / widest, [1.85, 0.2], [2.15, 0.5], "fourth"),
            boxes(shared / widest, m.count(B) / widest, 1.85, 2.15, "second", 0.45),
            boxes(shared / widest, m.count(A) / widest, 0.2, 0.5, "surface", line_color="fourth"),
            _caption(f"Of {m.count(B):,} who [[b]],", 2.62, "muted"),
            _caption(f"{shared:,} [[a]]", 2.37, "fourth"),
            _caption(f"P(A | B): {_percent(m, A, B)}", 1.63),
            _caption(f"Of {m.count(A):,} who [[a]],", 0.97, "muted"),
            _caption(f"the same {shared:,} [[b]]", 0.72, "fourth"),
            _caption(f"P(B | A): {_percent(m, B, A)}", -0.02),
        ],
        facts={text: f"[[{key}]]" if key in m.values else "none" for text, key in ratios.items()},
        spoiler=True,
    )


def updates(m: Bayes) -> Plot:
    """The chance of A before any evidence, after B, and after C as well."""
    drawn = []
    for y, known, given in [
        (2, "No clue", EVERYONE),
        (1, "After B", B),
        (0, "After B and C", B & C),
    ]:
        drawn += [
            boxes(0, 100, y, y + 0.3, "card"),
            boxes(0, 100 * (conditional(m.exact, A, given) or 0), y, y + 0.3, "fourth"),
            _caption(f"{known}: {_percent(m, A, given)}", y + 0.5),
        ]
    return Plot(
        "updates",
        "Each clue updates the chance",
        "Three bars: the chance of A before any evidence, given B, and given B and C.",
        Axis("chance of A (%)"),
        BARE,
        Frame((-4, 104), (-0.25, 2.8)),
        drawn,
    )


def alert(m: Bayes) -> Plot:
    rows = np.arange(len(m.groups))[::-1] * 4 / len(m.groups)
    pitch = rows[-2]
    frame = Frame((-4, 104), (-0.8, rows[0] + 0.34 * pitch + 0.6))
    risks = np.array([100 * (group.risk or 0) for group in m.groups])
    flagged = np.array([group.flagged for group in m.groups])
    captions = []
    for group, risk, y in zip(m.groups, risks, rows, strict=True):
        text = f"{m.count(group.cells):,} {group.name}: "
        text += "cannot occur" if group.risk is None else f"[[{risk:.12g}]]%"
        text += ", flagged" if group.flagged else ""
        role = "run" if group.flagged else "ink"
        captions += _caption(text, y + 0.34 * pitch + 0.22, role)
    grip = (100 * m.threshold, -0.42)
    return Plot(
        "alert",
        "Who gets an alert?",
        "At a threshold of [[cutoff]]%, [[flagged]] are flagged. The highest risk is [[highest]]%.",
        Axis("risk of A, given the evidence (%)"),
        BARE,
        frame,
        [
            boxes(0, 100, rows, rows + 0.34 * pitch, "card"),
            boxes(0, risks * ~flagged, rows, rows + 0.34 * pitch, "kept"),
            boxes(0, risks * flagged, rows, rows + 0.34 * pitch, "run"),
            marks.rule(frame, "run", x=grip[0], dash="dashed", width=1.5),
            marks.handle("move_threshold", "Alert threshold", grip, along="x"),
            captions,
            marks.label("flag from [[cutoff]]%", grip, "run", sides=["right", "left"], gap=19),
        ],
        note="drag the threshold",
        lead=True,
    )
