"""Linear regression: fit a line by hand, predict with the best one, and score it with R²."""

from mathviz.models.linear_regression import LinearRegression

from ...engine.lesson import Button, Hint, Lesson, Picture, Prediction
from . import plots


def draw(m: LinearRegression) -> Picture:
    hints = {
        "distance": Hint(hidden=m.view != "best"),
        "take_best": Hint(hidden=m.view == "fit"),
        "take_flat": Hint(hidden=m.view != "r2"),
        **dict.fromkeys(("w0", "w1"), Hint(hidden=m.view == "best")),
    }
    if m.view == "r2":
        parts = [plots.deliveries(m), plots.flat_line(m), plots.scores(m)]
        return Picture(parts, ("data flat", "scores scores"), rows="1.8fr 1fr", hints=hints)
    parts = [plots.deliveries(m), plots.line_map(m), plots.scores(m)]
    return Picture(parts, ("data map", "data scores"), "1.25fr 1fr", "2.6fr 1fr", hints)


def compare_losses(before: LinearRegression, after: LinearRegression) -> str:
    ratio = round(after.values["loss"] / before.values["loss"], 6)
    return {1: "The same", 2: "Twice as large", 4: "Four times as large"}[ratio]


def sign_of_r2(before: LinearRegression, after: LinearRegression) -> str:
    r2 = after.values["r2"]
    return "Below 0" if r2 < 0 else "Above 0" if r2 > 0 else "Still 0"


MEAN = round(LinearRegression().summary.height, 12)

LESSON = Lesson(
    slug="linear-regression",
    name="Linear regression",
    model=LinearRegression,
    draw=draw,
    controls=(
        "view",
        "w0",
        "w1",
        "distance",
        Button("take_best", "Make mine the best"),
        Button("take_flat", "Make mine flat"),
    ),
    more=(
        Button("light_all", "Light every dot"),
        Button("clear_tally", "Clear the dots"),
        Button("new_data", "New data"),
        *("noise", "seed"),
    ),
    display=["tried", "record"],
    presets={
        "Too flat": {"w0": 22, "w1": 1},
        "Too steep": {"w0": 2, "w1": 4.8},
        "Rush hour": {"view": "r2", "noise": 8, "w0": 12, "w1": 3},
    },
    predictions=(
        Prediction("double", {"w0": 12, "w1": 3}, {"noise": 6}, compare_losses),
        Prediction(
            "downhill", {"view": "r2", "w0": MEAN, "w1": 0}, {"w0": 32, "w1": -1}, sign_of_r2
        ),
    ),
)
