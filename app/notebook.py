"""A live lesson inside Jupyter. It talks to the kernel through Panel, and needs no port."""

from typing import Any

import panel as pn

from mathviz.models.shared.base import Model

from .holoviz import LessonView, lesson_controls
from .holoviz.lookup import find_lesson

_AROUND_PLOTS = 120  # pixels that the player and the status take


def show(model: Model, height: int = 500) -> pn.FlexBox:
    """The model's lesson and its controls. A change on either side reaches the other."""
    if not pn.extension._loaded:
        pn.extension(inline=True)
    plot_height = max(height - _AROUND_PLOTS, 100)
    view = LessonView(model, plot_height=plot_height, styles={"flex": "1 1 540px"}, margin=0)
    return pn.FlexBox(
        view, lesson_controls(view, width=250), gap="16px", sizing_mode="stretch_width"
    )


def mime_bundle(model: Model) -> Any:
    """What Jupyter shows for a model that ends a cell. A terminal gets the usual text."""
    from IPython.core.getipython import get_ipython

    if find_lesson(model) and hasattr(get_ipython(), "kernel"):
        return show(model)._repr_mimebundle_()
    return None
