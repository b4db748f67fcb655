"""Baseline entries that are no longer needed."""

from collections.abc import Iterator
from typing import NamedTuple

from rally_lint.rules.base import Finding, Stage, rule
from rally_lint.text.source import Span
from rally_lint.text.wording import shorten


class StaleEntry(NamedTuple):
    """An entry that matched no finding: its place in the baseline's file, and the path and rule that it names."""

    span: Span
    path: str
    rule: str


@rule("info", Stage.BASELINE)
def stale_baseline(entry: StaleEntry) -> Iterator[Finding]:
    """An entry of the baseline matches no finding.

    The fault was mended. Left in, the entry would hide the same fault if it came back.

    Bad:

    ```json title="rally-lint-baseline.json"
    {"version": 1, "findings": [{"path": ".ai/SYSTEM.md", "rule": "empty-document", "fingerprint": "5d41402abc4b2a76"}]}
    ```

    Good:

    ```json title="rally-lint-baseline.json"
    {"version": 1, "findings": []}
    ```
    """
    message = f"The baseline's `{shorten(entry.rule, 60)}` in {shorten(entry.path, 200)} no longer occurs"
    yield Finding(entry.span, message, "Run `rally-lint check --write-baseline` to drop it.")
