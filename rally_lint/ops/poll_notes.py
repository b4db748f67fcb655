"""Keeps what click has made of a `coord status` command line. Agents repeat theirs, and click is slow to import."""

from collections.abc import Sequence
from typing import Any

from rally_lint.coord.location import is_server
from rally_lint.disk import scratch
from rally_lint.text.keys import key_of
from rally_lint.text.secrets import masked

_NOTE = "options of polls"
_MAX_KEPT = 50
_MAX_LENGTH = 2000


def options_of(arguments: Sequence[str]) -> dict[str, Any] | None:
    """None for a line that has not been kept."""
    kept: dict[str, dict[str, Any]] = scratch.recall(_NOTE) or {}
    return kept.get(key_of(*arguments))


def keep_options(arguments: Sequence[str], options: dict[str, Any]) -> None:
    """A line that may hold a token or a server's password is never kept."""
    line = " ".join(arguments)
    if len(line) > _MAX_LENGTH or masked(line) != line or is_server(options["channel"] or ""):
        return
    kept = (scratch.recall(_NOTE) or {}) | {key_of(*arguments): options}
    newest = list(kept.items())[-_MAX_KEPT:]
    scratch.remember(_NOTE, dict(newest))
