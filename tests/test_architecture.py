"""Rules of the source tree that import-linter cannot state."""

import ast
import graphlib
import tomllib
from pathlib import Path

import grimp

from annotations.core.task_kind import kind_names

ROOT = Path(__file__).resolve().parents[1]
PACKAGES = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["importlinter"]["root_packages"]


def test_no_files_import_each_other_in_a_circle():
    graph = grimp.build_graph(*PACKAGES, cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    in_order = list(graphlib.TopologicalSorter(imports).static_order())  # it names the circle, if there is one
    assert in_order.index("annotations.core.task_kind") < in_order.index("task_kinds.spans.kind")


def kinds_asked_for(source):
    """The lines that compare a `kind` with a kind's name, or filter by one."""
    for node in ast.walk(ast.parse(source)):
        is_comparison = isinstance(node, ast.Compare) and "kind" in ast.unparse(node)
        is_filter = isinstance(node, ast.keyword) and "kind" in (node.arg or "")
        constants = (each.value for each in ast.walk(node) if isinstance(each, ast.Constant))
        if (is_comparison or is_filter) and any(constant in kind_names() for constant in constants):
            yield node.lineno


def test_only_the_kinds_own_folders_ask_which_kind_a_project_has():
    assert list(kinds_asked_for('if project.kind == "span":\n    projects.filter(kind__in=["page"])')) == [1, 2]
    files = [path for package in PACKAGES if package != "task_kinds" for path in (ROOT / package).rglob("*.py")]
    asking = [
        f"{path.relative_to(ROOT)}:{line}"
        for path in files
        if "migrations" not in path.parts
        for line in kinds_asked_for(path.read_text())
    ]
    assert asking == []
