"""Currency signs, and the decimal mark that goes with each way of writing an amount."""

import re

_AFTER_COMMA = r"EUR|[Ee]uros?|[Kk]r\.?|[SND][EOK]K|zł|PLN|Kč|CZK|Ft|HUF|lei|TL|руб\.?|грн\.?|đ"
_BEFORE_POINT = r"USD|GBP|CHF|S?Fr\.|Rs\.?"
CURRENCY = rf"[A-Z]{{0,2}}\p{{Sc}}|{_AFTER_COMMA}|{_BEFORE_POINT}|Rp\.?|[円元원]"

# Not here, because both marks are in use: €1.234, and 1.234 $.
_CONVENTIONS = {
    ",": re.compile(rf"(?:[€₽₴₺₫]|{_AFTER_COMMA})(?:[-)]|/.*)?$|^\W*(?:R\$|₺|Rp|[Kk]r)"),
    ".": re.compile(rf"^\W*(?:[A-Z]{{0,2}}[$＄£￡¥￥₹₩₱฿₪₦]|{_BEFORE_POINT})|[円元원]$"),
}


def customary_mark(amount: str) -> str:
    """The decimal mark of those who write an amount this way: a comma for 18.500 €. Or none."""
    return next((mark for mark, way in _CONVENTIONS.items() if way.search(amount)), "")
