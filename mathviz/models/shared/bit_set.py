"""A setting that holds a set of small numbers in few characters."""

from base64 import b64decode, urlsafe_b64encode
from typing import Any

import param

_VERSION = "1."


class BitSet(param.Parameter[tuple[int, ...]]):
    """Rising whole numbers below `count`. In a link: a version, then a bit for each in base64."""

    __slots__ = ("count",)

    def __init__(self, count: int, **kwargs: Any) -> None:
        self.count = count
        super().__init__(default=(), **kwargs)

    def _validate(self, val: Any) -> None:
        if not isinstance(val, tuple) or not all(0 <= k < self.count for k in val):
            raise ValueError(f"{self.name} must be {self.expects}")

    @property
    def expects(self) -> str:
        return "empty, or the code that the page wrote"

    def parse(self, text: str) -> tuple[int, ...]:
        if text and not text.startswith(_VERSION):
            raise ValueError(text)
        code = text.removeprefix(_VERSION)
        packed = b64decode(code + "=" * (-len(code) % 4), b"-_", validate=True)
        if len(packed) > self.count // 8 + 1:
            raise ValueError(text)
        bits = int.from_bytes(packed, "little")
        return tuple(k for k in range(bits.bit_length()) if bits >> k & 1)

    def spell(self, value: tuple[int, ...]) -> str:
        if not value:
            return ""
        packed = sum(1 << k for k in value).to_bytes(max(value) // 8 + 1, "little")
        return _VERSION + urlsafe_b64encode(packed).decode().rstrip("=")
