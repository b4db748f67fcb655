"""What coordination asks of a layout."""

from typing import Any

from rally_lint.conventions import loader
from rally_lint.conventions.layout import Layout
from rally_lint.conventions.path_table import ConfiguredPaths
from rally_lint.text import paths


def restored(saved_paths: list[Any]) -> Layout:
    """From a layout's `configured` paths, as JSON gives them back."""
    return Layout.of(loader.always_on(), ConfiguredPaths(*_as_tuples(saved_paths)))


def is_live_run(layout: Layout, path: str) -> bool:
    """An excluded coord file counts too, or one line of configuration would lift a block."""
    about = layout.classify(path)
    is_document = about.is_readable and not paths.is_data(path) and not paths.is_template_or_package(path)
    return about.kind == "coord" and is_document


def is_excluded(layout: Layout, path: str) -> bool:
    return layout.classify(path).left_out == "excluded"


def _as_tuples(value: Any) -> Any:
    return tuple(map(_as_tuples, value)) if isinstance(value, list) else value
