"""A view's messages, without a browser."""

import json

import numpy as np
import pytest

from mathviz.app.holoviz import LessonView
from mathviz.models.loss_bowl import LossBowl


class Frame:
    """Stands for the page in a frame. `heard` is what has arrived since it was last asked."""

    def __init__(self, model):
        self.view, self.messages = LessonView(model), []
        self.view._send_msg = self.messages.append
        self.send("page")
        self.ask(type="Open", lesson="loss-bowl")
        self.heard()

    def send(self, kind, **fields):
        self.view._handle_msg({"frame": "one", "type": kind, **fields})

    def ask(self, **request):
        self.send("request", text=json.dumps(request))

    def heard(self):
        messages, self.messages[:] = self.messages[:], []
        return [(m["type"], m.get("moves")) for m in messages]


def test_a_gesture_is_one_change_and_reaches_the_models_other_views():
    model, seen = LossBowl(), []
    first, second = Frame(model), Frame(model)
    model.param.watch(lambda *events: seen.append((model.kept, model.kept_w0)), ["kept"])
    model.w0 = 1
    assert first.heard() == second.heard() == [("scene", 0)]
    first.ask(type="Gesture", name="keep_run")
    assert (first.heard(), second.heard()) == ([("reply", None)], [("scene", 0)])
    assert seen == [("given", 1)]


def test_the_model_learns_the_step_without_a_scene_coming_back():
    model = LossBowl()
    first, second = Frame(model), Frame(model)
    first.send("cursor", value=9, moves=0)
    assert (model.step, first.heard(), second.heard()) == (9, [], [("scene", 1)])
    second.send("cursor", value=2, moves=0)  # sent before that scene arrived
    assert model.step == 9


def test_a_watchers_answer_to_a_drag_is_shown_too():
    model = LossBowl()
    model.param.watch(lambda event: setattr(model, "rate", 0.01), "w0")
    frame = Frame(model)
    frame.ask(type="Gesture", name="move_start", numbers=[1, 1])
    assert frame.heard() == [("reply", None), ("scene", 0)]
    assert frame.view.scene.settings["rate"] == 0.01


def test_a_models_own_data_stay():
    model = LossBowl.from_data(np.arange(9.0), np.arange(9.0) ** 2)
    dataset, frame = model.dataset, Frame(model)
    frame.ask(type="Gesture", name="move_start", numbers=[1, 1])
    assert model.dataset is dataset
    assert frame.view.scene.table.startswith("9 rows")


def test_a_view_that_is_closed_lets_go_of_the_model():
    model = LossBowl()
    Frame(model).send("close")
    assert not any(model.param.watchers["rate"].values())


def test_only_a_lessons_model_can_be_shown():
    with pytest.raises(TypeError, match="a lesson's model"):
        LessonView("loss-bowl")
