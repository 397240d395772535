"""Panel widgets for a model's settings, made from their declarations.

Panel keeps each widget in step with a small Bokeh model. The widget's face is a native input in
the page (templates/controls.html), so it shows before any script runs and screen readers know it.
"""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar

import param
from bokeh.core.properties import Any as AnyValue
from bokeh.document import Document
from bokeh.model import DataModel
from panel.widgets import Widget

from mathviz.models.shared.base import Model
from mathviz.models.shared.settings import Choice, Count, Quantity


class ControlState(DataModel):
    value = AnyValue()


class Control(Widget):
    """The widget of one setting. Its value is text, written as in a link."""

    value = param.String("")
    face: ClassVar[str]

    _widget_type = ControlState
    # The page's stylesheet does the layout, so only the value travels.
    _rename: ClassVar[Mapping[str, str | None]] = {
        name: None for name in Widget.param if name != "value"
    }

    def __init__(self, setting: Any, **params: Any) -> None:
        super().__init__(label=setting.label, **params)
        self.setting = setting

    def _get_properties(self, doc: Document | None) -> dict[str, Any]:
        return {"value": self.value}  # Panel's own would make stylesheets for every visit.

    def _update_properties(self, *events: Any, doc: Document) -> dict[str, Any]:
        return self._get_properties(doc)

    def _process_events(self, events: dict[str, Any]) -> None:
        self.value = events["value"]  # Panel's own spends 2 ms on a busy sign that no page shows.

    def bind(self, model: Model, refuse: Callable[[list[str]], None]) -> None:
        """Pass what the learner enters to the model, and the notice for a bad value to `refuse`."""
        self.param.watch(lambda event: refuse(model.read({self.setting.name: event.new})), "value")

    def follow(self, model: Model) -> None:
        if (text := self.setting.spell(getattr(model, self.setting.name))) != self.value:
            self.value = text


class Slider(Control):
    face = "slider"


class NumberBox(Control):
    face = "box"


class Segments(Control):
    face = "segments"


def control_for(model: Model, name: str) -> Control:
    setting = model.settings()[name]
    kind: type[Control]
    if isinstance(setting, Choice):
        kind = Segments
    elif isinstance(setting, Quantity | Count) and setting.slider:
        kind = Slider
    else:
        kind = NumberBox
    return kind(setting, value=setting.spell(getattr(model, name)))
