"""A stock Panel widget for each setting, made from its declaration and bound both ways."""

import logging
import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import panel as pn
from param.parameterized import batch_call_watchers

from mathviz.core.rounding import significant
from mathviz.models.shared.base import Model
from mathviz.models.shared.settings import Choice, Count, Quantity

log = logging.getLogger(__name__)
Notify = Callable[[Sequence[str]], None]
_STOPS = 24  # in each decade of a log slider


def widgets(
    model: Model, names: Iterable[str] | None = None, notify: Notify | None = None
) -> dict[str, Any]:
    """The widgets of these settings, or of all. `notify` is told why a value was refused."""
    settings = model.settings()
    names = list(settings if names is None else names)
    if unknown := [name for name in names if name not in settings]:
        raise ValueError(f"There is no setting “{unknown[0]}”. Choose from {', '.join(settings)}.")
    return {name: _bound(model, name, notify or _notify) for name in names}


def log_stops(setting: Quantity, value: float, low: float | None = None) -> list[float]:
    """Round values at equal ratios over the slider's span and down to `low`, and `value` itself."""
    assert setting.slider
    assert setting.bounds
    start, end = setting.slider
    lowest = 10 ** math.floor(math.log10(low)) if low and low < start else start
    places = range(round(_STOPS * math.log10(lowest)), round(_STOPS * math.log10(end)))
    stops = {significant(10 ** (place / _STOPS), 2) for place in places}
    zero = [0.0] if setting.bounds[0] == 0 else []
    return sorted(
        {*zero, lowest, start, *(stop for stop in stops if lowest < stop < end), end, value}
    )


def _widget(setting: Any, value: Any) -> Any:
    w: Any = pn.widgets
    plain = {"label": setting.label, "description": setting.doc, "value": value}
    if isinstance(setting, Choice):
        return w.Select(options=setting.get_range(), **plain)
    if not isinstance(setting, Quantity | Count):
        return w.TextInput(**plain)
    whole = isinstance(setting, Count)
    if not setting.slider:
        # It has no ends, so that a value past them is refused with a reason, not silently changed.
        return w.IntInput(**plain) if whole else w.FloatInput(step=setting.step, **plain)
    if isinstance(setting, Quantity) and setting.scale == "log":
        stops = log_stops(setting, value)
        return w.DiscreteSlider(label=setting.label, value=value, options=stops, formatter="%.4g")
    start, end = setting.slider
    slider = w.IntSlider if whole else w.FloatSlider
    return slider(label=setting.label, value=value, start=start, end=end, step=setting.step or 1)


def _bound(model: Model, name: str, notify: Notify) -> Any:
    setting = model.settings()[name]
    as_text = not isinstance(setting, Quantity | Count | Choice)

    def current() -> Any:
        value = getattr(model, name)
        return setting.spell(value) if as_text else value

    widget = _widget(setting, current())

    def show(*events: Any) -> None:
        value = current()
        if isinstance(widget, pn.widgets.DiscreteSlider) and value not in widget.values:
            widget.param.update(options=sorted([*widget.values, value]), value=value)
        else:
            widget.value = value

    def change(event: Any) -> None:
        # Not `widget.value`: a log slider drops a value that is not yet among its stops.
        if event.new == current():
            return
        text = "" if event.new is None else str(event.new)
        with batch_call_watchers(model):  # One setting may bring others along.
            notices = model.read({name: text})
        show()
        if notices:
            notify(notices)

    widget.param.watch(change, "value")
    model.param.watch(show, name)
    return widget


def _notify(notices: Sequence[str]) -> None:
    for notice in notices:
        log.warning("%s", notice)
