"""Validates a `plugin_boundary.json`: its paths exist, and owned code imports nothing forbidden."""

import ast
import warnings
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from rally_lint.channel import data
from rally_lint.channel.data import Json
from rally_lint.errors import RallyError
from rally_lint.text.wording import printable

MANIFEST = "scripts/rally_point/plugin_boundary.json"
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
Fault = tuple[str, str]


def check_boundary(repo: Path, manifest: Path) -> Json:
    try:
        document = data.parsed(manifest.read_bytes())
    except OSError as error:
        raise RallyError(
            f"{printable(str(manifest))} cannot be read ({error.strerror}). Name it with `--manifest`."
        ) from None
    plugins = data.inner(document or {}, "plugins")
    faults = [fault for name, spec in plugins.items() for fault in _plugin_faults(repo, f"plugins.{name}", spec)]
    if not plugins:
        faults.append(
            ("plugins", "must be a non-empty object" if document is not None else "the manifest is not a JSON object")
        )
    return {
        "schema_version": "1.0",
        "manifest": str(manifest),
        "plugins": sorted(plugins),
        "skill_entrypoints": {
            name: data.strings(data.inner(plugins, name).get("skill_entrypoints")) for name in plugins
        },
        "ok": not faults,
        "findings": [
            {"severity": "error", "path": data.text(path), "message": data.text(message)} for path, message in faults
        ],
    }


def _matches(repo: Path, pattern: str) -> list[Path]:
    if PurePosixPath(pattern).is_absolute() or ".." in PurePosixPath(pattern).parts or "\0" in pattern:
        return []
    try:
        found = [repo / pattern] if (repo / pattern).exists() else sorted(repo.glob(pattern))
    except (ValueError, OSError):
        return []
    return [path for path in found if path.resolve().is_relative_to(repo)]


def _plugin_faults(repo: Path, where: str, spec: object) -> Iterator[Fault]:
    if not isinstance(spec, dict):
        yield where, "must be an object"
        return
    if not (isinstance(spec.get("purpose"), str) and spec["purpose"].strip()):
        yield f"{where}.purpose", "must be text that is not empty"
    if not spec.get("skill_entrypoints"):
        yield f"{where}.skill_entrypoints", "must not be empty"
    for key in (*_PATH_LISTS, "forbidden_parent_imports"):
        entries = [entry for entry in data.strings(spec.get(key)) if entry.strip()]
        if entries != spec.get(key, []):
            yield f"{where}.{key}", "must be a list of paths"
        yield from (
            (f"{where}.{key}", f"{entry} matches nothing in the repository")
            for entry in entries
            if key in _PATH_LISTS and not _matches(repo, entry)
        )
    forbidden = {
        ".".join(PurePosixPath(path.removesuffix(".py").removesuffix("/__init__")).parts)
        for path in data.strings(spec.get("forbidden_parent_imports"))
    }
    owned = (path for entry in data.strings(spec.get("owns")) if entry.strip() for path in _matches(repo, entry))
    sources = {
        file for path in owned for file in (path.rglob("*.py") if path.is_dir() else [path]) if file.suffix == ".py"
    }
    for file in sorted(sources) if forbidden else []:
        yield from _import_faults(repo, file, forbidden)


def _import_faults(repo: Path, file: Path, forbidden: set[str]) -> Iterator[Fault]:
    path = file.relative_to(repo)
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(file.read_bytes())
    except (SyntaxError, ValueError, OSError, RecursionError, MemoryError):
        yield path.as_posix(), "does not parse, so its imports were not checked"
        return
    for node in ast.walk(tree):
        for module in sorted(forbidden):
            if any(_names(name, module, file, is_absolute) for name, is_absolute in _imported(node, path.parent.parts)):
                yield path.as_posix(), f"line {getattr(node, 'lineno', 0)} imports {module}, which is forbidden"


def _imported(node: ast.AST, package: tuple[str, ...]) -> Iterator[tuple[str, bool]]:
    """The modules that a node may import, each with whether it was written as an absolute name."""
    if isinstance(node, ast.Import):
        yield from ((alias.name, True) for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        start = package[: max(0, len(package) - node.level + 1)] if node.level else ()
        yield from ((".".join(filter(None, (*start, node.module, alias.name))), not node.level) for alias in node.names)
    elif isinstance(node, ast.Call) and getattr(node.func, "attr", getattr(node.func, "id", "")) in _IMPORTERS:
        yield from ((str(first.value), True) for first in node.args[:1] if isinstance(first, ast.Constant))


def _names(name: str, module: str, file: Path, is_absolute: bool) -> bool:
    """Scripts also import a module by its last name, through `sys.path`, unless a sibling has that name."""
    stem = module.rpartition(".")[2]
    by_stem = is_absolute and f"{name}.".startswith(f"{stem}.") and not file.with_name(f"{stem}.py").exists()
    return by_stem or f"{name}.".startswith(f"{module}.")
