"""Whether a column holds numbers, dates or categories, and its values as such."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Literal

import numpy as np
import polars as pl

from mathviz.core.arrays import Array

from .cells import Cells
from .column import Column
from .corrections import Reading
from .dates import LIKE_A_DATE, likely_orders, read_dates, spell_date
from .gap_codes import find_gap_codes
from .limits import MAX_COLUMNS
from .spelling import COMMA, POINT, is_missing, read_numbers
from .wording import counted, listed, quoted

EXAMPLES = 5
# Categories with more levels than this are features only on request.
USUAL_LEVELS = 50
# Beyond these sizes, squares and their products would overflow or vanish.
LARGEST, FINEST = 1e40, 1e-40
MARKS = {".": "decimal-point", ",": "decimal-comma"}

# A class of whole numbers: 3+, >3, 3-5, or "3 or more" in any language.
_CLASS = re.compile(
    r"(?:[<>≤≥≦≧]=? ?|[^\W\d]{2}\D*)(\d+)\D*|(\d+) ?(?:\+|[-–~] ?\d+|\D*[^\W\d]{2}\D*)"
)


def read_column(cells: Cells, asked: Reading, mark: str, codes: Collection[float]) -> Column:
    """`mark` is the decimal mark, if it is known, and `codes` stand for gaps in the file."""
    kind = asked.kind or ("date" if asked.order else "number" if asked.decimal else _kind(cells))
    if kind == "number":
        column = _numbers(cells, asked, mark, codes)
    elif kind == "date":
        column = _dates(cells, asked)
    else:
        column = _categories(cells, asked)
    if column.kind != "unusable":
        if np.nanmin(column.values) == np.nanmax(column.values):
            column = column.set_aside("Constant.")
        elif np.isnan(column.values).mean() > 0.5:
            column = column.set_aside("Mostly gaps.")

    shown = [text[:60] for text in cells.text[:EXAMPLES]]
    if column.kind in ("number", "date"):
        shown = ["gap" if np.isnan(v) else f"{v:.15g}" for v in column.values[:EXAMPLES]]
    return replace(column, examples=tuple(shown), reading=replace(column.reading, kind=kind))


def _kind(cells: Cells) -> str:
    if cells.are_numbers:
        values = cells.numbers.values
        if np.nanmin(values) > 19e6 and np.nanmax(values) < 21e6 and len(values) > 3:  # 20240131
            days = read_dates(cells.text.filter(cells.numbers.is_number))["year-first"]
            return "number" if np.isnan(days).any() else "date"
        return "category" if _has_classes(cells) else "number"
    filled = cells.text.filter(~is_missing(cells.text))
    sample = filled.gather_every(len(filled) // 50 + 1)
    if 2 * sample.str.contains(r"\d\d").sum() <= len(sample):
        return "category"
    is_date = ~np.isnan(np.stack([*read_dates(sample).values()])).all(axis=0)
    if sample.str.contains(r"^\d{4}[-/]\d\d$").all() and not is_date.all():
        return "category"  # Seasons, such as 2011-12 and 2012-13
    like_dates = is_date | sample.str.contains(LIKE_A_DATE).to_numpy()
    return "date" if 2 * like_dates.sum() > len(sample) else "category"


def _has_classes(cells: Cells) -> bool:
    """Whether a few whole numbers end in an open class, as 0, 1, 2, 3+ do."""
    if cells.numbers.is_number.all() or not 0 < len(words := cells.words.unique()) <= USUAL_LEVELS:
        return False
    numbers = np.unique(cells.numbers.values[cells.numbers.is_number])
    if (numbers % 1).any() or len(numbers) > min(USUAL_LEVELS - 1, max(4, len(cells.rows) / 2)):
        return False
    classes = (_CLASS.fullmatch(unicodedata.normalize("NFKC", word[:40])) for word in words)
    return any(not numbers[0] < int(c[1] or c[2]) < numbers[-1] for c in classes if c)


def _numbers(cells: Cells, asked: Reading, mark: str, known: Collection[float]) -> Column:
    numbers, doubtful = cells.numbers, cells.numbers.doubtful
    cautions = [f"The unit {quoted(numbers.unit)} is left off."] if numbers.unit else []
    if len(proven := numbers.proven) == 2:
        point, comma = (cells.first(numbers.marks == code) for code in (POINT, COMMA))
        cautions.append(f"Both decimal marks occur: {point}, {comma}.")
    elif asked.decimal and proven - {mark}:
        other = cells.first(np.isin(numbers.marks, (POINT, COMMA)))
        cautions.append(f"{other} can only be read with the other decimal mark.")
    if doubtful.any():
        ways = {m: f"{numbers.with_mark(m)[doubtful.argmax()]:.15g}" for m in MARKS}
        if not mark:
            both = " or ".join(sorted(ways.values(), key=lambda way: abs(float(way))))
            note = f"{cells.first(doubtful)} could mean {both}. Choose its decimal mark."
            choices = tuple((MARKS[m], way) for m, way in ways.items())
            return Column(cells.name, "unusable", note, asked, choices=choices)
        if not proven and (mark == "," or "." not in ways[mark] or cells.look_like_thousands):
            cautions.append(f"{cells.first(doubtful)} is read as {ways[mark]}.")

    values = numbers.with_mark(mark or ".")
    codes: list[float] = []
    if asked.gaps is not None:
        given = read_numbers(pl.Series(asked.gaps, dtype=pl.String)).with_mark(mark or ".")
        is_code = np.isin(values, given) | cells.text.is_in(asked.gaps).to_numpy()
    elif numbers.is_number.any():
        codes, suspects = find_gap_codes(values, known)
        codes = [code for code in codes if code < 0 or len(numbers.sign_names) == 1]
        is_code = np.isin(values, codes)
        cautions += [f"{code:g} lies far from the rest, and is read as a gap." for code in codes]
        cautions += [
            f"{cells.first(values == value)} could be a code for a gap, but is read as a number."
            for value in suspects
        ]
    else:
        is_code = numbers.is_number
    if is_code.any():
        values = np.where(is_code, np.nan, values)
    if np.isnan(values).all():
        return Column(cells.name, "unusable", "No numbers.", asked)

    units = [(numbers.signs == k) & ~is_code for k in range(1, len(numbers.sign_names))]
    if "%" in numbers.sign_names:
        cautions.append("Percentages are read as fractions: 50% is 0.5.")
        units.append((numbers.signs == 0) & (np.abs(values) > 0))
    if len(units := [unit for unit in units if unit.any()]) > 1:
        mixed = f"{cells.first(units[0])} and {cells.first(units[1])} are in different units."
        if not asked.kind:
            choices = (("number", "each number as it stands"),)
            return Column(cells.name, "unusable", mixed, asked, choices=choices)
        cautions.append(mixed)

    size = np.nanmax(np.abs(values))
    spread = np.nanmax(values) - np.nanmin(values) if size <= LARGEST else np.inf
    if size > LARGEST or 0 < spread < FINEST:
        note = f"{cells.first(np.abs(values) == size)} is too extreme to square. Use other units."
        return Column(cells.name, "unusable", note, asked)
    if size > 2**53 and spread < 1e-10 * size:
        cautions.append("Only about 16 digits are kept; subtract the part that all cells share.")
    gaps = tuple(f"{code:.15g}" for code in codes) if asked.gaps is None else asked.gaps
    reading = Reading(decimal=MARKS.get(mark, ""), gaps=gaps)
    summary = "Decimal commas." if proven == {","} else ""
    return _usable(cells, "number", values, reading, summary, cautions)


def _dates(cells: Cells, asked: Reading) -> Column:
    # Dates repeat, and taking them apart is slow.
    texts = cells.text.unique(maintain_order=True)
    readings = read_dates(texts.set(texts.is_in(asked.gaps or []), ""))
    valid = {order: ~np.isnan(days) for order, days in readings.items()}
    any_way = np.any(list(valid.values()), axis=0)
    if not any_way.any() or (not asked.kind and 2 * any_way.sum() < (~is_missing(texts)).sum()):
        note = "Times, or dates that cannot be read. Write dates like 2024-01-31."
        return Column(cells.name, "unusable", note, asked)

    orders = likely_orders(readings, texts[int(any_way.argmax())])
    if asked.order:
        orders = [asked.order]
    elif (valid["month-first"] > valid["day-first"]).any() and (
        valid["day-first"] > valid["month-first"]
    ).any():
        orders = orders if orders == ["year-first"] else ["day-first", "month-first"]
    if len(orders) > 1:
        one, other = (readings[order] for order in orders[:2])
        i = int(np.argmax((np.abs(one - other) > 0) * 2 + (valid[orders[0]] != valid[orders[1]])))
        choices = tuple(
            (order, spell_date(readings[order][i]) if valid[order][i] else "a gap")
            for order in orders
        )
        place = cells.first((cells.text == texts[i]).to_numpy())
        ways = " or ".join(date for _, date in choices)
        note = f"Day and month cannot be told apart: {place} could mean {ways}. Choose their order."
        return Column(cells.name, "unusable", note, asked, choices=choices)

    (order,) = orders
    if not valid[order].any():
        return Column(cells.name, "unusable", f"No cell is a date when read {order}.", asked)
    days = readings[order]
    if len(texts) < len(cells.text):
        days = cells.text.replace_strict(texts, pl.Series(days)).to_numpy()
    first = np.nanmin(days)
    has_order = not np.array_equal(readings["day-first"], readings["year-first"], equal_nan=True)
    how = f", read {order.replace('-', ' ')}," if has_order else ""
    caution = f"Dates{how} count in days since {spell_date(first)}."
    reading = Reading(order=order if has_order else "", gaps=asked.gaps or ())
    return _usable(cells, "date", days - first, reading, "", [caution])


def _categories(cells: Cells, asked: Reading) -> Column:
    if asked.gaps is None:
        missing = is_missing(cells.text)
        gaps = tuple(
            cells.text.filter(missing & (cells.text != "").to_numpy()).unique().sort()[:20]
        )
    else:
        missing, gaps = cells.text.is_in(["", *asked.gaps]).to_numpy(), asked.gaps
    text = cells.text.filter(~missing)
    if text.is_empty():
        return Column(cells.name, "unusable", "No values.", asked)

    # Each level's spellings, the most common first.
    spellings: dict[str, list[str]] = {}
    if (count := text.n_unique()) <= 5 * MAX_COLUMNS:
        tally = text.rename("text").value_counts().sort("count", "text", descending=[True, False])
        for spelling in tally["text"]:
            is_exact = asked.kind == "exact-category"
            spellings.setdefault(_composed(spelling) if is_exact else _key(spelling), []).append(
                spelling
            )
        count = len(spellings)
    if count > MAX_COLUMNS + 1:
        limit = f"would pass the limit of {MAX_COLUMNS} columns"
        note = f"Free text: its {count:,} different values {limit}."
        return Column(cells.name, "unusable", note, asked)

    merged = [ways for ways in spellings.values() if len(set(map(_composed, ways))) > 1]
    # Where case is haphazard, it must not decide which level comes first.
    groups = sorted(spellings.values(), key=lambda ways: (_key if merged else _composed)(ways[0]))
    levels = tuple(_composed(ways[0]) for ways in groups)
    index = {way: float(k) for k, ways in enumerate(groups) for way in ways}
    values = np.full(len(missing), np.nan)
    values[~missing] = np.array([*index.values()])[text.cast(pl.Enum([*index])).to_physical()]
    cautions = [f"{listed([*map(quoted, ways)])} are one level." for ways in merged[:3]]
    summary = f"{counted(count, 'level')}: {listed([quoted(level) for level in levels])}."
    column = _usable(cells, "category", values, Reading(gaps=gaps), summary, cautions)
    column = replace(column, levels=levels)
    is_many = count == len(text) or count > min(USUAL_LEVELS, max(5, len(text) / 2))
    if is_many and not asked.kind:
        return column.set_aside("Many levels for so few rows.")
    return column


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _key(level: str) -> str:
    """What the spellings of one level share. The detour by capitals is for Turkish ı and İ."""
    folded = unicodedata.normalize("NFKC", level).upper().casefold().replace("i\u0307", "i")
    return folded.removesuffix(".").removesuffix("。").strip()


def _usable(
    cells: Cells,
    kind: Literal["number", "category", "date"],
    values: Array,
    reading: Reading,
    summary: str,
    cautions: Sequence[str],
) -> Column:
    gaps = cells.describe_gaps(np.isnan(values))
    note = " ".join(filter(None, [summary, *cautions, gaps]))
    return Column(cells.name, kind, note, reading, values, (), gaps, tuple(cautions), True)
