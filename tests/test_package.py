"""The package shows its public names, and its modules import in one direction."""

import ast
import graphlib
import importlib
from pathlib import Path

import grimp

import styleseam


def test_dir_lists_the_public_names_and_nothing_else():
    importlib.import_module("styleseam.errors")  # A loaded submodule becomes an attribute.
    assert dir(styleseam) == sorted(styleseam.__all__)
    assert {"AuthorIndex", "ChangeDetector", "Verifier", "compare"} <= set(dir(styleseam))
    assert [getattr(styleseam, name).__name__ for name in dir(styleseam)] == dir(styleseam)


def test_type_checkers_are_told_the_same_names():
    stub = ast.parse(Path(styleseam.__file__).with_suffix(".pyi").read_text(encoding="utf-8"))
    exported = {
        alias.asname: getattr(importlib.import_module(node.module), alias.name)
        for node in stub.body
        if isinstance(node, ast.ImportFrom)
        for alias in node.names
    }
    assert exported == {name: getattr(styleseam, name) for name in styleseam.__all__}


def test_no_modules_import_each_other_in_a_circle():
    """Imports inside functions and under TYPE_CHECKING count too."""
    graph = grimp.build_graph("styleseam", exclude_type_checking_imports=False, cache_dir=None)
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
    # If there is a circle, this raises an error that names its modules.
    order = list(graphlib.TopologicalSorter(imports).static_order())
    assert order.index("styleseam.assembly") < order.index("styleseam.detector")
