"""Bayes' rule: conditioning is counting among fewer people."""

from mathviz.models.bayes import Bayes

from ...engine.lesson import Hint, Lesson, Picture, Prediction
from . import plots

BESIDE = {"one": plots.fractions, "two": plots.updates, "alert": plots.alert}
COUNTED = {
    "b": "only those who [[b]]",
    "not_b": "only those who [[not_b]]",
    "a": "only those who [[a]]",
    "all": "all 1,000 [[people]]",
}


def draw(m: Bayes) -> Picture:
    two, beside = m.view == "two", BESIDE[m.view](m)
    return Picture(
        [plots.people(m), beside],
        layout=(f"crowd {beside.name}",),
        columns="1.6fr 1fr",
        hints={
            "prior": Hint(note="[[prior_percent]]% of all [[people]] [[a]]"),
            "b_if_a": Hint(two, "of those, [[b_if_a_percent]]% [[b]]"),
            "b_if_not": Hint(two, "of the rest, [[b_if_not_percent]]% [[b]]"),
            "c_if_a": Hint(not two, f"of those, [[{100 * m.c_if_a:.12g}]]% [[c]]"),
            "c_if_not": Hint(not two, f"of the rest, [[{100 * m.c_if_not:.12g}]]% [[c]]"),
            "given": Hint(m.view != "one", COUNTED[m.given]),
            **{name: Hint(hidden=m.view != "alert") for name in ("evidence", "threshold")},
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
    controls=("view", "prior", "b_if_a", "b_if_not", "c_if_a", "c_if_not", "given", "evidence"),
    more=("threshold", "story"),
    display=("view",),
    presets={
        "Hospital": {},
        "Subscribers": {"story": "subscribers", "prior": 0.082, "b_if_a": 0.25, "b_if_not": 0.05},
        "Medical test": {"story": "test", "prior": 0.01, "b_if_a": 0.95, "b_if_not": 0.1},
    },
    predictions=(
        Prediction("reverse", {"given": "a"}, {"given": "b"}, nearest_percent),
        Prediction("alert", {"given": "all"}, {"view": "alert"}, how_many_flagged),
    ),
)
