"""A lesson's Markdown text, as HTML whose slots the browser fills.

docs/adding-a-lesson.md describes the sections and the slots.
"""

import inspect
import pkgutil
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.attrs import attrs_plugin
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers.python import PythonLexer

SLOT = re.compile(r"\[\[([=>]?)([A-Za-z]\w*(?:\.\d+)?)\]\]")
_VARIANTS = re.compile(r"^# if table\n(.*?)^# else\n(.*?)^# end(?:\n|\Z)", re.M | re.S)


@dataclass(frozen=True)
class Question:
    prompt: Markup
    options: list[str]
    answer: str
    explanation: Markup


@dataclass(frozen=True)
class Text:
    title: str
    leads: dict[str, str]
    sections: dict[str, Markup]
    status: Markup
    phrases: dict[str, Markup]
    script: str
    table_script: str
    listing: Markup
    questions: dict[str, Question]

    def lead(self, state: Mapping[str, Any]) -> str:
        """What to do first: the first line whose condition holds, or else the usual one."""
        for condition, words in self.leads.items():
            name, _, option = condition.partition("=")
            if name and (state[name] == option if option else state[name]):
                return words
        return self.leads[""]


def parse_text(source: str) -> Text:
    head, *rest = re.split(r"^## (.+)\n", source, flags=re.MULTILINE)
    sections = dict(zip(rest[::2], rest[1::2], strict=True))
    title, lead, *others = filter(None, head.removeprefix("# ").split("\n"))
    phrases = re.findall(r"^- (\w+):(.*(?:\n  .*)*)", sections.pop("Phrases", ""), re.MULTILINE)
    code = sections.pop("Code").strip().removeprefix("```python").strip("`\n")
    table_script, script = (
        _with_sources(_VARIANTS.sub(part, code)).rstrip() for part in (r"\1", r"\2")
    )
    listing = _listing(script)
    if table_script != script:  # tabs.js swaps it in.
        listing += Markup("<template>{}</template>").format(_listing(table_script))
    questions = {
        heading.removeprefix("Predict: "): _question(sections.pop(heading))
        for heading in list(sections)
        if heading.startswith("Predict: ")
    }
    return Text(
        title=title,
        leads={"": lead} | dict(line.removeprefix("- ").split(": ", 1) for line in others),
        status=_inline(sections.pop("Status")),
        phrases={name: _inline(words) for name, words in phrases},
        script=script,
        table_script=table_script,
        listing=listing,
        questions=questions,
        sections={heading: render(body) for heading, body in sections.items()},
    )


def render(markdown: str) -> Markup:
    return Markup(_MARKDOWN.render(markdown))


def _inline(markdown: str) -> Markup:
    return Markup(_MARKDOWN.renderInline(" ".join(markdown.split())))


def _question(body: str) -> Question:
    prompt, options, explanation = re.split(r"((?:^- \[.\] .*\n)+)", body, flags=re.MULTILINE)
    marked = re.findall(r"- \[(.)\] (.*)", options)
    (answer,) = (option for mark, option in marked if mark == "x")
    return Question(render(prompt), [option for _, option in marked], answer, render(explanation))


def _with_sources(script: str) -> str:
    """Replace each line `# source: module:name` with the library's own code."""
    return re.sub(
        r"^# source: (\S+)$",
        lambda match: inspect.getsource(pkgutil.resolve_name(match[1])).rstrip(),
        script,
        flags=re.MULTILINE,
    )


def _listing(script: str) -> Markup:
    # A slot passes through the highlighter disguised as a name, which keeps it in one piece.
    disguised = SLOT.sub(r"SLOT_\2_", script)
    html = highlight(disguised, PythonLexer(), HtmlFormatter(nowrap=True))
    return Markup(re.sub(r"SLOT_(\w+)_", r"[[=\1]]", html))


def _mathml(latex: str, options: dict[str, Any]) -> str:
    latex = SLOT.sub(lambda slot: rf"\text{{{slot[0]}}}", latex)
    mathml = convert(latex, display="block" if options["display_mode"] else "inline")
    return re.sub(r'mathcolor="(\w+)"', r'class="in-\1"', mathml)


_MARKDOWN = (
    MarkdownIt("commonmark")
    .enable("table")
    .use(deflist_plugin)
    .use(attrs_plugin, spans=True)
    .use(dollarmath_plugin, renderer=_mathml, double_inline=True)
)
