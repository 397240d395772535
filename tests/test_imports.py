"""The order of the folders, and what the engine may import."""

import ast
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
# Each may import only those after it.
ORDER = [
    *(f"app.{name}" for name in ("cli", "notebook", "holoviz", "static", "server", "pages")),
    *(f"app.{name}" for name in ("teaching", "catalog", "lessons", "engine", "marks")),
    *("models", "data", "core"),
]
ENGINE_LIBRARIES = {"mathviz", "numpy", "param", "xxhash", "cattrs"}
WHEN_USED = {"contourpy", "polars", "fastexcel", "sklearn", "scipy"}


def module_name(path):
    return ".".join(("mathviz", *path.relative_to(ROOT).with_suffix("").parts)).replace(
        "mathviz.mathviz", "mathviz"
    )


def imported(path):
    package = module_name(path).rpartition(".")[0]
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def rank(name):
    (found,) = (i for i, part in enumerate(ORDER) if f"{name}.".startswith(f"mathviz.{part}."))
    return found


SOURCES = [
    path
    for folder in ("app", "mathviz")
    for path in (ROOT / folder).rglob("*.py")
    if path != ROOT / folder / "__init__.py"
]
PORTABLE = [path for path in SOURCES if rank(module_name(path)) >= ORDER.index("app.catalog")]


def test_each_folder_imports_only_those_below_it():
    upward = [
        (module_name(path), name)
        for path in SOURCES
        for name in imported(path)
        if name.startswith("mathviz.") and rank(name) < rank(module_name(path))
    ]
    assert upward == []


def test_lessons_never_import_each_other():
    for path in (ROOT / "app/lessons").glob("*/*.py"):
        others = {n.split(".")[3] for n in imported(path) if n.startswith("mathviz.app.lessons.")}
        assert others <= {path.parent.name}, path


def test_the_engine_and_all_below_it_use_few_libraries_and_pyodides_syntax():
    allowed = {*sys.stdlib_module_names, *ENGINE_LIBRARIES, *WHEN_USED}
    for path in PORTABLE:
        assert {name.split(".")[0] for name in imported(path)} <= allowed, path
        ast.parse(path.read_text("utf-8"), feature_version=(3, 14))


@pytest.mark.parametrize(
    ("module", "more"),
    [("engine.visit", {"starlette", "jinja2"}), ("server.run", set())],
)
def test_starting_imports_nothing_heavy(module, more):
    code = f"import sys, mathviz.app.catalog, mathviz.app.{module}; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, check=True, text=True
    )
    heavy = {*WHEN_USED, *more, "tornado", "panel", "bokeh", "holoviews", "pandas"}
    assert heavy & set(loaded.stdout.split()) == set()


def test_no_lessons_default_scene_imports_scikit_learn_scipy_or_polars():
    code = f"""
import sys
from mathviz.app.catalog import LESSONS
from mathviz.app.engine.scene import scene_of

for slug, lesson in LESSONS.items():
    scene_of(lesson, lesson.model())
    for prediction in lesson.predictions:  # Each page holds their answers.
        prediction.readings(lesson.model)
    if loaded := {WHEN_USED} & sys.modules.keys():
        sys.exit(f"{{slug}} imports {{loaded}}")
"""
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
