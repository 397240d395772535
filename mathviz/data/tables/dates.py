"""Dates as people write them, as days."""

import numpy as np
import polars as pl

from mathviz.core.arrays import Array

from .spelling import LOOKALIKES

# How each month's name begins in the larger languages of Europe.
_MONTHS = (
    "jan|jän|ene|gen|sty|oca|янв",
    "fe[bv]|fév|lut|şub|фев",
    "m[aä]r|mrz|mrt|maa|мар",
    "a[pbv]r|kwi|nis|апр",
    "ma[yijg]|mei|ма[йя]",
    "jun|juin|giu|cze|haz|июн",
    "jul|juil|lug|lip|tem|июл",
    "aug|ago|ao[uû]|sie|ağu|авг",
    "se[pt]|wrz|eyl|сен",
    "o[ckut]t|paź|eki|окт",
    "nov|lis|kas|ноя",
    "de[csz]|déc|dic|gru|ara|дек",
)
_NAME = rf"(?:{'|'.join(_MONTHS)})\p{{L}}*\.?"
_ZONE = r"(?:z|utc|([-+]\d\d):?(\d\d)?)?"
_TIME = rf"[ t,]+(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))? ?(?:([ap])\.?m\.?)? ?{_ZONE}$"
_YEAR = r"(?:de )?(\d{4}|\d\d)(?: ?г\.?)?$"
_MARK = r" ?[-/.年月년월] ?"
_FIELDS = rf"^(\d{{1,4}}){_MARK}(\d\d?){_MARK}(\d{{1,4}})[.日일]?$"
# Other forms, and each as year-month-day. <3> is a month that was named; y marks a leading year.
_FORMS = (
    (r"^[\p{L}-]+\.?,? ((?:\d\d?\W.*\W|<\d+> \d.*)\d{4})$", "${1}"),  # After a weekday
    (r"^((?:19|20)\d\d)(\d\d)(\d\d)$", "${1}-${2}-${3}"),
    (rf"^(\d{{4}}){_MARK}(\d\d?)[月월]?$", "${1}-${2}-1"),
    (r"^(\d\d?)[-/](\d{4})$", "${2}-${1}-1"),
    (r"^(\d\d?)\p{L}{0,2}[-./ ]*(?:de )?<(\d+)>[-,/ ]*" + _YEAR, "y${3}-${2}-${1}"),
    (r"^<(\d+)>[-/ ]*(\d\d?)\p{L}{0,2}[-,/ ]+(\d{4}|\d\d)$", "y${3}-${1}-${2}"),
    (r"^(\d{4})[-./ ]+<(\d+)>[-/ ]*(\d\d?)\.?$", "${1}-${2}-${3}"),
    (r"^<(\d+)>[-,/ ]*(?:de )?(\d{4})$", "${2}-${1}-1"),
    (r"^y(\d{4})", "${1}"),
    (r"^y([0-5]\d-)", "20${1}"),
    (r"^y(\d\d-)", "19${1}"),
)  # fmt: skip
# Where the year, the month and the day are among three fields.
ORDERS = {"day-first": (2, 1, 0), "month-first": (2, 0, 1), "year-first": (0, 1, 2)}
# What dates and times have in common, even those that cannot be read.
LIKE_A_DATE = r"^(?:\d{1,4}[-/.]\d\d?[-/.]\d{1,4}|\d\d?:\d\d)"


def read_dates(cells: pl.Series) -> dict[str, Array]:
    """For each order of the fields, the days since 1970, and NaN where that gives no date."""
    text = cells.str.replace_many(LOOKALIKES).str.to_lowercase()
    time: Array | float = 0.0
    if text.str.contains(":", literal=True).any():
        time, text = _time_of_day(text), text.str.replace(_TIME, "")
    if not text.str.contains(_FIELDS).all():
        for month, name in enumerate(_MONTHS, 1) if text.str.contains(_NAME).any() else ():
            text = text.str.replace(rf"\b(?:{name})\p{{L}}*\.?", f"<{month}>")
        for pattern, plain in _FORMS:
            text = text.str.replace(pattern, plain)
    parts = text.str.extract_groups(_FIELDS).struct.unnest()
    fields = parts.select(pl.all().cast(pl.Float64, strict=False)).to_numpy().T
    digits = parts.select(pl.all().str.len_bytes().fill_null(0)).to_numpy().T

    def days(year: int, month: int, day: int) -> Array:
        century = np.select(
            [digits[year] == 4, digits[year] != 2, fields[year] < 60], [0, np.nan, 2000], 1900
        )
        return _days(fields[year] + century, fields[month], fields[day]) + time

    iso = days(*ORDERS["year-first"])
    return {order: np.where(digits[0] == 4, iso, days(*at)) for order, at in ORDERS.items()}


def likely_orders(readings: dict[str, Array], example: str) -> list[str]:
    """The orders that could be meant. More than one is left only if they give other dates."""
    counts = {order: int((~np.isnan(days)).sum()) for order, days in readings.items()}
    best = [order for order in ORDERS if counts[order] == max(counts.values())]
    if not counts[best[0]]:
        return best[:1]
    spans = {order: np.nanmax(readings[order]) - np.nanmin(readings[order]) for order in best}
    # A short year comes last, unless the dates then scatter. Nobody writes month.day.year.
    if len(best) > 1 and spans.get("year-first", 0) >= min(spans[order] for order in best[:-1]):
        best = [order for order in best if order != "year-first"]
    if best[0] == "day-first" and example.count(".") > 1 and "/" not in example:
        best = [order for order in best if order != "month-first"]
    first = readings[best[0]]
    return best[:1] + [o for o in best[1:] if not np.array_equal(readings[o], first, True)]


def spell_date(days: float) -> str:
    return str(np.datetime64(int(np.floor(days)), "D"))


def _days(year: Array, month: Array, day: Array) -> Array:
    valid = (year >= 1000) & (month >= 1) & (month <= 12) & (day >= 1)
    months = np.where(valid, 12 * (year - 1970) + month - 1, 0).astype(int).astype("datetime64[M]")
    start, end = (
        (months + np.timedelta64(k, "M")).astype("datetime64[D]").astype(int) for k in (0, 1)
    )
    return np.asarray(np.where(valid & (day <= end - start), start + day - 1, np.nan))


def _time_of_day(text: pl.Series) -> Array:
    """As a fraction of a day, in universal time if the zone is given."""
    parts = text.str.extract_groups(_TIME).struct.unnest()
    numbers = parts.select(pl.all().cast(pl.Float64, strict=False).fill_null(0)).to_numpy().T
    hour, minute, second, _, zone, zone_minute = numbers
    half = parts.to_series(3)
    hour = np.where(half.is_null(), hour, hour % 12 + 12 * half.eq_missing("p").to_numpy())
    minutes = 60 * (hour - zone) + minute - np.copysign(zone_minute, zone)
    return np.asarray((60 * minutes + second) / 86_400)
