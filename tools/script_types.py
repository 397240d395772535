"""Writes what the scripts take from Python's declarations: the messages' types, and the slots."""

from collections import abc
from dataclasses import MISSING, fields, is_dataclass
from json import dumps
from pathlib import Path
from types import NoneType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import numpy as np

from mathviz.app.engine import messages
from mathviz.app.engine.text import SLOT
from mathviz.app.marks import plot, table
from mathviz.app.server.rooms import messages as room

SCRIPTS = Path(__file__).parents[1] / "assets/scripts"
HEADER = "// Written by `python -m tools.script_types`. Do not edit.\n"
PLAIN = {str: "string", int: "number", float: "number", bool: "boolean", NoneType: "null"}
PLAIN |= {Any: "any", np.ndarray: "Column"}


def declarations() -> str:
    found: dict[str, str] = {}
    unions = {name: getattr(messages, name) for name in ("Request", "Reply")}
    unions |= {name: getattr(room, name) for name in ("RoomRequest", "RoomReply")}
    tagged = {kind for union in unions.values() for kind in get_args(union)}
    requests = get_args(messages.Request)

    def spell(kind: Any) -> str:
        origin, items = get_origin(kind), get_args(kind)
        if is_dataclass(kind):
            return declare(kind)
        if origin is Union:
            return " | ".join(dict.fromkeys(map(spell, items)))
        if origin is Literal:
            return " | ".join(map(dumps, items))
        if origin in (dict, abc.Mapping):
            return f"Record<string, {spell(items[1])}>"
        if origin is tuple and items[-1] is not ...:
            return f"[{', '.join(map(spell, items))}]"
        return f"Array<{spell(items[0])}>" if origin else PLAIN[kind]

    def declare(kind: Any) -> str:
        name, hints = kind.__name__, get_type_hints(kind)
        if name not in found:
            found[name] = ""
            lines = [f'type: "{name}"'] if kind in tagged else []
            for field in fields(kind):
                optional = kind in requests and field.default is not MISSING
                lines.append(f"{field.name}{'?' * optional}: {spell(hints[field.name])}")
            body = "".join(f"  {line};\n" for line in lines)
            found[name] = f"export interface {name} {{\n{body}}}\n"
        return name

    aliases = [f"export type {name} = {spell(union)};\n" for name, union in unions.items()]
    for kind in (plot.Plot, table.Table):
        declare(kind)
    column = "export type Column = Float64Array;\n"
    return HEADER + "".join([column, *aliases, *found.values()])


def generated() -> dict[Path, str]:
    return {
        SCRIPTS / "messages.d.ts": declarations(),
        SCRIPTS / "page/grammar.js": f"{HEADER}export const SLOT = /{SLOT.pattern}/g;\n",
    }


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text, "utf-8")
