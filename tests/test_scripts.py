"""Benchmarks and experiments name inner modules, so a move could break them unseen."""

import ast
from importlib import import_module

import pytest
from support import ROOT

ONLY_FOR_BENCHMARKS = ("bm25s", "dipo", "mwparserfromhell", "rouge_score")
FOLDERS = ("benchmarks", "experiments", "docs")
SCRIPTS = sorted(path for folder in FOLDERS for path in (ROOT / folder).glob("*.py"))


@pytest.mark.heavy
@pytest.mark.parametrize("script", SCRIPTS, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_a_script_imports(script, monkeypatch):
    monkeypatch.syspath_prepend(script.parent)
    try:
        import_module(script.stem)
    except ModuleNotFoundError as error:
        if error.name not in ONLY_FOR_BENCHMARKS:
            raise
    # These are the imports that did not run: within functions, or after a missing library's.
    for node in ast.walk(ast.parse(script.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("rhetra"):
            exec(ast.unparse(node), {})
