"""Numbers that stand for a gap, such as −999 in a column of rainfall."""

import re
from collections.abc import Collection

import numpy as np

from mathviz.core.arrays import Array

# Few true values look like these: nines, one digit repeated, and the ends of 16-bit integers.
_DISTINCTIVE = re.compile(r"-?(?:9{2,}(?:\.9+)?|9{2,}[78]|([78])\1{2,}|3276[78])|-9\.9+|65535")
# Many do like these.
_ROUND = re.compile(r"-(?:[1-9]00+|[19]|([1-6])\1{2,}|[78]{2})")
_MOST = 3


def find_gap_codes(values: Array, known: Collection[float] = ()) -> tuple[list[float], list[float]]:
    """The codes in a column, and the numbers that might be codes but lie too near the rest.

    A code is at an end of the column's range. Less is asked of one `known` from other columns.
    """
    ends = (np.nanmin(values), np.nanmax(values))
    if not any(map(_is_conventional, ends)):
        return [], []
    levels, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    low, high = _run(levels[levels < 0]), _run(levels[levels > 0][::-1])
    codes: list[float] = []
    # Codes come in families, such as −999 and −998, so the innermost is judged for them all.
    for k in range(low, 0, -1):
        rest = levels[k : len(levels) - high] if len(levels) - high - k > 1 else levels[k:]
        if _is_far(levels[k - 1], int(counts[:k].max()), rest, known):
            codes += levels[:k].tolist()
            break
    for k in range(high, 0, -1):
        if _is_far(levels[-k], int(counts[-k:].max()), levels[len(codes) : -k], known):
            codes += levels[-k:].tolist()
            break
    suspects = []
    if len(levels) > 2 and low and levels[0] < -9 and levels[1] >= 0:
        suspects.append(float(levels[0]))
    if len(levels) > 2 and high and levels[-1] > 3 * abs(levels[-2]):
        suspects.append(float(levels[-1]))
    return codes, [value for value in suspects if value not in codes]


def _is_conventional(value: float) -> bool:
    return any(form.fullmatch(f"{value:.15g}") for form in (_DISTINCTIVE, _ROUND))


def _run(levels: Array) -> int:
    """How many of the first levels look like codes."""
    first = levels[:_MOST]
    return next((k for k, value in enumerate(first) if not _is_conventional(value)), len(first))


def _is_far(code: float, count: int, rest: Array, known: Collection[float]) -> bool:
    """Whether a number lies far apart from the sorted other values of its column."""
    if len(rest) < 2:
        return len(rest) == 1 and code < -9 and code in known
    span = rest[-1] - rest[0]
    if code > 0:
        # Prices end in 9, and counts have long tails.
        prices = 2 * sum(f"{value:.15g}".endswith("9") for value in rest[-9:]) > len(rest[-9:])
        times = 1 if code in known else 3 if count > 1 else 5
        return bool(not prices and code > 2 * rest[-1] and code - rest[-1] > times * span)

    distance, nearest = rest[0] - code, rest[:6]
    spacing = (nearest[-1] - nearest[0]) / (len(nearest) - 1)
    is_distinctive = _DISTINCTIVE.fullmatch(f"{code:.15g}") is not None
    if rest[0] >= 0:  # It is the one negative value.
        if code in known and code < -9:
            return True
        if code >= -9:
            return bool(count > 1 and distance > 5 * spacing)
        return bool(distance > spacing * (2 if is_distinctive else 3 if count > 1 else 12))
    if code > 2 * rest[0] or code >= -9:
        return False
    if is_distinctive or count > 1 or code in known:
        return bool(distance > max(span / 2, 3 * spacing))
    return bool(distance > 2 * span and rest[-1] > 0)
