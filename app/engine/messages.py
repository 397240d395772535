"""What a page asks of Python, and what it gets back. Every request gets exactly one reply.

On the wire a message is a JSON object whose `type` is the name of its class.
`python -m tools.script_types` writes the scripts' types from these declarations.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, get_args

import numpy as np
from cattrs import Converter

from .lesson import Hint

LONGEST_REQUEST = 2**16  # as for a link; only a piece of a file may be longer


@dataclass(frozen=True)
class Open:
    """Take up a lesson that the page already shows. `has` names the blobs that it holds.

    `goal` is that of a lecturer's own task, if the page sets one: its name and its condition.
    `history` is that of the page's scene.
    """

    lesson: str
    query: str = ""
    has: tuple[str, ...] = ()
    goal: tuple[str, str] | None = None
    history: tuple[float, ...] = ()


@dataclass(frozen=True)
class Load:
    """Replace all settings by those of a link, and then call the `gesture`, if one is named."""

    query: str
    gesture: str = ""


@dataclass(frozen=True)
class Change:
    """Change one setting, to a value as it was typed.

    `cursor`, here and below, is where the player stands: the page moves it without asking.
    """

    name: str
    text: str
    cursor: float | None = None


@dataclass(frozen=True)
class Gesture:
    name: str
    numbers: tuple[float, ...] = ()
    cursor: float | None = None


@dataclass(frozen=True)
class Crowd:
    """Show runs from all these starts, in this and later scenes of the lesson."""

    starts: tuple[tuple[float, float], ...]
    cursor: float | None = None


@dataclass(frozen=True)
class Refresh:
    cursor: float | None = None


@dataclass(frozen=True)
class TablePiece:
    """Part of a file, in base64."""

    offset: int
    piece: str


@dataclass(frozen=True)
class ReadTable:
    """Read the file whose pieces have arrived. `name` is the one that it had before, if any."""

    sheet: str | None = None
    reading: str = ""
    name: str = ""


@dataclass(frozen=True)
class PreviewTable:
    name: str
    reading: str = ""


@dataclass(frozen=True)
class ExportTable:
    pass


@dataclass(frozen=True)
class ForgetTable:
    pass


StateRequest = Load | Change | Gesture | Crowd | Refresh
TableRequest = TablePiece | ReadTable | PreviewTable | ExportTable | ForgetTable
Request = Open | StateRequest | TableRequest


@dataclass(frozen=True)
class Layout:
    areas: Sequence[str] = (".",)
    columns: str = ""
    rows: str = ""


@dataclass(frozen=True)
class Scene:
    """All that the page needs to show one state at every step. It answers a `StateRequest`.

    Without the table that its link names, a scene shows nothing and says what it `needs`.
    `idea` is the condition of the key idea that applies. `goals` says where each task is met.
    """

    query: str
    settings: Mapping[str, Any]
    cursor: str
    notices: Sequence[str] = ()
    needs: str = ""
    table: str = ""
    lead: str = ""
    idea: str = ""
    goals: Mapping[str, np.ndarray] = field(default_factory=dict)
    values: Mapping[str, Any] = field(default_factory=dict)
    frames: Mapping[str, np.ndarray] = field(default_factory=dict)
    history: np.ndarray | None = None
    row: int = 0
    final_step: int = 0
    plots: Sequence[Any] = ()
    layout: Layout = Layout()
    hints: Mapping[str, Hint] = field(default_factory=dict)


@dataclass(frozen=True)
class Opened:
    """`version` is that of the scripts which belong to this Python."""

    version: str


@dataclass(frozen=True)
class ColumnPreview:
    """A column's `Reading`, and what came of it. One that is `suggested` makes a good feature."""

    name: str
    kind: str
    decimal: str
    order: str
    gaps: Sequence[str]
    usable: bool
    suggested: bool
    two_levels: bool
    choices: Sequence[tuple[str, str]]
    note: str
    examples: Sequence[str]


@dataclass(frozen=True)
class ExtraRow:
    """A row that the user can skip or keep."""

    number: int
    text: str
    kept: bool


@dataclass(frozen=True)
class Preview:
    """How a table was read, with the corrections in `reading`."""

    table: str
    reading: str
    rows: int
    sheets: Sequence[str]
    sheet: str
    columns: Sequence[ColumnPreview]
    extra_rows: Sequence[ExtraRow]
    notes: Sequence[str]


@dataclass(frozen=True)
class Csv:
    text: str


@dataclass(frozen=True)
class Done:
    pass


@dataclass(frozen=True)
class Problem:
    """Why a `TableRequest` failed."""

    message: str


Reply = Scene | Opened | Preview | Csv | Done | Problem

_REQUESTS = {kind.__name__: kind for kind in get_args(Request)}
_CONVERTER = Converter(forbid_extra_keys=True)


class BadRequest(ValueError):
    """Something that no page sends."""


def parse_request(text: str) -> Request:
    try:
        fields = json.loads(text)
        request: Request = _CONVERTER.structure(fields, _REQUESTS[fields.pop("type")])
    except Exception as error:
        raise BadRequest("Not a request") from error
    if len(text) > LONGEST_REQUEST and not isinstance(request, TablePiece):
        raise BadRequest("Too long a request")
    return request
