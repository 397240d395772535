import numpy as np
import pytest
from sklearn.metrics import mean_squared_error, r2_score

from mathviz.models.linear_regression import LinearRegression

from .reading import gives, number
from .registry import Claims, shown


def states(rng):
    for gesture in ("take_best", "take_flat", "light_all"):
        for view in ("fit", "r2"):
            model = LinearRegression(view=view, seed=int(rng.integers(100)))
            getattr(model, gesture)()
            yield model
    model = LinearRegression()
    model.move_line(*(model.best + np.array([0.3, 0])))
    yield model


claims = Claims(
    links=("noise=0&w0=12&w1=3", "view=best&distance=40", "tried=1.Bw&record=12,3"),
    states=states,
    no_claim=("first",),
    solutions={
        "fit": [("move_end", 0, 12, 0), ("move_end", 10, 42, 1)],
        "map": [("move_line", w0, w1) for w0 in range(0, 20, 2) for w1 in np.arange(0, 3.2, 0.4)],
        "promise": [("view", "best"), ("move_order", 6, 0)],
    },
)


@claims.tried
def the_flat_line_scores_zero(before, after):
    assert before["r2"] != after["r2"] == 0


def loss(m, w0, w1):
    return mean_squared_error(m.points.y, w0 + w1 * m.points.x)


def best(m):
    return np.polyfit(*m.points, 1)[::-1]


@claims.phrase("record", "behind")
def the_best_so_far_is_as_said(m, row):
    now, earlier = loss(m, m.w0, m.w1), loss(m, *m.record)
    assert m.values["own_best"] == pytest.approx(min(now, earlier), rel=1e-9, abs=1e-12)
    if now != pytest.approx(earlier):
        assert (m.values["headline"] == "record") == (now < earlier)


@claims.phrase("raise_it", "lower_it", "tilt_up", "tilt_down")
def following_the_advice_lowers_the_loss(m, row):
    middle = m.points.x.mean()
    moves = {
        "raise_it": (1, 0),
        "lower_it": (-1, 0),
        "tilt_up": (-middle, 1),
        "tilt_down": (middle, -1),
    }
    nudge = 1e-4 * np.array(moves[m.values["reason"]])
    assert loss(m, *(m.line + nudge)) < loss(m, *m.line)


@claims.phrase("close", "unbeatable")
def the_loss_is_near_the_lowest(m, row):
    allowed = 1.05 if m.values["reason"] == "close" else 1 + 1e-8
    assert loss(m, m.w0, m.w1) <= allowed * loss(m, *best(m)) + 1e-15


@claims.phrase("predicts", "within_data", "beyond_data")
def the_best_line_predicts(m, row):
    x = m.points.x
    assert m.values["prediction"] == pytest.approx(best(m) @ [1, m.distance])
    assert m.values["typical_miss"] == pytest.approx(loss(m, *best(m)) ** 0.5, rel=1e-9, abs=1e-9)
    assert (m.values["reason"] == "within_data") == (min(x) <= m.distance <= max(x))


@claims.phrase("compares", "explains", "as_flat", "worse_than_flat")
def r2_is_scikit_learns(m, row):
    r2 = r2_score(m.points.y, m.w0 + m.w1 * m.points.x)
    assert m.values["r2"] == pytest.approx(r2, rel=1e-9, abs=1e-9)
    assert m.values["flat_loss"] == pytest.approx(m.points.y.var())
    sign = {"explains": 1, "as_flat": 0, "worse_than_flat": -1}[m.values["reason"]]
    assert np.sign(round(r2, 9)) == sign


@claims.always
def the_printed_arithmetic_holds(m):
    page = m.values
    assert page["loss"] == pytest.approx(loss(m, m.w0, m.w1), rel=1e-9, abs=1e-12)
    w0, w1, km = map(number, page["prediction_terms"].tolist())
    assert gives(w0 + w1 * km, shown(page["prediction"]))
    mine, flat = map(number, page["r2_terms"].tolist())
    assert gives(round(1 - mine / flat, 10), page["r2"])
    y, predicted, e = (number(page[f"far_{name}"]) for name in ("y", "predicted", "residual"))
    assert y - predicted == pytest.approx(e, abs=1e-5 * max(abs(predicted), abs(e), y))


@claims.plotted
def series(m):
    x, y = m.points

    def on(w0, w1):
        return lambda u, v: np.testing.assert_allclose(v, w0 + w1 * u, atol=1e-9)

    def at_their_losses(w0, w1, losses):
        expected = np.mean((y - w0[:, None] - np.outer(w1, x)) ** 2, axis=1)
        assert losses == pytest.approx(expected, rel=1e-9, abs=1e-9)

    def deliveries(w0, w1):
        return x, y, w0 + w1 * x, (y - w0 - w1 * x).round(10)

    def bar(*line):
        def check(length, row):
            assert length == pytest.approx(loss(m, *line), rel=1e-9, abs=1e-9)

        return check

    own = min([m.line, *([m.record] if m.tried else [])], key=lambda line: loss(m, *line))
    return {
        "data": {
            "Delivery": deliveries(*m.line),
            "Your line": on(*m.line),
            "Best line": on(*best(m)),
            "Prediction": (m.distance, best(m) @ [1, m.distance]),
        },
        "flat": {"Delivery": deliveries(y.mean(), 0), "Flat line": on(y.mean(), 0)},
        "map": {
            "Contours": at_their_losses,
            "Line tried": at_their_losses,
            "Your line": (m.w0, m.w1, round(loss(m, *m.line), 12)),
            "Your best": tuple(own),
            "Best line": tuple(best(m)),
        },
        "scores": {
            "Your line": bar(*m.line),
            "Your best": bar(*own),
            "Best line": bar(*best(m)),
            "Flat line": bar(y.mean(), 0),
        },
    }
