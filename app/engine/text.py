"""A lesson's text, taken apart into its sections. All of it is still Markdown.

docs/adding-a-lesson.md describes the sections and the slots.
"""

import inspect
import pkgutil
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

# The groups are the kind (= for exact, > for a phrase) and the reading's name or a number.
# The scripts get this pattern through `python -m tools.script_types`.
SLOT = re.compile(r"\[\[([=>]?)([A-Za-z]\w*(?:\.\d+)?|-?\d[\d.]*(?:e[-+]?\d+)?)\]\]")
_VARIANTS = re.compile(r"^# if table\n(.*?)^# else\n(.*?)^# end(?:\n|\Z)", re.M | re.S)


class TextError(ValueError):
    """A mistake in a lesson's text, at the first place where `near` stands."""

    def __init__(self, message: str, near: str = "") -> None:
        super().__init__(message)
        self.near = near


@dataclass(frozen=True)
class Question:
    prompt: str
    options: list[str]
    answer: str
    explanation: str


@dataclass(frozen=True)
class Text:
    title: str
    leads: dict[str, str]
    sections: dict[str, str]
    status: str
    phrases: dict[str, str]
    code: str
    questions: dict[str, Question]

    def lead(self, state: Mapping[str, Any]) -> str:
        """What to do first: the first line whose condition holds, or else the usual one."""
        for condition, words in self.leads.items():
            name, _, option = condition.partition("=")
            if name and (state[name] == option if option else state[name]):
                return words
        return self.leads[""]

    @cached_property
    def script(self) -> str:
        return _with_sources(_VARIANTS.sub(r"\2", self.code))

    @cached_property
    def table_script(self) -> str:
        """The variant of the script that reads the learner's table."""
        return _with_sources(_VARIANTS.sub(r"\1", self.code))


def parse_text(source: str) -> Text:
    head, *rest = re.split(r"^## (.+?) *\n", source + "\n", flags=re.MULTILINE)
    sections = dict(zip(rest[::2], rest[1::2], strict=True))
    if len(lines := head.strip().splitlines()) < 2 or not lines[0].startswith("# "):
        raise TextError("The text must start with “# A question?” and a line on what to do first.")
    for heading in ("Status", "Intuition", "Math", "Code"):
        if heading not in sections:
            raise TextError(f"The section “## {heading}” is missing.")
    title, lead, *others = filter(None, lines)
    for line in others:
        if not re.match(r"- \w+(=\S+)?: ", line):
            raise TextError("A further lead is written as “- view=table: Edit a cell.”", line)
    phrases = re.findall(r"^- (\w+):(.*(?:\n  .*)*)", sections.pop("Phrases", ""), re.MULTILINE)
    return Text(
        title=title.removeprefix("# "),
        leads={"": lead} | dict(line.removeprefix("- ").split(": ", 1) for line in others),
        status=" ".join(sections.pop("Status").split()),
        phrases={name: " ".join(words.split()) for name, words in phrases},
        code=sections.pop("Code").strip().removeprefix("```python").strip("`\n"),
        questions={
            heading.removeprefix("Predict: "): _question(heading, sections.pop(heading))
            for heading in list(sections)
            if heading.startswith("Predict: ")
        },
        sections=sections,
    )


def _question(heading: str, body: str) -> Question:
    prompt, *rest = re.split(r"((?:^- \[.\] .*\n)+)", body, flags=re.MULTILINE)
    marked = re.findall(r"- \[(.)\] (.*)", rest[0]) if len(rest) == 2 else []
    right = [option for mark, option in marked if mark == "x"]
    if len(right) != 1:
        raise TextError("A question needs one list of options, with one “- [x]”.", f"## {heading}")
    return Question(prompt, [option for _, option in marked], right[0], rest[1])


def _with_sources(script: str) -> str:
    """Replace each line `# source: module:name` with the library's own code."""
    return re.sub(
        r"^# source: (\S+)$",
        lambda match: inspect.getsource(pkgutil.resolve_name(match[1])).rstrip(),
        script,
        flags=re.MULTILINE,
    ).rstrip()
