"""Paths with more than one writer."""

from collections.abc import Iterator

from rally_lint.model.ownership import overlaps
from rally_lint.rules.base import Check, Finding, rule
from rally_lint.text.wording import quote


@rule("error")
def ownership_overlap(check: Check) -> Iterator[Finding]:
    """Two agents may both write one path.

    Whoever saves last wins, and neither knows. Within a file, the rule compares task starts to different recipients,
    an `ownership_map`, parallel groups that do not wait for each other, and unfinished pieces with different owners.
    The path need not exist yet.

    Bad:

    ```yaml title=".ai/messages/owners.yaml"
    ownership_map:
      backend:
        exclusive_write: ["src/**"]
      tester:
        exclusive_write: ["**/test_*.py"]
    ```

    Good:

    ```yaml title=".ai/messages/owners.yaml"
    ownership_map:
      backend:
        exclusive_write: ["src/**"]
      tester:
        exclusive_write: ["tests/**"]
        shared_read: ["src/**"]
    ```
    """
    for found in overlaps(check.file, check.runs):
        message = f"{quote(found.earlier.name)} and {quote(found.later.name)} may both write {quote(found.path, 120)}"
        other = f"{quote(found.earlier_pattern.text)} on line {check.line(found.earlier_pattern.span)}"
        remedy = f"Narrow this pattern or {other}, so that the path has one writer. The other may read it."
        yield Finding(found.later_pattern.span, message, remedy, found.later.document)
