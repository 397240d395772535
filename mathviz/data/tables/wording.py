"""Pieces of the sentences that are said about a table."""

from collections.abc import Collection, Sequence

# Trimmed from the ends of each cell: white space, and what exports pad with.
PADDING = " \t\r\n\0\x1a\xa0\u2007\u2009\u200b\u202f\u3000\ufeff"


def quoted(text: str) -> str:
    """Someone's text in quotation marks: short, on one line, and without control characters."""
    shown = "".join(c if c.isprintable() else " " for c in text[:40])
    return f"“{shown}{'…' if len(text) > 40 else ''}”"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Sequence[str], most: int = 5) -> str:
    """As in "a, b and c", or "a, b, c, d and 9 more"."""
    if len(items) > most:
        return f"{', '.join(items[: most - 1])} and {len(items) - most + 1:,} more"
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def distinct(names: Sequence[str]) -> list[str]:
    """The names, with (2), (3) and so on after those that repeat."""
    taken: dict[str, None] = {}
    given = set(names)
    for name in names:
        unique, number = name, 1
        while unique in taken or (number > 1 and unique in given):
            number += 1
            unique = f"{name} ({number})"
        taken[unique] = None
    return list(taken)


def row_text(cells: Sequence[str]) -> str:
    """Enough of a row to know it by."""
    return quoted(", ".join(filter(None, cells)))


def row_list(rows: Collection[int]) -> str:
    return f"row{'s' if len(rows) > 1 else ''} {listed([str(row) for row in rows])}"
