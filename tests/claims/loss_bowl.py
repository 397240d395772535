import numpy as np
import pytest

from mathviz.models.loss_bowl import DATA_SETTINGS, LossBowl
from mathviz.models.shared.narration import outcome

from .line_descent import descent_of, number, on_table
from .registry import Claims, shown


def states(rng):
    yield on_table(LossBowl, rng)
    for share in (0.5, 0.9, 0.99, 0.9999, 1, 1.0001, 1.05):
        for scaling in ("given", "centered", "standardized"):
            w0, w1, offset = rng.normal(0, 3, 3).tolist()
            model = LossBowl(scaling=scaling, w0=w0, w1=w1, offset=offset)
            model.rate = share * model.problem.bowl.limit
            yield model
    model = LossBowl()
    model.move_start(*model.problem.best_weights(model.start))
    yield model


claims = Claims(
    links=(
        "rate=0.374",
        "rate=0.3742",
        "rate=0",
        "spread=0&scaling=standardized",
        "spread=0",
        "noise=0&step=90",
        "w1=2e39&noise=0&y_scale=0.001&step=500",
        "view=3d&kept=centered&kept_rate=0.1",
        "kept=given&kept_data=20,1.2,2,0.4,1,7,3:1.5:4&offset=0.5",
    ),
    states=states,
    random=150,
    no_claim=("first", "bowl"),
    solutions={"arrive": [("step", 40)], "ten-steps": [("rate", 0.6), ("step", 5)]},
)


@claims.tried
def more_steps_reach_the_floor(before, after):
    x, y = LossBowl().points
    floor = np.mean((y - np.polyval(np.polyfit(x, y, 1), x)) ** 2)
    assert before["loss"] > after["loss"] == shown(floor) == 0.0824


def walked(m):
    return descent_of(m, m.scaling, m.start, m.rate)


def kept(m):
    """The kept run, on a model that has its data as its own."""
    settings = dict(zip(DATA_SETTINGS, m.kept_data.split(",", 6), strict=True))
    data = LossBowl(dataset=m.dataset)
    assert data.read(settings) == []
    return descent_of(data, m.kept, (m.kept_w0, m.kept_w1), m.kept_rate)


def degrees_off(d, row):
    """The angle between the step that led to this row and the way to the best fit."""
    error = d.errors[row - 1] / np.abs(d.errors[row - 1]).max()
    (a, b), (c, e) = error, d.hessian @ error
    return abs(np.degrees(np.arctan2(a * e - b * c, a * c + b * e)))


def swings(d):
    """The signed distance from the valley floor at each step. A round bowl's floor is a point."""
    across = np.linalg.eigh(d.hessian.astype(float))[1][:, 1]
    return d.errors @ (d.errors[0] if d.steep == pytest.approx(float(d.flat)) else across)


@claims.phrase("fell", "fell_slightly", "rose", "rose_slightly", "level")
def the_loss_changed_as_said(m, row):
    d, page = walked(m), m.readings(row)
    change = float(d.excess[row] - d.excess[row - 1])
    blur = 1e-8 * float(d.excess[row]) + d.noise * (d.noise + float(d.excess[row]) ** 0.5)
    if page["progress"] == "level":
        assert abs(change) <= blur
        return
    assert (1 if "rose" in page["progress"] else -1) * change > -blur
    assert page["change"] == pytest.approx(abs(change), rel=1e-4, abs=blur)
    if "slightly" in page["progress"]:
        assert abs(change) < 0.05 * d.loss[row] + blur
    else:
        assert shown(page["loss"]) != shown(page["loss_before"])


@claims.phrase("ready")
def the_first_step_is_downhill(m, row):
    d = walked(m)
    assert row == 0
    assert d.excess[1] <= d.excess[0] * (1 + 1e-9)
    d.holds_path(*m.run.path[:2].T)


@claims.phrase("ready_to_diverge", "will_diverge", "diverging", "diverged")
def each_swing_widens(m, row):
    d, page = walked(m), m.readings(row)
    assert m.rate > number(page["safe_limit"])
    most = np.linalg.norm(np.eye(2) - m.rate * d.hessian.astype(float), 2)
    assert (most - 1) * 100 == pytest.approx(page["widening"], rel=1e-4)
    if page["reason"] in ("diverging", "diverged"):
        assert d.loss[row] > d.loss[row - 1]


@claims.phrase("bouncing")
def each_swing_is_as_wide(m, row):
    before, now = swings(walked(m))[row - 1 : row + 1]
    assert float(now / before) == pytest.approx(-1)
    assert number(m.values["safe_limit"]) == pytest.approx(m.rate)


@claims.phrase("descends")
def the_step_missed_the_best_fit(m, row):
    assert degrees_off(walked(m), row) > 1


@claims.phrase("aims", "overshoots")
def the_step_aimed_at_the_best_fit(m, row):
    d = walked(m)
    assert degrees_off(d, row) < 2
    if m.frames["reason"][row] == "overshoots":
        assert d.errors[row] @ d.errors[row - 1] < 0


@claims.phrase("zigzags")
def the_step_crossed_the_valley_floor(m, row):
    assert np.prod(swings(walked(m))[row - 1 : row + 1]) < 0


@claims.phrase("creeps")
def the_step_was_short(m, row):
    d = walked(m)
    before, now = d.errors[row - 1 : row + 1]
    assert d.steep > 3.9 * d.flat
    assert np.linalg.norm(now - before) < 0.65 * np.linalg.norm(before)


@claims.phrase("converged", "at_minimum")
def it_has_arrived(m, row):
    assert walked(m).has_converged(row)


@claims.phrase("crawling", "crawling_across")
def it_is_still_on_its_way(m, row):
    d = walked(m)
    assert 0 < m.rate < d.limit
    assert d.excess[row] > d.target
    swing = swings(d)
    if m.frames["reason"][row] == "crawling_across":
        assert -1 < swing[row] / swing[row - 1] < -0.8
    else:
        assert np.linalg.norm(d.errors[row] - d.errors[row - 1]) < 0.25 * np.linalg.norm(
            d.errors[row]
        )


@claims.phrase("frozen")
def nothing_moves(m, row):
    assert np.all(walked(m).errors == walked(m).errors[0])


@claims.phrase("trough", "units_constant")
def all_x_are_equal(m, row):
    assert len(set(m.points.x)) == 1


@claims.phrase("units_given", "units_centered", "units_standardized")
def z_is_as_said(m, row):
    d = walked(m)
    assert m.values["shift"] == pytest.approx(float(d.shift), abs=1e-7)
    assert m.values["scale"] == pytest.approx(
        float(d.x.std()) if m.scaling == "standardized" else 1
    )


@claims.always
def outcomes_and_limits_hold(m):
    d = walked(m)
    d.assert_outcome(m.values["outcome"])
    d.assert_safe(m.values["safe_limit"])
    d.assert_safe(m.values["limit_in_full"])
    assert 2 / number(m.values["curvature_in_full"]) == pytest.approx(
        number(m.values["limit_in_full"]), rel=1.1e-4
    )
    if m.rate < 0.9999999 * d.limit:
        assert m.rate <= number(m.values["safe_limit"])
    if m.kept_run:
        kept(m).assert_outcome(outcome(m.kept_run))


@claims.always
def the_printed_step_adds_up_within_its_rounding(m):
    page = m.readings()
    for i, name in enumerate(("intercept", "slope")):
        w, step = shown(page[name]), shown(m.rate) * shown(page[f"gradient{i}"])
        assert shown(page[f"next_{name}"]) == pytest.approx(
            w - step, abs=0.015 * (abs(w) + abs(step))
        )


@claims.plotted
def series(m):
    d, row = walked(m), min(m.step, m.run.steps)

    def kept_lines(w0, w1, *_):
        old, x = kept(m), np.array([0.0, 1.0])
        lines = w0[:, None] + np.outer(w1, (x - d.shift) / d.scale).astype(float)
        assert lines == pytest.approx(np.array([old.lines(k)[0](x) for k in range(len(w0))]))

    return {
        "bowl": {**d.map_series(), "This run": d.holds_path, "Kept run": kept_lines},
        "line": {
            "Best fit": d.holds_line(row, best=True),
            "Line at this step": d.holds_line(row),
            "Data": tuple(m.points),
        },
        "loss": {
            "Lowest possible loss": d.holds_floor,
            "This run": d.holds_losses,
            "Kept run": lambda *columns: kept(m).holds_losses(*columns),
        },
    }
