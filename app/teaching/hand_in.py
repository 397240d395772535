"""Students' hand-ins: finds them, checks every answer again, and gives a row for each student.

docs/homework.md gives the format, which assets/scripts/page/homework.js writes.
"""

import json
import unicodedata
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path, PurePath
from typing import Any, Literal

from cattrs import Converter

from .lecture import Lecture
from .links import Links

MOST_BYTES = 10**6
_CONVERTER = Converter()
_CONVERTER.register_structure_hook(datetime, lambda text, _: datetime.fromisoformat(text))


@dataclass(frozen=True)
class HandIn:
    """`questions` has each question's version by its name."""

    format: Literal["mathviz hand-in"]
    version: Literal[1]
    assignment: str
    student: str
    saved: datetime
    questions: dict[str, str]
    answers: dict[str, Any]


@dataclass(frozen=True)
class Result:
    """`marks` leaves out the questions that got no answer."""

    file: str
    hand_in: HandIn
    marks: dict[str, bool]


@dataclass
class Collection:
    results: dict[str, Result] = field(default_factory=dict)
    unscored: list[tuple[str, str]] = field(default_factory=list)  # files, and why


def collect(lecture: Lecture, links: Links, paths: Iterable[Path]) -> Collection:
    """Of several good files under one name, the one that was saved last counts."""
    collection = Collection()
    for file, content in _files(paths):
        try:
            result = _check(file, content, lecture, links)
        except ValueError as error:
            collection.unscored.append((file, str(error)))
            continue
        student = " ".join(unicodedata.normalize("NFKC", result.hand_in.student).casefold().split())
        if other := collection.results.get(student):
            other, result = sorted((result, other), key=lambda one: one.hand_in.saved.timestamp())
            words = (
                f"repeated: {result.file} has the same name, {result.hand_in.student}, and counts"
            )
            collection.unscored.append((other.file, words))
        collection.results[student] = result
    return collection


def _check(file: str, content: bytes | str, lecture: Lecture, links: Links) -> Result:
    if isinstance(content, str):
        raise ValueError(content)
    try:
        fields = json.loads(content)
    except ValueError, RecursionError:
        is_ours = b"mathviz" in content[:200] or file.endswith(".json")
        raise ValueError("damaged: it cannot be read" if is_ours else "not a hand-in") from None
    if not isinstance(fields, dict) or fields.get("format") != "mathviz hand-in":
        raise ValueError("not a hand-in")
    if fields.get("version") != 1:
        raise ValueError("saved in a format that this mathviz does not know")
    try:
        hand_in = _CONVERTER.structure(fields, HandIn)
    except Exception:
        raise ValueError("damaged: a part is missing") from None
    questions = lecture.questions
    versions = {name: question.version for name, question in questions.items()}
    if hand_in.questions != versions:
        if hand_in.assignment == lecture.title or hand_in.questions.items() & versions.items():
            raise ValueError(f"for another version of this assignment, from {hand_in.student}")
        raise ValueError(f"for another assignment, “{hand_in.assignment}”, from {hand_in.student}")
    if not hand_in.student.strip() or hand_in.answers.keys() - questions.keys():
        raise ValueError("damaged: it has no name, or answers a question that does not exist")
    try:
        marks = {name: questions[name].is_right(a, links) for name, a in hand_in.answers.items()}
    except ValueError as error:
        raise ValueError(f"damaged: {error}") from None
    return Result(file, hand_in, marks)


def _files(paths: Iterable[Path]) -> Iterator[tuple[str, bytes | str]]:
    """Each file's name, and its content or why there is none."""
    for path in paths:
        if path.is_dir():
            below = (file for file in sorted(path.rglob("*")) if file.is_file())
            yield from _files(file for file in below if not _is_litter(file.relative_to(path)))
            continue
        try:
            if path.suffix.lower() == ".zip":
                yield from _members(path)
            elif path.stat().st_size > MOST_BYTES:
                yield str(path), "not a hand-in: too large"
            else:
                yield str(path), path.read_bytes()
        except (OSError, zipfile.BadZipFile) as error:
            yield str(path), f"damaged: {error}"


def _members(path: Path) -> Iterator[tuple[str, bytes | str]]:
    with zipfile.ZipFile(path) as archive:
        for member in archive.infolist():
            name = f"{path}/{member.filename}"
            if member.is_dir() or _is_litter(PurePath(member.filename)):
                continue
            if name.lower().endswith(".zip"):
                yield name, "a zip inside a zip: unpack it, and collect again"
            elif member.file_size > MOST_BYTES:
                yield name, "not a hand-in: too large"
            else:
                try:
                    yield name, archive.read(member)
                except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
                    yield name, f"damaged: {error}"


def _is_litter(path: PurePath) -> bool:
    """What operating systems leave in folders by themselves."""
    name = path.name.lower()
    return name.startswith("._") or name in (".ds_store", "thumbs.db", "desktop.ini")
