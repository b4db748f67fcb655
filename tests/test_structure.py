"""What import-linter cannot hold: where modules load late, and who may know a path or a host."""

import ast
import re

from tests.support import CHECKOUT

PACKAGE = CHECKOUT / "rally_lint"
TREES = {file.relative_to(PACKAGE).as_posix(): ast.parse(file.read_bytes()) for file in PACKAGE.rglob("*.py")}


def modules_that_load_late():
    for name, tree in TREES.items():
        functions = (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef))
        for node in (node for function in functions for node in ast.walk(function)):
            if isinstance(node, ast.Import | ast.ImportFrom) or getattr(node, "id", None) in (
                "import_module",
                "__import__",
            ):
                yield name


def modules_that_spell(pattern):
    """In a string that the program uses. Docstrings may give examples."""
    for name, tree in TREES.items():
        docstrings = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
        strings = (node for node in ast.walk(tree) if isinstance(node, ast.Constant) and node not in docstrings)
        if any(isinstance(node.value, str) and re.search(pattern, node.value) for node in strings):
            yield name


def test_the_architecture_page_lists_every_module_that_loads_late():
    section = (
        (CHECKOUT / "docs/architecture.md").read_text("utf-8").partition("## Starting fast")[2].partition("\n## ")[0]
    )
    table = "\n".join(line for line in section.splitlines() if line.startswith("|"))
    assert set(modules_that_load_late()) == set(re.findall(r"`([\w/]+\.py)`", table))


def test_only_the_conventions_know_the_folders_of_the_protocol():
    assert list(modules_that_spell(r"\.ai\b|\.build-loop\b")) == []


def test_only_the_hosts_know_their_names():
    outside = [name for name in modules_that_spell(r"(?i)claude|codex") if not name.startswith("hosts/")]
    # In build-loop's files, a cursor is how far a session has read.
    may_say_cursor = ("hosts/", "channel/folder/presence.py", "channel/folder/inbox.py")
    outside += [name for name in modules_that_spell(r"(?i)\bcursor\b") if not name.startswith(may_say_cursor)]
    assert outside == []
