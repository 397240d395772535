"""What travels in a room. Students send only numbers, and get only a link and a poll's name."""

import json
from dataclasses import asdict, dataclass, field
from typing import Any, Literal, get_args

from cattrs import Converter

from ...engine.messages import BadRequest

Vote = tuple[float, ...]


@dataclass(frozen=True)
class Poll:
    """A vote is an option's number, any number, a start (x, y), or 0 for a goal that is met."""

    id: int
    kind: Literal["choice", "number", "start", "goal"]
    question: str
    options: int
    stage: Literal["open", "closed", "revealed"]


@dataclass(frozen=True)
class Show:
    """From the projector, and on to every phone. `link` is a lesson's slug and query."""

    link: str
    poll: Poll | None = None


@dataclass(frozen=True)
class Claim:
    """The projector's first message. It brings back the votes that a restarted server lacks."""

    secret: str
    show: Show
    votes: dict[str, Vote] = field(default_factory=dict)


@dataclass(frozen=True)
class End:
    pass


@dataclass(frozen=True)
class Join:
    """A phone's first message. `voter` is random, and stays the same for its browser."""

    voter: str


@dataclass(frozen=True)
class Cast:
    """From a phone, and back to it once the vote is counted."""

    poll: int
    vote: Vote


@dataclass(frozen=True)
class Tally:
    """To the projector. The votes are keyed by digests, which say nothing of the voters."""

    members: int
    poll: int
    votes: dict[str, Vote]


@dataclass(frozen=True)
class Refusal:
    reason: Literal["unknown", "full", "ended"]


RoomRequest = Claim | Show | End | Join | Cast
RoomReply = Show | Cast | Tally | Refusal

_REQUESTS = {kind.__name__: kind for kind in get_args(RoomRequest)}
_CONVERTER = Converter(forbid_extra_keys=True)


def parse(text: str, longest: int) -> RoomRequest:
    try:
        fields: dict[str, Any] = json.loads(text if len(text) <= longest else "")
        fields.get("show", {}).pop("type", None)
        request: RoomRequest = _CONVERTER.structure(fields, _REQUESTS[fields.pop("type")])
    except Exception as error:
        raise BadRequest("Not a message of a room") from error
    return request


def encode(reply: RoomReply) -> str:
    fields = asdict(reply) if isinstance(reply, Show) else vars(reply)
    return json.dumps({"type": type(reply).__name__, **fields}, separators=(",", ":")) + "\n"
