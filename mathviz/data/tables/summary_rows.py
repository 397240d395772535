"""Rows that hold the sums or means of the rows above: at the end of a table, or of each group.

Any row can equal a sum or a mean by chance. So each match is given the rough probability of such
an accident, and a row is a summary if the product over its columns is small.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from mathviz.core.arrays import Array

from .cells import Cells
from .gap_codes import find_gap_codes

LONGEST_BLOCK = 8
LONGEST_GROUP = 5000
SUBTOTAL = "subtotal"
# The probability below which a match is no accident: for a row that looks like the others, for
# one with a name of its own, and for one that is set apart.
PLAIN, NAMED, APART = 1 / 400, 1 / 80, 1 / 5
# How much a number that matches nothing counts against its row.
MISMATCH = 30


def find_summary_rows(columns: Sequence[Cells], values: Sequence[Array | None]) -> dict[int, str]:
    """The index of each summary row, and what it holds. `values` is None for a column of text."""
    codes = [[] if column is None else _likely_codes(column) for column in values]
    if not (subtotals := _subtotals(columns, values, codes)):
        return _last_rows(columns, values, codes)
    rest = np.delete(np.arange(len(columns[0].rows)), subtotals)
    last = _last_rows(
        [cells[rest] for cells in columns], [v if v is None else v[rest] for v in values], codes
    )
    return {int(rest[i]): what for i, what in last.items()} | dict.fromkeys(subtotals, SUBTOTAL)


def _likely_codes(column: Array) -> list[float]:
    """A total would hide the codes for a gap, so they are sought above each row that may be one."""
    n = len(column)
    ends = range(max(2, n - LONGEST_BLOCK), n) if n < 1000 else [n - LONGEST_BLOCK]
    tops = [column[:end] for end in ends if not np.isnan(column[:end]).all()]
    return list({code for top in tops for code in find_gap_codes(top)[0]})


def _last_rows(
    columns: Sequence[Cells], values: Sequence[Array | None], codes: Sequence[list[float]]
) -> dict[int, str]:
    n = len(columns[0].rows)
    for end in range(max(2, n - LONGEST_BLOCK), n):
        bodies = [_Body(v, end, c) for v, c in zip(values, codes, strict=True) if v is not None]
        # A block may begin with another statistic too, but only if that row looks different.
        if not any(b.equals(end) for b in bodies) and _bar(columns, values, end, end) == PLAIN:
            continue
        block = [i for i in range(end, n) if any(b.has_number(i) for b in bodies)]
        found = {i: _summary(bodies, i, _bar(columns, values, end, i)) for i in block}
        if not any(found.values()):
            continue
        for i in block:
            what = found[i] or _companion(bodies, i)
            if found[i] or what in ("sum", "mean") or _bar(columns, values, end, i) > PLAIN:
                found[i] = what
        # Lines such as a tax may follow a total that is beyond doubt.
        is_certain = found.get(end) == "sum" and all(
            body.sum_stands_out for body in bodies if body.has_number(end)
        )
        if all(found.values()) or is_certain:
            return {i: what for i, what in found.items() if what}
    return {}


def _subtotals(
    columns: Sequence[Cells], values: Sequence[Array | None], codes: Sequence[list[float]]
) -> list[int]:
    """The rows that divide the whole table into groups, each ending in its sum."""
    numbers = [(v, c) for v, c in zip(values, codes, strict=True) if v is not None]
    starts = [0]
    while numbers and (size := _group_size(numbers, starts[-1])):
        starts.append(starts[-1] + size + 1)
    if len(starts) < 3 or starts[-1] < len(columns[0].rows) - LONGEST_BLOCK:
        return []
    chances, bar = {}, PLAIN
    for start, stop in pairwise(starts[:10]):
        if _bar(columns, values, starts[1] - 1, stop - 1) == PLAIN:
            bar = PLAIN**2
        for column, known in numbers:
            body = _Body(column[start:stop], stop - 1 - start, known)
            if body.equals(body.end) == "sum":  # A number that repeats is no further evidence.
                chances[column[stop - 1]] = body.chance(body.end, "sum")
    return [start - 1 for start in starts[1:]] if math.prod(chances.values()) < bar else []


def _group_size(numbers: Sequence[tuple[Array, list[float]]], start: int) -> int:
    """How many rows from `start` on come before one whose numbers are mostly their sums, or 0."""
    for most in (30, LONGEST_GROUP):
        cells = np.stack([column[start : start + most] for column, _ in numbers])
        plain = np.where(np.isnan(cells), 0, cells)
        is_code = [np.isin(row, codes) for row, (_, codes) in zip(cells, numbers, strict=True)]
        is_sum = np.zeros_like(cells[:, 2:], dtype=bool)
        for terms in (plain, np.where(is_code, 0, plain)):
            is_sum |= np.abs(terms.cumsum(axis=1)[:, 1:-1] - cells[:, 2:]) < 1e-9 * np.abs(
                cells[:, 2:]
            )
        if (found := 2 * is_sum.sum(axis=0) > (plain[:, 2:] != 0).sum(axis=0)).any():
            return int(found.argmax()) + 2
    return 0


@dataclass(frozen=True)
class _Body:
    """A column of numbers, whose data are taken to stop before `end`.

    A summary may count the `codes` for a gap, leave them out, or count the values they replaced.
    """

    column: Array
    end: int
    codes: list[float]

    @cached_property
    def moments(self) -> tuple[float, int]:
        return float(self.data.sum()), len(self.data)

    @cached_property
    def with_codes(self) -> Array:
        cells = self.column[: self.end]
        return cells[~np.isnan(cells)] if math.isnan(cells.sum()) else cells

    @cached_property
    def data(self) -> Array:
        cells = self.with_codes
        return cells[~np.isin(cells, self.codes)] if self.codes else cells

    @property
    def largest(self) -> float:
        return float(np.abs(self.data).max(initial=0))

    def statistics(self, what: str) -> list[float]:
        """The sum or the mean, without the codes and with them."""
        ways = [self.moments]
        if self.codes:
            ways.append((float(self.with_codes.sum()), len(self.with_codes)))
        return [total if what == "sum" else total / count for total, count in ways]

    def is_near_sum(self, value: float, slack: float) -> bool:
        """Whether it is far beyond the data, and about their sum for some values in the gaps."""
        total, count = self.moments
        ends = [total]
        if gaps := self.end - count:
            ends += [total + gaps * self.data.min(), total + gaps * self.data.max()]
        is_near = min(ends) - slack * abs(total) < value < max(ends) + slack * abs(total)
        return is_near and self.sum_stands_out and abs(value) > 2 * self.largest

    @property
    def sum_stands_out(self) -> bool:
        """Even a series that doubles does not get this far in one step."""
        return bool(abs(self.moments[0]) > 2.5 * self.largest)

    def has_number(self, i: int) -> bool:
        return self.moments[1] > 0 and not math.isnan(self.column[i])

    def equals(self, i: int, slack: float = 0.01) -> str:
        """Whether the cell is the sum or the mean, as far as its digits show."""
        if not self.has_number(i):
            return ""
        for what in ("sum", "mean"):
            if any(_rounds_to(exact, self.column[i]) for exact in self.statistics(what)):
                return what
        # The sum of rounded numbers is not the rounded sum.
        return "sum" if self.is_near_sum(self.column[i], slack) else ""

    def chance(self, i: int, what: str) -> float:
        """Roughly, the probability that a row of data would match as well."""
        count, value, data = self.moments[1], self.column[i], self.data
        exact = any(math.isclose(value, s, abs_tol=1e-12) for s in self.statistics(what))
        if what == "sum" and self.sum_stands_out and (count > 3 or not exact):
            if exact:
                return 1e-3
            # Even in a long tail, a value t times the largest so far has a chance of only 1 / t.
            is_near = self.is_near_sum(value, 0.01)
            return 0.02 if is_near else min(0.25, self.largest / abs(self.moments[0]))
        share = float((data == value).mean())
        doubles = count > 3 and np.allclose(data[-2:] * [4, 2], value)
        is_center = count > 2 and np.ptp(np.abs(data - value)) == 0  # as in a planned experiment
        if doubles or is_center or (share and not exact):
            return 1
        sample = np.append(data[-200:], value)
        step = _common_step(sample) if exact else _last_place(value)
        return max(share, step / (np.ptp(sample) + step))


def _summary(bodies: Sequence[_Body], i: int, bar: float) -> str:
    """What row i holds, if it is beyond the chance `bar` that it only happens to."""
    filled = [body for body in bodies if body.has_number(i)]
    slack = 0.01 if bar == PLAIN else 0.15  # A total may be out of date.
    matches = [(body, what) for body in filled if (what := body.equals(i, slack))]
    misses = len(filled) - len(matches)
    if misses > len(matches) or (bar == PLAIN and bodies[0].end < 3):
        return ""
    far_sums = any(what == "sum" and body.sum_stands_out for body, what in matches)
    if not far_sums and (misses == len(matches) or (misses and bar == PLAIN)):
        return ""
    surprise = -sum(math.log(body.chance(i, what)) for body, what in matches)
    if surprise - misses * math.log(MISMATCH) < -math.log(bar):
        return ""
    return " or ".join(sorted({what for _, what in matches}, reverse=True))


def _companion(bodies: Sequence[_Body], i: int) -> str:
    """The other statistic that row i holds throughout, if it stands beside a sum or a mean."""
    filled = [body for body in bodies if body.has_number(i) and body.moments[1] > 1]
    for name, statistic in (
        ("sum", np.sum),
        ("mean", np.mean),
        ("count", len),
        ("minimum", np.min),
        ("maximum", np.max),
        ("median", np.median),
        ("standard deviation", np.std),
        ("standard deviation", lambda data: np.std(data, ddof=1)),
        ("variance", lambda data: np.var(data, ddof=1)),
    ):
        if filled and all(
            any(_rounds_to(statistic(data), b.column[i]) for data in (b.data, b.with_codes))
            for b in filled
        ):
            return name
    return ""


def _bar(columns: Sequence[Cells], values: Sequence[Array | None], end: int, i: int) -> float:
    """How unlikely a match must be in row i, by how much it looks like the rows before `end`."""
    rows, start, bar = columns[0].rows, max(0, end - 50), PLAIN
    if rows[i] - rows[end - 1] > i - end + 1 and rows[end - 1] - rows[start] == end - 1 - start:
        return APART  # by the only blank line
    for cells, numbers in zip(columns, values, strict=True):
        if numbers is not None and not math.isnan(numbers[i]):
            continue
        cell, above = cells.text[i], cells.text[start:end].to_list()
        if cell in above:
            continue
        if numbers is not None:
            is_apart = end > 3 or cell != ""
        else:
            shapes = set(map(_shape, above))
            is_new = len(shapes) == 1 and _shape(cell) not in shapes
            is_apart = (is_new and end > 2) or 2 * len(set(above)) <= len(above) > 3
        if is_apart:
            return APART
        bar = NAMED
    return bar


def _shape(text: str) -> tuple[bool, ...]:
    return len(text) > 1, bool(text), text.endswith(":"), re.search(r"\d", text) is not None


def _last_place(value: float) -> float:
    """0.01 for 3.25, and 1 for a whole number."""
    digits, _, exponent = f"{value:.11e}".partition("e")
    return 10.0 ** min(0, int(exponent) - len(digits.rstrip("0").partition(".")[2]))


def _rounds_to(exact: float, shown: float) -> bool:
    return abs(exact - shown) <= 0.5001 * _last_place(shown)


def _common_step(values: Array) -> float:
    """The widest spacing of a grid that holds all the values: 5 for 10, 25 and 30."""
    place = max(min(map(_last_place, values)), np.abs(values).max() * 1e-15)
    return place * max(1, int(np.gcd.reduce(np.round((values - values[0]) / place).astype(int))))
