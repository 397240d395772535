"""One room's state, and the code that only its secret gives."""

import asyncio
import hashlib
import secrets
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from ...engine.messages import BadRequest
from .messages import Show, Tally, Vote, encode

MOST_MEMBERS = 1000
LONGEST_LINK = 2**14
ALPHABET = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"  # without look-alikes


def code_for(secret: str) -> str:
    """Any server can check a claim to a code without having stored anything.

    The hash is slow, so finding a second secret for a code takes years of a processor's time.
    """
    digest = hashlib.scrypt(secret.encode(), salt=b"mathviz room", n=2**14, r=8, p=2)
    number = int.from_bytes(digest[:8])
    return "".join(ALPHABET[number // len(ALPHABET) ** i % len(ALPHABET)] for i in range(6))


def new_room() -> dict[str, str]:
    secret = secrets.token_urlsafe(24)
    return {"secret": secret, "code": code_for(secret)}


class Signal:
    """Wakes those who wait. A slow reader skips to the latest state, so nothing piles up."""

    def __init__(self) -> None:
        self.next = asyncio.Event()

    def fire(self) -> None:
        self.next.set()
        self.next = asyncio.Event()


class Room:
    def __init__(self, secret: str, show: Show) -> None:
        self.secret, self.show = secret, show
        self.votes: dict[str, Vote] = {}
        self.members = Counter[str]()
        self.shown, self.counted = Signal(), Signal()
        self.ended = False
        self.update(show)

    def update(self, show: Show) -> None:
        if len(show.link) > LONGEST_LINK or (show.poll and len(show.poll.question) > 100):
            raise BadRequest("Too long a link")
        if (show.poll and show.poll.id) != (self.show.poll and self.show.poll.id):
            self.votes = {}
        self.show, self.text, self.used_at = show, encode(show), time.monotonic()
        self.shown.fire()
        self.counted.fire()

    def end(self) -> None:
        self.ended = True
        self.shown.fire()
        self.counted.fire()

    @property
    def tally(self) -> Tally:
        return Tally(len(self.members), self.show.poll.id if self.show.poll else 0, self.votes)

    @contextmanager
    def member(self, voter: str) -> Iterator[str]:
        """Gives the key of the voter's vote."""
        key = hashlib.blake2b((self.secret + voter).encode(), digest_size=8).hexdigest()
        self.members[key] += 1
        self.counted.fire()
        try:
            yield key
        finally:
            self.members -= Counter([key])
            self.counted.fire()

    def cast(self, key: str, poll_id: int, vote: Vote) -> bool:
        """A later vote replaces an earlier one. Says whether this one now stands."""
        poll = self.show.poll
        if poll and poll.id == poll_id and poll.stage == "open" and self.allows(key, vote):
            self.votes[key] = vote
            self.counted.fire()
        return bool(poll and poll.id == poll_id and self.votes.get(key) == vote)

    def restore(self, votes: dict[str, Vote]) -> None:
        """The projector's copy may be older than a vote that is already here."""
        for key, vote in votes.items():
            if len(key) <= 16 and self.allows(key, vote):
                self.votes.setdefault(key, vote)

    def allows(self, key: str, vote: Vote) -> bool:
        if not (poll := self.show.poll) or len(vote) != (2 if poll.kind == "start" else 1):
            return False
        if key not in self.votes and len(self.votes) >= MOST_MEMBERS:
            return False
        if poll.kind in ("choice", "goal"):
            return vote[0].is_integer() and 0 <= vote[0] < poll.options
        return all(abs(number) <= 1e15 for number in vote)
