"""Everything that the browser needs to show one state, and its form on the wire."""

import json
from base64 import b64encode
from dataclasses import dataclass
from hashlib import blake2b
from typing import Any

import numpy as np

from mathviz.data.table import TableError
from mathviz.models.base import Model
from mathviz.models.own_table import TableModel

from ..plots.figure import figure_for
from ..plots.plot import Handle, Label, Layer, Plot
from ..plots.table import Cell
from .lesson import Lesson
from .tables import Desk


@dataclass(frozen=True)
class Bulk:
    """A long text that seldom changes."""

    text: str


def scene_of(lesson: Lesson[Any], model: Model, desk: Desk | None = None) -> dict[str, Any]:
    """Without the table that its link names, a scene shows nothing and says what it `needs`."""
    scene: dict[str, Any] = {}
    if desk and isinstance(model, TableModel):
        try:
            desk.supply(model)
        except TableError as error:
            return {**_link(model), "needs": str(error)}
        if (data := model.dataset) is not None:
            used = data.names[0] if model.one_feature or len(data.names) == 1 else None
            summary = (
                f"{len(data.y):,} rows: {data.target} from {used or f'{len(data.names)} features'}."
            )
            scene["table"] = " ".join([summary, *data.notes])
    picture = lesson.draw(model)
    return {
        **scene,
        **_link(model),
        "values": model.values,
        "frames": model.frames,
        "row": model.cursor_row,
        "finalStep": model.final_step,
        "plots": [_plot(p) if isinstance(p, Plot) else vars(p) for p in picture.plots],
        "layout": {"areas": picture.layout, "columns": picture.columns, "rows": picture.rows},
        "hints": {name: vars(hint) for name, hint in picture.hints.items()},
    }


def _link(model: Model) -> dict[str, Any]:
    return {"query": model.query, "settings": model.state, "cursor": model.cursor}


def _plot(plot: Plot) -> dict[str, Any]:
    return {
        **{name: value for name, value in vars(plot).items() if name != "marks"},
        "x": vars(plot.x),
        "y": vars(plot.y),
        "frame": vars(plot.frame),
        "figure": Bulk(figure_for(plot)),
        "layers": [{**vars(part), "style": None} for part in plot.of_kind(Layer)],
        "labels": [vars(part) for part in plot.of_kind(Label)],
        "handles": [vars(part) for part in plot.of_kind(Handle)],
    }


class Packer:
    """Turns scenes into JSON for one browser.

    Arrays and figures travel as blobs named by their content. A blob that the previous scene
    had is not sent again, so a change costs only what it changed.
    """

    def __init__(self) -> None:
        self._sent: set[str] = set()

    def pack(self, scene: dict[str, Any]) -> str:
        blobs: dict[str, Any] = {}
        used: set[str] = set()

        def refer(value: Bulk | Cell | np.ndarray | np.generic) -> Any:
            if isinstance(value, Cell):
                return vars(value)
            if isinstance(value, np.generic):
                return value.item()
            content = value.text.encode() if isinstance(value, Bulk) else value.tobytes()
            kind = "" if isinstance(value, Bulk) else f"{value.dtype.str}{value.shape}"
            name = blake2b(kind.encode() + content, digest_size=6).hexdigest()
            if name not in used and name not in self._sent:
                blobs[name] = _blob(value)
            used.add(name)
            return {"$": name}

        body = json.dumps(scene, default=refer, separators=(",", ":"), allow_nan=False)
        self._sent = used
        return f'{{"blobs":{json.dumps(blobs, separators=(",", ":"))},"scene":{body}}}'


def _blob(value: Bulk | np.ndarray) -> Any:
    if isinstance(value, Bulk):
        return {"value": value.text}
    if value.dtype.kind == "U":
        return {"value": value.tolist()}
    return {"float64": b64encode(value.astype("<f8").tobytes()).decode(), "shape": value.shape}
