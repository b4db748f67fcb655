"""The work that the cache could not spare.

These modules load the parser and the rules, which takes longer than a whole run that the cache answers. So the rest of
`lint` names them as `uncached.MODULE`, and each is imported at its first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "baseline",
    "channel_files",
    "config_changes",
    "file_linter",
    "lookups",
    "losses",
    "mentions",
    "name_lookups",
    "rule_names",
    "summaries",
    "whole_history",
]

if TYPE_CHECKING:
    from rally_lint.lint.uncached import (
        baseline,
        channel_files,
        config_changes,
        file_linter,
        lookups,
        losses,
        mentions,
        name_lookups,
        rule_names,
        summaries,
        whole_history,
    )
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return import_module(f"{__name__}.{name}")
