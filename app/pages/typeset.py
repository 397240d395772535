"""Markdown, LaTeX and Python as HTML. Slots pass through whole, for the browser to fill."""

__lazy_modules__ = ["nh3"]

import re
from functools import cache
from html import escape, unescape
from typing import Any

import nh3
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.attrs import attrs_plugin
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers.python import PythonLexer

from ..engine.text import SLOT
from ..teaching.lecture import Lecture


@cache
def block(markdown: str) -> Markup:
    # A table may scroll sideways, so the keyboard must reach it.
    return Markup(_MARKDOWN.render(markdown).replace("<table>", '<table tabindex="0">'))


@cache
def inline(markdown: str) -> Markup:
    return Markup(_MARKDOWN.renderInline(markdown))


@cache
def listing(script: str) -> Markup:
    # A slot passes through the highlighter disguised as a name, which keeps it in one piece.
    disguised = SLOT.sub(lambda slot: f"SLOT_{slot[2]}_" if slot[1] else slot[0], script)
    html = highlight(disguised, PythonLexer(), HtmlFormatter(nowrap=True))
    return Markup(re.sub(r"SLOT_(\w+)_", r"[[=\1]]", html))


def lecturers(lecture: Lecture, markdown: str, inline: bool = False) -> Markup:
    """Text from a lecture file. Raw HTML stays text, and a caption's links are only words."""

    def attribute(tag: str, name: str, value: str) -> str | None:
        if name == "src":
            return lecture.pictures.get(unescape(value))
        return value if name != "href" or re.match(r"https?://|[\w/-]*(\?|$)", value) else None

    render = _LECTURERS.renderInline if inline else _LECTURERS.render
    html = nh3.clean(
        render(markdown, dict(lecture.references)),
        tags=(nh3.ALLOWED_TAGS - ({"a"} if inline else set())) | _MATHML,
        attributes={"*": _MATH_ATTRIBUTES, "a": {"href"}, "img": {"src", "alt"}, "ol": {"start"}},
        attribute_filter=attribute,
        url_schemes={"http", "https", "data"},
    )
    return Markup(html)


def _forgiving_mathml(latex: str, options: dict[str, Any]) -> str:
    try:
        return _mathml(latex, options)
    except Exception:  # The converter has no one error for bad LaTeX.
        return f"<code>{escape(latex)}</code>"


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
# With these options, “$5 or $10” is not a formula.
_LECTURERS = (
    MarkdownIt("commonmark", {"html": False})
    .enable("table")
    .use(dollarmath_plugin, renderer=_forgiving_mathml, double_inline=True, allow_digits=False)
)
_MATHML = {"math", "menclose", "mfrac", "mi", "mn", "mo", "mover", "mpadded", "mphantom", "mroot"}
_MATHML |= {
    "mrow",
    "mspace",
    "msqrt",
    "mstyle",
    "msub",
    "msubsup",
    "msup",
    "mtable",
    "mtd",
    "mtext",
}
_MATHML |= {"mtr", "munder", "munderover"}
_MATH_ATTRIBUTES = {"accent", "class", "columnalign", "display", "displaystyle", "fence", "form"}
_MATH_ATTRIBUTES |= {"linethickness", "mathvariant", "maxsize", "minsize", "stretchy", "width"}
