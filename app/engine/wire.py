"""Replies as JSON text. assets/scripts/transport/wire.js reads it."""

import json
from base64 import b64encode
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from xxhash import xxh3_64_hexdigest

from .messages import Reply, Scene

_dumps = partial(json.dumps, separators=(",", ":"), allow_nan=False, check_circular=False)


@dataclass(frozen=True)
class Bulk:
    """A long text that seldom changes."""

    text: str


class Packer:
    """Encodes the replies for one browser.

    Arrays and bulk texts travel as blobs named by their content. A blob that the previous scene
    had is not sent again, so a change costs only what it changed.
    """

    def __init__(self, sent: Iterable[str] = ()) -> None:
        self._sent = set(sent)

    def pack(self, reply: Reply) -> str:
        blobs: dict[str, str] = {}
        names: dict[int, str] = {}  # Layers share arrays, which the scene keeps alive.

        def refer(value: Any) -> Any:
            if isinstance(value, np.generic):
                return value.item()
            if not isinstance(value, Bulk | np.ndarray):
                return vars(value)
            if not (name := names.get(id(value))):
                name = names[id(value)] = _name(value)
                if name not in blobs and name not in self._sent:
                    blobs[name] = f'"{name}":{_blob(value)}'
            return {"$": name}

        body = _dumps({"type": type(reply).__name__, **vars(reply)}, default=refer)
        if isinstance(reply, Scene):
            self._sent = set(names.values())
        return f'{{"blobs":{{{",".join(blobs.values())}}},"reply":{body}}}'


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
