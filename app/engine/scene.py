"""Everything that the browser needs to show one state, and its form on the wire."""

import json
from base64 import b64encode
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from xxhash import xxh3_64_hexdigest

from mathviz.data.tables.table import TableError
from mathviz.models.shared.base import Model
from mathviz.models.shared.own_table import TableModel

from ..marks.plot import Handle, Label, Layer, Plot, Series, glyphs_of
from ..marks.scales import scaled
from ..marks.table import Cell
from .lesson import Lesson
from .tables import Desk

_dumps = partial(json.dumps, separators=(",", ":"), allow_nan=False, check_circular=False)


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
        "lead": lesson.text.lead(model.state),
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
    plot = scaled(plot)
    layers = plot.of_kind(Layer)
    return {
        **{name: value for name, value in vars(plot).items() if name != "marks"},
        "x": vars(plot.x),
        "y": vars(plot.y),
        "frame": vars(plot.frame),
        "figure": Bulk(glyphs_of(layers)),
        "series": [vars(part) for part in plot.of_kind(Series)],
        "layers": [{**vars(part), "style": None} for part in layers],
        "labels": [vars(part) for part in plot.of_kind(Label)],
        "handles": [vars(part) for part in plot.of_kind(Handle)],
    }


class Packer:
    """Turns scenes into JSON for one browser.

    Arrays and figures travel as blobs named by their content. A blob that the previous scene
    had is not sent again, so a change costs only what it changed.
    """

    def __init__(self, sent: Iterable[str] = ()) -> None:
        self._sent = set(sent)

    def pack(self, scene: dict[str, Any]) -> str:
        blobs: dict[str, str] = {}
        names: dict[int, str] = {}  # Layers share arrays, which the scene keeps alive.

        def refer(value: Bulk | Cell | np.ndarray | np.generic) -> Any:
            if isinstance(value, Cell):
                return vars(value)
            if isinstance(value, np.generic):
                return value.item()
            if not (name := names.get(id(value))):
                name = names[id(value)] = _name(value)
                if name not in blobs and name not in self._sent:
                    blobs[name] = f'"{name}":{_blob(value)}'
            return {"$": name}

        body = _dumps(scene, default=refer)
        self._sent = set(names.values())
        return f'{{"blobs":{{{",".join(blobs.values())}}},"scene":{body}}}'


def _name(value: Bulk | np.ndarray) -> str:
    if isinstance(value, Bulk):
        return xxh3_64_hexdigest(value.text.encode())[:12]
    return xxh3_64_hexdigest(value.tobytes(), seed=hash((value.dtype.num, value.shape)))[:12]


def _blob(value: Bulk | np.ndarray) -> str:
    if isinstance(value, Bulk):
        return _dumps({"value": value.text})
    if value.dtype.kind == "U":
        return _dumps({"value": value.tolist()})
    numbers = b64encode(value.astype("<f8", copy=False).tobytes()).decode()
    return f'{{"float64":"{numbers}","shape":{list(value.shape)}}}'  # Base64 needs no escaping.
