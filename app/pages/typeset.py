"""Markdown, LaTeX and Python as HTML. Slots pass through whole, for the browser to fill."""

import re
from functools import cache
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

from ..engine.text import SLOT


@cache
def block(markdown: str) -> Markup:
    return Markup(_MARKDOWN.render(markdown))


@cache
def inline(markdown: str) -> Markup:
    return Markup(_MARKDOWN.renderInline(markdown))


@cache
def listing(script: str) -> Markup:
    # A slot passes through the highlighter disguised as a name, which keeps it in one piece.
    disguised = SLOT.sub(lambda slot: f"SLOT_{slot[2]}_" if slot[1] else slot[0], script)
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
