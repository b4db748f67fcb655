"""Validates a `plugin_boundary.json`: its paths exist, and owned code imports nothing forbidden."""

import ast
import warnings
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from rally_lint.channel import data
from rally_lint.channel.data import Json

_PATH_LISTS = (
    "skill_entrypoints",
    "owns",
    "compatibility_entrypoints",
    "build_loop_adapters",
    "docs",
    "grouped_dependencies",
    "tests",
)
_IMPORTERS = ("import_module", "__import__")


class Problem(NamedTuple):
    # A key of the manifest, or a source file.
    path: str
    message: str


class _Import(NamedTuple):
    module: str
    is_absolute: bool


def problems_in(repo: Path, manifest: Json | None) -> Iterator[Problem]:
    if manifest is None:
        yield Problem("plugins", "the manifest is not a JSON object")
        return
    plugins = data.inner(manifest, "plugins")
    if not plugins:
        yield Problem("plugins", "must be a non-empty object")
    for name, plugin in plugins.items():
        if isinstance(plugin, dict):
            yield from _key_problems(repo, f"plugins.{name}", plugin)
            yield from _import_problems(repo, plugin)
        else:
            yield Problem(f"plugins.{name}", "must be an object")


def _key_problems(repo: Path, where: str, plugin: Json) -> Iterator[Problem]:
    purpose = plugin.get("purpose")
    if not isinstance(purpose, str) or not purpose.strip():
        yield Problem(f"{where}.purpose", "must be text that is not empty")
    if not plugin.get("skill_entrypoints"):
        yield Problem(f"{where}.skill_entrypoints", "must not be empty")
    for key in (*_PATH_LISTS, "forbidden_parent_imports"):
        entries = _entries(plugin, key)
        if entries != plugin.get(key, []):
            yield Problem(f"{where}.{key}", "must be a list of paths")
        for entry in entries:
            if key in _PATH_LISTS and not _matches(repo, entry):
                yield Problem(f"{where}.{key}", f"{entry} matches nothing in the repository")


def _entries(plugin: Json, key: str) -> list[str]:
    return [entry for entry in data.strings(plugin.get(key)) if entry.strip()]


def _matches(repo: Path, pattern: str) -> list[Path]:
    if PurePosixPath(pattern).is_absolute() or ".." in PurePosixPath(pattern).parts or "\0" in pattern:
        return []
    try:
        found = [repo / pattern] if (repo / pattern).exists() else sorted(repo.glob(pattern))
    except (ValueError, OSError):
        return []
    return [path for path in found if path.resolve().is_relative_to(repo)]


def _import_problems(repo: Path, plugin: Json) -> Iterator[Problem]:
    forbidden = sorted(set(map(_module_at, data.strings(plugin.get("forbidden_parent_imports")))))
    if not forbidden:
        return
    for file in _owned_sources(repo, plugin):
        path = file.relative_to(repo)
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse(file.read_bytes())
        except (SyntaxError, ValueError, OSError, RecursionError, MemoryError):
            yield Problem(path.as_posix(), "does not parse, so its imports were not checked")
            continue
        for node in ast.walk(tree):
            imports = _imports(node, path.parent.parts)
            for module in forbidden:
                if any(_reaches(one, module, file) for one in imports):
                    line = getattr(node, "lineno", 0)
                    yield Problem(path.as_posix(), f"line {line} imports {module}, which is forbidden")


def _module_at(path: str) -> str:
    return ".".join(PurePosixPath(path.removesuffix(".py").removesuffix("/__init__")).parts)


def _owned_sources(repo: Path, plugin: Json) -> list[Path]:
    sources: set[Path] = set()
    for entry in _entries(plugin, "owns"):
        for path in _matches(repo, entry):
            if path.is_dir():
                sources.update(path.rglob("*.py"))
            elif path.suffix == ".py":
                sources.add(path)
    return sorted(sources)


def _imports(node: ast.AST, package: tuple[str, ...]) -> list[_Import]:
    """The modules that a node may import."""
    if isinstance(node, ast.Import):
        return [_Import(alias.name, is_absolute=True) for alias in node.names]
    if isinstance(node, ast.ImportFrom):
        start: tuple[str, ...] = ()
        if node.level:
            start = package[: max(0, len(package) - node.level + 1)]
        if node.module:
            start = (*start, node.module)
        return [_Import(".".join((*start, alias.name)), is_absolute=not node.level) for alias in node.names]
    if isinstance(node, ast.Call) and node.args and isinstance(node.args[0], ast.Constant):
        called = getattr(node.func, "attr", getattr(node.func, "id", ""))
        if called in _IMPORTERS:
            return [_Import(str(node.args[0].value), is_absolute=True)]
    return []


def _reaches(imported: _Import, module: str, file: Path) -> bool:
    if _is_in(imported.module, module):
        return True
    # Scripts also import a module by its last name, through `sys.path`, unless a sibling has that name.
    stem = module.rpartition(".")[2]
    return imported.is_absolute and _is_in(imported.module, stem) and not file.with_name(f"{stem}.py").exists()


def _is_in(name: str, package: str) -> bool:
    return name == package or name.startswith(f"{package}.")
