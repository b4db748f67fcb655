"""Checks the Markdown protocol that coding agents use to share a repository."""

__version__ = "0.2.0"
__all__ = ["Diagnostic", "RallyError", "Report", "lint_paths", "lint_text"]

# Importing `typing` would cost every hook call a few milliseconds.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from rally_lint.api import lint_paths, lint_text
    from rally_lint.errors import RallyError
    from rally_lint.results import Diagnostic, Report


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module("rally_lint.api"), name)
