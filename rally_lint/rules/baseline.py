"""Baseline entries that are no longer needed."""

from collections.abc import Iterator

from rally_lint.rules.base import Check, Finding, Stage, rule
from rally_lint.text.wording import shorten


@rule("info", Stage.BASELINE)
def stale_baseline(check: Check) -> Iterator[Finding]:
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
    for span, path, name in check.context.stale_entries:
        message = f"The baseline's `{shorten(name, 60)}` in {shorten(path, 200)} no longer occurs"
        yield Finding(span, message, "Run `rally-lint check --write-baseline` to drop it.")
