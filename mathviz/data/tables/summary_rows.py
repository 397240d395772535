"""Rows at the end of a table that hold the sums or means of the rows above.

Any row can equal a sum or a mean by chance. So each match is given the rough probability of such
an accident, and a row is a summary if the product over its columns is small.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mathviz.core.arrays import Array

from .cells import Cells

LONGEST_BLOCK = 8
# The probability below which a match is no accident: for a row that looks like the others, for
# one with a name of its own, and for one that is set apart.
PLAIN, NAMED, APART = 1 / 400, 1 / 80, 1 / 5
# How much a number that matches nothing counts against its row.
MISMATCH = 30


def find_summary_rows(columns: Sequence[Cells], values: Sequence[Array | None]) -> dict[int, str]:
    """The index of each summary row, and what it holds. `values` is None for a column of text."""
    n = len(columns[0].rows)
    for end in range(max(2, n - LONGEST_BLOCK), n):
        bodies = [_Body(column, end) for column in values if column is not None]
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


@dataclass(frozen=True)
class _Body:
    """A column of numbers, whose data are taken to stop before `end`."""

    column: Array
    end: int

    @cached_property
    def moments(self) -> tuple[float, int]:
        data = self.column[: self.end]
        if math.isnan(total := float(data.sum())):
            return float(np.nansum(data)), int((~np.isnan(data)).sum())
        return total, self.end

    @property
    def data(self) -> Array:
        return self.column[: self.end][~np.isnan(self.column[: self.end])]

    @property
    def sum_stands_out(self) -> bool:
        """Even a series that doubles does not get this far in one step."""
        return bool(abs(self.moments[0]) > 2.5 * np.abs(self.data).max(initial=0))

    def has_number(self, i: int) -> bool:
        return self.moments[1] > 0 and not math.isnan(self.column[i])

    def equals(self, i: int, slack: float = 0.01) -> str:
        """Whether the cell is the sum or the mean, as far as its digits show."""
        if not self.has_number(i):
            return ""
        (total, count), value = self.moments, self.column[i]
        if _rounds_to(total, value):
            return "sum"
        if _rounds_to(total / count, value):
            return "mean"
        # The sum of rounded numbers is not the rounded sum.
        return "sum" if abs(value - total) < slack * abs(total) and self.sum_stands_out else ""

    def chance(self, i: int, what: str) -> float:
        """Roughly, the probability that a row of data would match as well."""
        (total, count), value, data = self.moments, self.column[i], self.data
        exact = math.isclose(value, total if what == "sum" else total / count, abs_tol=1e-12)
        if what == "sum" and self.sum_stands_out and (count > 3 or not exact):
            return 1e-3 if exact else 0.02 if math.isclose(value, total, rel_tol=0.01) else 0.25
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
    slack = 0.15 if bar == APART else 0.01  # A total may be out of date.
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
        if filled and all(_rounds_to(statistic(b.data), b.column[i]) for b in filled):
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
