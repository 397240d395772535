"""Finds the parts of a lecture file line by line, because people write lists loosely.

Markdown would lose an item that touches a paragraph, lacks its space, or follows a tab.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

KINDS = ("slide", "predict", "number", "task", "symbols")
_HIDDEN = re.compile(r"(`+)(?:(?!\n\n).)*?\1|<!--.*?-->", re.S)
_FENCE = re.compile(r"\s*(```|~~~)")
_HEADING = re.compile(r" {0,3}(?P<level>#{1,6})(?:\s+(?P<words>.*?))?[\s#]*")
_SECTION = re.compile(rf"({'|'.join(KINDS[:-1])})\s*:\s*(.*)|(symbols)", re.I)
_ITEM = re.compile(r"(\s*)(?:[-*+•]|(\d+)[.)])(?:\s+|(?=[\[<])|$)")
_FIELD = re.compile(r"\s*[-*+]\s+start\s*:", re.I)


@dataclass
class Part:
    """A `stop`, one of the sections in `KINDS`, or one line of the lecturer's `notes`."""

    kind: str
    line: int
    name: str = ""
    lines: list[str] = field(default_factory=list)

    @property
    def body(self) -> str:
        return "\n".join(self.lines).strip("\n") + "\n"


def without_comments(text: str) -> str:
    """The lines keep their numbers, and code keeps what only looks like a comment."""
    return _HIDDEN.sub(lambda found: found[0] if found[1] else "\n" * found[0].count("\n"), text)


def outline(text: str, links_to_lesson: Callable[[str], bool]) -> list[Part]:
    parts: list[Part] = []
    section: Part | None = None
    stop: Part | None = None  # while its first paragraph goes on
    nested_from, count, level, fenced = None, 0, 0, False
    for number, line in enumerate(text.expandtabs(4).split("\n"), 1):
        item, heading = _ITEM.match(line), _HEADING.fullmatch(line)
        if fenced or _FENCE.match(line):
            fenced ^= bool(_FENCE.match(line))
            item = heading = stop = None
        named = _SECTION.fullmatch(heading["words"] or "") if heading else None
        within_slide = section and section.kind == "slide" and not named
        if heading and not (within_slide and len(heading["level"]) > level):
            section = stop = nested_from = None
            level = len(heading["level"])
            if named:
                section = Part((named[1] or named[3]).lower(), number, named[2] or "")
                parts.append(section)
                continue
        elif item and not (section and (_FIELD.match(line) or not links_to_lesson(line))):
            nested = nested_from is not None and len(item[1]) >= nested_from
            goes_on = count and item[2] == str(count + 1) and links_to_lesson(line)
            stop = None
            if goes_on or not nested:
                stop = Part("stop", number, lines=[line[item.end() :]])
                section, count = None, int(item[2] or 0)
                nested_from = len(item[1]) + min(len(item[0].strip()) + 1, 4)
                parts.append(stop)
                continue
        if not line.strip() or line.lstrip().startswith(">"):
            stop = None
        elif not (stop or item or line.startswith(" ")):
            nested_from = None
        if holder := section or stop:
            holder.lines.append(line)
        else:
            parts.append(Part("notes", number, lines=[line]))
    return parts
