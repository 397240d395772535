"""Imports run one way: app → models → data → core. Lessons never import each other."""

import ast
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
DRAWING = ("panel", "bokeh", "holoviews", "tornado", "mathviz.app", "mathviz.assets")
FORBIDDEN = {
    "mathviz": DRAWING,
    "mathviz/core": ("param", "mathviz.models", "mathviz.data"),
    "mathviz/data": ("param", "mathviz.models"),
    "app/lessons": ("mathviz.app.catalog", "bokeh", "panel"),
    "app/marks": ("mathviz.app.lessons", "mathviz.app.engine"),
}


def imported(path):
    package = ".".join(("mathviz", *path.relative_to(ROOT).parent.parts))
    package = package.replace("mathviz.mathviz", "mathviz")
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("folder", FORBIDDEN)
def test_imports_run_one_way(folder):
    paths = list((ROOT / folder).rglob("*.py"))
    assert paths
    banned = tuple(f"{name}." for name in FORBIDDEN[folder])
    found = [(p.name, name) for p in paths for name in imported(p) if f"{name}.".startswith(banned)]
    assert found == []
