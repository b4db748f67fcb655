"""Checks a project's own files against their schemas, once for each content."""

from typing import Any, Literal

from rally_lint.disk import scratch
from rally_lint.text.keys import key_of


def require_valid(sort: Literal["configuration", "schema", "baseline"], data: Any) -> None:
    """Raises `RallyError` if it is not."""
    note = f"valid {sort} {key_of(data)}"
    if scratch.recall(note):
        return
    # These load jsonschema and the rules, which takes longer than a whole run that the cache answers.
    from rally_lint.project import validity_checks

    validity_checks.BY_SORT[sort](data)
    scratch.remember(note, True)
