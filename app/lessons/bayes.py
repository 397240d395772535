"""Bayes' rule: conditioning is counting among fewer people."""

import numpy as np

from mathviz.core.bayes import A, B, C, conditional
from mathviz.models.bayes import Bayes

from ..plots import crowd, marks
from ..plots.counting import boxes
from ..plots.plot import Axis, Frame, Mark, Plot
from ..shell.lesson import Hint, Lesson, Picture, Prediction

BARE = Axis(visible=False)


def people(m: Bayes) -> Plot:
    captions: list[Mark] = []
    for side, role, x, toward in [
        (A, "fourth", -0.5, "right"),
        (~A, "second", crowd.WIDTH, "left"),
    ]:
        for text, y in [
            (f"{m.count(side)} " + ("[[a]] (A)" if side is A else "[[not_a]]"), crowd.HEIGHT + 3.9),
            (f"{m.count(side & B)} [[b]] (B)", crowd.HEIGHT + 1.6),
            (f"{m.count(side & ~B)} without B", -2.1),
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
        Frame((-1.2, crowd.WIDTH + 0.7), (-3.4, crowd.HEIGHT + 5.2), equal=True),
        [crowd.people(m.counts, m.counted, m.uses_c), captions],
        note=f"filled is B; a square {m.values['c']} (C)" if m.uses_c else "filled dots have B",
        lead=True,
    )


def fractions(m: Bayes) -> Plot:
    """Two bars of people that begin with the same ones."""
    name, sign = ("B and C", B & C) if m.given == "both" else ("B", B)
    shared, widest = m.count(A & sign), max(m.count(sign), m.count(A), 1)
    drawn = [
        boxes(0, shared / widest, [1.1, 0.1], [1.5, 0.5], "fourth"),
        boxes(shared / widest, m.count(sign) / widest, 1.1, 1.5, "second"),
        boxes(shared / widest, m.count(A) / widest, 0.1, 0.5, "surface", line_color="fourth"),
    ]
    for asked, event, given, y in [(f"A | {name}", A, sign, 1.74), (f"{name} | A", sign, A, 0.74)]:
        exact = conditional(m.exact, event, given)
        text = f"P({asked}) is undefined"
        if exact is not None:
            link = "or" if np.isclose(exact * m.count(given), shared) else "about"
            text = f"P({asked}) = [[{100 * exact:.12g}]]%"
            text += f", {link} {shared} of {m.count(given)}" if m.count(given) else ""
        drawn.append(marks.label(text, (0, y), sides=["right"], gap=0))
    return Plot(
        "fractions",
        "Same people, different totals",
        f"{shared} have A and {name}, out of {m.count(sign)} with {name} and {m.count(A)} with A.",
        BARE,
        BARE,
        Frame((-0.04, 1.04), (-0.1, 2.05)),
        drawn,
        facts={
            text: f"[[{key}]]" if key in m.values else "none"
            for text, key in [("lift of B", "lift"), ("relative risk", "relative_risk")]
        },
        spoiler=True,
    )


def alert(m: Bayes) -> Plot:
    rows = np.arange(len(m.groups))[::-1] * 4 / len(m.groups)
    pitch = rows[-2]
    frame = Frame((-4, 104), (-1.1, 4))
    risks = np.array([100 * (group.risk or 0) for group in m.groups])
    flagged = np.array([group.flagged for group in m.groups])
    captions = []
    for group, risk, y in zip(m.groups, risks, rows, strict=True):
        text = f"{m.count(group.cells)} {group.name}: "
        text += "cannot occur" if group.risk is None else f"[[{risk:.12g}]]%"
        text += ", flagged" if group.flagged else ""
        role = "run" if group.flagged else "ink"
        captions += marks.label(text, (0, y + 0.62 * pitch), role, sides=["right"], gap=0)
    grip = (100 * m.threshold, -0.58)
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
        facts={"flagged": "[[flagged]]", "of whom have A": "[[caught]]", "missed": "[[missed]]"},
        spoiler=True,
    )


def draw(m: Bayes) -> Picture:
    return Picture(
        [people(m), fractions(m), alert(m)],
        layout=("crowd fractions", "crowd alert"),
        columns="1.75fr 1fr",
        rows="1fr 1.75fr",
        hints={
            "prior": Hint(note="[[prior_percent]]% of all [[people]] [[a]]"),
            "b_if_a": Hint(note="of those, [[b_if_a_percent]]% [[b]]"),
            "b_if_not": Hint(note="of the rest, [[b_if_not_percent]]% [[b]]"),
            "evidence": Hint(hidden=m.given == "both"),
            "c_if_a": Hint(hidden=not m.uses_c),
            "c_if_not": Hint(hidden=not m.uses_c),
        },
    )


def nearest_percent(_: Bayes, after: Bayes) -> str:
    return f"{min((15, 35, 60, 80), key=lambda guess: abs(guess - after.values['percent']))}%"


def how_many_flagged(_: Bayes, after: Bayes) -> str:
    return str(after.values["flagged"] or "Nobody")


LESSON = Lesson(
    slug="bayes",
    name="Bayes’ rule",
    model=Bayes,
    draw=draw,
    controls=("given", "prior", "b_if_a", "b_if_not", "evidence"),
    more=("c_if_a", "c_if_not", "threshold", "story"),
    presets={
        "Hospital": {},
        "Subscribers": {"story": "subscribers", "prior": 0.082, "b_if_a": 0.25, "b_if_not": 0.05},
        "Rare": {"prior": 0.01, "b_if_a": 0.9, "b_if_not": 0.1},
        "2 signs": {"given": "both", "evidence": "two"},
    },
    predictions=(
        Prediction("reverse", {"given": "a"}, {"given": "b"}, nearest_percent),
        Prediction("alert", {"given": "all"}, {"given": "flagged"}, how_many_flagged),
    ),
)
