import subprocess
import sys

import panel as pn
import param
import pytest

from mathviz.app.catalog import LESSONS
from mathviz.app.holoviz import widgets
from mathviz.models.gradient import USUAL_RATES, Gradient
from mathviz.models.loss_bowl import LossBowl
from mathviz.models.shared.bit_set import BitSet
from mathviz.models.shared.formula import Formula, Ranges
from mathviz.models.shared.settings import Choice, Count, Moves, Numbers, Quantity


def another(setting, value):
    """A value that the setting can take, and does not have."""
    match setting:
        case Choice():
            return next(option for option in setting.labels if option != value)
        case Quantity() | Count():
            return next(end for end in setting.slider or (*setting.bounds[::-1],) if end != value)
        case BitSet():
            return (1, 9)
        case Formula():
            return f"{setting.families[0][0]}^2"
        case Ranges():
            return (-3.0, 3.0) * setting.axes
        case Moves():
            return ((0, 0.5, 0.25),)
        case Numbers():
            return (next(end for end in setting.span if end != value[0]), *value[1:])
    return "20,1.2,2,0.4,1,7," if setting.name == "kept_data" else "text"


@pytest.mark.parametrize("slug", LESSONS)
def test_every_setting_has_a_widget_that_works_both_ways(slug):
    model = LESSONS[slug].model()
    made = widgets(model)
    assert list(made) == list(model.settings())
    for name, setting in model.settings().items():
        widget, before = made[name], getattr(model, name)
        shown, other = widget.value, another(setting, before)
        assert type(widget).__module__.startswith("panel.widgets")
        assert widget.label == setting.label
        widget.value = setting.spell(other) if isinstance(shown, str) else other
        assert getattr(model, name) == other, name
        setattr(model, name, before)
        assert widget.value == shown, name


@pytest.mark.parametrize("slug", LESSONS)
def test_plain_panel_shows_a_model(slug):
    model = LESSONS[slug].model()
    before = model.state
    for shown in (pn.panel(model), pn.Param(model)):
        shown.get_root()
    assert model.state == before


def test_plain_widgets_have_labels_and_ranges():
    model = LossBowl()
    made = {widget.label: widget for widget in pn.Param(model).layout[1:]}
    assert made["Feature x"].options["Centered"] == "centered"
    noise = made[model.param.noise.label]
    assert (noise.start, noise.end) == model.param.noise.slider
    assert isinstance(made[model.param.w0.label], pn.widgets.FloatInput)


def test_a_log_slider_keeps_a_value_between_or_past_its_stops():
    model = LossBowl()
    slider = widgets(model)["rate"]
    assert {0.001, 0.01, 0.1} <= set(slider.values)
    for rate in (0.123456, 900.0, 1e-9):
        model.rate = rate
        assert (slider.value, model.rate) == (rate, rate)
    slider.value = 0.25001
    assert (slider.value, model.rate) == (0.25001, 0.25001)


def test_a_refused_value_is_explained_and_taken_back():
    model, notices = LossBowl(), []
    box = widgets(model, ["moved"], notices.extend)["moved"]
    box.value = "nonsense"
    assert (box.value, model.moved) == ("", ())
    assert "a list like" in notices[0]


def test_a_widget_brings_along_what_the_pages_control_does():
    model = Gradient()
    made = widgets(model)
    made["data"].value = other = another(model.param.data, model.data)
    assert made["rate"].value == model.rate == USUAL_RATES[other]


def test_functions_can_depend_on_settings_and_readings():
    model, seen = LossBowl(rate=0.1, step=3), []
    loss, doubled = model.live_readings()["loss"], model.param.rate.rx() * 2
    pn.bind(lambda readings: seen.append(readings["loss"]), model.live_readings(), watch=True)
    param.depends(model.param.rate, watch=True)(lambda rate: seen.append(model.run.loss[3]))
    assert loss.rx.value == model.run.loss[3]
    model.rate = 0.2
    wanted = LossBowl(rate=0.2).run.loss[3]
    assert (loss.rx.value, doubled.rx.value, seen) == (wanted, 0.4, [wanted, wanted])


def test_a_watchers_error_is_not_blamed_on_the_value():
    model = LossBowl()
    model.param.watch(lambda event: int("one"), "rate")
    with pytest.raises(ValueError, match="invalid literal"):
        model.rate = 0.2


def test_the_library_and_the_usual_server_do_without_panel():
    script = (
        "import sys, mathviz.app.cli.main, mathviz.app.server.run, mathviz.app.catalog;"
        "print({'panel', 'holoviews'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
