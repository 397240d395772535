"""The plots of the lesson on Bayes' rule."""

import numpy as np

from mathviz.core.probability.bayes import EVERYONE, A, B, C, conditional
from mathviz.models.bayes import Bayes

from ... import marks
from ...marks.counting import boxes
from ...marks.plot import Axis, Frame, Mark, Plot
from . import icon_array


def _caption(text: str, y: float, role: str = "ink") -> list[Mark]:
    return marks.label(text, (0, y), role, sides=["right"], gap=0)


def people(m: Bayes) -> Plot:
    captions: list[Mark] = []
    # Beside the alerts the plot is smaller on a phone, and takes their shorter words.
    b, not_b = ("with B", "without B") if m.view == "alert" else ("[[b]] (B)", "[[not_b]]")
    for side, name, role, x, toward in [
        (A, "[[a]] (A)", "fourth", -0.5, "right"),
        (~A, "[[not_a]]", "second", icon_array.WIDTH, "left"),
    ]:
        for text, y in [
            (f"{m.count(side):,} {name}", icon_array.HEIGHT + 3.9),
            (f"{m.count(side & B):,} {b}", icon_array.HEIGHT + 1.6),
            (f"{m.count(side & ~B):,} {not_b}", -2.1),
        ]:
            captions += marks.label(
                text, (x, y), role, sides=[toward], gap=0, fixed=True, spoiler=side is not A
            )
    notes = [f"squares {m.values['c']} (C)"] if m.uses_c else []
    if m.is_rounded(*(side & group.cells for side in (A, ~A) for group in m.groups)):
        notes.append("rounded" if notes else "rounded to whole people")
    return Plot(
        "crowd",
        "1,000 [[people]]",
        "A dot for each person. Still counted: [[whole]]. The others are dimmed.",
        Axis(title="column", visible=False),
        Axis(title="row", visible=False),
        Frame((-1.2, icon_array.WIDTH + 0.7), (-3.4, icon_array.HEIGHT + 5.2), equal=True),
        [icon_array.people(m), captions],
        note="; ".join(notes) or "the faded ones are not counted",
        lead=m.view != "alert",
    )


def _percent(m: Bayes, event: np.ndarray, given: np.ndarray) -> str:
    exact = conditional(m.exact, event, given)
    return "no value" if exact is None else f"[[{100 * exact:.12g}]]%"


def _before_rounding(m: Bayes, given: np.ndarray) -> str:
    """The exact share with A and B, marked if the whole people in its bar give another."""
    exact, whole = conditional(m.exact, A & B, given), m.count(given)
    differs = exact is not None and not (
        whole and np.isclose(m.count(A & B) / whole, exact, 1e-9, 0)
    )
    return _percent(m, A & B, given) + " before rounding" * differs


def fractions(m: Bayes) -> Plot:
    """Two bars of people that begin with the same ones."""
    shared, totals = m.count(A & B), np.array([m.count(A), m.count(B)])
    person = 100 / max(*totals, 1)
    ratios = {"lift": "lift", "relative risk": "relative_risk"} if m.story == "subscribers" else {}
    rows, start, ends = np.arange(2), shared * person, totals * person
    return Plot(
        "fractions",
        "Two different questions",
        f"With A and B: {shared}, out of {m.count(B)} with B and {m.count(A)} with A.",
        Axis(title="% of the larger group", visible=False),
        Axis(title="group", visible=False, categories=("with A", "with B")),
        Frame((-4, 104), (-0.39, 1.55)),
        [
            marks.series(
                "With both", "points", start, rows, "fourth", more={"people": np.array(shared)}
            ),
            marks.series("Whole group", "points", ends, rows, "second", more={"people": totals}),
            boxes(0, start, rows - 0.09, rows + 0.09, "fourth"),
            boxes(start, ends[1], 0.91, 1.09, "second", 0.45),
            boxes(start, ends[0], -0.09, 0.09, "surface", line_color="fourth"),
            _caption(f"Of {m.count(B):,} who [[b]],", 1.376, "muted"),
            _caption(f"{shared:,} [[a]]", 1.224, "fourth"),
            _caption(f"P(A | B): {_before_rounding(m, B)}", 0.776),
            _caption(f"Of {m.count(A):,} who [[a]],", 0.376, "muted"),
            _caption(f"the same {shared:,} [[b]]", 0.224, "fourth"),
            _caption(f"P(B | A): {_before_rounding(m, A)}", -0.224),
        ],
        facts={text: f"[[{key}]]" if key in m.values else "none" for text, key in ratios.items()},
        spoiler=True,
    )


def updates(m: Bayes) -> Plot:
    """The chance of A before any evidence, after B, and after C as well."""
    stages = {"After B and C": B & C, "After B": B, "No clue": EVERYONE}
    chances = 100 * np.array([conditional(m.exact, A, given) for given in stages.values()], float)
    drawn = [marks.series("Chance of A", "points", chances, range(3), "fourth")]
    for y, (known, given) in enumerate(stages.items()):
        drawn += [
            boxes(0, 100, y - 0.15, y + 0.15, "card"),
            boxes(0, np.nan_to_num(chances[y]), y - 0.15, y + 0.15, "fourth"),
            _caption(f"{known}: {_percent(m, A, given)}", y + 0.35),
        ]
    return Plot(
        "updates",
        "Each clue updates the chance",
        "Three bars: the chance of A before any evidence, given B, and given B and C.",
        Axis("chance of A (%)"),
        Axis(title="evidence", visible=False, categories=tuple(stages)),
        Frame((-4, 104), (-0.4, 2.65)),
        drawn,
    )


def alert(m: Bayes) -> Plot:
    groups = m.groups[::-1]
    rows, unit = np.arange(len(groups)), len(groups) / 4  # A quarter of the height is one unit.
    bottom, top = rows - 0.17, rows + 0.17
    frame = Frame((-4, 104), (bottom[0] - 0.8 * unit, top[-1] + 0.6 * unit))
    risks = 100 * np.array([group.risk for group in groups], float)
    flagged = np.array([group.flagged for group in groups])
    people = np.array([m.count(group.cells) for group in groups])
    drawn = [boxes(0, 100, bottom, top, "card")]
    for name, chosen, role in [("Not flagged", ~flagged, "kept"), ("Flagged", flagged, "run")]:
        more = {"people": people[chosen]}
        drawn += [
            marks.series(name, "points", risks[chosen], rows[chosen], role, more=more),
            boxes(0, np.nan_to_num(risks) * chosen, bottom, top, role),
        ]
    for group, count, y in zip(groups, people, top, strict=True):
        risk = "cannot occur" if group.risk is None else f"{m.beside_threshold(group.risk)}%"
        text = f"{count:,} {group.name}: {risk}" + ", flagged" * group.flagged
        drawn.append(_caption(text, y + 0.22 * unit, "run" if group.flagged else "ink"))
    grip = (100 * m.threshold, bottom[0] - 0.42 * unit)
    return Plot(
        "alert",
        "Who gets an alert?",
        "A threshold of [[cutoff]]% flags [[flagged]]. The highest risk is [[highest]]%.",
        Axis("risk of A, given the evidence (%)"),
        Axis(title="evidence", visible=False, categories=[group.name for group in groups]),
        frame,
        [
            *drawn,
            marks.rule(frame, "run", x=grip[0], dash="dashed", width=1.5, name="Threshold"),
            marks.grip("move_threshold", "Alert threshold", grip, along="x"),
            marks.label("flag from [[cutoff]]%", grip, "run", sides=["right", "left"], gap=19),
        ],
        note="drag the threshold",
        lead=True,
    )
