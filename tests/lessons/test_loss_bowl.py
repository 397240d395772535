import numpy as np
import pytest

from mathviz.core.linalg.scaling import SCALINGS
from mathviz.models.loss_bowl import LossBowl

FULL = (
    "w0=-2&w1=0.5&rate=0.1&n=20&offset=1.2&spread=2&noise=0.4&y_scale=1&seed=7&moved=3:1.5:4"
    "&step=7&scaling={}&kept=none&kept_w0=-2&kept_w1=0.5&kept_rate=0.32"
)


@pytest.mark.parametrize(
    ("link", "intercept", "slope", "loss"),
    [
        (FULL.format("given"), -0.412436, 2.12699, 0.611895),
        (FULL.format("centered"), 1.64798, 0.71588, 0.84523),
        (FULL.format("standardized"), 1.64798, 0.548602, 0.812029),
    ],
)
def test_links_keep_their_numbers(link, intercept, slope, loss):
    model, notices = LossBowl.from_query(link)
    shown = model.readings()
    assert notices == []
    assert (shown["intercept"], shown["slope"], shown["loss"]) == pytest.approx(
        (intercept, slope, loss), rel=1e-5
    )


def test_every_scaling_starts_and_ends_on_the_same_line():
    models = [LossBowl(scaling=kind, step=500) for kind in SCALINGS]
    x, y = models[0].points
    for model in models:
        assert model.run.loss[0] == pytest.approx(np.mean((y + 2 - 0.5 * x) ** 2))
        line = model.problem.scaling.to_line(model.run.path[-1])
        assert line[::-1] == pytest.approx(np.polyfit(x, y, 1))


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({}, "converged"),
        ({"rate": 0}, "frozen"),
        ({"rate": 0.001}, "crawling"),
        ({"rate": 1e-300}, "crawling"),
        ({"rate": 0.999, "scaling": "standardized"}, "crawling_across"),
        ({"rate": 1, "scaling": "standardized"}, "bouncing"),
        ({"rate": LossBowl().problem.bowl.limit}, "bouncing"),
        ({"rate": 1000}, "diverged"),
        ({"n": 1}, "converged"),
        ({"spread": 0, "scaling": "standardized"}, "converged"),
        ({"offset": 49.5, "spread": 99, "n": 100}, "diverged"),
        ({"offset": 49.5, "spread": 99, "n": 100, "rate": 2e-4}, "crawling"),
        ({"y_scale": 1e5}, "converged"),
    ],
)
def test_each_run_ends_in_its_verdict(settings, reason):
    model = LossBowl(**settings)
    assert model.readings(model.final_step)["reason"] == reason
    assert (model.values["shape"] == "trough") == (np.ptp(model.points.x) == 0)


@pytest.mark.parametrize("kind", SCALINGS)
@pytest.mark.parametrize("rate", [0.1, 50])
def test_a_start_on_the_minimum_stays_there(kind, rate):
    model = LossBowl(scaling=kind, rate=rate)
    model.move_start(*model.problem.best_weights(model.start))
    assert set(model.frames["reason"]) == {"at_minimum"}
    assert not model.run.gradient.any()


def test_a_loss_that_falls_before_it_diverges_is_not_called_converging():
    model = LossBowl(rate=0.4, w0=-1.2, w1=2.3)
    assert model.run.loss[1] < model.run.loss[0]
    assert model.frames["reason"][1] == "will_diverge"


def test_continuing_starts_where_the_run_stood():
    model = LossBowl(scaling="standardized", step=3)
    rest = model.run.path[3:10]
    model.continue_from_here()
    assert model.step == 0
    assert model.run.path[:7] == pytest.approx(rest)


def test_a_kept_run_survives_other_settings():
    model = LossBowl(rate=0.1)
    path = model.run.path
    model.keep_run()
    model.param.update(rate=0.3, scaling="centered", w0=1)
    assert model.kept_run.path == pytest.approx(path)


@pytest.mark.parametrize("link", ["rate=0.1&moved=3:1.5:4", "kept=given&kept_rate=0.1"])
def test_a_kept_run_survives_other_data_and_the_link(link):
    model, _ = LossBowl.from_query(link)
    loss = (model.kept_run or model.run).loss
    if not model.kept_run:
        model.keep_run()
    model.move_point(2, -3, 0)
    model.new_data()
    model.read({"n": "5", "noise": "2"})
    assert model.kept_run.loss == pytest.approx(loss)
    assert LossBowl.from_query(model.query)[0].kept_run.loss == pytest.approx(loss)
    model.keep_run()
    assert model.kept_run.loss == pytest.approx(model.run.loss)


@pytest.mark.parametrize("text", ["banana", "0,1.2,2,0.4,1,7,", "20,1.2,2,0.4,1,7,3:1"])
def test_bad_kept_data_are_named(text):
    model, (notice,) = LossBowl.from_query(f"kept=given&kept_data={text}")
    assert "Kept data" in notice
    assert model.kept_run.loss == pytest.approx(model.run.loss)


@pytest.mark.parametrize("name", ["n", "offset", "spread", "y_scale", "seed"])
def test_dragged_points_stay_with_their_sample(name):
    model, _ = LossBowl.from_query(f"{name}=4&moved=3:1.5:4")
    model.read({name: "4", "rate": "0.1"})
    assert model.moved == ((3, 1.5, 4),)
    model.read({name: "5"})
    assert model.moved == ()


def test_the_limit_as_shown_does_not_diverge():
    assert LossBowl().values["safe_limit"] == "0.374"
    assert LossBowl(rate=0.374).run.steps_needed is not None
    assert LossBowl(rate=0.375).run.verdict == "diverged"
