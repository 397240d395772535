"""Widgets laid out in a column: all of a model's, or those that its lesson offers."""

from collections.abc import Collection
from functools import partial
from html import escape
from typing import Any
from urllib.parse import urlencode

import panel as pn

from mathviz.models.shared.base import Model
from mathviz.models.shared.own_table import TableModel

from ..engine import messages as m
from ..engine.lesson import Button, Hint
from ..pages.bundle import ASSETS
from .binding import log_stops, widgets
from .lookup import filled
from .view import LessonView

_STYLE = (ASSETS / "panel/widgets.css").read_text("utf-8")
_STYLED: dict[str, Any] = {"stylesheets": [_STYLE], "margin": 0}


def all_controls(model: Model) -> pn.Column:
    return pn.Column(*widgets(model).values())


def lesson_controls(view: LessonView, hide: Collection[str] = (), **params: Any) -> pn.Column:
    """The widgets, buttons and presets of a view's lesson. `hide` is as in a link."""
    lesson = view.lesson

    def controls(items: Any) -> pn.FlexBox:
        named = [(item.gesture if isinstance(item, Button) else item, item) for item in items]
        return _flow(*(_control(view, name, item) for name, item in named if name not in hide))

    def load(preset: Any) -> None:
        shown = {name: getattr(view.model, name) for name in lesson.display}
        view.request(m.Load(lesson.model(**{**preset, **shown}).query))

    def restore() -> None:
        """The defaults for a table are those that suit it."""
        model = view.model
        if not isinstance(model, TableModel) or model.dataset is None:
            return load({})
        source = {name: getattr(model, name) for name in TableModel.settings()}
        view.request(m.Load(urlencode(source), "suit_table"))

    column = pn.Column(controls(lesson.controls), **{"width": 290, **params})
    # A preset is made for the lesson's data. It replaces a link's table, but not a model's own.
    has_own = getattr(view.model, "dataset", None) is not None and not view.model.state["table"]
    if "presets" not in hide and not has_own:
        buttons = [_button(name, partial(load, preset)) for name, preset in lesson.presets.items()]
        column.append(_flow(_text("<strong>Presets</strong>"), *buttons, margin=(10, 0)))
    if "more" not in hide:
        # Widgets are slow to build, and most visitors never open these.
        fold = pn.widgets.Toggle(label="More settings", **_STYLED)
        more = pn.Column(visible=fold, sizing_mode="stretch_width", margin=(10, 0))
        fold.param.watch(
            lambda _: more.extend([] if len(more) else [controls(lesson.more)]), "value"
        )
        column.extend([_flow(fold, _button("Restore defaults", restore)), more])
    return column


def _control(view: LessonView, name: str, item: str | Button) -> Any:
    """A control that follows the scene's hints."""
    note, widget = _text("", css_classes=["note"]), None
    if isinstance(item, Button):
        control = _button(item.label, partial(view.request, m.Gesture(name)))
    else:
        setting = view.model.settings()[name]
        widget = widgets(view.model, [name], view.notify)[name]
        widget.param.update(sizing_mode="stretch_width", **_STYLED)
        control = pn.Column(widget, note, sizing_mode="stretch_width")
        if "description" not in widget.param:  # Panel's sliders have no place for help.
            corner = {"position": "absolute", "top": "0", "right": "0"}
            control.append(
                pn.widgets.TooltipIcon(value=escape(setting.doc), styles=corner, **_STYLED)
            )

    def follow(*events: Any) -> None:
        scene = view.scene
        hint = scene.hints.get(name, Hint())
        control.visible = not hint.hidden
        words = hint.note and filled(hint.note, view.model.readings())
        note.param.update(object=escape(words), visible=bool(words))
        if hint.low and isinstance(widget, pn.widgets.DiscreteSlider):
            stops = {*widget.values, *log_stops(setting, widget.value, hint.low)}
            if len(stops) > len(widget.values):
                widget.options = sorted(stops)

    view.param.watch(follow, "scene")
    follow()
    return control


def _button(label: str, action: Any) -> Any:
    return pn.widgets.Button(label=label, on_click=lambda _: action(), **_STYLED)


def _text(html: str, **params: Any) -> Any:
    return pn.pane.HTML(html, sizing_mode="stretch_width", **_STYLED, **params)


def _flow(*items: Any, margin: Any = 0) -> pn.FlexBox:
    return pn.FlexBox(*items, gap="8px 6px", sizing_mode="stretch_width", margin=margin)
