"""Distributions: a pile of draws grows into the exact curve."""

from mathviz.models.distributions import CENTERS, ENDS, Distributions

from ...engine.lesson import Button, Hint, Lesson, Picture, Prediction
from . import plots

PARAMETERS = {"normal": ("mean", "sd"), "binomial": ("trials", "chance"), "poisson": ("events",)}
ALL_PARAMETERS = [name for names in PARAMETERS.values() for name in names]
ALL_ENDS = [name for names in ENDS.values() for name in names]


def showing(*shown: str) -> dict[str, Hint]:
    optional = (
        "family",
        *ALL_PARAMETERS,
        *ALL_ENDS,
        "ends",
        "averaged",
        "reach",
        "center_interval",
    )
    return {name: Hint(hidden=name not in shown) for name in optional}


def draw(m: Distributions) -> Picture:
    if m.view == "averages":
        piles = [plots.averaged(m, kind) for kind in CENTERS]
        return Picture(piles, ("skewed cauchy",), hints=showing("averaged", "reach"))
    pile, shown = plots.single(m), ["family", *PARAMETERS[m.family], *ENDS[m.family]]
    if m.discrete:
        shown.append("ends")
    if min(m.handles) < pile.frame.x[0] or max(m.handles) > pile.frame.x[1]:
        shown.append("center_interval")
    return Picture(
        [pile, plots.settling(m)],
        layout=("pile share",),
        columns="1.7fr 1fr",
        hints=showing(*shown),
    )


def compare(before: float, after: float) -> str:
    return "The same" if abs(after - before) < 1e-9 else "Higher" if after > before else "Lower"


LESSON = Lesson(
    slug="distributions",
    name="Distributions",
    model=Distributions,
    draw=draw,
    controls=(
        Button("draw_one", "Draw 1"),
        Button("draw_hundred", "Draw 100"),
        Button("draw_ten_thousand", "Draw 10,000"),
        Button("clear", "Clear"),
        *("view", "family", *ALL_PARAMETERS, "ends", "averaged"),
        Button("center_interval", "Bring the interval into view"),
    ),
    more=(*ALL_ENDS, "reach", "draws", "seed"),
    presets={
        "10,000 ages": {"draws": 10_000},
        "Who cancels?": {"family": "binomial"},
        "Rare events": {"family": "poisson", "events": 0.3, "most_events": 7},
        "Averages of 30": {"view": "averages", "averaged": 30, "draws": 10_000},
    },
    predictions=(
        Prediction(
            "narrow",
            {},
            {"sd": 6},
            lambda a, b: compare(a.values["percent"], b.values["percent"]),
        ),
        Prediction(
            "cauchy",
            {"view": "averages", "averaged": 1, "draws": 10_000},
            {"averaged": 50},
            lambda a, b: compare(a.values["cauchy_percent"], b.values["cauchy_percent"]),
        ),
    ),
    heavy=True,
)
